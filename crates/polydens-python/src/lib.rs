//! The native half of the Python package. It converts arguments and answers, and holds no
//! statistics. `python/polydens/_native.pyi` describes it to type checkers.

mod error;
mod figures;
mod fit;
mod meanings;
mod model;
mod polynomials;
mod query;
mod rows;
mod settings;
mod sketch;
mod threads;

#[pyo3::pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        error::check_column,
        fit::{fit, fit_moments},
        meanings::are_iso_dates,
        model::{Model, load},
        polynomials::{Measure, Polynomials},
        query::Query,
        sketch::{Parts, Sketch},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const BATCH_ROWS: usize = polydens::BATCH_ROWS;

    #[pymodule_export]
    const NOT_CONVERGED: &str = polydens::PosteriorReport::NOT_CONVERGED;

    /// Runs the `polydens` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| polydens_cli::run(arguments))
    }
}

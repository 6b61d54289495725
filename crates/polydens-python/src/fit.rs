//! Fitting a model to rows, or to known moments.

use polydens::KnownMoments;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::model::Model;
use crate::rows::Arrays;
use crate::settings::options;
use crate::threads;

/// Fits the rows; with a `replicate`, under the weights of the Bayesian bootstrap.
#[pyfunction]
#[pyo3(signature = (rows, settings, threads, replicate = None))]
pub fn fit(
    rows: Arrays<'_>,
    settings: &Bound<'_, PyDict>,
    threads: usize,
    replicate: Option<u64>,
) -> PyResult<Model> {
    let (rows, options) = (rows.view()?, options(settings)?);
    let fitted = threads::run(settings.py(), threads, |stop| {
        let (source, progress) = (rows.until(stop), |_, _| stop.check());
        match replicate {
            Some(number) => {
                polydens::fit_bootstrap_with_progress(&source, &options, number, &progress)
            }
            None => polydens::fit_with_progress(&source, &options, &progress),
        }
    });
    fitted.map(Model)
}

/// Fits moments, each given as its columns' powers and its value as text.
#[pyfunction]
pub fn fit_moments(
    names: Vec<String>,
    moments: Vec<(Vec<usize>, String)>,
    settings: &Bound<'_, PyDict>,
    threads: usize,
) -> PyResult<Model> {
    let options = options(settings)?;
    let fit = |_: &_| polydens::fit_moments(&KnownMoments::parse(names, moments)?, &options);
    threads::run(settings.py(), threads, fit).map(Model)
}

//! Rust's errors and notices as Python's exceptions and warnings, with the same messages.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// An `OSError` if a file failed, and else a `ValueError`.
pub fn exception(error: polydens::Error) -> PyErr {
    match &error {
        polydens::Error::Io { cause, .. } => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        _ => value_error(error),
    }
}

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn not_modelled(why: &polydens::SetAside) -> String {
    format!("not modelled: column {why}")
}

/// Refuses a name that is not `known`, in the words that a fit would use.
#[pyfunction]
pub fn check_column(column: String, known: Vec<String>) -> PyResult<()> {
    if known.contains(&column) {
        return Ok(());
    }
    Err(exception(polydens::Error::UnknownColumn { column, known }))
}

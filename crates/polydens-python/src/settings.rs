//! A dictionary of settings as the options of a fit.

use std::fmt::Display;
use std::str::FromStr;

use polydens::{BayesOptions, Options};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::value_error;

/// The options, under their names in Rust. Each that the command line takes as text is text here.
pub fn options(settings: &Bound<'_, PyDict>) -> PyResult<Options> {
    let settings = Settings(settings);
    Ok(Options {
        method: settings.parsed("method")?,
        response: settings.get("response")?,
        effort: settings.parsed("effort")?,
        columns: settings.get("columns")?,
        drop: settings.get("drop")?.unwrap_or_default(),
        kinds: settings.by_column("kinds")?,
        min_count: settings.get("min_count")?,
        weights: settings.get("weights")?,
        bounds: settings.by_column("bounds")?,
        references: settings.by_column("references")?,
        order: settings.get("order")?,
        degree: settings.parsed("degree")?,
        terms: None,
        splits: settings.get("splits")?,
        signed: settings.get("signed")?.unwrap_or_default(),
        bayes: BayesOptions {
            draws: settings.get("draws")?,
            warmup: settings.get("warmup")?,
            chains: settings.get("chains")?,
            prior: settings.parsed("prior")?,
            term_penalty: settings.get("term_penalty")?,
            pool: settings.get("pool")?,
        },
        seed: settings.get("seed")?.unwrap_or_default(),
    })
}

struct Settings<'a, 'py>(&'a Bound<'py, PyDict>);

impl<'py> Settings<'_, 'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        value.extract::<Option<T>>().map_err(|cause| {
            let cause: PyErr = cause.into();
            let message = format!("{name} cannot be {value:?}: {}", cause.value(value.py()));
            if cause.is_instance_of::<PyTypeError>(value.py()) {
                PyTypeError::new_err(message)
            } else {
                value_error(message)
            }
        })
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<String>(name)?.map(|text| text.parse().map_err(value_error)).transpose()
    }

    fn by_column<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<(String, T)>> {
        let parse = |(column, text): (String, String)| match text.parse() {
            Ok(value) => Ok((column, value)),
            Err(cause) => Err(value_error(format!("column {column:?}: {cause}"))),
        };
        self.get::<Vec<_>>(name)?.into_iter().flatten().map(parse).collect()
    }
}

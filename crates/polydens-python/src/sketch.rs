//! Sketches, and planning one for a table in parts.

use std::path::PathBuf;

use polydens::{Extent, Look};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{exception, not_modelled, value_error};
use crate::meanings::{Spelt, by_name};
use crate::model::Model;
use crate::rows::Arrays;
use crate::settings::options;
use crate::threads;

#[pyclass(frozen, module = "polydens._native")]
pub struct Sketch(polydens::Sketch);

#[pymethods]
impl Sketch {
    #[new]
    pub fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| polydens::Sketch::from_json(text)).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn of(rows: Arrays<'_>, settings: &Bound<'_, PyDict>, threads: usize) -> PyResult<Self> {
        let (rows, options) = (rows.view()?, options(settings)?);
        let sum = |stop: &_| polydens::Sketch::new(&rows.until(stop), &options);
        threads::run(settings.py(), threads, sum).map(Self)
    }

    fn like(
        &self,
        py: Python<'_>,
        rows: Arrays<'_>,
        weights: Option<&str>,
        threads: usize,
    ) -> PyResult<Self> {
        let rows = rows.view()?;
        let sum = |stop: &_| polydens::Sketch::like(&self.0, &rows.until(stop), weights);
        threads::run(py, threads, sum).map(Self)
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut both = self.0.clone();
        both.merge(&other.0).map_err(exception)?;
        Ok(Self(both))
    }

    fn fit(&self, settings: &Bound<'_, PyDict>, threads: usize) -> PyResult<Model> {
        let options = options(settings)?;
        threads::run(settings.py(), threads, |_| polydens::fit_sketch(&self.0, &options)).map(Model)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }

    /// Each column's name and meaning.
    fn meanings(&self) -> Vec<(&String, Spelt)> {
        by_name(self.0.columns(), self.0.meanings())
    }

    /// What a person should be told of the sums.
    fn notices(&self) -> Vec<String> {
        self.0.info().set_aside.iter().map(not_modelled).collect()
    }

    /// The description as text, and as JSON.
    fn info(&self) -> PyResult<(String, String)> {
        let info = self.0.info();
        Ok((info.to_string(), serde_json::to_string(&info).map_err(value_error)?))
    }
}

/// A [`Look`] as a tuple, which pickles. Its first item is the number of rows.
type Seen = (u64, f64, f64, Vec<(f64, f64)>, Vec<Vec<f64>>);

#[pyclass(frozen, module = "polydens._native")]
pub struct Parts(polydens::Parts);

#[pymethods]
impl Parts {
    #[new]
    fn new(head: Arrays<'_>, settings: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (head, options) = (head.view()?, options(settings)?);
        let plan = |stop: &_| polydens::Parts::new(&head.until(stop), &options);
        threads::run(settings.py(), 1, plan).map(Self)
    }

    fn needs_looks(&self) -> bool {
        self.0.needs_looks()
    }

    fn look(&self, py: Python<'_>, part: Arrays<'_>, wanted: Vec<u64>) -> PyResult<Seen> {
        let part = part.view()?;
        let Look { extent, sampled } =
            threads::run_here(py, |stop| self.0.look(&part.until(stop), &wanted))?;
        Ok((extent.rows, extent.weight, extent.squared_weight, extent.ranges, sampled))
    }

    fn positions(&self, counts: Vec<u64>) -> Vec<Vec<u64>> {
        self.0.positions(&counts)
    }

    fn template(&self, py: Python<'_>, looks: Vec<Seen>) -> PyResult<Sketch> {
        let look = |(rows, weight, squared_weight, ranges, sampled)| Look {
            extent: Extent { rows, weight, squared_weight, ranges },
            sampled,
        };
        let looks: Vec<_> = looks.into_iter().map(look).collect();
        threads::run(py, 1, |_| self.0.template(&looks)).map(Sketch)
    }
}

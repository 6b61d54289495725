//! A fitted model: its description, its file, and filling gaps with it.

use std::fs::File;
use std::path::PathBuf;

use polydens::{BATCH_ROWS, Column, Imputer, Meaning, Source};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::{exception, not_modelled, value_error};
use crate::meanings::{Spelt, by_name};
use crate::rows::{Arrays, Exported, export};
use crate::sketch::Sketch;
use crate::threads;

/// The rows for each thread with which the filling of gaps starts.
const FIRST_FILLS: usize = 2048;

#[pyclass(frozen, module = "polydens._native")]
pub struct Model(pub polydens::Model);

#[pymethods]
impl Model {
    #[new]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| polydens::Model::from_json(text)).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }

    /// Each column's name and meaning.
    fn meanings(&self) -> Vec<(&String, Spelt)> {
        by_name(self.0.columns(), self.0.meanings())
    }

    #[getter]
    fn response(&self) -> Option<&str> {
        self.0.response()
    }

    fn bounds(&self, name: &str) -> Option<(f64, f64)> {
        self.0.bounds(name)
    }

    /// Which label of the column `name` each of the `spellings` is.
    fn positions(&self, name: &str, spellings: Vec<String>) -> Option<Vec<Option<usize>>> {
        self.0.meaning(name).map(|meaning| meaning.positions(&spellings))
    }

    /// What the fit found, as JSON.
    fn findings(&self) -> PyResult<String> {
        serde_json::to_string(self.0.report()).map_err(value_error)
    }

    /// What a person should be told of the fit.
    fn notices(&self) -> Vec<String> {
        let report = self.0.report();
        report.set_aside.iter().map(not_modelled).chain(report.warnings.iter().cloned()).collect()
    }

    /// The description as text, and as JSON.
    fn info(&self, py: Python<'_>) -> PyResult<(String, String)> {
        let info = threads::run(py, 1, |_| Ok(self.0.info()))?;
        Ok((info.to_string(), serde_json::to_string(&info).map_err(value_error)?))
    }

    fn draws(&self) -> PyResult<Vec<Self>> {
        Ok(self.0.draws().map_err(exception)?.iter().cloned().map(Self).collect())
    }

    /// The page of plots, with the name of any column of `weights`.
    fn report(
        &self,
        py: Python<'_>,
        rows: Option<Arrays<'_>>,
        weights: Option<String>,
        title: Option<String>,
        seed: u64,
        threads: usize,
    ) -> PyResult<String> {
        let rows = rows.as_ref().map(Arrays::view).transpose()?;
        let options = polydens_report::Options { title, weights, seed };
        threads::run(py, threads, |stop| {
            let source = rows.as_ref().map(|rows| rows.until(stop));
            polydens_report::page_with(
                &self.0,
                source.as_ref().map(|rows| rows as &dyn Source),
                &options,
            )
        })
    }

    /// For each column, the values that go into its gaps; and a notice of unusual rows. With a
    /// seed and the number of a completion, they are `random`.
    fn fills<'py>(
        &self,
        py: Python<'py>,
        rows: Arrays<'_>,
        random: Option<(u64, u64)>,
        threads: usize,
    ) -> PyResult<(Vec<Exported<'py>>, String)> {
        let (model, rows) = (&self.0, rows.view()?);
        // Draws follow the command line's only if they are made in its batches.
        let (mut imputer, least) = match random {
            Some((seed, completion)) => (Imputer::random(model, seed, completion), BATCH_ROWS),
            None => (Imputer::best(model), FIRST_FILLS),
        };
        let mut fills = vec![Vec::new(); model.columns().len()];
        threads::run(py, threads, |stop| {
            rows.in_pieces(least, stop, |piece| {
                let filled = imputer.fill(piece)?;
                let columns = model.columns().iter().zip(model.meanings());
                for ((name, meaning), fills) in columns.zip(&mut fills) {
                    if let Some((before, after)) = piece.column(name).zip(filled.get(name)) {
                        extend_with_fills(fills, meaning, before, after);
                    }
                }
                Ok(())
            })
        })?;
        let columns = model.columns().iter().zip(model.meanings()).zip(fills);
        let columns = columns.map(|((name, meaning), fills)| export(py, name, fills, meaning));
        Ok((columns.collect(), imputer.tally().to_string()))
    }
}

/// Adds what stands `after` in the gaps of `before`, with labels coded as in the model's `meaning`.
fn extend_with_fills(fills: &mut Vec<f64>, meaning: &Meaning, before: &[f64], after: &Column<'_>) {
    let new = before.iter().zip(after.values()).filter(|(old, _)| old.is_nan()).map(|pair| *pair.1);
    match after.meaning().labels().map(|labels| meaning.positions(labels)) {
        Some(codes) => {
            fills.extend(new.map(|own| codes[own as usize].map_or(f64::NAN, |k| k as f64)))
        }
        None => fills.extend(new),
    }
}

/// The model or the sketch in a file.
#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf) -> PyResult<Py<PyAny>> {
    #[derive(serde::Deserialize)]
    struct Heading {
        format: String,
    }
    let text = File::open(&path).and_then(polydens::read_file_text);
    let text = text.map_err(|cause| exception(polydens::Error::Io { path, cause }))?;
    let heading = serde_json::from_str::<Heading>(text.trim_start_matches('\u{feff}'));
    if heading.is_ok_and(|heading| heading.format == "polydens-sketch") {
        Sketch::from_json(py, &text)?.into_py_any(py)
    } else {
        Model::from_json(py, &text)?.into_py_any(py)
    }
}

//! A question to a model, and its answers as arrays.

use numpy::{IntoPyArray, PyArray1};
use polydens::{Table, Tally, Value};
use pyo3::prelude::*;

use crate::error::{exception, value_error};
use crate::figures::{Figures, Spread, summary_figures};
use crate::model::Model;
use crate::rows::{Arrays, Exported, export};
use crate::threads::{self, Stop};

/// The rows for each thread in the first piece of a quick question, and of a slow one.
const QUICK_PIECE: usize = 2048;
const SLOW_PIECE: usize = 192;
/// So few densities take less time than waking another thread.
const FEW_ROWS: usize = 64;

type Array<'py> = Bound<'py, PyArray1<f64>>;
type Region = Vec<(f64, f64)>;

#[derive(FromPyObject)]
enum Given {
    Text(String),
    Number(f64),
}

/// Every answer comes with a notice of the unusual rows that the query has seen, so each call
/// needs a query of its own.
#[pyclass(frozen, module = "polydens._native")]
pub struct Query {
    model: polydens::Model,
    query: polydens::Query,
}

#[pymethods]
impl Query {
    #[new]
    fn new(
        model: &Model,
        of: Option<Vec<String>>,
        by_row: Vec<String>,
        fixed: Vec<(String, Given)>,
    ) -> PyResult<Self> {
        let fixed = fixed.into_iter().map(|(name, value)| match value {
            Given::Text(text) => (name, Value::Text(text)),
            Given::Number(number) => (name, Value::Number(number)),
        });
        let query = model.0.query().given_columns(by_row).and_then(|query| query.given(fixed));
        let query = of.into_iter().fold(query, |query, of| query?.of(of));
        Ok(Self { model: model.0.clone(), query: query.map_err(exception)? })
    }

    fn target_columns(&self) -> Vec<&str> {
        self.query.target_columns()
    }

    fn point_columns(&self) -> Vec<&str> {
        self.query.point_columns()
    }

    /// What the user should know of the rows so far. Gaps are too common in a frame to mention.
    fn notice(&self) -> String {
        let mut tally: Tally = self.query.tally();
        tally.gaps = 0;
        tally.to_string()
    }

    /// One array for each figure; for each draw in turn; or the lower limits and then the upper.
    fn answer<'py>(
        &self,
        py: Python<'py>,
        figures: Figures,
        rows: Arrays<'_>,
        spread: Option<Spread>,
        threads: usize,
    ) -> PyResult<Vec<Array<'py>>> {
        let (rows, mut columns) = (rows.view()?, Vec::<Vec<f64>>::new());
        let is_quick = spread.is_none() && figures.is_density();
        let work = |stop: &Stop| {
            rows.in_pieces(if is_quick { QUICK_PIECE } else { SLOW_PIECE }, stop, |piece| {
                let answers = figures.spread(&self.query, piece, spread.as_ref(), stop)?;
                if columns.is_empty() {
                    columns = answers;
                    columns.iter_mut().for_each(|all| all.reserve_exact(rows.len() - piece.len()));
                } else {
                    columns.iter_mut().zip(answers).for_each(|(all, new)| all.extend(new));
                }
                Ok(())
            })
        };
        if is_quick && rows.len() <= FEW_ROWS {
            threads::run_here(py, work)?;
        } else {
            threads::run(py, threads, work)?;
        }
        Ok(columns.into_iter().map(|column| column.into_pyarray(py)).collect())
    }

    /// The figures of each row's summary, and its highest-density region.
    fn summaries<'py>(
        &self,
        py: Python<'py>,
        rows: Arrays<'_>,
        threads: usize,
    ) -> PyResult<(Vec<Array<'py>>, Vec<Region>)> {
        let (rows, mut all) = (rows.view()?, Vec::new());
        threads::run(py, threads, |stop| {
            let summarise =
                |piece: &Table<'_>| self.query.summaries(piece).map(|new| all.extend(new));
            rows.in_pieces(SLOW_PIECE, stop, summarise)
        })?;
        let figures = summary_figures(&all).into_iter().map(|column| column.into_pyarray(py));
        Ok((figures.collect(), all.into_iter().map(|summary| summary.region).collect()))
    }

    /// Each row's `p`, the position of its most surprising column, and that cell's expected value.
    fn unusual<'py>(
        &self,
        py: Python<'py>,
        rows: Arrays<'_>,
        seed: u64,
        threads: usize,
    ) -> PyResult<[Array<'py>; 3]> {
        let (rows, mut all) = (rows.view()?, Vec::new());
        threads::run(py, threads, |stop| {
            let screen = self.query.screen(seed)?;
            rows.in_pieces(QUICK_PIECE, stop, |piece| {
                screen.unusual(piece).map(|new| all.extend(new))
            })
        })?;
        let figures = |answer: &polydens::Unusual| match answer.cell {
            Some(cell) => [answer.p, cell.column as f64, cell.expected],
            None => [answer.p, f64::NAN, f64::NAN],
        };
        Ok([0, 1, 2].map(|k| PyArray1::from_iter(py, all.iter().map(|answer| figures(answer)[k]))))
    }

    /// `per_row` new rows for each of `rows`, after as many as were `drawn` with this seed.
    fn sample<'py>(
        &self,
        py: Python<'py>,
        rows: Arrays<'_>,
        per_row: usize,
        seed: u64,
        mut drawn: u64,
        threads: usize,
    ) -> PyResult<Vec<Exported<'py>>> {
        let (rows, names) = (rows.view()?, self.query.drawn_columns());
        let mut columns = vec![Vec::new(); names.len()];
        for column in &mut columns {
            let count = rows.len().saturating_mul(per_row);
            column
                .try_reserve_exact(count)
                .map_err(|_| value_error("that is too many rows to draw"))?;
        }
        threads::run(py, threads, |stop| {
            rows.in_pieces(polydens::BATCH_ROWS, stop, |piece| {
                for batch in self.query.draws(piece, per_row, seed)?.starting_at(drawn) {
                    stop.check();
                    columns
                        .iter_mut()
                        .zip(batch.columns())
                        .for_each(|(all, new)| all.extend(new.1));
                    drawn += batch.len() as u64;
                }
                Ok(())
            })
        })?;
        let column = |(name, values)| Some(export(py, name, values, self.model.meaning(name)?));
        Ok(names.into_iter().zip(columns).filter_map(column).collect())
    }
}

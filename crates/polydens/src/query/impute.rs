//! Filling the gaps in a table.

use std::borrow::Cow;

use super::fill::{expected, scatter};
use super::points::Points;
use super::{Query, Tally};
use crate::distribution::Distribution;
use crate::{Column, Error, Model, Result, Table};

/// Each completion has this many random streams to itself, one for each row.
const STREAMS_PER_COMPLETION: u64 = 1 << 40;

/// Fills the gaps of a table, whole or batch after batch.
///
/// ```
/// use polydens::{Imputer, Options, Table};
///
/// let x: Vec<f64> = (0..300).map(|i| f64::from(i).sin()).collect();
/// let y: Vec<f64> = (0..300).map(|i| f64::from(i).sin() + 0.1 * f64::from(7 * i).cos()).collect();
/// let model = polydens::fit(&Table::new([("x", x), ("y", y)])?, &Options::default())?;
///
/// let rows = Table::new([("x", vec![0.5]), ("y", vec![f64::NAN])])?;
/// let filled = Imputer::best(&model).fill(&rows)?;
/// assert!((filled.column("y").unwrap()[0] - 0.5).abs() < 0.1);
/// # Ok::<(), polydens::Error>(())
/// ```
#[derive(Debug)]
pub struct Imputer {
    /// About no column, given all: it reads the rows, and counts the unusual ones.
    query: Query,
    /// The seed and the next row's random stream, if gaps are drawn.
    random: Option<(u64, u64)>,
    filled: u64,
    blank_rows: u64,
}

impl Imputer {
    /// Fills each gap with its median, or its likeliest label, given the row's other cells.
    pub fn best(model: &Model) -> Self {
        let query = Query::between(model, Vec::new(), 0..model.columns().len());
        Self { query, random: None, filled: 0, blank_rows: 0 }
    }

    /// Draws each row's gaps together, given its other cells. Each `completion` of a seed is
    /// independent of the others.
    ///
    /// The model is taken as true. For Rubin's rules, give each completion a model of its own from
    /// [`fit_bootstrap`](crate::fit_bootstrap).
    pub fn random(model: &Model, seed: u64, completion: u64) -> Self {
        let stream = completion.wrapping_mul(STREAMS_PER_COMPLETION);
        Self { random: Some((seed, stream)), ..Self::best(model) }
    }

    /// `rows` with no gap left in the model's columns. Every other cell keeps its value.
    ///
    /// # Errors
    ///
    /// If `rows` lacks one of the model's columns, or holds another kind of value in it, or if
    /// the model is a bare Bayesian series.
    pub fn fill<'t>(&mut self, rows: &'t Table<'_>) -> Result<Table<'t>> {
        let model = self.query.model.clone();
        if matches!(model.distribution(), Distribution::Ensemble(_)) {
            return Err(Error::usage(
                "a bare Bayesian series cannot tell its covariates from its response, so it cannot fill gaps",
            ));
        }
        let points = self.query.read(rows, &[])?;
        // These are fewer than the gaps in `points`, where an unseen label is one too.
        let gaps = |name: &String| {
            let values = rows.needed(name)?.values();
            Ok((0..rows.len()).filter(|&row| values[row].is_nan()).collect())
        };
        let gaps = model.columns().iter().map(gaps).collect::<Result<Vec<Vec<usize>>>>()?;
        self.filled += gaps.iter().map(|rows| rows.len() as u64).sum::<u64>();
        let is_blank = |row: &&usize| gaps.iter().all(|rows| rows.binary_search(row).is_ok());
        self.blank_rows += gaps.iter().take(1).flatten().filter(is_blank).count() as u64;
        let mut open = gaps.concat();
        open.sort_unstable();
        open.dedup();
        let fills = self.complete(points.take(&open), rows.len())?;

        let mut table = rows.view();
        for (j, fills) in fills.into_iter().enumerate().filter(|&(j, _)| !gaps[j].is_empty()) {
            let name = &model.columns()[j];
            let fills = Column::trusted(scatter(fills, &open, rows.len()), &model.meanings()[j]);
            table.replace(name, rows.needed(name)?.filled(name, &fills)?);
        }
        Ok(table)
    }

    /// How many cells have been filled.
    pub fn filled(&self) -> u64 {
        self.filled
    }

    /// How many rows had a gap in every column of the model.
    pub fn blank_rows(&self) -> u64 {
        self.blank_rows
    }

    /// The rows that had a value which could not be a condition as it stood.
    pub fn tally(&self) -> Tally {
        Tally { gaps: 0, ..self.query.tally() }
    }

    /// The columns of the `open` rows with their gaps filled. They are from a table of `len` rows.
    fn complete(&mut self, open: Points<'_>, len: usize) -> Result<Vec<Vec<f64>>> {
        let Some((seed, stream)) = &mut self.random else {
            let filled = expected(&self.query.model, open)?;
            return Ok(filled.columns.into_iter().flatten().map(Cow::into_owned).collect());
        };
        let first = std::mem::replace(stream, stream.wrapping_add(len as u64));
        self.query.draw_at(&open, &open.present().collect::<Vec<_>>(), *seed, first)
    }
}

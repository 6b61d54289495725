//! How unusual each row is, and which of its cells is the cause.

mod rank;
mod score;
mod suspect;

use std::sync::Arc;

use self::rank::Ranking;
use self::score::{is_alien, scores};
use self::suspect::{OUTLINE, Suspect};
use super::fill::expected;
use super::points::Points;
use super::{Query, Role};
use crate::{Result, Table};

/// Only below this `p` is a row worth the hundreds of densities that an expected value costs.
const RARE: f64 = 0.02;

/// How unusual one row is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unusual {
    /// The share of the model's own rows that are no likelier, on the columns that this row has.
    pub p: f64,
    /// The cell whose replacement makes the row likeliest, unless the row has only gaps. Where `p`
    /// is 0.02 or more no cell stands out much, and both the choice and its expected value are rough.
    pub cell: Option<Surprise>,
}

/// A cell that does not go with the rest of its row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surprise {
    /// Its position among the model's [`columns`](crate::Model::columns).
    pub column: usize,
    /// Its median or likeliest label given the other cells, under the column's
    /// [meaning](crate::Model::meanings).
    pub expected: f64,
}

/// Compares rows with a model's own draws, which it keeps from one batch to the next.
#[derive(Debug)]
pub struct Screen<'q> {
    query: &'q Query,
    /// The same question, for rows that are only tried.
    density: Query,
    ranking: Ranking<'q>,
    /// The columns asked about.
    suspects: Arc<[Suspect]>,
}

impl Query {
    /// Prepares to judge rows on the columns asked about, against draws made with `seed`.
    ///
    /// # Errors
    ///
    /// If the query is about no column.
    pub fn screen(&self, seed: u64) -> Result<Screen<'_>> {
        self.check_subject()?;
        let (model, columns) = (&self.model, self.targets());
        let blank = Points::blank(model, OUTLINE);
        let draws = Self::between(model, columns.clone(), []).draw_at(&blank, &columns, seed, 0)?;
        let suspect = |(column, draws)| Suspect::new(model, column, draws);
        let suspects: Arc<[_]> = columns.into_iter().zip(draws).map(suspect).collect();
        let density = self.quietly_about(self.targets());
        let ranking = Ranking::new(self, Arc::clone(&suspects), seed);
        Ok(Screen { query: self, density, ranking, suspects })
    }

    /// The query about `of` under the same conditions, whose rows stay out of this one's tally.
    fn quietly_about(&self, of: Vec<usize>) -> Self {
        Self { roles: self.roles.clone(), ..Self::between(&self.model, of, []) }
    }
}

impl Screen<'_> {
    /// How unusual each row is. A row's answer does not depend on the other rows.
    ///
    /// # Errors
    ///
    /// As [`Query::log_pdf`].
    pub fn unusual(&self, rows: &Table<'_>) -> Result<Vec<Unusual>> {
        let query = self.query;
        let mut points = query.read(rows, &query.targets())?;
        let shares = self.ranking.shares(&points)?;
        for (column, role) in points.columns.iter_mut().zip(&query.roles) {
            if let Role::Fixed(value) = *role {
                *column = Some(vec![value; rows.len()].into());
            }
        }

        let (rare, ordinary): (Vec<_>, Vec<_>) =
            (0..rows.len()).partition(|&row| shares[row] < RARE || self.suspects.len() == 1);
        let examined = self.examine(&points.take(&rare))?;
        let glanced = self.glance(&points.take(&ordinary))?;
        let mut answers: Vec<_> = shares.into_iter().map(|p| Unusual { p, cell: None }).collect();
        for (row, cell) in rare.into_iter().zip(examined).chain(ordinary.into_iter().zip(glanced)) {
            answers[row].cell = cell;
        }
        Ok(answers)
    }

    /// Tries its expected value and all the typical ones in each cell, with gaps integrated out.
    fn examine(&self, points: &Points<'_>) -> Result<Vec<Option<Surprise>>> {
        let mut best = Best::new(points.rows);
        for suspect @ &Suspect { column, .. } in self.suspects.iter() {
            let seen = points.rows_where(column, |value| !value.is_nan());
            let rows = points.take(&seen);
            let filled = expected(&self.query.model, rows.with(column, vec![f64::NAN; rows.rows]))?;
            let fills = filled.column(column);
            let typical = suspect.typical.iter().map(|&value| vec![value; rows.rows]);
            let trials = typical.chain([fills.to_vec()]).filter(|_| self.suspects.len() > 1);
            let logs = self.mended(suspect, &rows, trials)?;
            for ((row, log), &expected) in seen.into_iter().zip(logs).zip(fills) {
                best.offer(row, log, Surprise { column, expected });
            }
        }
        Ok(best.cells)
    }

    /// Tries one value in each cell, and the typical ones only in the cell that is blamed.
    fn glance(&self, points: &Points<'_>) -> Result<Vec<Option<Surprise>>> {
        // Integrating gaps out, again for every value that is tried, is too slow for all rows.
        let completed = expected(&self.query.model, points.clone())?;
        let mut best = Best::new(points.rows);
        for suspect @ &Suspect { column, .. } in self.suspects.iter() {
            let seen = points.rows_where(column, |value| !value.is_nan());
            let rows = completed.take(&seen);
            let rivals = rows.column(column).iter().map(|&own| suspect.rival(own)).collect();
            for (row, log) in seen.into_iter().zip(self.mended(suspect, &rows, [rivals])?) {
                best.offer(row, log, Surprise { column, expected: f64::NAN });
            }
        }
        for suspect @ &Suspect { column, .. } in self.suspects.iter() {
            let is_blamed =
                |&row: &usize| best.cells[row].is_some_and(|cell| cell.column == column);
            let blamed: Vec<usize> = (0..points.rows).filter(is_blamed).collect();
            let estimates = self.estimates(suspect, &completed.take(&blamed))?;
            for (row, expected) in blamed.into_iter().zip(estimates) {
                best.cells[row] = Some(Surprise { column, expected });
            }
        }
        Ok(best.cells)
    }

    /// The highest log density that each row reaches with one of the `trials` for the `suspect`.
    fn mended(
        &self,
        suspect: &Suspect,
        rows: &Points<'_>,
        trials: impl IntoIterator<Item = Vec<f64>>,
    ) -> Result<Vec<f64>> {
        let (column, own) = (suspect.column, rows.column(suspect.column));
        // A value that the model has no place for is to blame, whatever the other cells could gain.
        let is_alien = |x: f64| is_alien(&self.query.model, column, x);
        let start = |&x: &f64| if is_alien(x) { f64::INFINITY } else { f64::NEG_INFINITY };
        let mut best: Vec<f64> = own.iter().map(start).collect();
        for values in trials {
            let trial = rows.with(column, values);
            let (logs, values) = (scores(&self.density, &trial)?, trial.column(column));
            for row in (0..rows.rows).filter(|&row| values[row] != own[row]) {
                let handicap = suspect.log_width(own[row]) - suspect.log_width(values[row]);
                best[row] = best[row].max(logs[row] + handicap);
            }
        }
        Ok(best)
    }

    /// Roughly the `suspect`'s expected value in each row. The row's own value is tried too, since
    /// a narrow distribution may lie between all the typical ones.
    fn estimates(&self, suspect: &Suspect, rows: &Points<'_>) -> Result<Vec<f64>> {
        let own = rows.column(suspect.column).to_vec();
        let mut tried = vec![Vec::new(); rows.rows];
        for values in suspect.typical.iter().map(|&value| vec![value; rows.rows]).chain([own]) {
            let trial = rows.with(suspect.column, values);
            let logs = scores(&self.density, &trial)?;
            let pairs = trial.column(suspect.column).iter().copied().zip(logs);
            tried.iter_mut().zip(pairs).for_each(|(tried, pair)| tried.push(pair));
        }
        Ok(tried.iter_mut().map(|tried| suspect.estimate(tried)).collect())
    }
}

/// Each row's cell whose replacement has made it likeliest so far.
struct Best {
    cells: Vec<Option<Surprise>>,
    logs: Vec<f64>,
}

impl Best {
    fn new(rows: usize) -> Self {
        Self { cells: vec![None; rows], logs: vec![f64::NEG_INFINITY; rows] }
    }

    fn offer(&mut self, row: usize, log: f64, cell: Surprise) {
        if self.cells[row].is_none() || log > self.logs[row] {
            (self.cells[row], self.logs[row]) = (Some(cell), log);
        }
    }
}

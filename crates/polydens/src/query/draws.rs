//! Seeded draws of many rows, in batches.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::Query;
use super::plans::Question;
use super::points::Points;
use super::tasks::{TASK_ROWS, to_columns};
use crate::{BATCH_ROWS, Column, Error, Result, Table};

/// Draws that read no row are cheap, and it takes this many to give each chain whole blocks.
const FREE_TASK_ROWS: usize = 1 << 14;

/// New rows, as tables of at most [`BATCH_ROWS`].
#[derive(Debug)]
pub struct Draws<'q> {
    query: &'q Query,
    given: Points<'q>,
    per_row: usize,
    seed: u64,
    offset: u64,
    done: usize,
    total: usize,
}

impl Query {
    /// `count` new rows, with the columns of [`draws`](Self::draws).
    ///
    /// # Errors
    ///
    /// If the query is about no column or is given one by row, or the rows do not fit in memory.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Table<'static>> {
        let once = Table::blank(1);
        let mut columns: Vec<Vec<f64>> = vec![Vec::new(); self.shown().len()];
        columns
            .iter_mut()
            .try_for_each(|column| column.try_reserve_exact(count))
            .map_err(Error::usage)?;
        for batch in self.draws(&once, count, seed)? {
            columns
                .iter_mut()
                .zip(batch.columns())
                .for_each(|(column, (_, new))| column.extend(new));
        }
        self.drawn_table(columns)
    }

    /// `per_row` new rows for each of `rows` in turn, under the [`drawn_columns`](Self::drawn_columns).
    ///
    /// # Errors
    ///
    /// If the query is about no column, or `rows` lacks one that is given by row.
    pub fn draws<'q>(
        &'q self,
        rows: &'q Table<'_>,
        per_row: usize,
        seed: u64,
    ) -> Result<Draws<'q>> {
        self.check_subject()?;
        let given = self.read(rows, &[])?;
        let total = rows
            .len()
            .checked_mul(per_row)
            .ok_or_else(|| Error::usage("that is too many rows to draw"))?;
        Ok(Draws { query: self, given, per_row, seed, offset: 0, done: 0, total })
    }

    /// The columns of a drawn row: those named by [`of`](Self::of), or else all of the model's, in
    /// which case given values are repeated and gaps among them are drawn too.
    pub fn drawn_columns(&self) -> Vec<&str> {
        self.names(self.shown())
    }

    /// The columns `shown` of each row, drawn where the row lacks them. Rows take their random
    /// streams from `stream` on.
    pub(super) fn draw_at(
        &self,
        points: &Points<'_>,
        shown: &[usize],
        seed: u64,
        stream: u64,
    ) -> Result<Vec<Vec<f64>>> {
        let width = shown.len();
        let task_rows = if points.present().next().is_none() { FREE_TASK_ROWS } else { TASK_ROWS };
        let by_row =
            self.run_in_tasks(points, width, task_rows, |group, out: &mut [f64], workspace| {
                let given = group.question.given.clone();
                let of = shown.iter().copied().filter(|j| !given.contains(j)).collect();
                let question = Question { of, given };
                let sampler = question.sampler(&self.model)?;
                let mut columns: Vec<Vec<f64>> =
                    group.points.iter().map(|values| values.to_vec()).collect();
                question.of.iter().for_each(|&j| columns[j].resize(out.len() / width, 0.0));

                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(stream.wrapping_add(group.first_row as u64));
                sampler.fill(&mut rng, &mut columns, workspace)?;
                for &j in &question.of {
                    let meaning = &self.model.meanings()[j];
                    columns[j].iter_mut().for_each(|value| *value = meaning.snap(*value));
                }
                for (row, cells) in out.chunks_mut(width).enumerate() {
                    cells.iter_mut().zip(shown).for_each(|(cell, &j)| *cell = columns[j][row]);
                }
                Ok(())
            })?;
        Ok(to_columns(&by_row, width))
    }

    fn drawn_table(&self, columns: Vec<Vec<f64>>) -> Result<Table<'static>> {
        let column = |(j, values): (usize, Vec<f64>)| {
            (&self.model.columns()[j], Column::trusted(values, &self.model.meanings()[j]))
        };
        Table::new(self.shown().into_iter().zip(columns).map(column))
    }

    /// The positions of the [`drawn_columns`](Self::drawn_columns).
    pub(super) fn shown(&self) -> Vec<usize> {
        self.named.clone().unwrap_or_else(|| (0..self.roles.len()).collect())
    }
}

impl Draws<'_> {
    /// Goes on from `rows` that were drawn earlier with the same seed, so as not to repeat them.
    #[must_use]
    pub fn starting_at(self, rows: u64) -> Self {
        Self { offset: rows, ..self }
    }

    fn batch(&self, rows: usize) -> Result<Table<'static>> {
        let Self { query, done, .. } = *self;
        let sources: Vec<usize> = (done..done + rows).map(|row| row / self.per_row).collect();
        let (given, stream) = (self.given.take(&sources), self.offset.wrapping_add(done as u64));
        query.drawn_table(query.draw_at(&given, &query.shown(), self.seed, stream)?)
    }
}

impl Iterator for Draws<'_> {
    type Item = Table<'static>;

    fn next(&mut self) -> Option<Self::Item> {
        let rows = BATCH_ROWS.min(self.total - self.done);
        let batch = (rows > 0)
            .then(|| self.batch(rows).expect("the query was checked when the draws began"));
        self.done += rows;
        batch
    }
}

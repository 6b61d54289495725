//! Seeded draws of many rows, in batches.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::plans::Question;
use super::{Query, Role};
use crate::{BATCH_ROWS, Error, Result, Table};

/// New rows, as tables of at most [`BATCH_ROWS`].
#[derive(Debug)]
pub struct Draws<'q> {
    query: &'q Query,
    given: Vec<Option<&'q [f64]>>,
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
        let (names, once) = (self.drawn_columns(), Table::blank(1));
        let mut columns: Vec<Vec<f64>> = vec![Vec::new(); names.len()];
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
        Table::new(names.into_iter().zip(columns))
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
        self.counters.add(
            self.inspect(
                &given.iter().map(|column| column.unwrap_or_default()).collect::<Vec<_>>(),
            ),
        );
        Ok(Draws { query: self, given, per_row, seed, offset: 0, done: 0, total })
    }

    /// The columns of a drawn row: those named by [`of`](Self::of), or else all of the model's, in
    /// which case given values are repeated and gaps among them are drawn too.
    pub fn drawn_columns(&self) -> Vec<&str> {
        self.names(self.shown())
    }

    pub(super) fn shown(&self) -> Vec<usize> {
        self.named.clone().unwrap_or_else(|| self.with_role(|_: Role| true))
    }
}

impl Draws<'_> {
    /// Goes on from `rows` that were drawn earlier with the same seed, so as not to repeat them.
    #[must_use]
    pub fn starting_at(self, rows: u64) -> Self {
        Self { offset: rows, ..self }
    }

    fn batch(&self, rows: usize) -> Result<Table<'static>> {
        let (query, shown) = (self.query, self.query.shown());
        let repeat = |values: &[f64]| {
            (self.done..self.done + rows).map(|row| values[row / self.per_row]).collect()
        };
        let given: Vec<Option<Vec<f64>>> =
            self.given.iter().map(|column| column.map(repeat)).collect();
        let given: Vec<Option<&[f64]>> = given.iter().map(Option::as_deref).collect();

        let by_row =
            query.run(&given, rows, shown.len(), false, |group, out: &mut [f64], workspace| {
                let given = group.question.given.clone();
                let question = Question {
                    of: shown.iter().copied().filter(|j| !given.contains(j)).collect(),
                    given,
                };
                let distribution = query.model.distribution();
                let sampler = query
                    .model
                    .plans()
                    .samplers
                    .get(&question, |of, given| distribution.sampler(of, given))?;
                let mut columns: Vec<Vec<f64>> =
                    group.points.iter().map(|values| values.to_vec()).collect();
                question.of.iter().for_each(|&j| columns[j].resize(out.len() / shown.len(), 0.0));

                let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
                rng.set_stream(self.offset.wrapping_add((self.done + group.first_row) as u64));
                sampler.fill(&mut rng, &mut columns, workspace)?;
                for (row, cells) in out.chunks_mut(shown.len()).enumerate() {
                    cells.iter_mut().zip(&shown).for_each(|(cell, &j)| *cell = columns[j][row]);
                }
                Ok(())
            })?;
        let column =
            |k: usize| by_row.iter().skip(k).step_by(shown.len()).copied().collect::<Vec<_>>();
        Table::new(query.drawn_columns().into_iter().zip((0..shown.len()).map(column)))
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

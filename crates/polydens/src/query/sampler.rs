//! Draws of one row at a time, for simulations.

use std::sync::Arc;

use rand::Rng;

use super::plans::Question;
use super::tasks::with_workspace;
use super::{Query, Role};
use crate::{Error, Meaning, Result, limits};

/// Fills one row at a time from the caller's generator. Threads can share it, and after a thread's
/// first few rows it does not allocate.
///
/// ```
/// # let table = polydens::Table::new([("x", vec![1.0, 2.0, 4.0]), ("y", vec![0.1, 0.5, 0.6])])?;
/// # let model = polydens::fit(&table, &polydens::Options::default())?;
/// use rand::{SeedableRng, rngs::ChaCha8Rng};
///
/// let sampler = model.given([("x", 2.5)])?.sampler()?;
/// let mut row = [0.0; 2];
/// sampler.fill(&mut ChaCha8Rng::seed_from_u64(1), &mut row)?;
/// assert!(row[0] == 2.5 && row[1].is_finite());
/// # Ok::<(), polydens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler {
    plan: Arc<crate::distribution::Sampler>,
    /// A value for each of the model's columns, of which the given ones matter.
    start: Vec<[f64; 1]>,
    drawn: Vec<(usize, Meaning)>,
    shown: Vec<usize>,
}

impl Query {
    /// A sampler of rows with the [`drawn_columns`](Self::drawn_columns).
    ///
    /// # Errors
    ///
    /// If the query is about no column, or is given one by row.
    pub fn sampler(&self) -> Result<Sampler> {
        self.check_subject()?;
        if let Some(name) = self.point_columns().first() {
            return Err(Error::Usage(format!(
                "a sampler reads no rows, so {name:?} needs a given value"
            )));
        }
        let given = self.with_role(|role| matches!(role, Role::Fixed(value) if !value.is_nan()));
        let of = self.shown().into_iter().filter(|column| !given.contains(column)).collect();
        let question = Question { of, given };
        let plan = question.sampler(&self.model)?;
        let start = self
            .roles
            .iter()
            .map(|role| if let Role::Fixed(value) = *role { [value] } else { [0.0] });
        let drawn = question.of.iter().map(|&j| (j, self.model.meanings()[j].clone()));
        Ok(Sampler { plan, start: start.collect(), drawn: drawn.collect(), shown: self.shown() })
    }
}

impl Sampler {
    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.shown.len()
    }

    /// Writes a new row, with labels and dates as the numbers of their [`Meaning`].
    ///
    /// # Errors
    ///
    /// If `row` is not [`width`](Self::width) long.
    pub fn fill<R: Rng + ?Sized>(&self, rng: &mut R, row: &mut [f64]) -> Result<()> {
        if row.len() != self.width() {
            return Err(Error::Usage(format!(
                "a row holds {} values, not {}",
                self.width(),
                row.len()
            )));
        }
        let columns = &mut [[0.0]; limits::COLUMNS][..self.start.len()];
        columns.copy_from_slice(&self.start);
        with_workspace(|workspace| self.plan.fill(rng, columns, workspace))?;
        self.drawn.iter().for_each(|(j, meaning)| columns[*j][0] = meaning.snap(columns[*j][0]));
        row.iter_mut().zip(&self.shown).for_each(|(cell, &j)| *cell = columns[j][0]);
        Ok(())
    }
}

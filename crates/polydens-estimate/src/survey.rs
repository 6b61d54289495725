//! A first look at the rows: their number, their ranges and a bounded sample of them.

mod extent;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub use self::extent::Extent;
use crate::slices::take;
use crate::weights::{effective_rows, scaled_to_effective};
use crate::{Error, Rows};

/// Enough rows to fit references, and to tell the variances of a series' terms.
const SAMPLE_LIMIT: usize = 16_384;
/// Enough rows to place a column's quantiles.
const SORTED_ROWS: usize = 2048;

/// What one pass shows of the rows, in memory that does not grow with them.
///
/// The sample takes one row at random from each run of equally many, so a sorted or periodic table
/// does not bias it.
#[derive(Debug)]
pub struct Survey {
    pub(crate) extent: Extent,
    /// The sampled rows' columns, and then their weights.
    sample: Vec<Vec<f64>>,
    /// The sample is halved whenever it reaches this size.
    limit: usize,
    run: u64,
    /// The next row to sample.
    next: u64,
    rng: ChaCha8Rng,
}

impl Survey {
    /// A survey of no rows.
    pub fn new(columns: usize, seed: u64) -> Self {
        Self {
            extent: Extent::new(columns),
            sample: vec![Vec::new(); columns + 1],
            limit: SAMPLE_LIMIT,
            run: 1,
            next: 0,
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    /// A survey whose sample holds all rows, or else between half of `limit` and `limit` of them.
    pub fn with_sample_limit(columns: usize, seed: u64, limit: usize) -> Self {
        Self { limit: limit.clamp(4, 1 << 40) / 2 * 2, ..Self::new(columns, seed) }
    }

    /// Takes in more rows.
    ///
    /// # Errors
    ///
    /// If they have another number of columns.
    pub fn add(&mut self, rows: Rows<'_>) -> Result<(), Error> {
        let first = self.extent.rows;
        self.extent.add(rows)?;
        self.sample_from(|position| rows.weighted_row((position - first) as usize));
        Ok(())
    }

    /// Where a [`new`](Self::new) survey of so many `rows` takes its sample, in ascending order.
    pub fn positions(rows: u64, seed: u64) -> Vec<u64> {
        let mut survey = Self::new(0, seed);
        survey.extent.rows = rows;
        survey.sample_from(|position| [position as f64].into_iter());
        survey.sample[0].iter().map(|&position| position as u64).collect()
    }

    /// The survey of rows that were seen elsewhere: their `extent`, and the values and then the
    /// weight of each of those at the [`positions`](Self::positions). It takes no more rows.
    ///
    /// # Errors
    ///
    /// If the sample's rows are not of that length, or not of that number.
    pub fn assemble(extent: Extent, sampled: &[Vec<f64>], seed: u64) -> Result<Self, Error> {
        let columns = extent.ranges.len();
        if sampled.len() != Self::positions(extent.rows, seed).len()
            || sampled.iter().any(|row| row.len() != columns + 1)
        {
            return Err(Error::Rows);
        }
        let sample = (0..=columns).map(|j| sampled.iter().map(|row| row[j]).collect()).collect();
        Ok(Self { extent, sample, next: u64::MAX, ..Self::new(columns, seed) })
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.extent.rows
    }

    /// The number of equally weighted rows that would be as informative.
    pub fn effective_rows(&self) -> f64 {
        effective_rows(self.extent.weight, self.extent.squared_weight)
    }

    /// Checks that the rows are enough to fit.
    ///
    /// # Errors
    ///
    /// If they are worth fewer than two, or their weights' squares cannot be summed.
    pub fn check(&self) -> Result<(), Error> {
        if self.extent.rows > 0 && !self.extent.squared_weight.is_normal() {
            return Err(Error::Sums);
        }
        Error::unless_enough_rows(self.extent.rows, self.effective_rows())
    }

    /// How many different values a sample of `column` has, which bounds the order that it can inform.
    pub fn distinct_values(&self, column: usize) -> usize {
        let mut sample = self.sorted(column);
        sample.dedup_by_key(|pair| pair.0);
        sample.len()
    }

    /// The sampled rows in random order, and their weights, which sum to their effective number.
    pub fn shuffled_sample(&self, seed: u64) -> (Vec<Vec<f64>>, Vec<f64>) {
        let (columns, weights) = self.sample();
        let mut rows: Vec<usize> = (0..weights.len()).collect();
        rows.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let columns = columns.into_iter().map(|column| take(column, &rows)).collect();
        (columns, scaled_to_effective(take(weights, &rows)))
    }

    /// Enough sampled `(value, weight)` pairs of `column` to place its quantiles, ascending.
    pub(crate) fn sorted(&self, column: usize) -> Vec<(f64, f64)> {
        let (columns, weights) = self.sample();
        let Some(values) = columns.get(column) else { return Vec::new() };
        let mut sample: Vec<_> =
            self.thinned(SORTED_ROWS).map(|row| (values[row], weights[row])).collect();
        sample.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        sample
    }

    /// The sample's columns, and its weights.
    pub(crate) fn sample(&self) -> (Vec<&[f64]>, &[f64]) {
        let (columns, weights) = self.sample.split_at(self.extent.ranges.len());
        (columns.iter().map(Vec::as_slice).collect(), &weights[0])
    }

    /// At most about `most` rows of the sample, spread through it without a period.
    pub(crate) fn thinned(&self, most: usize) -> impl Iterator<Item = usize> + Clone {
        let len = self.sample[0].len();
        let step = len.div_ceil(most).max(1);
        let jitter =
            move |k: usize| ((k as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize % step;
        (0..len / step).map(move |k| k * step + jitter(k))
    }

    /// Samples the rows that were counted last, each of which `row` gives by its position.
    fn sample_from<R: Iterator<Item = f64>>(&mut self, row: impl Fn(u64) -> R) {
        while self.next < self.extent.rows {
            let values = row(self.next);
            self.sample.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
            if self.sample[0].len() == self.limit {
                self.halve();
            }
            // Runs are powers of two long.
            let offset = u64::from(self.rng.random::<u32>()) & (self.run - 1);
            self.next = self.sample[0].len() as u64 * self.run + offset;
        }
    }

    fn halve(&mut self) {
        for kept in 0..self.limit / 2 {
            let source = 2 * kept + usize::from(self.rng.random::<bool>());
            self.sample.iter_mut().for_each(|column| column[kept] = column[source]);
        }
        self.sample.iter_mut().for_each(|column| column.truncate(self.limit / 2));
        self.run *= 2;
    }
}

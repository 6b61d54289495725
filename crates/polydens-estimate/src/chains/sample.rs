//! The rows that chains are fitted to.

use polydens_basis::lanes;
use polydens_dist::mixture::Domain;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::{Error, Support, Survey};

/// Rows in memory and in random order, whose weights sum to their effective number.
#[derive(Clone)]
pub(super) struct Sample {
    pub columns: Vec<Vec<f64>>,
    pub weights: Vec<f64>,
    pub domains: Vec<Domain>,
    /// Where each column's draws end: its bounds, or 0 if no value is negative.
    pub ends: Vec<Support>,
    /// The columns that are not constant.
    pub varying: Vec<usize>,
}

impl Sample {
    pub fn new(survey: &Survey, supports: &[Support], rng: &mut ChaCha8Rng) -> Result<Self, Error> {
        let (columns, weights) = survey.sample();
        if supports.len() != columns.len() {
            return Err(Error::Rows);
        }
        let top = lanes::range(weights).1;
        let mut weights: Vec<f64> = weights.iter().map(|weight| weight / top).collect();
        let unit = weights.iter().sum::<f64>() / lanes::dot(&weights, &weights);
        lanes::map(&mut weights, |weight| weight * unit);

        let mut sample = Self {
            columns: Vec::new(),
            weights,
            domains: Vec::new(),
            ends: Vec::new(),
            varying: Vec::new(),
        };
        for (j, (values, &(low, high))) in columns.iter().zip(supports).enumerate() {
            let (least, most) = lanes::range(values);
            let ends =
                (if low.is_infinite() && survey.ranges[j].0 >= 0.0 { 0.0 } else { low }, high);
            sample.columns.push(spread_ties(values, ends, rng));
            sample.ends.push(ends);
            if least == most {
                sample.domains.push(Domain::Constant(least));
            } else {
                sample.domains.push(Domain::continuous(low, high));
                sample.varying.push(j);
            }
        }
        let mut rows: Vec<usize> = (0..sample.len()).collect();
        rows.shuffle(rng);
        Ok(sample.take(&rows))
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// The effective number of rows.
    pub fn size(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// The `fold`th run of `count` rows, and the others.
    pub fn split(&self, fold: usize, count: usize) -> (Self, Self) {
        let (held, rest): (Vec<usize>, Vec<usize>) =
            (0..self.len()).partition(|row| (fold * count..(fold + 1) * count).contains(row));
        (self.take(&held), self.take(&rest))
    }

    pub fn take(&self, rows: &[usize]) -> Self {
        Self {
            columns: self.columns.iter().map(|column| take(column, rows)).collect(),
            weights: take(&self.weights, rows),
            domains: self.domains.clone(),
            ends: self.ends.clone(),
            varying: self.varying.clone(),
        }
    }
}

pub(super) fn take(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).collect()
}

/// The weighted mean and standard deviation.
pub(super) fn mean_and_sd(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let mean = lanes::dot(values, weights) / total;
    let squares: Vec<f64> = values.iter().map(|value| (value - mean).powi(2)).collect();
    (mean, (lanes::dot(&squares, weights) / total).sqrt())
}

/// Spreads each value of a rounded column over its cell, so that no fit gains by spikes on ties.
fn spread_ties(values: &[f64], (low, high): Support, rng: &mut ChaCha8Rng) -> Vec<f64> {
    let mut distinct = values.to_vec();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    let step = distinct.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min);
    let Some(step) = step.filter(|_| 10 * distinct.len() < 9 * values.len()) else {
        return values.to_vec();
    };
    let spread = |&x: &f64| {
        let (start, end) = ((x - 0.5 * step).max(low), (x + 0.5 * step).min(high));
        rng.random::<f64>().mul_add(end - start, start)
    };
    values.iter().map(spread).collect()
}

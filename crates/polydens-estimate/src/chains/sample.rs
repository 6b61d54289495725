//! The rows that chains are fitted to.

use polydens_dist::mixture::Domain;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::MixtureFit;
use super::layout::Layout;
use crate::slices::take;
use crate::weights::scaled_to_effective;
use crate::{Error, Survey};

/// How many times their effective number bootstrapped rows count for. A factor of 2 undoes what the
/// exponential draws take. The rest weakens shrinkage, since Rubin's rules cover noise but not bias.
const BOOTSTRAP_WORTH: f64 = 3.0;

/// Rows in memory and in random order, whose weights sum to their effective number.
#[derive(Clone)]
pub(super) struct Sample<'a> {
    /// The values as they were recorded, with NaN for a gap until it is filled.
    pub columns: Vec<Vec<f64>>,
    /// For each column with cells, where in its cell each row is taken to lie, from 0 to 1.
    pub places: Vec<Vec<f64>>,
    pub weights: Vec<f64>,
    pub layouts: Vec<Layout>,
    /// The columns that are not constant.
    pub varying: Vec<usize>,
    /// The column to model given the rest, unless it is constant.
    pub response: Option<usize>,
    pub pulse: Pulse<'a>,
}

/// Called before each link is fitted, so that the caller never goes long without news.
pub(super) type Pulse<'a> = &'a (dyn Fn() + Sync);

impl Sample<'_> {
    pub fn new(survey: &Survey, job: &MixtureFit, rng: &mut ChaCha8Rng) -> Result<Self, Error> {
        let (columns, weights) = survey.sample();
        let width = columns.len();
        if job.supports.len() != width || job.measures.len() != width || job.response >= Some(width)
        {
            return Err(Error::Rows);
        }
        // A row says nothing without the response, or without any value.
        let needed = job.response.map_or(&columns[..], |column| &columns[column..=column]);
        let mut rows: Vec<usize> = (0..weights.len()).collect();
        rows.retain(|&row| needed.iter().any(|column| !column[row].is_nan()));
        rows.shuffle(rng);
        let mut weights = scaled_to_effective(take(weights, &rows));
        if job.is_bootstrap {
            weights.iter_mut().for_each(|weight| *weight *= BOOTSTRAP_WORTH);
        }

        let columns: Vec<Vec<f64>> = columns.iter().map(|column| take(column, &rows)).collect();
        let is_empty = |&j: &usize| columns[j].iter().all(|value| value.is_nan());
        if let Some(empty) = job.response.into_iter().chain(0..width).find(is_empty) {
            return Err(Error::NoValue(empty));
        }
        Error::unless_enough_rows(rows.len() as u64, weights.iter().sum())?;
        let layout = |j: usize| {
            Layout::new(
                &columns[j],
                &weights,
                job.measures[j],
                job.supports[j],
                survey.extent.ranges[j].0,
            )
        };
        let layouts = (0..width).into_par_iter().map(layout).collect::<Result<Vec<_>, _>>()?;
        let places = |layout: &Layout| {
            let count = if layout.domain.has_cells() { rows.len() } else { 0 };
            (0..count).map(|_| rng.random()).collect()
        };
        let varying: Vec<usize> = (0..width).filter(|&j| layouts[j].domain.varies()).collect();
        let response = job.response.filter(|column| varying.contains(column));
        Ok(Self {
            pulse: &|| (),
            places: layouts.iter().map(places).collect(),
            columns,
            weights,
            layouts,
            varying,
            response,
        })
    }

    /// Gives each row a new place in its cell.
    pub fn scatter(&mut self, rng: &mut ChaCha8Rng) {
        self.places.iter_mut().flatten().for_each(|place| *place = rng.random());
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// The effective number of rows.
    pub fn size(&self) -> f64 {
        self.weights.iter().sum()
    }

    pub fn domains(&self) -> Vec<Domain> {
        self.layouts.iter().map(|layout| layout.domain.clone()).collect()
    }

    /// The `fold`th run of `count` rows, and the others.
    pub fn split(&self, fold: usize, count: usize) -> (Self, Self) {
        let (held, rest): (Vec<usize>, Vec<usize>) =
            (0..self.len()).partition(|row| (fold * count..(fold + 1) * count).contains(row));
        (self.take(&held), self.take(&rest))
    }

    pub fn take(&self, rows: &[usize]) -> Self {
        Self {
            pulse: self.pulse,
            columns: self.columns.iter().map(|column| take(column, rows)).collect(),
            places: self.places.iter().map(|places| take(places, rows)).collect(),
            weights: take(&self.weights, rows),
            layouts: self.layouts.clone(),
            varying: self.varying.clone(),
            response: self.response,
        }
    }
}

#[cfg(test)]
impl Sample<'_> {
    /// All these rows, in unbounded columns of one `measure`.
    pub fn of(columns: &[&[f64]], weights: &[f64], measure: super::Measure) -> Self {
        use crate::testing::{OPEN, rng};

        let mut survey = Survey::new(columns.len(), 0);
        survey.add(crate::Rows::with_gaps(columns, Some(weights)).unwrap()).unwrap();
        let job = MixtureFit {
            supports: &vec![OPEN; columns.len()],
            measures: &vec![measure; columns.len()],
            response: None,
            effort: super::Effort::Normal,
            is_bootstrap: false,
            seed: 0,
        };
        Self::new(&survey, &job, &mut rng(0)).unwrap()
    }
}

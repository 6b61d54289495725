//! The rows after one warp of each column.

use polydens_basis::lanes;
use polydens_dist::mixture::{Scaling, Spline};
use rayon::prelude::*;

use super::sample::{Sample, mean_and_sd, take};
use super::warps::Warping;
use crate::{Error, Support};

/// A warp for each column, and the rows after it.
pub(super) struct Frame {
    pub warps: Vec<Spline>,
    pub columns: Vec<Vec<f64>>,
    ends: Vec<Support>,
}

impl Frame {
    pub fn new(sample: &Sample, warping: Warping) -> Result<Self, Error> {
        let fit = |(j, values): (usize, &Vec<f64>)| {
            warping.fit(values, &sample.weights, sample.domains[j]).or(Err(Error::Unwarpable(j)))
        };
        let warps =
            sample.columns.par_iter().enumerate().map(fit).collect::<Result<Vec<_>, _>>()?;
        let columns = warps
            .iter()
            .zip(&sample.columns)
            .map(|(warp, values)| values.iter().map(|&x| warp.at(x).0).collect());
        let end = |warp: &Spline, x: f64| if x.is_finite() { warp.at(x).0 } else { x };
        let ends = warps
            .iter()
            .zip(&sample.ends)
            .map(|(warp, ends)| (end(warp, ends.0), end(warp, ends.1)));
        Ok(Self { columns: columns.collect(), ends: ends.collect(), warps })
    }

    /// One column of some rows, standardised, and its ends.
    pub fn standardise(
        &self,
        column: usize,
        rows: &[usize],
        weights: &[f64],
    ) -> (Scaling, Vec<f64>, Support) {
        let mut values = take(&self.columns[column], rows);
        let (centre, sd) = mean_and_sd(&values, weights);
        let scaling = Scaling { centre, spread: sd.max(1e-6) };
        lanes::map(&mut values, move |z| scaling.apply(z));
        (scaling, values, (scaling.apply(self.ends[column].0), scaling.apply(self.ends[column].1)))
    }
}

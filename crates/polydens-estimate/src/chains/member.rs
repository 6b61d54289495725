//! Fitting one member: a split of the warped rows, and a chain for each part.

use polydens_basis::lanes;
use polydens_dist::mixture::{Chain, Member, Placed, Scaling, Spline, Step};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::frames::Warping;
use super::link::fit_link;
use super::parents::Parents;
use super::partition::partition;
use super::sample::{Sample, mean_and_sd, take};
use crate::{Error, Support};

/// Rows with a smaller share in a part are left out of its chain.
const LEAST_SHARE: f64 = 0.05;
/// The most rows, and the most columns, for which each column's predictability is measured.
const PROBE: (usize, usize) = (2000, 24);

/// A warp for each column, and the rows after it.
pub(super) struct Frame {
    pub warps: Vec<Spline>,
    columns: Vec<Vec<f64>>,
    ends: Vec<Support>,
}

impl Frame {
    pub fn new(sample: &Sample, warping: Warping) -> Result<Self, Error> {
        let fit = |(j, values): (usize, &Vec<f64>)| {
            warping.fit(values, &sample.weights, &sample.domains[j]).or(Err(Error::Unwarpable(j)))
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
    fn standardise(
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

    fn fit_chain(&self, order: &[usize], shares: &[f64], weights: &[f64]) -> Result<Chain, Error> {
        let least = LEAST_SHARE.min(0.5 * lanes::range(shares).1);
        let rows: Vec<usize> = (0..shares.len()).filter(|&row| shares[row] > least).collect();
        let own_weights: Vec<f64> = rows.iter().map(|&row| shares[row] * weights[row]).collect();
        let mut parents =
            Parents::new(rows.len(), self.columns.len(), order.len().saturating_sub(1));
        let mut links = Vec::new();
        for &column in order {
            let (scaling, values, ends) = self.standardise(column, &rows, &own_weights);
            let link = fit_link(column, &parents, &values, &own_weights, ends)?;
            links.push(Step::Number(link, scaling));
            if links.len() < order.len() {
                parents.push(column, &values);
            }
        }
        Ok(Chain::new(lanes::dot(shares, weights), links)?)
    }
}

/// All that decides a member, besides the rows.
#[derive(Clone)]
pub(super) struct Recipe {
    pub frame: usize,
    parts: usize,
    order: Vec<usize>,
    seed: u64,
}

impl Recipe {
    pub fn new(frame: usize, parts: usize, order: Vec<usize>, rng: &mut ChaCha8Rng) -> Self {
        Self { frame, parts, order, seed: rng.random() }
    }

    /// The same kind of member, with another split and all but the last column in another order.
    pub fn reshuffled(&self, rng: &mut ChaCha8Rng) -> Self {
        let mut order = self.order.clone();
        order[..self.order.len().saturating_sub(1)].shuffle(rng);
        Self::new(self.frame, self.parts, order, rng)
    }

    pub fn fit(&self, sample: &Sample, frame: &Frame) -> Result<Member, Error> {
        let columns: Vec<&[f64]> =
            self.order.iter().map(|&column| frame.columns[column].as_slice()).collect();
        let parts = if columns.is_empty() { 1 } else { self.parts };
        let shares =
            partition(&columns, &sample.weights, parts, &mut ChaCha8Rng::seed_from_u64(self.seed));
        let chains =
            shares.par_iter().map(|shares| frame.fit_chain(&self.order, shares, &sample.weights));
        Ok(Member { weight: 1.0, frame: self.frame, chains: chains.collect::<Result<_, _>>()? })
    }
}

/// The column whose link gains most from having all the others as parents. `sample` is shuffled.
pub(super) fn most_predictable(sample: &Sample) -> Result<Option<usize>, Error> {
    if !(3..=PROBE.1).contains(&sample.varying.len()) {
        return Ok(None);
    }
    let rows: Vec<usize> = (0..sample.len().min(PROBE.0)).collect();
    let probe = sample.take(&rows);
    let (frame, weights) = (Frame::new(&probe, Warping::Bent)?, &probe.weights);
    let log_likelihood = |column: usize, others: &[usize]| {
        let mut parents = Parents::new(rows.len(), frame.columns.len(), others.len());
        others
            .iter()
            .for_each(|&other| parents.push(other, &frame.standardise(other, &rows, weights).1));
        let (_, values, ends) = frame.standardise(column, &rows, weights);
        let link = fit_link(column, &parents, &values, weights, ends)?;
        let (mut placed, mut logs) = (Placed::default(), vec![0.0; rows.len()]);
        link.place(rows.len(), &parents.tables, &mut placed);
        link.add_log_pdf(&mut placed, &values, &mut logs);
        Ok::<_, Error>(lanes::dot(&logs, weights))
    };
    let gain = |&column: &usize| {
        let others: Vec<usize> =
            probe.varying.iter().copied().filter(|&other| other != column).collect();
        Ok((column, log_likelihood(column, &others)? - log_likelihood(column, &[])?))
    };
    let gains = probe.varying.par_iter().map(gain).collect::<Result<Vec<_>, Error>>()?;
    Ok(gains.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0))
}

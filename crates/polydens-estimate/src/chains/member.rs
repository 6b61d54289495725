//! Fitting one member: a split of the warped rows, and a chain for each part.

use polydens_basis::lanes;
use polydens_dist::mixture::{Chain, Member, Placed};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::frame::Frame;
use super::link::fit_link;
use super::parents::Parents;
use super::partition::partition;
use super::parts::{Part, reassign};
use super::sample::Sample;
use super::warps::Warping;
use crate::Error;

/// The most rows, and the most columns, for which each column's predictability is measured.
const PROBE: (usize, usize) = (2000, 24);

/// All that decides a member, besides the rows.
#[derive(Clone)]
pub(super) struct Recipe {
    pub frame: usize,
    pub parts: usize,
    pub order: Vec<usize>,
    pub weight: f64,
    pub seed: u64,
}

impl Recipe {
    pub fn new(frame: usize, parts: usize, order: Vec<usize>, rng: &mut ChaCha8Rng) -> Self {
        Self { frame, parts, order, weight: 1.0, seed: rng.random() }
    }

    /// The same kind of member, with another split and all but the last column in another order.
    pub fn reshuffled(&self, rng: &mut ChaCha8Rng) -> Self {
        let mut order = self.order.clone();
        order[..self.order.len().saturating_sub(1)].shuffle(rng);
        Self::new(self.frame, self.parts, order, rng)
    }

    /// Fits to as many of the frame's rows as have `weights`, and then `refits` times more.
    pub fn fit(&self, frame: &Frame, weights: &[f64], refits: usize) -> Result<Member, Error> {
        let columns: Vec<&[f64]> =
            self.order.iter().map(|&column| &frame.columns[column][..weights.len()]).collect();
        let count = if columns.is_empty() { 1 } else { self.parts };
        let fit_chains = |parts: Vec<Part>| {
            parts
                .par_iter()
                .map(|part| fit_chain(frame, &self.order, part))
                .collect::<Result<Vec<_>, _>>()
        };
        let mut chains = fit_chains(partition(
            &columns,
            weights,
            count,
            &mut ChaCha8Rng::seed_from_u64(self.seed),
        ))?;
        for _ in 0..refits {
            if chains.len() > 1 {
                chains = fit_chains(reassign(&chains, frame, weights))?;
            }
        }
        Ok(Member { weight: self.weight, frame: self.frame, chains })
    }
}

fn fit_chain(frame: &Frame, order: &[usize], part: &Part) -> Result<Chain, Error> {
    let mut parents = Parents::new(part.rows.len(), frame.columns.len());
    let (mut links, mut scalings) = (Vec::new(), Vec::new());
    for &column in order {
        let (scaling, values, ends) = frame.standardise(column, &part.rows, &part.weights);
        links.push(fit_link(column, &parents, &values, &part.weights, ends)?);
        scalings.push(scaling);
        if links.len() < order.len() {
            parents.push(column, &values);
        }
    }
    Ok(Chain::new(part.size, links, scalings)?)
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
        let mut parents = Parents::new(rows.len(), frame.columns.len());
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

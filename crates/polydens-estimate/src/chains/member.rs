//! Fitting one member: a split of the warped rows, and a chain for each part.

use polydens_dist::Workspace;
use polydens_dist::mixture::{Domain, Member, Mixture};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::chain::fit_chain;
use super::frame::Frame;
use super::partition::partition;
use super::parts::{Part, reassign};
use super::sample::Sample;
use crate::Error;

/// A label's class helps to split the rows if it has this share of them.
const COMMON_SHARE: f64 = 0.1;

/// All that decides a member, besides the rows.
#[derive(Clone)]
pub(super) struct Recipe {
    pub frame: usize,
    pub parts: usize,
    pub order: Vec<usize>,
    /// Whether labels help to split the rows, which suits some tables and not others.
    pub splits_by_labels: bool,
    pub weight: f64,
    pub seed: u64,
}

impl Recipe {
    pub fn new(frame: usize, parts: usize, order: Vec<usize>, rng: &mut ChaCha8Rng) -> Self {
        Self {
            frame,
            parts,
            order,
            splits_by_labels: rng.random_ratio(1, 4),
            weight: 1.0,
            seed: rng.random(),
        }
    }

    /// The same kind of member with another split. If it `reorders`, only the last column stays.
    pub fn sibling(&self, reorders: bool, rng: &mut ChaCha8Rng) -> Self {
        let mut order = self.order.clone();
        if reorders {
            order[..self.order.len().saturating_sub(1)].shuffle(rng);
        }
        Self { order, seed: rng.random(), ..self.clone() }
    }

    /// Fits to as many of the frame's rows as have `weights`, and then `refits` times more.
    pub fn fit(&self, frame: &Frame, weights: &[f64], refits: usize) -> Result<Member, Error> {
        let with_labels = |column| self.splits_by_labels || self.order.last() == Some(column);
        let features = self
            .order
            .iter()
            .flat_map(|column| features(frame, *column, weights.len(), with_labels(column)));
        let columns: Vec<Vec<f64>> = features.collect();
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

/// What the first `rows` rows are split by: a number's values, or the indicators of common labels.
fn features(frame: &Frame, column: usize, rows: usize, with_labels: bool) -> Vec<Vec<f64>> {
    let values = &frame.columns[column].values[..rows];
    let Domain::Labels(labels) = &frame.domains[column] else { return vec![values.to_vec()] };
    let total: f64 = labels.shares().iter().sum();
    let is_common = |&class: &usize| with_labels && labels.shares()[class] > COMMON_SHARE * total;
    let indicator = |class| values.iter().map(|&value| f64::from(value == class as f64)).collect();
    (0..labels.classes() - 1).filter(is_common).map(indicator).collect()
}

/// The log density that one member gives each of the `rows`.
pub(super) fn log_pdfs(rows: &Sample, frame: &Frame, member: Member) -> Result<Vec<f64>, Error> {
    let (frames, members) = (vec![frame.warps.clone()], vec![Member { frame: 0, ..member }]);
    let mixture = Mixture::new(rows.domains(), frames, members, rows.response)?;
    let (of, given): (Vec<usize>, Vec<usize>) =
        (0..rows.columns.len()).partition(|&j| rows.response.is_none_or(|response| response == j));
    let points: Vec<&[f64]> = rows.columns.iter().map(Vec::as_slice).collect();
    let mut logs = vec![0.0; rows.len()];
    mixture.density(&of, &given)?.log_pdf(&points, &mut logs, &mut Workspace::default())?;
    Ok(logs)
}

//! What sampling gives.

use crate::{Convergence, Draw, Moves};

/// Draws from a posterior, and how far to trust them.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Each chain's draws.
    pub chains: Vec<Vec<Draw>>,
    /// The worst over the coefficients or, if the terms vary, over the first rows' densities.
    pub convergence: Convergence,
    /// The trajectories that were cut short by an exploding error.
    pub divergences: u64,
    /// The gradients that the kept sweeps' trajectories took.
    pub gradients: u64,
    /// The moves that add a term.
    pub births: Moves,
    /// The moves that remove one.
    pub deaths: Moves,
    /// The moves that replace one by another.
    pub swaps: Moves,
}

impl Run {
    /// All the draws, or `most` of them at even steps through the chains.
    pub fn thinned(&self, most: usize) -> Vec<&Draw> {
        let all: Vec<&Draw> = self.chains.iter().flatten().collect();
        let count = most.min(all.len());
        (0..count).map(|k| all[k * all.len() / count]).collect()
    }

    /// For each of a model's `terms`, the share of the draws that have it.
    pub fn term_probabilities(&self, terms: usize) -> Vec<f64> {
        let draws = self.chains.iter().flatten();
        let (mut counts, total) = (vec![0.0; terms], draws.clone().count() as f64);
        draws
            .flat_map(|draw| &draw.terms)
            .filter(|&&term| term < terms)
            .for_each(|&term| counts[term] += 1.0);
        counts.into_iter().map(|count| count / total).collect()
    }
}

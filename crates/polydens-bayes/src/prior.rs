//! The terms that a model may have, and the prior on them and on their coefficients.

use crate::Error;

/// The most terms that are always present, and the most in all.
const MOST_FIXED: usize = 1000;
const MOST_CANDIDATES: usize = 4000;

/// A term that the model may have. Its coefficient is normal, with mean 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub output: usize,
    pub feature: usize,
    pub sd: f64,
    /// How much it is favoured among the terms that come and go; with none it is always present.
    pub weight: Option<f64>,
}

/// A set of `m` out of `P` optional terms has a probability in proportion to
/// `e^(−Hm) / C(P, m)` times the product of their weights, whose mean over all `P` is 1.
#[derive(Debug)]
pub(crate) struct Prior {
    /// In the order of their outputs.
    pub candidates: Vec<Candidate>,
    optional: usize,
    /// `H`, and the log of the weights' mean.
    penalty: f64,
}

impl Prior {
    pub fn new(candidates: Vec<Candidate>, penalty: f64) -> Result<Self, Error> {
        let weights = candidates.iter().filter_map(|candidate| candidate.weight);
        let optional = weights.clone().count();
        let fixed = candidates.len() - optional;
        Error::unless_within("the term penalty", penalty, (0, 100))?;
        Error::unless_within("the number of fixed terms", fixed as f64, (0, MOST_FIXED))?;
        Error::unless_within("the number of terms", candidates.len() as f64, (1, MOST_CANDIDATES))?;
        let penalty = penalty + (weights.sum::<f64>() / optional as f64).ln();
        Ok(Self { candidates, optional, penalty })
    }

    /// Whether terms come and go.
    pub fn varies(&self) -> bool {
        self.optional > 0
    }

    /// The log odds of a set with the optional `term`, against the same set of `size` without it.
    pub fn log_odds(&self, term: usize, size: usize) -> f64 {
        let present = size + self.optional - self.candidates.len();
        let weight = self.candidates[term].weight.unwrap_or(1.0);
        (weight * (present + 1) as f64 / (self.optional - present) as f64).ln() - self.penalty
    }

    pub fn precision(&self, term: usize) -> f64 {
        self.candidates[term].sd.powi(-2)
    }
}

//! The terms that a model may have, and the prior on them and on their coefficients.

use std::f64::consts::{PI, TAU};

use crate::Error;

/// The most terms that are always present, and the most in all.
const MOST_FIXED: usize = 1000;
const MOST_CANDIDATES: usize = 4000;

/// The prior of a coefficient over its scale.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slab {
    Normal,
    /// Student's t with 3 degrees of freedom, which lets a few terms be far larger than the rest.
    Heavy,
}

/// A term that the model may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub output: usize,
    pub feature: usize,
    pub scale: f64,
    /// How much it is favoured among the terms that come and go; with none it is always present.
    pub weight: Option<f64>,
}

/// A set of `m` out of `P` optional terms has a probability in proportion to
/// `e^(−Hm) / C(P, m)` times the product of their weights, whose mean over all `P` is 1.
#[derive(Debug)]
pub(crate) struct Prior {
    /// In the order of their outputs.
    pub candidates: Vec<Candidate>,
    slab: Slab,
    optional: usize,
    /// `H` plus the log of the weights' mean, which scales that mean to 1.
    penalty: f64,
}

impl Prior {
    pub fn new(candidates: Vec<Candidate>, slab: Slab, penalty: f64) -> Result<Self, Error> {
        let weights = candidates.iter().filter_map(|candidate| candidate.weight);
        let optional = weights.clone().count();
        let fixed = candidates.len() - optional;
        Error::unless_within("the term penalty", penalty, (0, 100))?;
        Error::unless_within("the number of fixed terms", fixed as f64, (0, MOST_FIXED))?;
        Error::unless_within("the number of terms", candidates.len() as f64, (1, MOST_CANDIDATES))?;
        let penalty = penalty + (weights.sum::<f64>() / optional as f64).ln();
        Ok(Self { candidates, slab, optional, penalty })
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

    /// The log density of a set of `terms` whose coefficients are 0, against the smallest set's.
    pub fn log_constant(&self, terms: &[usize]) -> f64 {
        let optional = terms.iter().filter(|&&term| self.candidates[term].weight.is_some());
        let sizes = self.candidates.len() - self.optional..;
        optional
            .zip(sizes)
            .map(|(&term, size)| self.log_odds(term, size) + self.log_peak(term))
            .sum()
    }

    /// The log density of `term`'s coefficient at 0.
    pub fn log_peak(&self, term: usize) -> f64 {
        let peak = match self.slab {
            Slab::Normal => TAU.sqrt().recip(),
            Slab::Heavy => 2.0 / (PI * 3f64.sqrt()),
        };
        (peak / self.candidates[term].scale).ln()
    }

    /// How far that log density has fallen at `value`.
    pub fn fall(&self, term: usize, value: f64) -> f64 {
        let square = value * value * self.precision(term);
        match self.slab {
            Slab::Normal => 0.5 * square,
            Slab::Heavy => 2.0 * (1.0 + square / 3.0).ln(),
        }
    }

    /// The slope of that fall.
    pub fn pull(&self, term: usize, value: f64) -> f64 {
        let pull = value * self.precision(term);
        match self.slab {
            Slab::Normal => pull,
            Slab::Heavy => 4.0 * pull / (3.0 + value * pull),
        }
    }

    /// What the mass matrix takes for its curvature.
    pub fn precision(&self, term: usize) -> f64 {
        self.candidates[term].scale.powi(-2)
    }
}

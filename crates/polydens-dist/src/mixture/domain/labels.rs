//! The labels of a column, and the classes that chains see them as.

use super::Reading;
use crate::Error;

/// Labels with the codes 0 to `K − 1`, commonest first. Any other code is a label never seen.
///
/// Chains see only the class `min(code, 63)`; the last class splits by the overall shares.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    shares: Vec<f64>,
    unseen: f64,
    /// The running sums of the shares in the last class.
    pooled: Vec<f64>,
}

impl Labels {
    /// The most classes that a column has.
    pub const MAX_CLASSES: usize = 64;
    /// The class of a label never seen, which no indicator matches.
    pub const NO_CLASS: f64 = -1.0;

    /// Labels with these overall `shares`, up to scale, that leave the probability `unseen` over.
    ///
    /// # Errors
    ///
    /// Unless there is a label, every share is positive, and `unseen` is from 1e-100 to a half.
    pub fn new(shares: Vec<f64>, unseen: f64) -> Result<Self, Error> {
        Error::unless(
            !shares.is_empty() && shares.iter().all(|share| (1e-100..1e100).contains(share)),
            "a column of labels needs a positive share for each",
        )?;
        Error::unless(
            (1e-100..=0.5).contains(&unseen),
            "an unseen label's probability must be positive, and at most a half",
        )?;
        let add = |sum: &mut f64, share: &f64| {
            *sum += share;
            Some(*sum)
        };
        let last = shares.len().min(Self::MAX_CLASSES) - 1;
        Ok(Self { pooled: shares[last..].iter().scan(0.0, add).collect(), shares, unseen })
    }

    /// Each label's overall share, up to scale.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// The probability of a label never seen.
    pub fn unseen(&self) -> f64 {
        self.unseen
    }

    /// How many classes chains see.
    pub fn classes(&self) -> usize {
        self.shares.len().min(Self::MAX_CLASSES)
    }

    /// The class of a `code`, or [`NO_CLASS`](Self::NO_CLASS).
    pub fn class(&self, code: f64) -> f64 {
        self.read(code).middle
    }

    #[inline]
    pub(in crate::mixture) fn read(&self, code: f64) -> Reading {
        let (index, last) = (code as usize, self.classes() - 1);
        let (middle, stretch) = match self.shares.get(index).filter(|_| index as f64 == code) {
            None => (Self::NO_CLASS, self.unseen),
            Some(_) if index < last => (code, 1.0 - self.unseen),
            Some(share) => (last as f64, (1.0 - self.unseen) * share / self.pooled_share()),
        };
        Reading { middle, radius: 0.0, stretch }
    }

    /// A code of `class`, chosen by `uniform` if the class has several.
    pub(in crate::mixture) fn draw(&self, class: f64, uniform: impl FnOnce() -> f64) -> f64 {
        let others = &self.pooled[..self.pooled.len() - 1];
        if others.is_empty() || class < (self.classes() - 1) as f64 {
            return class;
        }
        let goal = uniform() * self.pooled_share();
        class + others.partition_point(|&running| running < goal) as f64
    }

    fn pooled_share(&self) -> f64 {
        self.pooled[self.pooled.len() - 1]
    }
}

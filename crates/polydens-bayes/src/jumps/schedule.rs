//! How often each term is tried. It is learnt in the warm-up, and then stays as it is.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::prior::Prior;

/// A term's tries in a sweep, over the root of its promise.
const EAGERNESS: f64 = 3.5;
/// However hopeless a term looks, it gets this many tries in a sweep.
const LEAST_RATE: f64 = 0.01;
/// The most proposals that one term should cost in a sweep.
const MOST_PROPOSALS: f64 = 0.5;
/// The promise of a term that has not been tried, and the least of one that is present.
const BENEFIT_OF_DOUBT: f64 = 0.02;
/// How much of a term's record one more try replaces.
const RECENCY: f64 = 0.05;

pub(crate) struct Schedule {
    /// By term, the usual chance that a try leads to a proposal; none if it is always present.
    promises: Vec<Option<f64>>,
    /// By term, the tries in a sweep that it and those before it get.
    running: Vec<f64>,
}

impl Schedule {
    pub fn new(prior: &Prior) -> Self {
        let promises = prior.candidates.iter().map(|term| term.weight.map(|_| BENEFIT_OF_DOUBT));
        let mut schedule = Self { promises: promises.collect(), running: Vec::new() };
        schedule.revise();
        schedule
    }

    pub(super) fn tries(&self) -> usize {
        self.total().ceil() as usize
    }

    pub(super) fn pick(&self, rng: &mut ChaCha8Rng) -> usize {
        let goal = (1.0 - rng.random::<f64>()) * self.total();
        self.running.partition_point(|&running| running < goal)
    }

    /// The mean number of tries that `term` gets in a sweep.
    pub(super) fn rate(&self, term: usize) -> f64 {
        self.running[term] - term.checked_sub(1).map_or(0.0, |before| self.running[before])
    }

    /// Notes the guessed `chance` of a try. It counts from the next [`revise`](Self::revise) on.
    pub(super) fn observe(&mut self, term: usize, chance: f64, is_present: bool) {
        let least = if is_present { BENEFIT_OF_DOUBT } else { 0.0 };
        if let Some(promise) = &mut self.promises[term] {
            *promise += RECENCY * (chance.max(least).min(1.0) - *promise);
        }
    }

    /// A try is cheap and a proposal dear, so the terms that change least readily get more than
    /// their share of tries, and the others no more than they need.
    pub(super) fn revise(&mut self) {
        let rate = |promise: f64| {
            (EAGERNESS * promise.sqrt()).min(MOST_PROPOSALS / promise).max(LEAST_RATE)
        };
        let add = |total: &mut f64, promise: &Option<f64>| {
            *total += promise.map_or(0.0, rate);
            Some(*total)
        };
        self.running = self.promises.iter().scan(0.0, add).collect();
    }

    fn total(&self) -> f64 {
        self.running.last().copied().unwrap_or(0.0)
    }
}

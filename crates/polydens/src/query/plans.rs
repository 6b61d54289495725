//! A model's memory of the questions that it has planned, so that asking again is cheap.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use polydens_dist::mixture::Filler;

use crate::distribution::{Conditional, Cumulative, Density, Sampler};
use crate::{Model, Result};

/// Rows with gaps can each need a plan of their own, so the memory is bounded.
const MOST_PLANS: usize = 256;

/// The columns that a question is about, and those that it is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub of: Vec<usize>,
    pub given: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Plans {
    densities: Cache<Density>,
    cumulatives: Cache<Cumulative>,
    conditionals: Cache<Conditional>,
    samplers: Cache<Sampler>,
    filler: OnceLock<Filler>,
}

impl Question {
    pub fn density(&self, model: &Model) -> Result<Arc<Density>> {
        model.plans().densities.get(self, || model.distribution().density(&self.of, &self.given))
    }

    pub fn cumulative(&self, model: &Model) -> Result<Arc<Cumulative>> {
        let plan = || model.distribution().cumulative(&self.of, &self.given);
        model.plans().cumulatives.get(self, plan)
    }

    /// The question must be about one column.
    pub fn conditional(&self, model: &Model) -> Result<Arc<Conditional>> {
        let plan = || model.distribution().conditional(self.of[0], &self.given);
        model.plans().conditionals.get(self, plan)
    }

    pub fn sampler(&self, model: &Model) -> Result<Arc<Sampler>> {
        model.plans().samplers.get(self, || model.distribution().sampler(&self.of, &self.given))
    }
}

/// The plan that fills any pattern of gaps, if the `model` is a mixture.
pub(super) fn filler(model: &Model) -> Option<&Filler> {
    model.mixture().map(|mixture| model.plans().filler.get_or_init(|| mixture.filler()))
}

#[derive(Debug)]
struct Cache<P>(Mutex<HashMap<Question, Arc<P>>>);

impl<P> Default for Cache<P> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<P> Cache<P> {
    fn get(
        &self,
        question: &Question,
        plan: impl FnOnce() -> Result<P, polydens_dist::Error>,
    ) -> Result<Arc<P>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(question) {
            return Ok(Arc::clone(known));
        }
        let new = Arc::new(plan()?);
        let mut plans = lock();
        if plans.len() == MOST_PLANS {
            plans.clear();
        }
        plans.insert(question.clone(), Arc::clone(&new));
        Ok(new)
    }
}

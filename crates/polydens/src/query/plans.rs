//! A model's memory of the questions that it has planned, so that asking again is cheap.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use polydens_dist::mixture::Filler;

use crate::Result;
use crate::distribution::{Conditional, Cumulative, Density, Sampler};

/// Rows with gaps can each need a plan of their own, so the memory is bounded.
const MOST_PLANS: usize = 256;

/// The columns that a question is about, and those that it is given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Question {
    pub of: Vec<usize>,
    pub given: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Plans {
    pub densities: Cache<Density>,
    pub cumulatives: Cache<Cumulative>,
    pub conditionals: Cache<Conditional>,
    pub samplers: Cache<Sampler>,
    pub filler: OnceLock<Filler>,
}

#[derive(Debug)]
pub(crate) struct Cache<P>(Mutex<HashMap<Question, Arc<P>>>);

impl<P> Default for Cache<P> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<P> Cache<P> {
    pub fn get(
        &self,
        question: &Question,
        plan: impl FnOnce(&[usize], &[usize]) -> Result<P, polydens_dist::Error>,
    ) -> Result<Arc<P>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(question) {
            return Ok(Arc::clone(known));
        }
        let new = Arc::new(plan(&question.of, &question.given)?);
        let mut plans = lock();
        if plans.len() == MOST_PLANS {
            plans.clear();
        }
        plans.insert(question.clone(), Arc::clone(&new));
        Ok(new)
    }
}

//! The number and length of the chains.

use crate::Error;

/// The draws that each chain takes at first, if their number is left open.
pub(crate) const FIRST_DRAWS: usize = 500;

/// How long to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The number of chains. They run on rayon's pool, each with its own random stream.
    pub chains: usize,
    /// The sweeps of each chain that tune it, and are not kept.
    pub warmup: usize,
    /// The sweeps of each chain that are kept. With none there are 500, which are doubled while
    /// the chains have not converged, and may yet: up to 4,000, or 16,000 for the smallest tables.
    pub draws: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { chains: 4, warmup: 300, draws: None, seed: 0 }
    }
}

impl Settings {
    /// Checks that each number is in range.
    ///
    /// # Errors
    ///
    /// If one is not.
    pub fn check(&self) -> Result<(), Error> {
        let draws = self.draws.unwrap_or(FIRST_DRAWS);
        Error::unless_within("the number of chains", self.chains as f64, (1, 64))?;
        Error::unless_within("the warm-up", self.warmup as f64, (0, 100_000))?;
        Error::unless_within("the number of draws", draws as f64, (8, 100_000))
    }
}

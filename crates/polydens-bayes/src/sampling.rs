//! Running chains side by side until they agree.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use crate::chain::{Chain, Tally};
use crate::evaluator::Evaluator;
use crate::jumps::Kind;
use crate::region::Region;
use crate::settings::FIRST_DRAWS;
use crate::{Convergence, Draw, Error, Moves, Posterior, Run, Settings};

/// The rows whose densities show whether chains of varying terms agree.
const WATCHED_ROWS: usize = 48;

/// A chain, with its draws and each watched quantity's values in them.
struct Record<'p> {
    chain: Chain<'p>,
    draws: Vec<Draw>,
    traces: Vec<Vec<f64>>,
}

impl Posterior {
    /// Samples from the [`mode`](Self::mode) on, calling `progress(done, total)` after each sweep.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the likelihood overflows.
    pub fn sample(
        &self,
        settings: &Settings,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Run, Error> {
        settings.check()?;
        let (mode, done) = (self.mode()?, AtomicUsize::new(0));
        let advance = |draws: usize| {
            let total = settings.chains * (settings.warmup + draws);
            progress(1 + done.fetch_add(1, Ordering::Relaxed), total);
        };
        let mut draws = settings.draws.unwrap_or(FIRST_DRAWS);
        let begin = |stream: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
            rng.set_stream(1 + stream as u64);
            let mut chain = Chain::new(self, mode.clone(), &mode, rng)?;
            chain.warm_up(settings.warmup, &|| advance(draws))?;
            Ok(Record { chain, draws: Vec::new(), traces: Vec::new() })
        };
        let mut records =
            (0..settings.chains).into_par_iter().map(begin).collect::<Result<Vec<_>, Error>>()?;
        let mut regions = Vec::new();
        loop {
            // Even chains of a given length pause at each doubling, to map where they have been.
            let mut length = records[0].draws.len();
            while length < draws {
                if self.leaps && length > 0 {
                    regions.par_extend(records.par_iter().flat_map(|own| own.regions(self)));
                }
                length = (2 * length).max(FIRST_DRAWS).min(draws);
                let extend =
                    |record: &mut Record| record.extend(self, &regions, length, &|| advance(draws));
                records.par_iter_mut().try_for_each(extend)?;
            }
            let convergence = judge(&records);
            let most = most_draws(self.responses.len());
            // However far apart the chains are, leaps may join them.
            let may_leap = self.leaps && regions.is_empty() && !convergence.is_reached();
            if settings.draws.is_some()
                || !(may_leap || is_worth_doubling(draws, most, convergence))
            {
                return Ok(Run::new(records, convergence));
            }
            draws *= 2;
        }
    }
}

/// The worst figures of any watched quantity.
fn judge(records: &[Record]) -> Convergence {
    let of_quantity = |k: usize| {
        Convergence::of(&records.iter().map(|own| &own.traces[k][..]).collect::<Vec<_>>())
    };
    let all: Vec<_> = (0..records[0].traces.len()).into_par_iter().map(of_quantity).collect();
    Convergence::worst(all.into_iter().flatten())
}

/// The longest chains for so many `rows`. Few rows leave more modes open, and make a sweep cheap.
fn most_draws(rows: usize) -> usize {
    match rows {
        ..=250 => 16_000,
        251..=500 => 8000,
        _ => 4000,
    }
}

/// Whether chains of so many `draws` have not converged, and could within the `most`.
fn is_worth_doubling(draws: usize, most: usize, convergence: Convergence) -> bool {
    // The size of chains that still disagree is understated, so it gets the benefit of a factor 2.
    let best_size = 2.0 * convergence.bulk_size * (most / draws) as f64;
    !convergence.is_reached() && draws < most && best_size >= Convergence::LEAST_SIZE
}

impl Record<'_> {
    /// One region for each of the chain's last two quarters.
    fn regions(&self, posterior: &Posterior) -> Vec<Region> {
        let quarters = self.draws.rchunks(self.draws.len() / 4).take(2);
        quarters.map(|draws| Region::new(posterior, draws)).collect()
    }

    fn extend(
        &mut self,
        posterior: &Posterior,
        regions: &[Region],
        draws: usize,
        advance: &dyn Fn(),
    ) -> Result<(), Error> {
        let mut watcher = Evaluator::new(posterior);
        while self.draws.len() < draws {
            self.chain.leap(regions)?;
            self.chain.sweep(false)?;
            let draw = self.chain.draw.clone();
            let watched = if posterior.prior.varies() {
                watcher.first_logs(&draw).into_iter().take(WATCHED_ROWS).collect()
            } else {
                draw.coefficients.clone()
            };
            self.traces.resize(watched.len(), Vec::new());
            self.traces.iter_mut().zip(watched).for_each(|(trace, value)| trace.push(value));
            self.draws.push(draw);
            advance();
        }
        Ok(())
    }
}

impl Run {
    fn new(records: Vec<Record>, convergence: Convergence) -> Self {
        let sum = |count: &dyn Fn(&Tally) -> u64| {
            records.iter().map(|record| count(&record.chain.tally)).sum()
        };
        let moves = |kind: Kind| Moves {
            proposed: sum(&|tally| tally.moves[kind as usize].proposed),
            accepted: sum(&|tally| tally.moves[kind as usize].accepted),
        };
        Self {
            convergence,
            divergences: sum(&|tally| tally.divergences),
            gradients: sum(&|tally| tally.gradients),
            births: moves(Kind::Birth),
            deaths: moves(Kind::Death),
            swaps: moves(Kind::Swap),
            chains: records.into_iter().map(|record| record.draws).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_double_only_while_convergence_is_within_reach() {
        let of_size = |size| Convergence { r_hat: 1.0, bulk_size: size, tail_size: size };
        let doubles = |draws, rows, size| is_worth_doubling(draws, most_draws(rows), of_size(size));
        assert!(doubles(500, 1000, 10.0) && doubles(2000, 1000, 40.0) && doubles(4000, 100, 20.0));
        for (draws, size) in [(500, 150.0), (500, 5.0), (2000, 10.0), (4000, 90.0)] {
            assert!(!doubles(draws, 1000, size), "{size} of {draws}");
        }
    }
}

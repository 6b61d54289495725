//! The default estimator: a mixture of chains, whose shapes are chosen on held-out rows.

mod chain;
mod effort;
mod frame;
mod gaps;
mod grid;
mod heaps;
mod label_link;
mod layout;
mod linear;
mod link;
mod measure;
mod member;
mod observed;
mod ordering;
mod panel;
mod parents;
mod partition;
mod parts;
mod pilots;
mod placing;
mod sample;
mod scoring;
mod search;
mod series;
mod shrink;
mod single;
mod slopes;
mod warping;
mod weighing;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use polydens_dist::mixture::{Member, Mixture};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

pub use self::effort::Effort;
use self::frame::Frame;
use self::gaps::Completion;
pub use self::measure::Measure;
use self::member::Recipe;
use self::sample::Sample;
pub use self::single::SingleChain;
use self::warping::Warping;
use crate::{Error, Support, Survey};

/// What to fit to a survey's sample.
#[derive(Clone, Copy, Debug)]
pub struct MixtureFit<'a> {
    /// Each column's declared bounds.
    pub supports: &'a [Support],
    /// How each column was recorded.
    pub measures: &'a [Measure],
    /// The column to model given the rest, if the model is conditional.
    pub response: Option<usize>,
    /// How much time to spend.
    pub effort: Effort,
    /// Whether the weights were multiplied by exponential draws, as in the Bayesian bootstrap.
    pub is_bootstrap: bool,
    /// The seed of everything random.
    pub seed: u64,
}

/// A fitted mixture, and what was learnt on the way.
#[derive(Clone, Debug)]
pub struct FittedMixture {
    /// The distribution.
    pub mixture: Mixture,
    /// The rows that it was fitted to.
    pub rows: usize,
}

impl MixtureFit<'_> {
    /// Fits, calling `progress(done, total)` before each link and after each member.
    ///
    /// # Errors
    ///
    /// If the rows are worth fewer than two, or the supports or response are not for their columns.
    pub fn run(
        &self,
        survey: &Survey,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<FittedMixture, Error> {
        survey.check()?;
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let (done, total) = (AtomicUsize::new(0), AtomicUsize::new(1));
        let advance = |steps| {
            progress(steps + done.fetch_add(steps, Relaxed), total.load(Relaxed));
        };
        let mut sample = Sample { pulse: &|| advance(0), ..Sample::new(survey, self, &mut rng)? };
        let completion = Completion::new(&mut sample, &mut rng)?;
        let budget = self.effort.budget(&sample);

        // The members are few and fitted to more rows, so together they count as half of the steps.
        let half = budget.folds * budget.pilots;
        total.store(2 * half, Relaxed);
        let recipes = pilots::choose_recipes(&sample, &budget, &mut rng, &|| advance(1))?;

        let mut warpings: Vec<usize> = recipes.iter().map(|recipe| recipe.frame).collect();
        warpings.sort_unstable();
        warpings.dedup();
        let frames = warpings.par_iter().map(|&k| Frame::new(&sample, Warping::ALL[k]));
        let frames = frames.collect::<Result<Vec<_>, _>>()?;
        let fit = |(k, recipe): (usize, &Recipe)| {
            let frame = warpings.partition_point(|&warping| warping < recipe.frame);
            // What was not recorded is drawn afresh for each member, so its chance averages out.
            let (mut rows, mut rng) = (sample.clone(), ChaCha8Rng::seed_from_u64(!recipe.seed));
            rows.scatter(&mut rng);
            completion.redraw(&mut rows, &mut rng)?;
            let member =
                recipe.fit(&frames[frame].with_rows(&rows), &rows.weights, budget.refits)?;
            advance((k + 1) * half / recipes.len() - k * half / recipes.len());
            Ok(Member { frame, ..member })
        };
        let members = recipes.par_iter().enumerate().map(fit).collect::<Result<_, Error>>()?;
        let (warps, rows) = (frames.into_iter().map(|frame| frame.warps).collect(), sample.len());
        let mixture = Mixture::new(sample.domains(), warps, members, self.response)?;
        Ok(FittedMixture { mixture, rows })
    }
}

//! The default estimator: a mixture of chains, whose shapes are chosen on held-out rows.

mod effort;
mod frames;
mod link;
mod measure;
mod member;
mod parents;
mod partition;
mod sample;
mod scoring;
mod search;
mod shrink;
mod weighing;

use std::sync::atomic::{AtomicUsize, Ordering};

use polydens_dist::Workspace;
use polydens_dist::mixture::{Domain, Member, Mixture, Spline};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use self::effort::Budget;
pub use self::effort::Effort;
use self::frames::Warping;
pub use self::measure::Measure;
use self::member::{Frame, Recipe};
use self::sample::Sample;
use self::weighing::Trials;
use crate::{Error, Support, Survey};

/// The most rows that are held out at a time, and the most turns of holding some out.
const HELD_OUT: usize = 2000;
const FOLDS: usize = 5;
/// Rows times columns squared, below which a table can afford more than one turn.
const FOLD_WORK: usize = 60_000;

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
    /// Fits, calling `progress(done, total)` as each member is finished.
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
        let all = Sample::new(survey, self.supports, &mut rng)?;
        let response = self.response.filter(|column| all.varying.contains(column));
        let budget = self.effort.budget();
        let folds = (1 + FOLD_WORK / (all.len() * all.varying.len().pow(2)).max(1)).min(FOLDS);
        let done = AtomicUsize::new(0);
        let fit_all = |sample: &Sample, recipes: &[Recipe]| {
            let frames = Warping::ALL
                .par_iter()
                .map(|&warping| Frame::new(sample, warping))
                .collect::<Result<Vec<_>, _>>()?;
            let fit = |recipe: &Recipe| {
                let member = recipe.fit(sample, &frames[recipe.frame]);
                progress(
                    1 + done.fetch_add(1, Ordering::Relaxed),
                    folds * budget.pilots + budget.members,
                );
                member
            };
            let members = recipes.par_iter().map(fit).collect::<Result<Vec<Member>, Error>>()?;
            Ok::<_, Error>((
                frames.into_iter().map(|frame| frame.warps).collect::<Vec<_>>(),
                members,
            ))
        };

        let pilots = pilot_recipes(&all, response, &budget, &mut rng)?;
        let mut trials = Trials::default();
        for fold in 0..folds {
            let (held, rest) = all.split(fold, HELD_OUT.min(all.len() / FOLDS));
            let (frames, fitted) = fit_all(&rest, &pilots)?;
            trials.sizes =
                fitted.iter().map(|member| member.chains.len() * all.varying.len()).collect();
            let score = |member| self.log_pdfs(&held, frames.clone(), member);
            trials.add(
                &fitted.into_par_iter().map(score).collect::<Result<Vec<_>, _>>()?,
                &held.weights,
            );
        }

        let mut recipes = Vec::new();
        for repeats in trials.pick(&budget).chunk_by(|a, b| a == b) {
            recipes.push(pilots[repeats[0]].clone());
            recipes.extend(repeats[1..].iter().map(|&pilot| pilots[pilot].reshuffled(&mut rng)));
        }
        done.fetch_add(budget.members - recipes.len(), Ordering::Relaxed);
        let (frames, members) = fit_all(&all, &recipes)?;
        let mixture = assemble(all.domains.clone(), frames, members, self.response)?;
        Ok(FittedMixture { mixture, rows: all.len() })
    }

    /// The log density that one member gives each of the `rows`.
    fn log_pdfs(
        &self,
        rows: &Sample,
        frames: Vec<Vec<Spline>>,
        member: Member,
    ) -> Result<Vec<f64>, Error> {
        let mixture = Mixture::new(rows.domains.clone(), frames, vec![member], self.response)?;
        let (of, given): (Vec<usize>, Vec<usize>) = (0..rows.columns.len())
            .partition(|&j| self.response.is_none_or(|response| response == j));
        let points: Vec<&[f64]> = rows.columns.iter().map(Vec::as_slice).collect();
        let mut logs = vec![0.0; rows.len()];
        mixture.density(&of, &given)?.log_pdf(&points, &mut logs, &mut Workspace::default())?;
        Ok(logs)
    }
}

/// Members of every warping, from one part to as many as the rows and the budget allow.
fn pilot_recipes(
    sample: &Sample,
    response: Option<usize>,
    budget: &Budget,
    rng: &mut ChaCha8Rng,
) -> Result<Vec<Recipe>, Error> {
    let columns = sample.varying.len();
    let most = (sample.size() as usize / (3 * columns + 6))
        .min(budget.member_links / columns.max(4))
        .max(1);
    let last = match response {
        Some(response) => Some(response),
        None => member::most_predictable(sample)?,
    };
    let recipe = |k: usize| {
        let mut order = sample.varying.clone();
        order.shuffle(rng);
        if let Some(last) = last.filter(|_| response.is_some() || k % 4 != 2) {
            order.sort_by_key(|&column| column == last);
        }
        let parts = (most as f64)
            .powf((k as f64 - 1.0).max(0.0) / (budget.pilots - 2) as f64)
            .round() as usize;
        Recipe::new(k % Warping::ALL.len(), parts, order, rng)
    };
    Ok((0..budget.pilots).map(recipe).collect())
}

/// The mixture, without the frames that no member uses.
fn assemble(
    domains: Vec<Domain>,
    frames: Vec<Vec<Spline>>,
    mut members: Vec<Member>,
    response: Option<usize>,
) -> Result<Mixture, Error> {
    let used: Vec<usize> = (0..frames.len())
        .filter(|&frame| members.iter().any(|member| member.frame == frame))
        .collect();
    members
        .iter_mut()
        .for_each(|member| member.frame = used.partition_point(|&frame| frame < member.frame));
    Ok(Mixture::new(
        domains,
        used.iter().map(|&frame| frames[frame].clone()).collect(),
        members,
        response,
    )?)
}

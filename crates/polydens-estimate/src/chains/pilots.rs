//! Trying members of many shapes on held-out rows, and choosing the ones to fit.

use polydens_dist::mixture::Member;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::effort::{Budget, cost};
use super::frame::Frame;
use super::member::{Recipe, log_pdfs};
use super::ordering::good_order;
use super::sample::Sample;
use super::warping::Warping;
use super::weighing::Trials;
use crate::Error;

/// The most rows that are held out at a time.
const HELD_OUT: usize = 2000;

/// The members to fit to all of `sample`. `step` is called as each pilot is done.
pub(super) fn choose_recipes(
    sample: &Sample,
    budget: &Budget,
    rng: &mut ChaCha8Rng,
    step: &(dyn Fn() + Sync),
) -> Result<Vec<Recipe>, Error> {
    let recipes = span_shapes(sample, budget, rng)?;
    // A pilot on fewer rows stands for a member of more parts.
    let thinning = (budget.pilot_rows as f64 / sample.len() as f64).min(1.0);
    let mut trials = Trials::default();
    for fold in 0..budget.folds {
        let (held, rest) = sample.split(fold, HELD_OUT.min(sample.len() / Budget::MOST_FOLDS));
        let frames = Warping::ALL.par_iter().map(|&warping| Frame::new(&rest, warping));
        let frames = frames.collect::<Result<Vec<_>, _>>()?;
        let weights = &rest.weights[..budget.pilot_rows.min(rest.len())];
        let try_out = |recipe: &Recipe| {
            let parts = (recipe.parts as f64 * thinning.powf(0.75)).ceil() as usize;
            let (pilot, frame) = (Recipe { parts, ..recipe.clone() }, &frames[recipe.frame]);
            let member = pilot.fit(frame, weights, 0)?;
            let cost = final_cost(&member, recipe.parts as f64 / parts as f64, thinning.recip());
            step();
            Ok((cost, log_pdfs(&held, frame, member)?))
        };
        let results = recipes.par_iter().map(try_out).collect::<Result<Vec<_>, Error>>()?;
        let logs: Vec<_>;
        (trials.costs, logs) = results.into_iter().unzip();
        trials.add(&logs, &held.weights);
    }

    let mut chosen = Vec::new();
    for repeats in trials.pick(budget).chunk_by(|a, b| a == b) {
        let (recipe, count) = (&recipes[repeats[0]], repeats.len());
        // One chain's last link is the same in any order of the others.
        if recipe.parts == 1 && (sample.response.is_some() || sample.varying.len() < 3) {
            chosen.push(Recipe { weight: count as f64, ..recipe.clone() });
        } else {
            chosen.push(recipe.clone());
            chosen.extend((1..count).map(|k| {
                recipe.sibling(k > 1 || recipe.parts == 1 || sample.response.is_some(), rng)
            }));
        }
    }
    // A member of many parts gains most from the rows that its pilot did not have.
    for recipe in &mut chosen {
        recipe.weight *= (recipe.parts as f64).powf(0.5 * (1.0 - thinning));
    }
    Ok(chosen)
}

/// Members of every warping, from one part to as many as the rows and the budget allow.
fn span_shapes(
    sample: &Sample,
    budget: &Budget,
    rng: &mut ChaCha8Rng,
) -> Result<Vec<Recipe>, Error> {
    let columns = sample.varying.len();
    let most = (sample.size() as usize / (columns + 2)).min(budget.parts).max(1);
    let good = if sample.response.is_none() { good_order(sample)? } else { None };
    let recipe = |k: usize| {
        let order = good.clone().unwrap_or_else(|| {
            let mut order = sample.varying.clone();
            order.shuffle(rng);
            order.sort_by_key(|&column| Some(column) == sample.response);
            order
        });
        let level =
            (k / Warping::ALL.len()) as f64 / (budget.pilots / Warping::ALL.len() - 1) as f64;
        Recipe::new(k % Warping::ALL.len(), (most as f64).powf(level).round() as usize, order, rng)
    };
    Ok((0..budget.pilots).map(recipe).collect())
}

/// The cost of a member like this `pilot`, with so many times its parts and its rows.
fn final_cost(pilot: &Member, parts: f64, rows: f64) -> f64 {
    let steps = || pilot.chains.iter().flat_map(|chain| chain.steps());
    let items: usize = steps().map(|step| step.terms() + step.factors().count()).sum();
    // A link's terms grow more slowly than its rows.
    cost(steps().count() as f64 * parts, items as f64 * parts * (rows / parts).powf(0.7))
}

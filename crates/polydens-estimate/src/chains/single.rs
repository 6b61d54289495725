//! One chain for a response, in the frame that suits it: where a posterior starts.

use polydens_dist::mixture::Mixture;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use super::effort::Budget;
use super::frame::Frame;
use super::member::{Recipe, log_pdfs};
use super::sample::Sample;
use super::warping::Warping;
use super::{Completion, MixtureFit};
use crate::weights::mean_and_sd;
use crate::{Error, Survey};

/// Folds are held out until they have this many rows in all.
const HELD_OUT: usize = 2000;
/// The standard errors by which a freer warp must win. Its own error reaches no credible band.
const MARGIN: f64 = 1.0;

/// A mixture of one chain, and the rows that it was fitted to.
#[derive(Clone, Debug)]
pub struct SingleChain {
    /// The distribution.
    pub mixture: Mixture,
    /// The rows in random order, with their gaps filled.
    pub columns: Vec<Vec<f64>>,
    /// Their weights, which sum to their effective number.
    pub weights: Vec<f64>,
}

impl MixtureFit<'_> {
    /// Fits one chain in place of a mixture.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run).
    pub fn single_chain(&self, survey: &Survey) -> Result<SingleChain, Error> {
        survey.check()?;
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let mut sample = Sample::new(survey, self, &mut rng)?;
        Completion::new(&mut sample, &mut rng)?;
        let mut order = sample.varying.clone();
        order.sort_by_key(|&column| Some(column) == sample.response);
        let recipe = Recipe::new(0, 1, order, &mut rng);

        let frame = Frame::new(&sample, choose_warping(&sample, &recipe)?)?;
        let member = recipe.fit(&frame, &sample.weights, 0)?;
        let mixture =
            Mixture::new(sample.domains(), vec![frame.warps], vec![member], self.response)?;
        Ok(SingleChain { mixture, columns: sample.columns, weights: sample.weights })
    }
}

/// The plainest warping that no freer one clearly beats on held-out rows.
fn choose_warping(sample: &Sample, recipe: &Recipe) -> Result<Warping, Error> {
    let count = (sample.len() / Budget::MOST_FOLDS).min(HELD_OUT);
    if count == 0 {
        return Ok(Warping::Straight);
    }
    let folds = HELD_OUT.div_ceil(count).min(Budget::MOST_FOLDS);
    let score = |&warping: &Warping| {
        let mut logs = Vec::new();
        for fold in 0..folds {
            let (held, rest) = sample.split(fold, count);
            let frame = Frame::new(&rest, warping)?;
            logs.extend(log_pdfs(&held, &frame, recipe.fit(&frame, &rest.weights, 0)?)?);
        }
        Ok(logs)
    };
    let logs = Warping::ALL.par_iter().map(score).collect::<Result<Vec<Vec<f64>>, Error>>()?;
    let weights = &sample.weights[..folds * count];
    let better = |best: usize, rival: usize| {
        let gains: Vec<f64> = logs[rival].iter().zip(&logs[best]).map(|(a, b)| a - b).collect();
        let (gain, sd) = mean_and_sd(&gains, weights);
        if gain * weights.iter().sum::<f64>().sqrt() > MARGIN * sd { rival } else { best }
    };
    Ok(Warping::ALL[(1..logs.len()).fold(0, better)])
}

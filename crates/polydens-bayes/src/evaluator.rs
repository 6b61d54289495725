//! Passes over the rows: the log posterior, its gradient, and what else a chain needs of them.

use std::mem::swap;

use polydens_basis::{Block, lanes};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::design::{Chunk, Partials, Row, Slot};
use crate::likelihood::{Likelihood, Request, Scratch, Softening};
use crate::{Draw, Posterior};

/// Steps of this size round the unit interval spread any run of rows evenly over their cells.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// The even steps at which a watched cell's density is averaged.
const PLACES_IN_CELL: u8 = 8;

/// One chain's view of a posterior: its buffers, and where it takes each row to lie in its cell.
pub(crate) struct Evaluator<'p> {
    pub posterior: &'p Posterior,
    /// Whether a row where `q` is negative gets only the floor.
    pub positive: bool,
    /// Whether [`force`](Self::force) softens the density too, so that it is its own gradient.
    pub is_tuning: bool,
    softening: Softening,
    responses: Vec<f64>,
    /// Those of the loaded draw.
    likelihood: &'p dyn Likelihood,
    slots: Vec<Slot>,
    sums: Vec<Partials>,
    /// Each tether's slopes.
    pulls: Vec<Row>,
    scratch: Scratch,
}

/// A draw, with the slopes that tell how any term would change its log posterior.
#[derive(Default)]
pub(crate) struct Surveyed {
    pub draw: Draw,
    pub log: f64,
    pub gradient: Vec<f64>,
    /// By chunk, each row's slope in every output.
    pub slopes: Vec<Block>,
}

impl<'p> Evaluator<'p> {
    pub fn new(posterior: &'p Posterior) -> Self {
        let mut responses = posterior.responses.clone();
        for (row, (response, radius)) in responses.iter_mut().zip(&posterior.radii).enumerate() {
            *response += radius * (2.0 * (0.5 + row as f64 * GOLDEN).fract() - 1.0);
        }
        let (slots, sums, scratch) = Default::default();
        let pulls = vec![Row::ZEROS; posterior.tethers.len()];
        Self {
            posterior,
            positive: false,
            is_tuning: false,
            softening: Softening::default(),
            responses,
            likelihood: &*posterior.likelihoods[0],
            slots,
            sums,
            pulls,
            scratch,
        }
    }

    /// The log posterior, less the normalising constants of the prior.
    pub fn value(&mut self, draw: &Draw) -> f64 {
        let outputs = self.load(draw, &draw.coefficients);
        let chunks = self.posterior.design.chunks.iter();
        let log: f64 = chunks.map(|chunk| self.evaluate(chunk, outputs, false)).sum();
        log + self.log_prior(&draw.terms, &draw.coefficients)
    }

    /// Returns the [`value`](Self::value), and writes its gradient.
    pub fn gradient(&mut self, draw: &Draw, out: &mut Vec<f64>) -> f64 {
        self.differentiate(draw, &draw.coefficients, out, &mut [])
    }

    /// Returns the [`value`](Self::value) of `draw` with other `coefficients`, and writes the
    /// gradient that it would have if the walls at the zeros of `q` were low.
    ///
    /// Any force that depends on the position alone gives a valid trajectory, so long as its points
    /// are weighed by their true density. This one carries it through walls.
    pub fn force(&mut self, draw: &Draw, coefficients: &[f64], out: &mut Vec<f64>) -> f64 {
        let of_slopes = self.posterior.softening;
        self.softening =
            Softening { of_logs: if self.is_tuning { of_slopes } else { 0.0 }, of_slopes };
        let log = self.differentiate(draw, coefficients, out, &mut []);
        self.softening = Softening::default();
        log
    }

    /// Fills in all that follows from `point`'s draw.
    pub fn survey(&mut self, point: &mut Surveyed) {
        let Surveyed { draw, log, gradient, slopes } = point;
        slopes.resize_with(self.posterior.design.chunks.len(), Block::default);
        *log = self.differentiate(draw, &draw.coefficients, gradient, slopes);
    }

    /// The slope of the log posterior in the coefficient of a `term` that `point` lacks.
    pub fn score(&self, point: &Surveyed, term: usize) -> f64 {
        let term = self.posterior.prior.candidates[term];
        let score = |(chunk, slopes): (&Chunk, &Block)| {
            lanes::dot(chunk.feature(term.feature), slopes.column(term.output))
        };
        self.posterior.design.chunks.iter().zip(&point.slopes).map(score).sum()
    }

    /// The log densities of the first chunk's rows, each up to a constant of its own. It moves them
    /// within their cells, so it is not for a chain's own evaluator.
    ///
    /// A cell counts as a whole: neither rows nor queries can tell how its mass lies within it.
    pub fn first_logs(&mut self, draw: &Draw) -> Vec<f64> {
        let Posterior { design, responses: middles, radii, .. } = self.posterior;
        let (chunk, outputs) = (&design.chunks[0], self.load(draw, &draw.coefficients));
        let places = if radii.is_empty() { 1 } else { PLACES_IN_CELL };
        let mut sums = vec![0.0; chunk.rows.len()];
        for place in 0..places {
            let offset = f64::from(2 * place + 1) / f64::from(places) - 1.0;
            lanes::combine(
                &mut self.responses[chunk.rows.clone()],
                middles,
                radii,
                |_, middle, radius| radius.mul_add(offset, middle),
            );
            self.evaluate(chunk, outputs, false);
            lanes::update(&mut sums, &self.scratch.logs, |sum, log| sum + lanes::exp(log));
        }
        lanes::map(&mut sums, |sum| lanes::ln(sum + f64::MIN_POSITIVE));
        sums
    }

    /// Adds the rows' Fisher information at `draw` to each chunk's `sums`.
    pub fn add_information(&mut self, draw: &Draw, sums: &mut [Block]) {
        let Posterior { design, tethers, .. } = self.posterior;
        self.load(draw, &draw.coefficients);
        let likelihood = self.likelihood;
        for (chunk, sums) in design.chunks.iter().zip(sums) {
            chunk.combine(&self.slots, likelihood.offsets(), &mut self.scratch.outputs);
            let request = request(self.posterior, &self.responses, chunk);
            likelihood.add_information(request, &mut self.scratch, sums);
            tethers.iter().for_each(|tether| tether.add_information(chunk.rows.clone(), sums));
        }
    }

    /// Takes a Metropolis step for each row's place in its cell, to a uniform proposal.
    pub fn move_within_cells(&mut self, draw: &Draw, rng: &mut ChaCha8Rng) {
        let Posterior { design, responses: middles, radii, .. } = self.posterior;
        let outputs = self.load(draw, &draw.coefficients);
        let (mut places, mut logs) = (Vec::new(), Vec::new());
        for chunk in &design.chunks {
            self.evaluate(chunk, outputs, false);
            logs.clone_from(&self.scratch.logs);
            self.responses[chunk.rows.clone()].clone_into(&mut places);
            for row in chunk.rows.clone() {
                self.responses[row] = middles[row] + radii[row] * (2.0 * rng.random::<f64>() - 1.0);
            }
            self.evaluate(chunk, outputs, false);
            lanes::update(&mut logs, &self.scratch.logs, |old, new| lanes::exp(new - old));
            for ((row, &place), &ratio) in chunk.rows.clone().zip(&places).zip(&logs) {
                let is_accepted = rng.random::<f64>() < ratio;
                self.responses[row] = if is_accepted { self.responses[row] } else { place };
            }
        }
    }

    /// Keeps each chunk's slopes in all outputs, if there are blocks to keep them in.
    fn differentiate(
        &mut self,
        draw: &Draw,
        coefficients: &[f64],
        gradient: &mut Vec<f64>,
        kept: &mut [Block],
    ) -> f64 {
        let Posterior { design, prior, .. } = self.posterior;
        let (needed, terms) = (self.load(draw, coefficients), &draw.terms);
        let outputs = if kept.is_empty() { needed } else { self.posterior.outputs() };
        self.sums.clear();
        self.sums.resize(terms.len(), Partials::default());
        let mut log = self.log_prior(terms, coefficients);
        for (index, chunk) in design.chunks.iter().enumerate() {
            log += self.evaluate(chunk, outputs, true);
            chunk.project(&self.slots, &self.scratch.outputs, &mut self.sums);
            if let Some(slopes) = kept.get_mut(index) {
                swap(slopes, &mut self.scratch.outputs);
            }
        }
        let slope =
            |k: usize| self.sums[k].0.iter().sum::<f64>() - prior.pull(terms[k], coefficients[k]);
        gradient.clear();
        gradient.extend((0..terms.len()).map(slope));
        log
    }

    /// Takes `draw`'s terms and reference, and returns how many outputs they need.
    fn load(&mut self, draw: &Draw, coefficients: &[f64]) -> usize {
        let slot = |(&term, &coefficient): (&usize, &f64)| {
            let term = self.posterior.prior.candidates[term];
            Slot { output: term.output, feature: term.feature, coefficient }
        };
        self.slots.clear();
        self.slots.extend(draw.terms.iter().zip(coefficients).map(slot));
        self.likelihood = &*self.posterior.likelihoods[draw.reference];
        let needed = self.slots.last().map_or(0, |slot| slot.output + 1);
        needed.max(self.likelihood.least_outputs())
    }

    /// The weighted log likelihood of one chunk, with the tethers' log density, under the loaded terms.
    fn evaluate(&mut self, chunk: &Chunk, outputs: usize, slopes: bool) -> f64 {
        let (likelihood, tethers) = (self.likelihood, &self.posterior.tethers);
        chunk.combine(&self.slots, &likelihood.offsets()[..outputs], &mut self.scratch.outputs);
        let mut log = 0.0;
        for (tether, pulls) in tethers.iter().zip(&mut self.pulls) {
            let pulls = &mut pulls.0[..chunk.rows.len()];
            log += tether.evaluate(chunk.rows.clone(), &self.scratch.outputs, pulls);
        }
        let request = request(self.posterior, &self.responses, chunk);
        let weights = request.weights;
        likelihood.evaluate(
            Request { slopes, positive: self.positive, softening: self.softening, ..request },
            &mut self.scratch,
        );
        for (tether, pulls) in tethers.iter().zip(&self.pulls).filter(|_| slopes) {
            let slopes = self.scratch.outputs.column_mut(tether.output);
            lanes::update(slopes, &pulls.0, |slope, pull| slope + pull);
        }
        log + lanes::dot(&self.scratch.logs, weights)
    }

    fn log_prior(&self, terms: &[usize], coefficients: &[f64]) -> f64 {
        let fall = |(&term, &value): (&usize, &f64)| self.posterior.prior.fall(term, value);
        -terms.iter().zip(coefficients).map(fall).sum::<f64>()
    }
}

fn request<'a>(posterior: &'a Posterior, responses: &'a [f64], chunk: &Chunk) -> Request<'a> {
    let rows = chunk.rows.clone();
    let (responses, weights) = (&responses[rows.clone()], &posterior.design.weights[rows.clone()]);
    Request {
        rows,
        responses,
        weights,
        slopes: false,
        positive: false,
        softening: Softening::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Spread;
    use crate::testing::one_row;

    #[test]
    fn a_force_is_softened_but_its_density_is_the_true_one_after_tuning() {
        let posterior = one_row(1, Spread::Unit, None, 1.0);
        let draw = Draw { terms: vec![0, 1], coefficients: vec![0.2, -1.2], reference: 0 };
        let (mut evaluator, mut gradient, mut force) = (Evaluator::new(&posterior), vec![], vec![]);
        let log = evaluator.gradient(&draw, &mut gradient);
        assert_eq!(evaluator.force(&draw, &draw.coefficients, &mut force), log);
        assert!(force[1].abs() < gradient[1].abs(), "{force:?} and {gradient:?}");
        evaluator.is_tuning = true;
        assert!(evaluator.force(&draw, &draw.coefficients, &mut force) > log);
    }
}

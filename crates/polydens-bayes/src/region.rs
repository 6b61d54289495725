//! A rough copy of the posterior near some draws, and leaps from one such region to another.
//!
//! A narrow reference with a dip in its series can give much the same density as a wide one with
//! other terms. No single birth or death leads from one to the other, but a leap redraws them all.

use std::f64::consts::TAU;

use polydens_basis::lanes;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::evaluator::Evaluator;
use crate::information::Information;
use crate::metric::Metric;
use crate::slices::{add_multiple, position_past};
use crate::{Draw, Error, Posterior};

/// A region leaves out the terms that fewer than this share of its draws have.
const LEAST_SHARE: f64 = 0.01;
/// The draws that its information is averaged over.
const ANCHORS: usize = 8;

/// Terms that are present independently, with normal coefficients given the terms and reference.
pub(crate) struct Region {
    /// Ascending. The other fields go by position in this list.
    terms: Vec<usize>,
    chances: Vec<f64>,
    information: Vec<Vec<f64>>,
    references: Vec<Reference>,
}

struct Reference {
    chance: f64,
    /// Of the parabola that stands for the log posterior, where all coefficients are 0.
    slopes: Vec<f64>,
}

/// The coefficients' distribution, for one set of terms and one reference.
struct Normal {
    mean: Vec<f64>,
    metric: Metric,
    /// The log of the chance of that set and reference.
    log_chance: f64,
}

impl Region {
    /// The region of one or more `draws`.
    pub fn new(posterior: &Posterior, draws: &[Draw]) -> Self {
        let count = draws.len() as f64;
        let (mut uses, mut sums) = (vec![0.0; posterior.terms()], vec![0.0; posterior.terms()]);
        for (&term, value) in
            draws.iter().flat_map(|draw| draw.terms.iter().zip(&draw.coefficients))
        {
            uses[term] += 1.0;
            sums[term] += value;
        }
        let terms: Vec<usize> =
            (0..uses.len()).filter(|&term| uses[term] >= LEAST_SHARE * count).collect();
        let chance = |&term: &usize| match posterior.prior.candidates[term].weight {
            Some(_) => uses[term] / (count + 1.0),
            None => 1.0,
        };

        let mut evaluator = Evaluator::new(posterior);
        let anchors: Vec<Draw> =
            draws.iter().step_by(draws.len().div_ceil(ANCHORS)).cloned().collect();
        let mut information = Information::new(&mut evaluator, &anchors);
        let information: Vec<_> = terms.iter().map(|&term| information.row(term, &terms)).collect();

        let centre: Vec<f64> = terms.iter().map(|&term| sums[term] / count).collect();
        let describe = |reference: usize| {
            let mut slopes = Vec::new();
            let draw = Draw { terms: terms.clone(), coefficients: centre.clone(), reference };
            evaluator.gradient(&draw, &mut slopes);
            for (column, &value) in information.iter().zip(&centre) {
                add_multiple(&mut slopes, value, column);
            }
            let uses = draws.iter().filter(|draw| draw.reference == reference).count();
            Reference { chance: uses as f64 / count, slopes }
        };
        let references = (0..posterior.likelihoods.len()).map(describe).collect();
        Self { chances: terms.iter().map(chance).collect(), terms, information, references }
    }

    /// Proposes a draw from `other` in place of `draw`, and says whether it was accepted.
    ///
    /// The way back is from `other` to this region, so both must be picked with no regard to `draw`.
    pub fn try_leap(
        &self,
        other: &Self,
        evaluator: &mut Evaluator,
        draw: &mut Draw,
        rng: &mut ChaCha8Rng,
    ) -> Result<bool, Error> {
        let Some(backward) = self.log_pdf(draw)? else { return Ok(false) };
        let (proposal, forward) = other.sample(rng)?;
        let mut log = |draw: &Draw| {
            evaluator.value(draw) + evaluator.posterior.prior.log_constant(&draw.terms)
        };
        let log_ratio = log(&proposal) - log(draw) + backward - forward;
        let is_accepted = rng.random::<f64>() < log_ratio.exp();
        if is_accepted {
            *draw = proposal;
        }
        Ok(is_accepted)
    }

    /// A draw, and its log density.
    fn sample(&self, rng: &mut ChaCha8Rng) -> Result<(Draw, f64), Error> {
        let positions: Vec<usize> =
            (0..self.terms.len()).filter(|&k| rng.random::<f64>() < self.chances[k]).collect();
        let picked = position_past(self.references.iter().map(|one| one.chance), rng.random());
        // Rounding may leave a little over.
        let seen = || self.references.iter().rposition(|reference| reference.chance > 0.0);
        let reference = picked.or_else(seen).unwrap_or_default();
        let normal = self.given(&positions, reference)?;
        let mut coefficients = normal.metric.inverse.times(&normal.metric.momentum(rng));
        add_multiple(&mut coefficients, 1.0, &normal.mean);
        let log = normal.log_pdf(&coefficients);
        let terms = positions.into_iter().map(|k| self.terms[k]).collect();
        Ok((Draw { terms, coefficients, reference }, log))
    }

    /// There is none if `draw` has a term that the region lacks.
    fn log_pdf(&self, draw: &Draw) -> Result<Option<f64>, Error> {
        let positions: Option<Vec<usize>> =
            draw.terms.iter().map(|term| self.terms.binary_search(term).ok()).collect();
        let Some(positions) = positions else { return Ok(None) };
        Ok(Some(self.given(&positions, draw.reference)?.log_pdf(&draw.coefficients)))
    }

    fn given(&self, positions: &[usize], reference: usize) -> Result<Normal, Error> {
        let Reference { chance, slopes } = &self.references[reference];
        let pick = |all: &[f64]| positions.iter().map(|&k| all[k]).collect::<Vec<f64>>();
        let rows: Vec<_> = positions.iter().map(|&k| pick(&self.information[k])).collect();
        let metric = Metric::of_rows(&rows)?;
        let log_chance = |(k, &chance): (usize, &f64)| {
            if positions.binary_search(&k).is_ok() { chance.ln() } else { (-chance).ln_1p() }
        };
        let log_chance = chance.ln() + self.chances.iter().enumerate().map(log_chance).sum::<f64>();
        Ok(Normal { mean: metric.inverse.times(&pick(slopes)), metric, log_chance })
    }
}

impl Normal {
    fn log_pdf(&self, coefficients: &[f64]) -> f64 {
        let mut gaps = coefficients.to_vec();
        add_multiple(&mut gaps, -1.0, &self.mean);
        let scores = self.metric.whiten(&gaps);
        let exponent = lanes::dot(&scores, &scores) + gaps.len() as f64 * TAU.ln();
        self.log_chance + 0.5 * (self.metric.log_determinant() - exponent)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Spread;
    use crate::testing::{assert_sizes_follow_the_prior, one_row};

    #[test]
    fn with_no_data_leaps_alone_draw_the_prior_from_regions_that_are_unlike_it() {
        let posterior = one_row(2, Spread::Decay, Some(1.0), 0.0);
        let pool = posterior.terms();
        let full = Draw { terms: (0..pool).collect(), coefficients: vec![0.3; pool], reference: 0 };
        let regions = [1, 6].map(|empty| {
            let draws = [vec![full.clone(); 2], vec![Draw::default(); empty]].concat();
            Region::new(&posterior, &draws)
        });

        let (mut evaluator, mut rng) = (Evaluator::new(&posterior), ChaCha8Rng::seed_from_u64(0));
        let (mut draw, mut sizes) = (full, Vec::new());
        for _ in 0..200_000 {
            let [from, to] = [(); 2].map(|()| &regions[rng.random_range(0..2)]);
            from.try_leap(to, &mut evaluator, &mut draw, &mut rng).unwrap();
            sizes.push(draw.terms.len());
        }
        assert_sizes_follow_the_prior(&sizes, pool);
    }
}

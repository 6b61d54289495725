//! A birth and then a death as one move, between two terms that do much the same job.
//!
//! A set with both is unlikely, and one with neither fits badly, so single moves seldom cross over.

use rand::RngExt;

use super::{Jumps, Kind, Line, Schedule};
use crate::evaluator::{Evaluator, Surveyed};
use crate::metric::Inverse;
use crate::slices::{add_multiple, position_past};

/// A term that may come in, and the terms that it may replace.
struct Offer<'a> {
    point: &'a Surveyed,
    inverse: &'a Inverse,
    line: Line,
    /// For each present term, the chance that it is the one to go.
    shares: Vec<f64>,
}

/// The death that completes a swap.
struct Plan {
    line: Line,
    /// The guessed chance that the swap is accepted.
    chance: f64,
    /// The log of the rate at which it is proposed, apart from the new coefficient's density.
    log_rate: f64,
}

impl Jumps<'_, '_> {
    pub(super) fn try_swap(&mut self, term: usize, schedule: &Schedule) -> f64 {
        let line = Line::of_absent(term, &self.current.draw.terms, self.inverse, self.information);
        let offer = Offer::new(self.evaluator, self.current, self.inverse, line);
        let picked = position_past(offer.shares.iter().copied(), self.rng.random());
        let Some(picked) = picked else { return 0.0 };
        let (plan, birth) = (offer.plan(self.evaluator, schedule, picked), offer.line);
        if self.rng.random::<f64>() < plan.chance {
            let (death, grid) = (&plan.line, birth.grid(self.evaluator, self.current));
            let both = birth.at(&self.current.draw, grid.sample(self.rng));
            self.proposal.draw = death.foot(&both);
            self.evaluator.survey(self.proposal);
            let mut inverse = self.inverse.clone();
            inverse.insert(birth.position, &birth.direction, birth.curvature);
            inverse.remove(death.position, &death.direction, death.curvature);

            let terms = &self.proposal.draw.terms;
            let line = Line::of_absent(death.term, terms, &inverse, self.information);
            let back = Offer::new(self.evaluator, self.proposal, &inverse, line);
            let returning = terms.partition_point(|&other| other < term);
            let backward = back.plan(self.evaluator, schedule, returning).log_rate
                + back
                    .line
                    .grid(self.evaluator, self.proposal)
                    .log_pdf(both.coefficients[death.position]);
            let forward = plan.log_rate + grid.log_pdf(both.coefficients[birth.position]);
            let gain = self.proposal.log - self.current.log + birth.log_prior - death.log_prior;
            if self.settle(Kind::Swap, gain + backward - forward) {
                *self.inverse = inverse;
            }
        }
        plan.chance
    }
}

impl<'a> Offer<'a> {
    /// Each share is a squared partial correlation with the new term, scaled down if they pass 1.
    fn new(evaluator: &Evaluator, point: &'a Surveyed, inverse: &'a Inverse, line: Line) -> Self {
        let share = |(k, &term): (usize, &usize)| {
            let shared =
                line.direction[k + usize::from(k >= line.position)].powi(2) / line.curvature;
            let is_optional = evaluator.posterior.prior.candidates[term].weight.is_some();
            if is_optional { shared / (shared + inverse.column(k)[k]) } else { 0.0 }
        };
        let mut shares: Vec<f64> = point.draw.terms.iter().enumerate().map(share).collect();
        let total = shares.iter().sum::<f64>().max(1.0);
        shares.iter_mut().for_each(|share| *share /= total);
        Self { point, inverse, line, shares }
    }

    /// The swap for the present term at position `picked`.
    fn plan(&self, evaluator: &Evaluator, schedule: &Schedule, picked: usize) -> Plan {
        let Self { point, inverse, line: birth, shares } = self;
        let (term, position) =
            (point.draw.terms[picked], picked + usize::from(picked >= birth.position));
        let mut column = inverse.column(picked).to_vec();
        column.insert(birth.position, 0.0);
        add_multiple(&mut column, birth.direction[position] / birth.curvature, &birth.direction);
        let line = Line::of_present(&evaluator.posterior.prior, term, position, &column);

        // At the birth's peak the slope along its line is 0, and the others' are as before.
        let (peak, mut gradient) = (birth.peak_without(evaluator, point), point.gradient.clone());
        gradient.insert(birth.position, -birth.slope_of_others(point));
        let odds =
            birth.guess(peak) - line.guess(line.peak_with(&birth.at(&point.draw, peak), &gradient));
        let rate = schedule.rate(birth.term);
        let chance = (odds.exp() * schedule.rate(term) / rate).clamp(0.0, 1.0);
        Plan { line, chance, log_rate: (rate * shares[picked] * chance).ln() }
    }
}

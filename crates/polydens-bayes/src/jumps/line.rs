//! The line on which a term comes and goes.
//!
//! Along it the other coefficients make up for the term, as far as the information says they can.
//! That is a shear, so it has no Jacobian, and it lets a term in beside others that resemble it.

use std::f64::consts::TAU;

use polydens_basis::lanes;

use super::Grid;
use crate::Draw;
use crate::evaluator::{Evaluator, Surveyed};
use crate::information::Information;
use crate::metric::Inverse;
use crate::prior::Prior;
use crate::slices::add_multiple;

/// The way between a set of terms and the same set with one more. It depends on the sets alone.
pub(crate) struct Line {
    pub term: usize,
    /// Where the term stands in the larger set.
    pub position: usize,
    /// How each coefficient of the larger set moves with the term's own.
    pub direction: Vec<f64>,
    pub curvature: f64,
    /// The log of the larger set's prior odds, times the constant of the coefficient's prior.
    pub log_prior: f64,
}

impl Line {
    /// The line to `term` from the set of `terms`, which lacks it and has this `inverse`.
    pub fn of_absent(
        term: usize,
        terms: &[usize],
        inverse: &Inverse,
        information: &mut Information,
    ) -> Self {
        let (overlaps, position) =
            (information.row(term, terms), terms.partition_point(|&other| other < term));
        let mut direction = inverse.times(&overlaps);
        let curvature = information.diagonal(term) - lanes::dot(&direction, &overlaps);
        direction.iter_mut().for_each(|entry| *entry = -*entry);
        direction.insert(position, 1.0);
        Self::new(&information.posterior.prior, term, position, direction, curvature)
    }

    /// The line from `term`, which has this `column` at `position` in its set's inverse.
    pub fn of_present(prior: &Prior, term: usize, position: usize, column: &[f64]) -> Self {
        let direction = column.iter().map(|entry| entry / column[position]).collect();
        Self::new(prior, term, position, direction, column[position].recip())
    }

    fn new(
        prior: &Prior,
        term: usize,
        position: usize,
        direction: Vec<f64>,
        curvature: f64,
    ) -> Self {
        let log_prior = prior.log_odds(term, direction.len() - 1) + prior.log_peak(term);
        Self { term, position, direction, curvature, log_prior }
    }

    /// The draw on the line through `foot` where the term's coefficient is `value`.
    pub fn at(&self, foot: &Draw, value: f64) -> Draw {
        let mut draw = foot.clone();
        draw.terms.insert(self.position, self.term);
        draw.coefficients.insert(self.position, 0.0);
        add_multiple(&mut draw.coefficients, value, &self.direction);
        draw
    }

    /// The draw without the term on the line through `draw`.
    pub fn foot(&self, draw: &Draw) -> Draw {
        let mut foot = draw.clone();
        add_multiple(&mut foot.coefficients, -draw.coefficients[self.position], &self.direction);
        foot.terms.remove(self.position);
        foot.coefficients.remove(self.position);
        foot
    }

    /// The term's likeliest coefficient, as the parabola at a `draw` that has it guesses.
    pub fn peak_with(&self, draw: &Draw, gradient: &[f64]) -> f64 {
        draw.coefficients[self.position] + lanes::dot(gradient, &self.direction) / self.curvature
    }

    /// The same, at a `point` that lacks it.
    pub fn peak_without(&self, evaluator: &Evaluator, point: &Surveyed) -> f64 {
        (evaluator.score(point, self.term) + self.slope_of_others(point)) / self.curvature
    }

    /// What the other coefficients add to the slope along the line, at a `point` that lacks the term.
    pub fn slope_of_others(&self, point: &Surveyed) -> f64 {
        let (before, after) = point.gradient.split_at(self.position);
        lanes::dot(before, &self.direction)
            + lanes::dot(after, &self.direction[self.position + 1..])
    }

    /// Laplace's log odds of having the term.
    pub fn guess(&self, peak: f64) -> f64 {
        self.log_prior + 0.5 * (self.curvature * peak * peak + (TAU / self.curvature).ln())
    }

    /// The proposal for the term's coefficient, on the line through `foot`.
    pub(super) fn grid(&self, evaluator: &mut Evaluator, foot: &Surveyed) -> Grid {
        let (peak, sd) = (self.peak_without(evaluator, foot), self.curvature.sqrt().recip());
        if !evaluator.posterior.measures_grids {
            return Grid::new(peak, sd, |value| -0.5 * ((value - peak) / sd).powi(2));
        }
        Grid::new(peak, sd, |value| evaluator.value(&self.at(&foot.draw, value)))
    }
}

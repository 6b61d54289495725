//! Widening the links that are nearly functions of hidden columns, and undoing that for a point.

use super::{Tangent, dot, residual};
use crate::mixture::integral::{Coordinates, Proposal, Site, Walker};

/// A link is blurred to this share of the spread that the hidden links give its location, which
/// adds about 1% to the variance; or to twice that in many dimensions, where more is missed.
const BLUR: f64 = 1.0 / 12.0;
const FEW_DIMENSIONS: usize = 3;
/// That is worth the loss of its series only if it makes the link this many times as wide.
const LEAST_WIDENING: f64 = 2.0;
/// A watched column counts as known to the inverse of this, in its spreads.
const PINNING: f64 = 1e4;

/// A link whose other slopes are all below this share of its steepest fixes one hidden number.
const SLIGHT: f64 = 0.1;
/// The linearisations that may take a point to its sheet, and the turns that the links get in each.
const MOST_LEGS: usize = 16;
const TURNS: usize = 8;
/// The furthest that one turn moves the point.
const STRIDE: f64 = 1.0 / TURNS as f64;

impl Tangent {
    /// Lists the dependent links to blur, each with its least scale. `proposal` is the prior.
    ///
    /// A link that is nearly a function of hidden parents confines them to a thin, curved sheet,
    /// most of which any straight proposal misses. The integral barely depends on the sheet's
    /// thickness, unless the other observed links pin down the same direction.
    pub fn find_blurs(
        &mut self,
        site: Site,
        walker: &mut Walker,
        proposal: &mut Proposal,
        blurs: &mut Vec<(usize, f64)>,
    ) {
        let n = proposal.centre.len();
        // At the observed values the slopes would include the scales', which grow with the misfit.
        self.linearise_at(site, walker, (&proposal.centre, Coordinates::Smooth), |visit| {
            visit.placed.locations()[n]
        });
        // A watched column is as good as observed: no blur may widen its distribution.
        self.lines.extend(self.watched.iter().map(|slope| slope * PINNING));
        self.weigh_evenly(proposal);
        for index in 0..self.units.len() {
            let (step, unit) = self.units[index];
            // A wavy location is steep, but spreads no further than its standardised column.
            let least = (self.widening(index, proposal) * unit).min(Self::widest(n));
            if least > LEAST_WIDENING * unit {
                blurs.push((step, least));
            }
        }
        proposal.reset(n);
    }

    /// As [`find_blurs`](Self::find_blurs) for the lines that were pushed. Hands `found` each
    /// one's index, and how many times as wide its link is made.
    pub fn find_widenings(&mut self, proposal: &mut Proposal, mut found: impl FnMut(usize, f64)) {
        let n = proposal.centre.len();
        let is_sheet = |line: &[f64]| {
            let steepest = line[..n].iter().fold(0.0, |most: f64, slope| most.max(slope.abs()));
            let real = line[..n].iter().filter(|slope| slope.abs() > SLIGHT * steepest);
            steepest * Self::widest(n) > 1.0 && real.count() > 1
        };
        if !self.lines.chunks(n + 1).any(is_sheet) {
            return;
        }
        self.weigh_evenly(proposal);
        for index in 0..self.lines.len() / (n + 1) {
            let widening = self.widening(index, proposal);
            if widening > LEAST_WIDENING && is_sheet(&self.lines[index * (n + 1)..]) {
                found(index, widening);
            }
        }
    }

    /// Makes a line that of a link so many `times` as wide.
    pub fn widen(&mut self, index: usize, dimensions: usize, times: f64) {
        let line = &mut self.lines[index * (dimensions + 1)..][..=dimensions];
        line.iter_mut().for_each(|entry| *entry /= times);
    }

    /// The share of its location's spread that a link is blurred to, in so many `dimensions`. No
    /// spread is much above 1, so this is also the widest that a link is made.
    pub fn widest(dimensions: usize) -> f64 {
        if dimensions > FEW_DIMENSIONS { 2.0 * BLUR } else { BLUR }
    }

    fn weigh_evenly(&mut self, proposal: &mut Proposal) {
        let n = proposal.centre.len();
        self.weights.clear();
        self.weights.resize(n + self.lines.len() / (n + 1), 1.0);
        self.factorise(proposal);
    }

    /// How many times as wide a line's link may be made, once all are weighed evenly.
    fn widening(&mut self, index: usize, proposal: &Proposal) -> f64 {
        let n = proposal.centre.len();
        let slopes = &mut self.spare;
        self.lines[index * (n + 1)..][..n].clone_into(slopes);
        proposal.whiten(slopes);
        // By its leverage, the residual's spread given all the others.
        Self::widest(n) / (1.0 - dot(slopes, slopes)).max(1e-14).sqrt()
    }

    /// Moves a `point` of the blurred integrand straight onto the sheet of the true one.
    pub fn sharpen(
        &mut self,
        site: Site,
        walker: &mut Walker,
        blurs: &[(usize, f64)],
        point: &mut [f64],
    ) {
        if blurs.is_empty() {
            return;
        }
        self.goals.clear();
        for _ in 0..MOST_LEGS {
            // Later links read a count as it is rounded, and so must the sheet.
            self.linearise_at(site, walker, (point, Coordinates::Residuals), |visit| {
                visit.values[0]
            });
            let lines = self.lines.chunks(point.len() + 1).zip(&self.units);
            let blurred = lines.filter_map(|(line, &(step, unit))| {
                blurs.iter().find(|blur| blur.0 == step).map(|blur| (line, unit / blur.1))
            });
            if self.goals.is_empty() {
                let goal =
                    |(line, shrinkage): (&[f64], f64)| residual(line, point) * shrinkage.min(1.0);
                self.goals.extend(blurred.clone().map(goal));
            }
            let goals = blurred.map(|(line, _)| line).zip(&self.goals);
            if goals.clone().all(|(line, goal)| (goal - residual(line, point)).abs() < 1.0) {
                break;
            }
            for (line, goal) in (0..TURNS).flat_map(|_| goals.clone()) {
                let (miss, slopes) = (goal - residual(line, point), &line[..point.len()]);
                let length = dot(slopes, slopes).sqrt().max(1.0);
                let stride = (miss / length).clamp(-STRIDE, STRIDE) / length;
                point.iter_mut().zip(slopes).for_each(|(r, slope)| *r += stride * slope);
            }
        }
    }
}

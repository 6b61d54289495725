//! The dependent links' residuals as linear functions of the hidden ones, and the peak they imply.

mod blurring;

use polydens_basis::{Block, lanes};

use super::proposal::Proposal;
use super::{Coordinates, Role, Site, Visit, Walker};
use crate::mixture::Student;

/// Residuals and slopes are held to this, so that rounding never moves a point off its proposal.
const FARTHEST: f64 = 1e7;
/// Reweighted least-squares steps for each linearisation.
const REWEIGHTINGS: usize = 4;
/// Linearisations in one climb.
const MOST_LEGS: usize = 8;
/// A climb that moves no residual further than this, nor by as many of its peak's widths, has stayed
/// where its tangent holds.
const NEAR: f64 = 2.0;
const NEAR_WIDTHS: f64 = 10.0;
/// The weight that leaves a hidden residual all but free.
const SLACK: f64 = 0.01;

/// The first step of a climb, which decides the peak that it reaches.
///
/// An outlying observation is explained by the tail of its own link or of any hidden ancestor's,
/// and each explanation is a peak.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// Towards the nearest peak.
    Near,
    /// Towards the peak that the links would have if none had heavy tails.
    Even,
    /// Towards where the observed links fit, whatever it costs the hidden ones.
    Bold,
    /// Towards where the links that are now outlying fit, whatever it costs the others.
    Contrary,
}

impl Start {
    fn bias(self, weights: &mut [f64], hidden: usize) {
        match self {
            Self::Near => {}
            Self::Even => weights.fill(1.0),
            Self::Bold => {
                weights.fill(1.0);
                weights[..hidden].fill(SLACK);
            }
            Self::Contrary => {
                let least = weights.iter().copied().fold(1.0, f64::min);
                weights.iter_mut().for_each(|weight| *weight = (least / *weight).max(SLACK));
            }
        }
    }
}

/// A Gauss–Newton model of the integrand.
#[derive(Debug, Default)]
pub struct Tangent {
    stencil: Block,
    logs: Vec<f64>,
    /// For each dependent link, its residual's slopes, and then its value at `r = 0`.
    lines: Vec<f64>,
    /// The weight of each hidden link, and then of each dependent one.
    weights: Vec<f64>,
    /// Each dependent link's step, and the unit of its residual at the centre.
    units: Vec<(usize, f64)>,
    /// The line of any watched column's value.
    watched: Vec<f64>,
    /// The residual that each blurred link is to have once it is sharp again.
    goals: Vec<f64>,
    spare: Vec<f64>,
}

/// The references of the hidden links, and of the dependent ones.
type Students<'a> = [&'a [Student]; 2];

impl Tangent {
    /// The step of a finite difference.
    pub const NUDGE: f64 = 0.01;

    /// Shapes the `proposal` like the integrand at its centre.
    pub fn shape(&mut self, site: Site, walker: &mut Walker, proposal: &mut Proposal) {
        self.linearise(site, walker, &proposal.centre);
        self.weigh([&site.route.hidden, &site.route.dependent], &proposal.centre);
        self.factorise(proposal);
    }

    /// Moves the `proposal` from its centre to a peak of the integrand, and shapes it there.
    pub fn climb(
        &mut self,
        site: Site,
        walker: &mut Walker,
        proposal: &mut Proposal,
        start: Start,
    ) {
        let dimensions = proposal.centre.len();
        for leg in 0..MOST_LEGS {
            self.linearise(site, walker, &proposal.centre);
            let start = if leg == 0 { start } else { Start::Near };
            self.descend(
                [&site.route.hidden, &site.route.dependent],
                proposal,
                start,
                REWEIGHTINGS,
            );
            let origin = |j: usize| self.stencil.column(j)[dimensions];
            let near = |j: usize| NEAR.min(NEAR_WIDTHS / proposal.entry(j, j));
            if (0..dimensions).all(|j| (proposal.centre[j] - origin(j)).abs() < near(j)) {
                break;
            }
        }
    }

    /// Forgets the dependent links.
    pub fn clear(&mut self) {
        self.lines.clear();
    }

    /// Adds a dependent link, by its `residual` with each coordinate nudged and then at the `centre`.
    pub fn push(&mut self, centre: &[f64], residual: impl Fn(usize) -> f64) {
        push_line(&mut self.lines, centre, residual);
    }

    /// Moves the `proposal` to the peak of the model in so many `passes`, and shapes it there.
    pub fn descend(
        &mut self,
        students: Students,
        proposal: &mut Proposal,
        start: Start,
        passes: usize,
    ) {
        for pass in 0..passes {
            self.weigh(students, &proposal.centre);
            if pass == 0 {
                start.bias(&mut self.weights, proposal.centre.len());
            }
            self.factorise(proposal);
            self.solve(proposal);
        }
    }

    /// Laplace's estimate of the log of the model's integral, up to a constant of the dimension.
    pub fn log_mass(&self, [hidden, dependent]: Students, proposal: &Proposal) -> f64 {
        let centre = &proposal.centre;
        let links = hidden.iter().zip(centre.iter().copied());
        let links = links.chain(dependent.iter().zip(residuals(&self.lines, centre)));
        lanes::vectorized(
            #[inline(always)]
            || {
                let mut log = -proposal.concentration().ln();
                for (student, r) in links {
                    log += student.log_pdf(r);
                }
                log
            },
        )
    }

    fn linearise(&mut self, site: Site, walker: &mut Walker, centre: &[f64]) {
        self.linearise_at(site, walker, (centre, Coordinates::Smooth), |visit| visit.values[0]);
    }

    /// Fits the lines of the residuals that the dependent links would have at this `value`.
    fn linearise_at(
        &mut self,
        site: Site,
        walker: &mut Walker,
        (centre, coordinates): (&[f64], Coordinates),
        value: impl Fn(&Visit) -> f64,
    ) {
        let Self { stencil, logs, lines, units, watched, .. } = self;
        let last = centre.len();
        stencil.reshape(last + 1, last);
        for (j, &r) in centre.iter().enumerate() {
            stencil.column_mut(j).fill(r);
            // A label has no slope, only jumps.
            stencil.column_mut(j)[j] +=
                if site.route.labels.contains(&j) { 0.0 } else { Self::NUDGE };
        }
        logs.resize(last + 1, 0.0);
        lines.clear();
        units.clear();
        watched.clear();
        walker.walk(site, (stencil, coordinates), logs, |visit| {
            if visit.role == Role::Dependent {
                let residual = |i: usize| visit.placed.misfit(i, value(&visit), visit.radius);
                push_line(lines, centre, residual);
                units.push((visit.step, visit.placed.spread(last, visit.radius)));
            } else if Some(visit.step) == site.route.watched {
                push_line(watched, centre, |i| visit.values[i]);
            }
        });
    }

    /// A t pulls on a far residual as weakly as a Gaussian of that residual's own width.
    fn weigh(&mut self, [hidden, dependent]: Students, centre: &[f64]) {
        let weight = |(student, r): (&Student, f64)| {
            let width = student.freedom() as f64 + 1.0;
            width / (width + r * r)
        };
        self.weights.clear();
        self.weights.extend(hidden.iter().zip(centre.iter().copied()).map(weight));
        self.weights.extend(dependent.iter().zip(residuals(&self.lines, centre)).map(weight));
    }

    /// Writes the Cholesky factor of the weighted normal equations.
    fn factorise(&self, Proposal { centre, factor }: &mut Proposal) {
        let n = centre.len();
        let (priors, weights) = self.weights.split_at(n);
        factor.fill(0.0);
        for (line, weight) in self.lines.chunks(n + 1).zip(weights) {
            for i in (0..n).filter(|&i| line[i] != 0.0) {
                let row = factor[i * n..][..=i].iter_mut();
                row.zip(line).for_each(|(entry, slope)| *entry += weight * line[i] * slope);
            }
        }
        for i in 0..n {
            for j in 0..=i {
                let rest = factor[i * n + j] - dot(&factor[i * n..][..j], &factor[j * n..]);
                // Only rounding can take a pivot below its prior weight.
                factor[i * n + j] = if j < i {
                    held(rest / factor[j * n + j])
                } else {
                    (rest.max(0.0) + priors[i]).sqrt()
                };
            }
        }
    }

    /// Moves the centre to the solution of the factorised equations.
    fn solve(&self, proposal: &mut Proposal) {
        let mut peak = std::mem::take(&mut proposal.centre);
        let n = peak.len();
        for (i, pull) in peak.iter_mut().enumerate() {
            let lines = self.lines.chunks(n + 1).zip(&self.weights[n..]);
            *pull = lines.map(|(line, weight)| -weight * line[i] * line[n]).sum();
        }
        proposal.whiten(&mut peak);
        proposal.stretch(&mut peak);
        peak.iter_mut().for_each(|r| *r = held(*r));
        proposal.centre = peak;
    }
}

fn push_line(lines: &mut Vec<f64>, centre: &[f64], residual: impl Fn(usize) -> f64) {
    let (start, central) = (lines.len(), residual(centre.len()));
    let slope = |j: usize| held((residual(j) - central) * Tangent::NUDGE.recip());
    lines.extend((0..centre.len()).map(slope));
    lines.push(held(central) - dot(&lines[start..], centre));
}

/// Each dependent link's residual at `point`.
fn residuals(lines: &[f64], point: &[f64]) -> impl Iterator<Item = f64> {
    lines.chunks(point.len() + 1).map(|line| residual(line, point))
}

fn residual(line: &[f64], point: &[f64]) -> f64 {
    dot(line, point) + line[point.len()]
}

fn held(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST, FARTHEST) }
}

/// For vectors too short to be worth the lanes.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

//! A squared series on a link's moving reference.
//!
//! The outputs are the location, the log of the scale, and then `b₀ = 1, b₁, …`.

use polydens_basis::{Basis, Block, GaussRule, Reference, lanes};
use polydens_dist::mixture::{Link, Placed};

use super::squared::Squared;
use super::{Likelihood, Request, Scratch, pair};
use crate::design::Row;

const SQUARED: Squared = Squared { first: OnLink::SERIES - 1, floor: Link::FLOOR };
/// The nodes of the information's rule, beyond those that the series alone would need.
const SPARE_NODES: usize = 8;

#[derive(Debug)]
pub(crate) struct OnLink {
    /// Only its reference, limits and ends are read.
    link: Link,
    offsets: Vec<f64>,
    /// Legendre's polynomials, up to each degree.
    bases: Vec<Basis>,
    rule: GaussRule,
}

impl OnLink {
    pub const LOCATION: usize = 0;
    pub const LOG_SCALE: usize = 1;
    /// The output of `b₁`.
    pub const SERIES: usize = 3;

    pub fn new(link: Link, degree: usize) -> Self {
        let mut offsets = vec![0.0; Self::SERIES + degree];
        offsets[SQUARED.first] = 1.0;
        let bases = (0..=degree).map(|degree| Basis::new(Reference::UNIFORM, degree)).collect();
        let rule = GaussRule::new(Reference::UNIFORM, degree + SPARE_NODES);
        Self { link, offsets, bases, rule }
    }

    fn place(&self, outputs: &Block, placed: &mut Placed) {
        self.link.place_at(outputs.column(Self::LOCATION), outputs.column(Self::LOG_SCALE), placed);
    }

    /// Replaces the location and the log-scale by their slopes.
    ///
    /// `tilts` holds the series' weighted slope in `v`, and `logs` the reference's log density.
    fn write_slopes(
        &self,
        Request { responses, weights, .. }: Request,
        placed: &Placed,
        [units, tilts, logs]: [&[f64]; 3],
        outputs: &mut Block,
    ) {
        let (student, (low, high), rows) = (self.link.student, self.link.ends, logs.len());
        let (locations, inverses) = (placed.locations(), placed.inverse_scales());
        // Over the residuals of the response and of the ends: the slopes in each, and those times it.
        let [mut shifts, mut stretches] = [Row::ZEROS; 2];
        let (shifts, stretches) = (&mut shifts.0[..rows], &mut stretches.0[..rows]);
        lanes::zip(
            [shifts, stretches],
            [responses, locations, inverses, placed.log_scales(), logs, tilts, weights],
            #[inline(always)]
            move |_, [y, location, inverse, log_scale, log, tilt, weight]| {
                let r = (y - location) * inverse;
                let slope = 2.0 * tilt * lanes::exp(log + log_scale) - weight * student.score(r);
                [slope, slope.mul_add(r, weight)]
            },
        );
        for (end, side) in [(low, -1.0), (high, 1.0)].into_iter().filter(|end| end.0.is_finite()) {
            lanes::zip(
                [shifts, stretches],
                [locations, inverses, placed.masses(), units, tilts, weights],
                #[inline(always)]
                move |[shift, stretch], [location, inverse, mass, v, tilt, weight]| {
                    let r = (end - location) * inverse;
                    let density = lanes::exp(student.log_pdf(r)) / mass;
                    let slope = -density * (side * weight + tilt * v.mul_add(side, 1.0));
                    [shift + slope, slope.mul_add(r, stretch)]
                },
            );
        }
        // A location that is held near an end moves with the scale, and a held scale not at all.
        lanes::zip(
            [outputs.column_mut(Self::LOCATION), stretches],
            [shifts, locations, inverses],
            #[inline(always)]
            move |[free, stretch], [shift, location, inverse]| {
                let overhang = location - lanes::clamp(location, low, high);
                let held = (shift * inverse).mul_add(overhang, stretch);
                if free == location { [-shift * inverse, stretch] } else { [0.0, held] }
            },
        );
        lanes::combine(
            outputs.column_mut(Self::LOG_SCALE),
            placed.log_scales(),
            stretches,
            |free, log_scale, stretch| if free == log_scale { -stretch } else { 0.0 },
        );
    }
}

impl Likelihood for OnLink {
    fn offsets(&self) -> &[f64] {
        &self.offsets
    }

    fn least_outputs(&self) -> usize {
        Self::SERIES
    }

    fn evaluate(&self, request: Request, scratch: &mut Scratch) {
        let Scratch { outputs, logs, placed, polynomials, derivatives } = scratch;
        let (rows, degree) = (request.rows.len(), outputs.columns() - Self::SERIES);
        let mut buffers = [Row::ZEROS; 4];
        let [references, units, tilts, pulls] = buffers.each_mut().map(|row| &mut row.0[..rows]);
        self.place(outputs, placed);
        self.link.add_log_pdf(placed, request.responses, references);
        logs.clear();
        logs.extend_from_slice(references);
        if degree > 0 {
            self.link.to_unit(placed, request.responses, units);
            self.bases[degree].tabulate(units, polynomials);
            if request.slopes {
                self.bases[degree].tabulate_derivatives(units, polynomials, derivatives);
                SQUARED.sum(outputs, derivatives, tilts);
            }
            SQUARED.evaluate(&request, outputs, polynomials, logs, pulls);
            lanes::update(tilts, pulls, |rise, pull| rise * pull);
        }
        if request.slopes {
            self.write_slopes(request, placed, [units, tilts, references], outputs);
        }
    }

    /// It is the mean product of the slopes, by a Gauss rule in `v`.
    fn add_information(&self, request: Request, scratch: &mut Scratch, sums: &mut Block) {
        let (rows, count) = (request.rows.len(), scratch.outputs.columns());
        let kept: Vec<Vec<f64>> = (0..count).map(|k| scratch.outputs.column(k).to_vec()).collect();
        let ones = vec![1.0; rows];
        for (&node, &share) in self.rule.nodes().iter().zip(self.rule.weights()) {
            (0..count).for_each(|k| scratch.outputs.column_mut(k).copy_from_slice(&kept[k]));
            let (mut responses, mut masses) = (vec![0.5 * (node + 1.0); rows], vec![0.0; rows]);
            self.place(&scratch.outputs, &mut scratch.placed);
            self.link.invert(&mut scratch.placed, &mut responses);
            self.link.add_log_pdf(&mut scratch.placed, &responses, &mut masses);
            let at_node = Request { responses: &responses, weights: &ones, ..request.clone() };
            self.evaluate(Request { slopes: true, positive: false, ..at_node }, scratch);
            lanes::combine(
                &mut masses,
                &scratch.logs,
                request.weights,
                |reference, log, weight| share * weight * lanes::exp(log - reference),
            );
            for a in 0..count {
                for b in 0..=a {
                    lanes::zip(
                        [sums.column_mut(pair(a, b))],
                        [scratch.outputs.column(a), scratch.outputs.column(b), &masses],
                        |[sum], [a, b, mass]| [sum + a * b * mass],
                    );
                }
            }
        }
    }
}

//! One column given earlier ones: a moving t density times a squared series in its own CDF.

use std::sync::OnceLock;

use polydens_basis::{Axis, Basis, Block, Law, Reference, lanes};

use super::{Factor, Polynomial, Student};
use crate::curves::{CurveSpace, Curves};
use crate::{Error, Form};

/// The log of the share of mass that lies past a link's ends, so that densities stay finite there.
const LOG_LEAK: f64 = -25.0;
/// The location stays within this many scales of the ends, so that their mass does not underflow.
const MOST_OVERHANG: f64 = 3.0;

/// The density `g(r)/scale × ((1 − ε) q(v)²/‖q‖² + ε)` of a standardised column `y`.
///
/// Here `r = (y − location)/scale`, `g` is a t density cut to the link's ends, `v` is its CDF
/// stretched over \[−1, 1\], and `q = 1 + Σ bₖ Pₖ(v)` in Legendre's polynomials.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The column.
    pub column: usize,
    /// The location, in one output.
    pub location: Polynomial,
    /// The log of the scale, in one output.
    pub log_scale: Polynomial,
    /// The range that the log of the scale is held to.
    pub log_scale_limits: (f64, f64),
    /// The reference.
    pub student: Student,
    /// Output `k` is `bₖ₊₁`.
    pub series: Polynomial,
    /// The least and greatest `y` that is drawn; either may be infinite.
    pub ends: (f64, f64),
}

/// A link with the parents of a block of rows put in.
#[derive(Debug, Default)]
pub struct Placed {
    /// By row: the location, the scale's log and its inverse, `2G − 1` at the lower end, the
    /// mass between the ends, and two spare values.
    rows: Block,
    /// The coefficients of `q`.
    root: Block,
    curves: Curves,
    /// Whether the curves are those of these rows.
    has_curves: bool,
}

const LOCATION: usize = 0;
const LOG_SCALE: usize = 1;
const INVERSE_SCALE: usize = 2;
const START: usize = 3;
const MASS: usize = 4;
const SPARE: usize = 5;
const VALUES: usize = 7;

impl Link {
    /// The highest degree of `q`.
    pub const MAX_DEGREE: usize = 24;
    /// `ε`.
    pub const FLOOR: f64 = 1e-3;

    pub(super) fn check(&self) -> Result<(), Error> {
        let (low, high) = self.log_scale_limits;
        Error::unless(
            -50.0 <= low && low <= high && high <= 50.0,
            "a link's log-scale must stay within ±50",
        )?;
        Error::unless(self.ends.0 < self.ends.1, "a link's ends must ascend")?;
        let mut parts =
            [(&self.location, 1), (&self.log_scale, 1), (&self.series, Self::MAX_DEGREE)]
                .into_iter();
        let sized = parts.all(|(part, outputs)| {
            part.outputs() <= outputs
                && part
                    .terms
                    .iter()
                    .all(|(term, value)| value.abs() < 1e15 && term.factors.len() <= 32)
        });
        Error::unless(
            sized && self.factors().all(|factor| factor.degree <= Factor::MAX_DEGREE),
            "a link's terms must be in range",
        )?;
        let alone = |factors: &[Factor]| {
            factors.len() == 1 || factors.iter().all(|factor| factor.degree > 0)
        };
        let bounded =
            self.log_scale.factors().chain(self.series.factors()).all(|factor| factor.degree > 0);
        let linear = bounded && self.location.terms.iter().all(|(term, _)| alone(&term.factors));
        Error::unless(linear, "an unbounded factor must stand alone, in a location")
    }

    /// Every factor that the link reads.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        self.location.factors().chain(self.log_scale.factors()).chain(self.series.factors())
    }

    /// Puts in the parents of `rows` rows; `tables[j]` holds column `j`'s factors.
    pub fn place(&self, rows: usize, tables: &[Block], placed: &mut Placed) {
        let block = &mut placed.rows;
        block.reshape(rows, VALUES);
        for (part, column) in [(&self.location, LOCATION), (&self.log_scale, LOG_SCALE)] {
            block.column_mut(column).fill(0.0);
            part.add_to(block, column, tables);
        }
        self.settle(placed);
        placed.root.fill(rows, 1 + self.series.outputs(), 0.0);
        placed.root.column_mut(0).fill(1.0);
        self.series.add_to(&mut placed.root, 1, tables);
    }

    /// Places the link's reference alone, at given locations and log-scales, as a fitter must.
    pub fn place_at(&self, locations: &[f64], log_scales: &[f64], placed: &mut Placed) {
        placed.rows.reshape(locations.len(), VALUES);
        placed.rows.column_mut(LOCATION).copy_from_slice(locations);
        placed.rows.column_mut(LOG_SCALE).copy_from_slice(log_scales);
        self.settle(placed);
        placed.root.fill(locations.len(), 1, 1.0);
    }

    fn is_cut(&self) -> bool {
        self.ends.0.is_finite() || self.ends.1.is_finite()
    }

    /// Derives the rest of each row from its location and log-scale.
    fn settle(&self, Placed { rows, has_curves, .. }: &mut Placed) {
        *has_curves = false;
        let ((least, most), (low, high)) = (self.log_scale_limits, self.ends);
        lanes::map(rows.column_mut(LOG_SCALE), move |log| lanes::clamp(log, least, most));
        let (inverses, [logs]) = rows.column_from(INVERSE_SCALE, [LOG_SCALE]);
        if self.log_scale.factors().next().is_none() && least == most {
            inverses.fill(lanes::exp(-least));
        } else {
            lanes::update(
                inverses,
                logs,
                #[inline(always)]
                |_, log| lanes::exp(-log),
            );
        }
        if !self.is_cut() {
            return;
        }
        let (locations, [inverses]) = rows.column_from(LOCATION, [INVERSE_SCALE]);
        lanes::update(locations, inverses, move |location, inverse| {
            let overhang = MOST_OVERHANG / inverse;
            lanes::clamp(location, low - overhang, high + overhang)
        });
        for (column, end) in [(START, low), (MASS, high)] {
            let (units, [locations, inverses]) =
                rows.column_from(column, [LOCATION, INVERSE_SCALE]);
            if end.is_finite() {
                lanes::combine(units, locations, inverses, move |_, location, inverse| {
                    (end - location) * inverse
                });
                self.student.to_unit(units);
            } else {
                units.fill(end.signum());
            }
        }
        let (masses, [starts]) = rows.column_from(MASS, [START]);
        lanes::update(masses, starts, |end, start| (0.5 * (end - start)).max(1e-100));
    }

    /// Writes each row's `v`.
    pub fn to_unit(&self, placed: &Placed, values: &[f64], out: &mut [f64]) {
        residuals(&placed.rows, values, out);
        self.residuals_to_unit([START, MASS].map(|column| placed.rows.column(column)), out);
    }

    fn residuals_to_unit(&self, [starts, masses]: [&[f64]; 2], values: &mut [f64]) {
        self.student.to_unit(values);
        if self.is_cut() {
            lanes::combine(values, starts, masses, |v, start, mass| {
                lanes::clamp((v - start) / mass - 1.0, -1.0, 1.0)
            });
        }
    }

    /// Adds each row's log density at its value to `sums`. Any number of rows may be placed.
    pub fn add_log_pdf(&self, placed: &mut Placed, values: &[f64], sums: &mut [f64]) {
        let Placed { rows, root, .. } = placed;
        let (student, (low, high)) = (self.student, self.ends);
        let (scores, [locations, inverses]) = rows.column_from(SPARE, [LOCATION, INVERSE_SCALE]);
        scores.copy_from_slice(values);
        lanes::combine(scores, locations, inverses, residual);
        lanes::combine(
            sums,
            rows.column(SPARE),
            rows.column(LOG_SCALE),
            #[inline(always)]
            move |sum, r, log| sum - log + student.log_pdf(r),
        );

        let (has_series, cut) = (root.columns() > 1, self.is_cut());
        if has_series {
            let (units, ends) = rows.column_from(SPARE, [START, MASS]);
            self.residuals_to_unit(ends, units);
            let (factors, [units]) = rows.column_from(SPARE + 1, [SPARE]);
            legendre().series_by_row(root, units, factors);
            root.row_dots(root, rows.column_mut(SPARE));
            let (factors, [norms]) = rows.column_from(SPARE + 1, [SPARE]);
            lanes::update(factors, norms, |q, norm| {
                (q * q / norm).mul_add(1.0 - Self::FLOOR, Self::FLOOR)
            });
        } else if cut {
            rows.column_mut(SPARE + 1).fill(1.0);
        }
        if cut {
            let (factors, [masses]) = rows.column_from(SPARE + 1, [MASS]);
            let leak = LOG_LEAK.exp();
            lanes::combine(factors, masses, values, move |factor, mass, y| {
                if (y < low) | (y > high) { leak } else { factor / mass }
            });
        }
        if has_series || cut {
            lanes::update(
                sums,
                rows.column(SPARE + 1),
                #[inline(always)]
                |sum, factor| sum + lanes::ln_normal(factor),
            );
        }
    }

    /// Writes each row's mass at or below its value. At most [`Block::ROWS`] rows are placed.
    pub fn cdf(&self, placed: &mut Placed, values: &[f64], out: &mut [f64]) {
        let units = &mut [0.0; Block::ROWS][..values.len()];
        self.to_unit(placed, values, units);
        match placed.prepare_curves() {
            Some(space) => space.cdf(&mut placed.curves, units, out),
            None => lanes::update(out, units, |_, v| 0.5 + 0.5 * v),
        }
        lanes::map(out, |mass| lanes::clamp(mass, 0.0, 1.0));
    }

    /// Replaces each row's probability by its quantile. At most [`Block::ROWS`] rows are placed.
    pub fn invert(&self, placed: &mut Placed, values: &mut [f64]) {
        match placed.prepare_curves() {
            Some(space) => space.invert(&mut placed.curves, values),
            None => lanes::map(values, |p| 2.0 * p - 1.0),
        }
        let (rows, (low, high)) = (&placed.rows, self.ends);
        if self.is_cut() {
            lanes::combine(values, rows.column(START), rows.column(MASS), |v, start, mass| {
                (v + 1.0).mul_add(mass, start)
            });
        }
        self.student.from_unit(values);
        placed.restore(values);
        lanes::map(values, move |y| lanes::clamp(y, low, high));
    }
}

impl Placed {
    /// Each row's location.
    pub fn locations(&self) -> &[f64] {
        self.rows.column(LOCATION)
    }

    /// The inverse of each row's scale.
    pub fn inverse_scales(&self) -> &[f64] {
        self.rows.column(INVERSE_SCALE)
    }

    /// The log of each row's scale.
    pub(super) fn log_scales(&self) -> &[f64] {
        self.rows.column(LOG_SCALE)
    }

    /// Replaces each row's residual by its value.
    pub(super) fn restore(&self, values: &mut [f64]) {
        lanes::combine(values, self.locations(), self.inverse_scales(), |r, location, inverse| {
            lanes::clamp(location + r / inverse, -1e120, 1e120)
        });
    }

    /// Each row's mass of the reference between the ends, if the link has a finite one.
    pub fn masses(&self) -> &[f64] {
        self.rows.column(MASS)
    }

    /// Makes each row's distribution of `v`, unless it is uniform.
    fn prepare_curves(&mut self) -> Option<&'static CurveSpace> {
        static SPACES: [OnceLock<CurveSpace>; Link::MAX_DEGREE] =
            [const { OnceLock::new() }; Link::MAX_DEGREE];
        let Self { rows, root, curves, has_curves } = self;
        let degree = root.columns() - 1;
        let space = SPACES[degree.checked_sub(1)?].get_or_init(|| {
            let axis = Axis::new(Law::Uniform { low: -1.0, high: 1.0 })
                .expect("the interval is not empty");
            CurveSpace::new(
                axis,
                &Basis::new(Reference::UNIFORM, degree),
                Form::Squared { floor: Link::FLOOR },
            )
        });
        if std::mem::replace(has_curves, true) {
            return Some(space);
        }
        root.row_dots(root, rows.column_mut(SPARE));
        curves.samples.set_product(root, space.synthesis.as_ref());
        for node in 0..space.nodes.len() {
            lanes::update(curves.samples.column_mut(node), rows.column(SPARE), |q, norm| {
                (q * q).mul_add(1.0 - Link::FLOOR, Link::FLOOR * norm)
            });
        }
        space.fit(curves);
        Some(space)
    }
}

pub(super) fn legendre() -> &'static Basis {
    static BASIS: OnceLock<Basis> = OnceLock::new();
    BASIS.get_or_init(|| Basis::new(Reference::UNIFORM, Link::MAX_DEGREE))
}

#[inline(always)]
fn residual(value: f64, location: f64, inverse_scale: f64) -> f64 {
    lanes::clamp((value - location) * inverse_scale, -1e150, 1e150)
}

fn residuals(rows: &Block, values: &[f64], out: &mut [f64]) {
    out.copy_from_slice(values);
    lanes::combine(out, rows.column(LOCATION), rows.column(INVERSE_SCALE), residual);
}

//! A link with the parents of a block of rows put in.

use polydens_basis::{Block, lanes};

use super::Link;
use super::series::Series;
use crate::curves::Curves;
use crate::mixture::buffer::Buffer;
use crate::mixture::student::Intervals;

/// The location stays within this many scales of the ends, so that their mass does not underflow.
const MOST_OVERHANG: f64 = 3.0;

/// A link with the parents of a block of rows put in.
#[derive(Debug, Default)]
pub struct Placed {
    pub(super) locations: Buffer,
    pub(super) log_scales: Buffer,
    pub(super) inverse_scales: Buffer,
    /// If the link is cut: `2G − 1` at its lower end, and the mass between its ends.
    pub(super) starts: Buffer,
    pub(super) masses: Buffer,
    pub(super) series: Series,
    pub(super) intervals: Intervals,
    pub(super) curves: Curves,
    /// Whether the curves are those of these rows.
    pub(super) has_curves: bool,
}

impl Link {
    /// Puts in the parents of `rows` rows; `tables[j]` holds column `j`'s factors.
    pub fn place(&self, rows: usize, tables: &[Block], placed: &mut Placed) {
        self.place_reference(rows, tables, placed);
        placed.series.place(&self.series, rows, tables);
    }

    /// Puts the parents in the link's reference alone.
    pub(in crate::mixture) fn place_reference(
        &self,
        rows: usize,
        tables: &[Block],
        placed: &mut Placed,
    ) {
        self.location.write(placed.locations.resize(rows), tables);
        if let Some(log) = self.log_scale.constant() {
            let log = lanes::clamp(log, self.log_scale_limits.0, self.log_scale_limits.1);
            lanes::fill(placed.log_scales.resize(rows), log);
            lanes::fill(placed.inverse_scales.resize(rows), (-log).exp());
        } else {
            self.log_scale.write(placed.log_scales.resize(rows), tables);
            self.invert_scales(placed);
        }
        self.settle(placed);
    }

    /// Places the link's reference alone, at given locations and log-scales, as a fitter must.
    pub fn place_at(&self, locations: &[f64], log_scales: &[f64], placed: &mut Placed) {
        placed.locations.resize(locations.len()).copy_from_slice(locations);
        placed.log_scales.resize(locations.len()).copy_from_slice(log_scales);
        self.invert_scales(placed);
        self.settle(placed);
    }

    /// Makes every row's placed link a bare reference whose scale is `least` or more.
    pub(in crate::mixture) fn blur(&self, least: f64, placed: &mut Placed) {
        let (least_log, most_inverse) = (least.ln(), least.recip());
        lanes::map(&mut placed.log_scales, move |log| log.max(least_log));
        lanes::map(&mut placed.inverse_scales, move |inverse| inverse.min(most_inverse));
        self.settle(placed);
    }

    /// Multiplies each placed row's scale by its factor, as far as its limit.
    pub(in crate::mixture) fn widen(&self, factors: &[f64], limits: &[f64], placed: &mut Placed) {
        lanes::zip(
            [&mut placed.log_scales, &mut placed.inverse_scales],
            [factors, limits],
            #[inline(always)]
            |[log, inverse], [factor, limit]| {
                let factor = factor.min(limit * inverse).max(1.0);
                [log + lanes::ln_normal(factor), inverse / factor]
            },
        );
        self.cut_reference(placed);
    }

    /// Gives the placed rows other `locations`, and leaves the rest of their links as it is.
    pub(in crate::mixture) fn move_to(&self, locations: &[f64], placed: &mut Placed) {
        placed.locations.copy_from_slice(locations);
        self.cut_reference(placed);
    }

    fn invert_scales(&self, Placed { log_scales, inverse_scales, .. }: &mut Placed) {
        let (least, most) = self.log_scale_limits;
        lanes::zip(
            [inverse_scales.resize(log_scales.len()), log_scales],
            [],
            #[inline(always)]
            move |[_, log], []| {
                let log = lanes::clamp(log, least, most);
                [lanes::exp_normal(-log), log]
            },
        );
    }

    /// Cuts the reference at the ends, and leaves it with no series.
    fn settle(&self, placed: &mut Placed) {
        placed.has_curves = false;
        placed.series.clear();
        self.cut_reference(placed);
    }

    fn cut_reference(&self, Placed { locations, inverse_scales, starts, masses, .. }: &mut Placed) {
        if !self.is_cut() {
            masses.resize(locations.len());
            return;
        }
        let (low, high) = self.ends;
        lanes::update(locations, inverse_scales, move |location, inverse| {
            let overhang = MOST_OVERHANG / inverse;
            lanes::clamp(location, low - overhang, high + overhang)
        });
        for (units, end) in [(&mut *starts, low), (masses, high)] {
            let units = units.resize(locations.len());
            if end.is_finite() {
                lanes::combine(units, locations, inverse_scales, move |_, location, inverse| {
                    (end - location) * inverse
                });
                self.student.to_unit(units);
            } else {
                lanes::fill(units, end.signum());
            }
        }
        lanes::update(masses, starts, |end, start| (0.5 * (end - start)).max(1e-100));
    }

    /// Writes each row's `v`.
    pub fn to_unit(&self, placed: &Placed, values: &[f64], out: &mut [f64]) {
        lanes::zip(
            [out],
            [values, &placed.locations, &placed.inverse_scales],
            |_, [value, location, inverse]| [residual(value, location, inverse)],
        );
        self.student.to_unit(out);
        if self.is_cut() {
            lanes::combine(out, &placed.starts, &placed.masses, between_ends);
        }
    }
}

impl Placed {
    /// Each row's location.
    pub fn locations(&self) -> &[f64] {
        &self.locations
    }

    /// The inverse of each row's scale.
    pub fn inverse_scales(&self) -> &[f64] {
        &self.inverse_scales
    }

    /// The log of each row's scale.
    pub fn log_scales(&self) -> &[f64] {
        &self.log_scales
    }

    /// Each row's mass of the reference between the ends, if the link has a finite one.
    pub fn masses(&self) -> &[f64] {
        &self.masses
    }

    /// Becomes so many copies of the first row of `other`.
    pub(in crate::mixture) fn repeat(&mut self, rows: usize, other: &Self) {
        let copy = |own: &mut Buffer, from: &Buffer| {
            lanes::fill(own.resize(rows), from.first().copied().unwrap_or(0.0));
        };
        copy(&mut self.locations, &other.locations);
        copy(&mut self.log_scales, &other.log_scales);
        copy(&mut self.inverse_scales, &other.inverse_scales);
        copy(&mut self.starts, &other.starts);
        copy(&mut self.masses, &other.masses);
        (self.series.degree, self.has_curves) = (other.series.degree, false);
        if self.series.degree > 0 {
            copy(&mut self.series.norms, &other.series.norms);
            self.series.coefficients.broadcast(rows, &other.series.coefficients);
        }
    }

    /// Replaces each row's residual by its value.
    pub(in crate::mixture) fn restore(&self, values: &mut [f64]) {
        lanes::combine(values, &self.locations, &self.inverse_scales, |r, location, inverse| {
            lanes::clamp(location + r / inverse, -1e120, 1e120)
        });
    }

    /// How far a row's cell is from the location, in the spread of the reference and the cell.
    pub(in crate::mixture) fn misfit(&self, row: usize, middle: f64, radius: f64) -> f64 {
        let inverse = self.inverse_scales[row];
        residual(middle, self.locations[row], inverse) / widening(radius, inverse)
    }

    /// The unit of a row's [`misfit`](Self::misfit).
    pub(in crate::mixture) fn spread(&self, row: usize, radius: f64) -> f64 {
        widening(radius, self.inverse_scales[row]) / self.inverse_scales[row]
    }

    /// Writes every row's [`misfit`](Self::misfit), and takes the log of its unit from `logs`.
    pub(in crate::mixture) fn misfits(
        &self,
        middles: &[f64],
        radii: &[f64],
        out: &mut [f64],
        logs: &mut [f64],
    ) {
        lanes::zip(
            [out, logs],
            [middles, radii, &self.locations, &self.inverse_scales],
            #[inline(always)]
            |[_, log], [middle, radius, location, inverse]| {
                let narrowing = widening(radius, inverse).recip();
                let misfit = residual(middle, location, inverse) * narrowing;
                [misfit, log + lanes::ln_normal(inverse * narrowing)]
            },
        );
    }
}

/// How much a cell adds to the spread of the reference.
#[inline(always)]
fn widening(radius: f64, inverse_scale: f64) -> f64 {
    (1.0 + residual(radius, 0.0, inverse_scale).powi(2) * (1.0 / 3.0)).sqrt()
}

#[inline(always)]
pub(super) fn residual(value: f64, location: f64, inverse_scale: f64) -> f64 {
    lanes::clamp((value - location) * inverse_scale, -1e150, 1e150)
}

/// Stretches the part of `2G − 1` that lies between a link's ends over \[−1, 1\].
#[inline(always)]
pub(super) fn between_ends(unit: f64, start: f64, mass: f64) -> f64 {
    lanes::clamp((unit - start) / mass - 1.0, -1.0, 1.0)
}

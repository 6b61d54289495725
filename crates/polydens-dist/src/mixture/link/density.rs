//! A link's density at points, and its mean over cells.

use polydens_basis::lanes;

use super::placed::{between_ends, residual};
use super::{Link, Placed};
use crate::mixture::student::Intervals;

impl Link {
    /// Adds each row's log density at its value to `sums`. Any number of rows may be placed.
    pub fn add_log_pdf(&self, placed: &mut Placed, values: &[f64], sums: &mut [f64]) {
        let Placed { locations, log_scales, inverse_scales, starts, masses, series, .. } = placed;
        let (student, Intervals { units, factors, .. }) = (self.student, &mut placed.intervals);
        let (units, factors) = (units.resize(values.len()), factors.resize(values.len()));
        lanes::zip(
            [sums, units],
            [values, locations, inverse_scales, log_scales],
            #[inline(always)]
            move |[sum, _], [value, location, inverse, log_scale]| {
                let r = residual(value, location, inverse);
                [sum - log_scale + student.log_pdf(r), r]
            },
        );
        if series.degree > 0 {
            student.to_unit(units);
            if self.is_cut() {
                lanes::combine(units, starts, masses, between_ends);
            }
            series.at(units, factors);
        } else if self.is_cut() {
            lanes::fill(factors, 1.0);
        } else {
            return;
        }
        self.cut(masses, values, factors);
        lanes::update(
            sums,
            factors,
            #[inline(always)]
            |sum, factor| sum + lanes::ln_normal(factor),
        );
    }

    /// Adds the log of each row's mean density over the cell `middle ± radius` to `sums`.
    ///
    /// That is the cell's probability over its width, within 1e-4 however narrow or far out it is,
    /// and the density itself if the radius is 0. A cell must not straddle one of the link's ends.
    /// Any number of rows may be placed.
    pub fn add_log_mean(
        &self,
        placed: &mut Placed,
        middles: &[f64],
        radii: &[f64],
        sums: &mut [f64],
    ) {
        let Placed { locations, log_scales, inverse_scales, starts, masses, series, .. } = placed;
        let (intervals, rows) = (&mut placed.intervals, middles.len());
        lanes::zip(
            [intervals.middles.resize(rows), intervals.radii.resize(rows)],
            [middles, radii, locations, inverse_scales],
            #[inline(always)]
            |_, [middle, radius, location, inverse]| {
                [residual(middle, location, inverse), residual(radius, 0.0, inverse)]
            },
        );
        self.student.average(intervals, series.degree > 0);
        let Intervals { logs, factors, units, unit_radii, .. } = intervals;
        if series.degree > 0 {
            if self.is_cut() {
                lanes::zip([units, unit_radii], [starts, masses], |[v, radius], [start, mass]| {
                    let [low, high] =
                        [v - radius, v + radius].map(|v| between_ends(v, start, mass));
                    [0.5 * (low + high), 0.5 * (high - low)]
                });
            }
            series.scale_by_means(units, unit_radii, factors);
        }
        self.cut(masses, middles, factors);
        lanes::zip(
            [sums],
            [logs, log_scales, factors],
            #[inline(always)]
            |[sum], [log, log_scale, factor]| [sum - log_scale + log + lanes::ln_normal(factor)],
        );
    }

    /// Scales the `factors` of a density to the link's ends.
    fn cut(&self, masses: &[f64], values: &[f64], factors: &mut [f64]) {
        let (low, high) = self.ends;
        if self.is_cut() {
            lanes::combine(factors, masses, values, move |factor, mass, y| {
                if (y < low) | (y > high) { factor * Self::LEAK } else { factor / mass }
            });
        }
    }
}

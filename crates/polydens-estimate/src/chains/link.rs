//! Fitting one link: location and scale by turns, and then the series.

use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Link, Placed, Polynomial, Student};

use super::linear::{constant, least_squares, linear_terms};
use super::observed::Observed;
use super::parents::Parents;
use super::scoring::{Scorer, has_gained};
use super::series::fit_series;
use crate::{Error, Support};

const FREEDOMS: [usize; 4] = [4, 8, 16, 64];
const ROUNDS: usize = 10;
/// The scale of a standardised column that its parents determine exactly.
const LEAST_LOG_SCALE: f64 = -14.0;
const MOST_LOG_SCALE: f64 = 3.0;
/// A row within this many of the column's spreads of an end presses on it.
const PRESSING: f64 = 0.05;
/// Drawn parents stray further from few rows than from many, and take the location with them. They
/// can reach an end within this many of the column's spreads, over the number of rows.
const SAFE_DISTANCE: f64 = 3000.0;

/// The link of `column`, which is `observed` standardised, and drawn between `ends`.
pub(super) fn fit_link(
    column: usize,
    parents: &Parents,
    observed: Observed,
    weights: &[f64],
    ends: Support,
) -> Result<Link, Error> {
    let mut fit = LinkFit::start(column, parents, observed, weights, ends)?;
    let mut last = None;
    for _ in 0..ROUNDS {
        if fit.redraw() {
            last = None;
        }
        let before = fit.improve_location();
        let now = fit.improve_scale()?;
        if !has_gained(last.unwrap_or(before), now, fit.size) {
            break;
        }
        last = Some(now);
    }
    fit.redraw();
    fit.settle(ends);
    fit.add_series();
    Ok(fit.link)
}

struct LinkFit<'a> {
    link: Link,
    scorer: Scorer<'a>,
    observed: Observed,
    weights: &'a [f64],
    /// The sum of the weights.
    size: f64,
    locations: Block,
    log_scales: Block,
    placed: Placed,
}

fn log_likelihood(
    link: &Link,
    placed: &mut Placed,
    [locations, log_scales, values, weights]: [&[f64]; 4],
) -> f64 {
    let mut logs = vec![0.0; values.len()];
    link.place_at(locations, log_scales, placed);
    link.add_log_pdf(placed, values, &mut logs);
    lanes::dot(&logs, weights)
}

impl<'a> LinkFit<'a> {
    /// Starts from least squares.
    fn start(
        column: usize,
        parents: &'a Parents,
        observed: Observed,
        weights: &'a [f64],
        ends: Support,
    ) -> Result<Self, Error> {
        let values = &observed.values;
        let (mut locations, mut log_scales) = <(Block, Block)>::default();
        let (location, variance) = least_squares(parents, values, weights, &mut locations);
        let log_scale = (0.5 * variance.ln()).max(LEAST_LOG_SCALE);
        log_scales.fill(values.len(), 1, log_scale);

        // An end that no row presses on would only slow the steps, so it is put in afterwards.
        let (least, most) = lanes::range(values);
        let near = |end: f64, gap: f64, none: f64| if gap < PRESSING { end } else { none };
        let link = Link {
            column,
            location,
            log_scale: Polynomial { terms: vec![(constant(0), log_scale)] },
            log_scale_limits: (LEAST_LOG_SCALE, MOST_LOG_SCALE),
            student: Student::new(16)?,
            series: Polynomial::default(),
            ends: (
                near(ends.0, least - ends.0, f64::NEG_INFINITY),
                near(ends.1, ends.1 - most, f64::INFINITY),
            ),
        };
        Ok(Self {
            link,
            scorer: Scorer::new(parents),
            observed,
            weights,
            size: weights.iter().sum(),
            locations,
            log_scales,
            placed: Placed::default(),
        })
    }

    fn place(&mut self) {
        self.link.place_at(self.locations.column(0), self.log_scales.column(0), &mut self.placed);
    }

    /// Leaves the link placed.
    fn log_likelihood(&mut self, values: &[f64]) -> f64 {
        let rows = [self.locations.column(0), self.log_scales.column(0), values, self.weights];
        log_likelihood(&self.link, &mut self.placed, rows)
    }

    /// Sets the slopes in one output of the placed link. `pull(r, 1/scale)` is how fast a residual
    /// `r` falls as that output rises, and `offset` is the slope of `−ln(scale)`.
    ///
    /// A residual pulls through the t's score, and each end pushes with its density.
    fn set_slopes(&mut self, values: &[f64], pull: impl Fn(f64, f64) -> f64 + Copy, offset: f64) {
        let (student, placed) = (self.link.student, &self.placed);
        let (locations, inverses) = (placed.locations(), placed.inverse_scales());
        let mut gradient = values.to_vec();
        lanes::combine(&mut gradient, locations, inverses, move |y, location, inverse| {
            let r = (y - location) * inverse;
            student.score(r) * pull(r, inverse) + offset
        });
        for (end, sign) in [(self.link.ends.0, -1.0), (self.link.ends.1, 1.0)] {
            if end.is_finite() {
                let mut pushes = vec![0.0; values.len()];
                lanes::combine(
                    &mut pushes,
                    locations,
                    inverses,
                    #[inline(always)]
                    move |_, location, inverse| {
                        let r = (end - location) * inverse;
                        sign * lanes::exp(student.log_pdf(r)) * pull(r, inverse)
                    },
                );
                lanes::combine(&mut gradient, &pushes, placed.masses(), |slope, push, mass| {
                    slope + push / mass
                });
            }
        }
        self.scorer.slopes.set_gradient(0, &gradient, self.weights, |slope, weight| slope * weight);
    }

    /// Returns whether any value moved within its cell.
    fn redraw(&mut self) -> bool {
        if self.observed.radii.is_empty() {
            return false;
        }
        self.place();
        self.observed.redraw(
            self.link.student,
            self.placed.locations(),
            self.placed.inverse_scales(),
        )
    }

    /// Sets the slopes and the information in the location, and returns the log likelihood.
    fn expand_in_location(&mut self, values: &[f64]) -> f64 {
        let log = self.log_likelihood(values);
        let freedom = self.link.student.freedom() as f64;
        let unit = freedom * (freedom + 1.0) / ((freedom - 1.0) * (freedom + 3.0));
        let mut information = self.weights.to_vec();
        lanes::update(&mut information, self.placed.inverse_scales(), move |weight, inverse| {
            weight * inverse * inverse * unit
        });
        self.scorer.slopes.share_information(1, &information);
        self.set_slopes(values, |_, inverse| inverse, 0.0);
        log
    }

    /// The same in the log of the scale.
    fn expand_in_log_scale(&mut self, values: &[f64]) -> f64 {
        let log = self.log_likelihood(values);
        let freedom = self.link.student.freedom() as f64;
        let mut information = self.weights.to_vec();
        lanes::map(&mut information, move |weight| weight * 2.0 * freedom / (freedom + 3.0));
        self.scorer.slopes.share_information(1, &information);
        self.set_slopes(values, |r, _| r, -1.0);
        log
    }

    /// Returns the log likelihood that it started from.
    fn improve_location(&mut self) -> f64 {
        let values = self.observed.values.clone();
        let before = self.expand_in_location(&values);
        let linear = linear_terms(self.scorer.parents);
        let mut location = std::mem::take(&mut self.link.location);
        self.scorer.improve(
            &mut location,
            (&linear, &linear),
            (&mut self.locations, before),
            |locations| {
                log_likelihood(
                    &self.link,
                    &mut self.placed,
                    [locations.column(0), self.log_scales.column(0), &values, self.weights],
                )
            },
        );
        self.link.location = location;
        before
    }

    /// The values, as far from their locations as those of rows that were not fitted to would be.
    fn widened(&self) -> Vec<f64> {
        let widening = (self.size
            / (self.size - self.link.location.terms.len() as f64).max(0.25 * self.size))
        .sqrt();
        let (mut wide, (low, high)) = (self.observed.values.clone(), self.link.ends);
        lanes::update(&mut wide, self.locations.column(0), move |y, location| {
            lanes::clamp((y - location).mul_add(widening, location), low, high)
        });
        wide
    }

    /// Also picks the degrees of freedom, and returns the log likelihood.
    fn improve_scale(&mut self) -> Result<f64, Error> {
        let wide = self.widened();
        let before = self.expand_in_log_scale(&wide);
        let mut log_scale = std::mem::take(&mut self.link.log_scale);
        let reached = self.scorer.improve(
            &mut log_scale,
            (&[constant(0)], &[constant(0)]),
            (&mut self.log_scales, before),
            |log_scales| {
                log_likelihood(
                    &self.link,
                    &mut self.placed,
                    [self.locations.column(0), log_scales.column(0), &wide, self.weights],
                )
            },
        );
        self.link.log_scale = log_scale;

        let (mut best, tried) = ((reached, self.link.student), self.link.student.freedom());
        for freedom in FREEDOMS.into_iter().filter(|&freedom| freedom != tried) {
            self.link.student = Student::new(freedom)?;
            let found = self.log_likelihood(&wide);
            best = if found > best.0 { (found, self.link.student) } else { best };
        }
        self.link.student = best.1;
        Ok(best.0)
    }

    /// Holds the scale to its range on these rows, and cuts the link at each end that has mass past it.
    fn settle(&mut self, ends: Support) {
        let ((least, most), (low, high)) =
            (lanes::range(self.log_scales.column(0)), self.link.log_scale_limits);
        self.link.log_scale_limits = (least.clamp(low, high), most.clamp(low, high));
        let mut is_reached = |end: f64, alone: Support| {
            self.link.ends = alone;
            self.place();
            let lost = 1.0 - lanes::dot(self.placed.masses(), self.weights) / self.size;
            lost > 1e-8 || end.abs() * self.size < SAFE_DISTANCE
        };
        let (least, most) = (f64::NEG_INFINITY, f64::INFINITY);
        let low = if ends.0 > least && is_reached(ends.0, (ends.0, most)) { ends.0 } else { least };
        let high = if ends.1 < most && is_reached(ends.1, (least, ends.1)) { ends.1 } else { most };
        self.link.ends = (low, high);
    }

    fn add_series(&mut self) {
        let mut units = vec![0.0; self.weights.len()];
        self.place();
        self.link.to_unit(&self.placed, &self.widened(), &mut units);
        self.link.series = fit_series(&mut self.scorer, &units, self.weights);
    }
}

#[cfg(test)]
mod tests {
    use polydens_dist::mixture::{Domain, Spline};

    use super::*;
    use crate::testing::{OPEN, assert_close, middles, uneven};

    const ROWS: usize = 2000;
    const LOCATION: f64 = 0.3;
    const LOG_SCALE: f64 = -0.5;

    fn fit_at<'a>(parents: &'a Parents, values: &[f64], weights: &'a [f64]) -> LinkFit<'a> {
        let domain = Domain::continuous(OPEN.0, OPEN.1);
        let observed = Observed::new(&domain, &Spline::identity(), values, &[]);
        let mut fit = LinkFit::start(0, parents, observed, weights, OPEN).unwrap();
        fit.locations.fill(ROWS, 1, LOCATION);
        fit.log_scales.fill(ROWS, 1, LOG_SCALE);
        fit
    }

    fn total(values: &[f32], power: i32) -> f64 {
        values.iter().map(|&value| f64::from(value).powi(power)).sum()
    }

    #[test]
    fn slopes_match_finite_differences_between_any_ends() {
        let (parents, values, weights) = (Parents::new(ROWS, 1), middles(ROWS), uneven(ROWS));
        for ends in [OPEN, (-1.0, OPEN.1), (OPEN.0, 1.0), (-1.0, 1.0)] {
            let mut fit = fit_at(&parents, &values, &weights);
            fit.link.ends = ends;
            fit.expand_in_location(&values);
            let by_location = total(fit.scorer.slopes.gradient(0), 1);
            fit.expand_in_log_scale(&values);
            let by_log_scale = total(fit.scorer.slopes.gradient(0), 1);

            let mut moved = |shift: f64, stretch: f64| {
                fit.locations.fill(ROWS, 1, LOCATION + shift);
                fit.log_scales.fill(ROWS, 1, LOG_SCALE + stretch);
                fit.log_likelihood(&values)
            };
            assert_close(by_location, (moved(1e-4, 0.0) - moved(-1e-4, 0.0)) / 2e-4, 0.01);
            assert_close(by_log_scale, (moved(0.0, 1e-4) - moved(0.0, -1e-4)) / 2e-4, 0.01);
        }
    }

    #[test]
    fn the_information_is_the_mean_squared_slope() {
        let (parents, weights) = (Parents::new(ROWS, 1), [1.0; ROWS]);
        for freedom in FREEDOMS {
            let (student, mut values) = (Student::new(freedom).unwrap(), middles(ROWS));
            student.from_unit(&mut values);
            lanes::map(&mut values, |r| LOCATION + r * LOG_SCALE.exp());
            let mut fit = fit_at(&parents, &values, &weights);
            fit.link.student = student;
            for expand in [LinkFit::expand_in_location, LinkFit::expand_in_log_scale] {
                expand(&mut fit, &values);
                let slopes = &fit.scorer.slopes;
                assert_close(total(slopes.roots(0), 2) / total(slopes.gradient(0), 2), 1.0, 0.01);
            }
        }
    }
}

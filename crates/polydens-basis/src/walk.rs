//! The three-term recurrence for a tile of points, with its rounding errors carried along.
//!
//! The plain recurrence loses up to `n²` units in the last place near an end of the interval.
//! Here each step's errors are found exactly and obey the same recurrence, so adding them back
//! leaves about one rounding. Each point has an exponent of its own, so nothing overflows.

use std::ops::Range;

use num_traits::Zero;
use polydens_exact::Pearson;

use crate::lanes;
use crate::wide::{Scaled, Wide, exponent_of, power_of_two};

/// The most points that are walked together, so that their state stays in the nearest cache.
pub(crate) const TILE: usize = 128;
/// Steps between rescalings. So few cannot overflow unless a point is beyond 1e18.
pub(crate) const RUN: usize = 16;

/// `pₙ₊₁ = (x − alpha) pₙ − beta·pₙ₋₁`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    pub alpha: Wide,
    pub beta: Wide,
}

/// The first `count` steps of the pair's monic polynomials.
pub(crate) fn steps(pair: &Pearson<Wide>, count: usize) -> Vec<Step> {
    let mut steps = vec![Step::default(); count];
    lanes::vectorized(
        #[inline(always)]
        || {
            for (n, step) in steps.iter_mut().enumerate() {
                (step.alpha, step.beta) = pair.recurrence(n);
            }
        },
    );
    steps
}

/// A [`Wide`] in each lane, with the halves apart so that loops over lanes vectorise.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes<const WIDTH: usize> {
    high: [f64; WIDTH],
    low: [f64; WIDTH],
}

impl<const WIDTH: usize> Lanes<WIDTH> {
    const ZERO: Self = Self { high: [0.0; WIDTH], low: [0.0; WIDTH] };

    #[inline(always)]
    fn get(&self, lane: usize) -> Wide {
        Wide { high: self.high[lane], low: self.low[lane] }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: Wide) {
        (self.high[lane], self.low[lane]) = (value.high, value.low);
    }
}

/// Multiples of two neighbouring monic polynomials at up to `WIDTH` points, and of their
/// derivatives if `ORDERS` is 2.
pub(crate) struct Walk<const WIDTH: usize, const ORDERS: usize> {
    points: Lanes<WIDTH>,
    current: [Lanes<WIDTH>; ORDERS],
    previous: [Lanes<WIDTH>; ORDERS],
    exponents: [i64; WIDTH],
    used: usize,
}

impl<const WIDTH: usize, const ORDERS: usize> Walk<WIDTH, ORDERS> {
    #[inline(always)]
    pub fn new() -> Self {
        let zeros = [Lanes::ZERO; ORDERS];
        Self {
            points: Lanes::ZERO,
            current: zeros,
            previous: zeros,
            exponents: [0; WIDTH],
            used: 0,
        }
    }

    /// Goes to degree 0. `start(x)` gives a lane's point, and the multiple that it carries.
    #[inline(always)]
    pub fn start(&mut self, points: &[f64], start: impl Fn(f64) -> (Wide, Scaled)) {
        self.used = points.len();
        for lane in self.lanes() {
            let (point, multiple) = start(points[lane]);
            self.points.set(lane, point);
            self.exponents[lane] = multiple.exponent;
            for order in 0..ORDERS {
                self.previous[order].set(lane, Wide::zero());
                self.current[order]
                    .set(lane, if order == 0 { multiple.mantissa } else { Wide::zero() });
            }
        }
    }

    /// The lanes in use, in a form that spares the loops over them their bounds checks.
    #[inline(always)]
    pub fn lanes(&self) -> Range<usize> {
        0..self.used.min(WIDTH)
    }

    /// `pₙ`, or `pₙ′` if that is carried.
    #[inline(always)]
    pub fn current(&self, lane: usize) -> Wide {
        self.current[ORDERS - 1].get(lane)
    }

    /// `pₙ₋₁`, or `pₙ₋₁′` if that is carried.
    #[inline(always)]
    pub fn previous(&self, lane: usize) -> Wide {
        self.previous[ORDERS - 1].get(lane)
    }

    /// The power of two that has been taken out of a lane.
    #[inline(always)]
    pub fn exponent(&self, lane: usize) -> i64 {
        self.exponents[lane]
    }

    /// Goes up one degree, and shows `leave` each lane's [`current`](Self::current) from before.
    #[inline(always)]
    pub fn advance(&mut self, step: Step, leave: impl FnMut(usize, Wide)) {
        // A symmetric family saves a third of the work.
        if step.alpha.is_zero() {
            self.advance_with(
                step.beta,
                #[inline(always)]
                |point| point,
                leave,
            );
        } else {
            self.advance_with(
                step.beta,
                #[inline(always)]
                |point| point.loose_add(-step.alpha),
                leave,
            );
        }
    }

    #[inline(always)]
    fn advance_with(
        &mut self,
        beta: Wide,
        factor: impl Fn(Wide) -> Wide,
        mut leave: impl FnMut(usize, Wide),
    ) {
        for lane in self.lanes() {
            let factor = factor(self.points.get(lane));
            for order in 0..ORDERS {
                let (current, previous) =
                    (self.current[order].get(lane), self.previous[order].get(lane));
                let mut next = factor.loose_mul(current).loose_add((-beta).loose_mul(previous));
                if order == 1 {
                    // The product rule's term: the value has just moved down.
                    next = next.loose_add(self.previous[0].get(lane));
                }
                self.previous[order].set(lane, current);
                self.current[order].set(lane, next);
            }
            leave(lane, self.previous(lane));
        }
    }

    /// Brings each lane's values near 1. Call it at least once in [`RUN`] steps.
    #[inline(always)]
    pub fn rescale(&mut self) {
        for lane in self.lanes() {
            // Neighbouring polynomials have no zero in common.
            let size = self.current[0].high[lane].abs() + self.previous[0].high[lane].abs();
            let exponent = exponent_of(size);
            self.exponents[lane] += exponent;
            let shrink = power_of_two(-exponent);
            for order in 0..ORDERS {
                self.current[order].set(lane, self.current[order].get(lane).scaled(shrink));
                self.previous[order].set(lane, self.previous[order].get(lane).scaled(shrink));
            }
        }
    }
}

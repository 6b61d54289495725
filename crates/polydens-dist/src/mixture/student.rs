//! The reference of a link: Student's t with even degrees of freedom, whose CDF is a finite sum.

use std::f64::consts::PI;

use polydens_basis::{Block, lanes};

use crate::Error;

/// A t density, scaled by `√(1 − 1/ν)` so that changing `ν` barely moves the best scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Student {
    freedom: usize,
    log_constant: f64,
}

impl Student {
    /// The t with `ν = freedom`.
    ///
    /// # Errors
    ///
    /// Unless `freedom` is even, and from 4 to 64.
    pub fn new(freedom: usize) -> Result<Self, Error> {
        let allowed = freedom.is_multiple_of(2) && (4..=64).contains(&freedom);
        Error::unless(allowed, "a link's degrees of freedom must be even, and from 4 to 64")?;
        let ratio: f64 = (1..freedom / 2).map(|j| 1.0 + 0.5 / j as f64).product();
        Ok(Self { freedom, log_constant: (0.5 * ratio / (freedom as f64 - 1.0).sqrt()).ln() })
    }

    /// The degrees of freedom.
    pub fn freedom(self) -> usize {
        self.freedom
    }

    /// The log density, for use in [`lanes`] loops. `r`'s square must be finite.
    #[inline(always)]
    pub fn log_pdf(self, r: f64) -> f64 {
        let freedom = self.freedom as f64;
        let log = lanes::ln_normal((r * r).mul_add((freedom - 1.0).recip(), 1.0));
        log.mul_add(-0.5 * (freedom + 1.0), self.log_constant)
    }

    /// Replaces each `r` by `2G(r) − 1`, where `G` is the CDF.
    pub fn to_unit(self, values: &mut [f64]) {
        let spread = self.freedom as f64 - 1.0;
        for values in values.chunks_mut(Block::ROWS) {
            let [squares, sums] = &mut [[1.0; Block::ROWS]; 2];
            let (squares, sums) = (&mut squares[..values.len()], &mut sums[..values.len()]);
            lanes::map(values, move |r| {
                let r = lanes::clamp(r, -1e100, 1e100);
                r / r.mul_add(r, spread).sqrt()
            });
            lanes::update(squares, values, |_, sine| sine.mul_add(-sine, 1.0));
            for j in (1..self.freedom / 2).rev() {
                let ratio = 1.0 - 0.5 / j as f64;
                lanes::update(sums, squares, move |sum, square| (sum * square).mul_add(ratio, 1.0));
            }
            lanes::update(values, sums, |sine, sum| lanes::clamp(sine * sum, -1.0, 1.0));
        }
    }

    /// Undoes [`to_unit`](Self::to_unit), as far into the tails as a mass of 1e-12.
    pub fn from_unit(self, values: &mut [f64]) {
        let freedom = self.freedom as f64;
        for values in values.chunks_mut(Block::ROWS) {
            let [goals, reached] = &mut [[0.0; Block::ROWS]; 2];
            let (goals, reached) = (&mut goals[..values.len()], &mut reached[..values.len()]);
            lanes::update(goals, values, |_, v| lanes::clamp(v, 2e-12 - 1.0, 1.0 - 2e-12));
            // Far out, and roughly near the middle too, 1 − v² falls like a power of 1 + r²/(ν − 1).
            lanes::update(
                values,
                goals,
                #[inline(always)]
                move |_, v| {
                    let log = -lanes::ln_normal((1.0 - v) * (1.0 + v));
                    let log = log * (PI / 2.0 + 0.2 * log) / (1.0 + 0.1 * log);
                    ((freedom - 1.0) * (lanes::exp(log / freedom) - 1.0))
                        .max(0.0)
                        .sqrt()
                        .copysign(v)
                },
            );
            // Newton's method on the log of the tail's mass, which is nearly straight.
            for _ in 0..5 {
                reached.copy_from_slice(values);
                self.to_unit(reached);
                lanes::combine(
                    values,
                    reached,
                    goals,
                    #[inline(always)]
                    move |r, v, goal| {
                        let tail = (1.0 - v.abs()).max(1e-15);
                        let step = lanes::ln_normal(tail / (1.0 - goal.abs()))
                            * tail
                            * 0.5
                            * lanes::exp(-self.log_pdf(r));
                        (r.abs() + step).max(0.5 * r.abs()).copysign(goal)
                    },
                );
            }
        }
    }
}

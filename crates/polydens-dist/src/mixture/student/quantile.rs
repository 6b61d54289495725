//! The t's quantiles, from a series that is fitted once to its exact tails.

use std::sync::{LazyLock, OnceLock};

use polydens_basis::{Basis, Block, GaussRule, Reference, lanes};

use super::{MOST_TERMS, Student};

/// Enough for a relative error near 1e-12.
const TERMS: usize = 36;
/// The greatest `|v|`, which leaves a mass of 1e-12 in the tail.
const OUTERMOST: f64 = 1.0 - 2e-12;
/// `ln(r/v)` is smooth and nearly quadratic in the depth `√(SHIFT − ln(1 − v²))`.
const SHIFT: f64 = 2.0;
/// The middle and half the range of the depths.
const DEPTHS: (f64, f64) = (3.365, 1.951);

static BASIS: LazyLock<Basis> = LazyLock::new(|| Basis::new(Reference::UNIFORM, TERMS - 1));

impl Student {
    /// Undoes [`to_unit`](Self::to_unit), as far into the tails as a mass of 1e-12.
    pub fn from_unit(self, values: &mut [f64]) {
        static SERIES: [OnceLock<Vec<f64>>; MOST_TERMS + 1] =
            [const { OnceLock::new() }; MOST_TERMS + 1];
        let series = SERIES[self.freedom / 2].get_or_init(|| self.fit_quantiles());
        let [depths, logs] = &mut [[0.0; Block::ROWS]; 2];
        for values in values.chunks_mut(Block::ROWS) {
            let (depths, logs) = (&mut depths[..values.len()], &mut logs[..values.len()]);
            lanes::map(values, |v| lanes::clamp(v, -OUTERMOST, OUTERMOST));
            lanes::update(
                depths,
                values,
                #[inline(always)]
                |_, v| {
                    let depth = (SHIFT - lanes::ln_normal((1.0 - v) * (1.0 + v))).sqrt();
                    (depth - DEPTHS.0) * DEPTHS.1.recip()
                },
            );
            BASIS.series_at(series, depths, logs);
            lanes::update(
                values,
                logs,
                #[inline(always)]
                |v, log| v * lanes::exp(log),
            );
        }
    }

    /// The coefficients of `ln(r/v)`.
    fn fit_quantiles(self) -> Vec<f64> {
        let (rule, mut values) = (GaussRule::new(Reference::UNIFORM, TERMS), Block::default());
        let weighted_log = |(node, weight): (&f64, &f64)| {
            let log_rest = SHIFT - node.mul_add(DEPTHS.1, DEPTHS.0).powi(2);
            let v = (-log_rest.exp_m1()).sqrt();
            weight * (self.solve_tail(log_rest - (2.0 + 2.0 * v).ln()) / v).ln()
        };
        let logs: Vec<f64> = rule.nodes().iter().zip(rule.weights()).map(weighted_log).collect();
        BASIS.tabulate(rule.nodes(), &mut values);
        (0..TERMS).map(|n| lanes::dot(values.column(n), &logs)).collect()
    }

    /// The `r` whose tail has the mass `exp(goal)`, by Newton's method on that log.
    fn solve_tail(self, goal: f64) -> f64 {
        (0..16).fold(0.0, |r, _| {
            let log_tail = self.log_tail(r);
            (r + (log_tail - goal) * (log_tail - self.log_pdf(r)).exp()).max(0.5 * r)
        })
    }
}

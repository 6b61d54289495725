//! The factor `(1 − ε) q²/‖b‖² + ε` with `q = Σ bₖ Pₖ`, and its slopes in `b`.

use polydens_basis::{Block, lanes};

use super::{Request, Softening};
use crate::design::Row;

/// A squared series whose coefficients are the outputs from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Squared {
    pub first: usize,
    pub floor: f64,
}

impl Squared {
    /// Writes each row's `Σ bₖ Pₖ`.
    pub fn sum(self, outputs: &Block, polynomials: &Block, out: &mut [f64]) {
        lanes::sum_products(out, outputs.columns() - self.first, |k| {
            (outputs.column(self.first + k), polynomials.column(k))
        });
    }

    /// Writes each row's `‖b‖²`.
    pub fn norms(self, outputs: &Block, out: &mut [f64]) {
        lanes::sum_products(out, outputs.columns() - self.first, |k| {
            (outputs.column(self.first + k), outputs.column(self.first + k))
        });
    }

    /// Adds the factor's log to `logs`, and writes its weighted slope in `q` to `pulls`.
    pub fn evaluate(
        self,
        request: &Request,
        outputs: &mut Block,
        polynomials: &Block,
        logs: &mut [f64],
        pulls: &mut [f64],
    ) {
        let mut ratios = Row::ZEROS;
        let ratios = &mut ratios.0[..logs.len()];
        self.sum(outputs, polynomials, pulls);
        self.norms(outputs, ratios);
        let (floor, least) = (self.floor, if request.positive { 0.0 } else { f64::MIN });
        let Softening { of_logs, of_slopes } = request.softening;
        lanes::zip(
            [logs, pulls, ratios],
            [request.weights],
            #[inline(always)]
            move |[log, q, norm], [weight]| {
                let q = if q < least { least } else { q };
                let ratio = q / norm;
                let factor = (q * ratio).mul_add(1.0 - floor, floor);
                // A NaN must reach the sum, which the quick logarithm would not let it.
                let log = factor.mul_add(0.0, log + lanes::ln_normal(factor + of_logs));
                [log, 2.0 * (1.0 - floor) * weight * ratio / (factor + of_slopes), ratio]
            },
        );
        if request.slopes {
            for k in 0..outputs.columns() - self.first {
                lanes::zip(
                    [outputs.column_mut(self.first + k)],
                    [polynomials.column(k), pulls, ratios],
                    #[inline(always)]
                    |[b], [polynomial, pull, ratio]| [pull * ratio.mul_add(-b, polynomial)],
                );
            }
        }
    }
}

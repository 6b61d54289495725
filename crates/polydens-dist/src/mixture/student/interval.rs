//! The mean of a t density over an interval, without cancellation at any width or distance.

use polydens_basis::lanes;

use super::{MOST_TERMS, Student};
use crate::mixture::buffer::Buffer;
use crate::mixture::integral::share;

/// With `x = (1 − sin θ)/2` and `n = ν/2`, a tail's mass is `xⁿ` times the first `n` of row `n`'s
/// powers of `1 − x`. They are the negative binomial's, and all positive.
static TAIL_TERMS: [[f64; MOST_TERMS]; MOST_TERMS + 1] = {
    let (mut terms, mut n) = ([[1.0; MOST_TERMS]; MOST_TERMS + 1], 1);
    while n <= MOST_TERMS {
        let mut j = 1;
        while j < n {
            terms[n][j] = terms[n][j - 1] * (n - 1 + j) as f64 / j as f64;
            j += 1;
        }
        n += 1;
    }
    terms
};

/// The factor of an interval that is too wide for Taylor's series.
const WIDE: f64 = -1.0;

/// One interval of residuals for each row, and what the t makes of it.
#[derive(Debug, Default)]
pub struct Intervals {
    /// The inputs: each interval's middle and half width, both within ±1e150.
    pub middles: Buffer,
    pub radii: Buffer,
    /// The mean density is `factor × exp(log)`.
    pub logs: Buffer,
    pub factors: Buffer,
    /// The middle and half width of the interval's image under `2G − 1`.
    pub units: Buffer,
    pub unit_radii: Buffer,
    /// The `x` and the sum of the tail beyond the edge nearer to 0, and beyond the other.
    bases: [Buffer; 2],
    sums: [Buffer; 2],
}

impl Student {
    /// Derives the rest of the `intervals` from their inputs; the images only `with_units`.
    ///
    /// The mean's relative error is below 5e-5.
    pub(in crate::mixture) fn average(self, intervals: &mut Intervals, with_units: bool) {
        let Intervals { middles, radii, logs, factors, units, unit_radii, .. } = intervals;
        let rows = middles.len();
        lanes::zip(
            [factors.resize(rows), unit_radii.resize(rows)],
            [middles, radii],
            #[inline(always)]
            move |_, [r, radius]| self.expand(r, radius),
        );
        let wide = lanes::count(factors, |factor| factor == WIDE);
        let (logs, units) = (logs.resize(rows), units.resize(rows));
        if wide < rows {
            lanes::update(
                logs,
                middles,
                #[inline(always)]
                move |_, r| self.log_pdf(r),
            );
        }
        if wide < rows && with_units {
            units.copy_from_slice(middles);
            self.to_unit(units);
            lanes::zip(
                [units, unit_radii],
                [radii, logs, factors],
                #[inline(always)]
                |[unit, lean], [radius, log, mean]| {
                    let mass = 2.0 * radius * share(log);
                    [mass.mul_add(lean, unit), mass * mean]
                },
            );
        }
        if wide > 0 {
            self.subtract_tails(intervals);
        }
    }

    /// By Taylor's series, the mean density over its value at `r`, or [`WIDE`]; and how far the
    /// image's middle leans from that of `r`. Pearson's equation gives each term from the last two.
    #[inline(always)]
    fn expand(self, r: f64, radius: f64) -> [f64; 2] {
        let freedom = self.freedom as f64;
        let reach = radius / r.mul_add(r, freedom - 1.0);
        let (slope, bend) = (reach * r, reach * radius);
        let mut terms = [1.0, -(freedom + 1.0) * slope, 0.0, 0.0, 0.0, 0.0, 0.0];
        for n in 1..6 {
            let (order, inverse) = (n as f64, -1.0 / (n + 1) as f64);
            let [own, back] = [freedom + 1.0 + 2.0 * order, freedom + order].map(|c| c * inverse);
            terms[n + 1] = (own * slope).mul_add(terms[n], back * bend * terms[n - 1]);
        }
        let [_, a1, a2, a3, a4, a5, a6] = terms;
        let mean = a6.mul_add(1.0 / 7.0, a4.mul_add(0.2, a2.mul_add(1.0 / 3.0, 1.0)));
        let narrow = a1.mul_add(a1, 3.0 * (freedom + 1.0) * bend) < 1.0;
        [if narrow { mean } else { WIDE }, a5.mul_add(1.0 / 6.0, a3.mul_add(0.25, 0.5 * a1))]
    }

    /// Answers the wide intervals, by the difference of two tails.
    fn subtract_tails(self, intervals: &mut Intervals) {
        let Intervals { middles, radii, logs, factors, units, unit_radii, bases, sums } = intervals;
        let (rows, power) = (middles.len(), (self.freedom / 2) as f64);
        for ((bases, sums), side) in bases.iter_mut().zip(sums.iter_mut()).zip([-1.0, 1.0]) {
            lanes::zip(
                [bases.resize(rows), sums.resize(rows)],
                [middles, radii],
                #[inline(always)]
                move |_, [r, radius]| {
                    let base = self.tail_base(radius.mul_add(side, r.abs()).abs());
                    [power * lanes::ln_normal(base), 1.0 - base]
                },
            );
            lanes::powers(self.tail_terms(), sums);
        }
        let ([near_logs, far_logs], [nears, fars]) = (bases, sums);
        // Both tails are kept over the near one's power, which is too small for a float far out.
        lanes::zip(
            [far_logs, fars],
            [near_logs],
            #[inline(always)]
            |[far_log, far], [near_log]| [share(near_log), far * share(far_log - near_log)],
        );
        lanes::zip(
            [logs, factors, units, unit_radii],
            [middles, radii, near_logs, far_logs, nears, fars],
            #[inline(always)]
            |old, [r, radius, log, scale, near, far]| {
                let astride = radius > r.abs();
                let above = if astride { 1.0 - scale * near } else { scale * near };
                let (beyond, mass) = (scale * far, above - scale * far);
                let (log, part) = if astride { (0.0, mass) } else { (log, near - far) };
                let wide = [log, 0.5 * part / radius, (1.0 - above - beyond).copysign(r), mass];
                let pick = |j: usize| if old[1] == WIDE { wide[j] } else { old[j] };
                [pick(0), pick(1), pick(2), pick(3)]
            },
        );
    }

    /// The log of the mass beyond `r ≥ 0`.
    pub(super) fn log_tail(self, r: f64) -> f64 {
        let base = self.tail_base(r);
        let mut sum = [1.0 - base];
        lanes::powers(self.tail_terms(), &mut sum);
        (self.freedom / 2) as f64 * base.ln() + sum[0].ln()
    }

    /// `(1 − sin θ)/2` at `r ≥ 0`.
    #[inline(always)]
    fn tail_base(self, r: f64) -> f64 {
        let spread = self.freedom as f64 - 1.0;
        let hypotenuse = r.mul_add(r, spread).sqrt();
        0.5 * spread / (hypotenuse * (hypotenuse + r))
    }

    fn tail_terms(self) -> &'static [f64] {
        &TAIL_TERMS[self.freedom / 2][..self.freedom / 2]
    }
}

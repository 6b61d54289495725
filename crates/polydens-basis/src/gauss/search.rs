//! Finding every zero of an orthogonal polynomial to half the digits or more, all at once.
//!
//! One pass of the recurrence at a point counts the zeros below it, as in Sturm's method, and gives
//! the step to the nearest. The counts at all points fence every zero in, so the steps only speed
//! up a search that cannot fail.

use std::f64::consts::PI;

use polydens_exact::Pearson;

use crate::lanes;
use crate::walk::Step;

/// Points that are probed together: enough to keep the divider busy.
const TILE: usize = 32;
/// A step below this share of the local scale leaves an error of about its fourth power.
const SHORT_STEP: f64 = 1e-3;
/// More than bisection alone would take, so that only an invalid pair gets this far.
const MOST_PASSES: usize = 200;

/// The zeros of the polynomial that `steps` lead to, ascending, without the lowest `skipped`.
pub(super) fn zeros(pair: &Pearson<f64>, steps: &[Step], skipped: usize) -> Vec<f64> {
    let equation = Equation::new(pair, steps.len());
    let mut fences = Fences::new(steps);
    let mut zeros = equation.guesses(skipped);
    let mut open: Vec<usize> = (skipped..steps.len()).collect();
    let mut probes = Vec::with_capacity(open.len());
    for _ in 0..MOST_PASSES {
        probes.clear();
        for tile in open.chunks(TILE) {
            let points =
                std::array::from_fn(|lane| zeros[tile[lane.min(tile.len() - 1)] - skipped]);
            probes.extend_from_slice(&equation.probe(steps, points)[..tile.len()]);
        }
        probes.iter().for_each(|probe| fences.record(probe));
        let mut probes = probes.iter();
        open.retain(|&index| {
            let is_open;
            (zeros[index - skipped], is_open) =
                fences.next(index, probes.next().expect("each has its probe"));
            is_open
        });
        if open.is_empty() {
            break;
        }
    }
    zeros
}

/// What one pass learns at `x`.
#[derive(Clone, Copy, Default)]
struct Probe {
    x: f64,
    zeros_below: usize,
    /// Towards the nearest zero, or NaN outside the support.
    step: f64,
    is_short: bool,
}

/// `σp″ + τp′ = λp`, for one degree.
struct Equation<'a> {
    pair: &'a Pearson<f64>,
    degree: usize,
    eigenvalue: f64,
    derivative_relation: [f64; 3],
}

impl<'a> Equation<'a> {
    fn new(pair: &'a Pearson<f64>, degree: usize) -> Self {
        Self {
            pair,
            degree,
            eigenvalue: pair.eigenvalue(degree),
            derivative_relation: pair.derivative_relation(degree),
        }
    }

    /// Points spaced like Chebyshev's between the two where the solution stops oscillating.
    fn guesses(&self, skipped: usize) -> Vec<f64> {
        let Pearson { sigma, tau } = self.pair;
        // Those are the roots of 4·energy·σ − (τ − σ′)², which is c + 2bx − ax².
        let energy = -self.eigenvalue - 0.5 * tau[1];
        let drift = [tau[0] - sigma[1], tau[1] - 2.0 * sigma[2]];
        let a = drift[1] * drift[1] - 4.0 * energy * sigma[2];
        let b = 2.0 * energy * sigma[1] - drift[0] * drift[1];
        let c = 4.0 * energy * sigma[0] - drift[0] * drift[0];
        let (middle, radius) = (b / a, (b * b + a * c).max(0.0).sqrt() / a);
        let angle = |index| PI * (index as f64 + 0.75) / (self.degree as f64 + 0.5);
        (skipped..self.degree).map(|index| middle - radius * angle(index).cos()).collect()
    }

    fn probe(&self, steps: &[Step], points: [f64; TILE]) -> [Probe; TILE] {
        lanes::vectorized(
            #[inline(always)]
            || {
                // The ratios pₙ₊₁/pₙ cannot overflow, and a zero among them heals at the next step.
                let (mut ratios, mut zeros_above) = ([f64::INFINITY; TILE], [0; TILE]);
                for step in steps {
                    for lane in 0..TILE {
                        ratios[lane] =
                            (points[lane] - step.alpha.high) - step.beta.high / ratios[lane];
                        zeros_above[lane] += ratios[lane].to_bits() >> 63;
                    }
                }
                let mut probes = [Probe::default(); TILE];
                for lane in 0..TILE {
                    let (step, is_short) = self.step(points[lane], ratios[lane]);
                    let zeros_below = self.degree - zeros_above[lane] as usize;
                    probes[lane] = Probe { x: points[lane], zeros_below, step, is_short };
                }
                probes
            },
        )
    }

    /// The step from `x`, where `pₙ/pₙ₋₁` is `ratio`, and whether it is short.
    ///
    /// `y = √(σw) pₙ` solves `y″ = −ω²y`, so it is locally a sine, whose zero is `atan(ωy/y′)/ω`
    /// away. Everything here is multiplied by `σ`, and `atan t` is taken as `t/√(1 + 2t²/3)`.
    #[inline(always)]
    fn step(&self, x: f64, ratio: f64) -> (f64, bool) {
        let (sigma, sigma_slope) = (self.pair.sigma_at(x), self.pair.sigma_slope_at(x));
        let (tau, tau_slope) = (self.pair.tau_at(x), self.pair.tau[1]);
        let [constant, linear, back] = self.derivative_relation;
        let growth = constant + linear * x + back / ratio + 0.5 * tau;
        let restoring = -sigma * (self.eigenvalue + 0.5 * tau_slope);
        let frequency_squared = restoring + 0.5 * tau * (sigma_slope - 0.5 * tau);
        let steepness = (growth * growth + frequency_squared.max(0.0) * (2.0 / 3.0)).sqrt();
        let step = if sigma > 0.0 { -(sigma / steepness).copysign(growth) } else { f64::NAN };
        (step, SHORT_STEP * steepness > restoring.sqrt() + tau.abs() + sigma_slope.abs())
    }
}

/// For each count of zeros below, the least and the greatest point that is known to have it.
struct Fences(Vec<Option<(f64, f64)>>);

impl Fences {
    /// Starts from Gershgorin's bounds.
    fn new(steps: &[Step]) -> Self {
        let beside = steps[1..].iter().map(|step| step.beta.high).fold(0.0, f64::max).sqrt();
        let alphas = steps.iter().map(|step| step.alpha.high);
        let low = alphas.clone().fold(f64::INFINITY, f64::min) - 2.0 * beside;
        let high = alphas.fold(f64::NEG_INFINITY, f64::max) + 2.0 * beside;
        let mut spans = vec![None; steps.len() + 1];
        (spans[0], spans[steps.len()]) = (Some((low, low)), Some((high, high)));
        Self(spans)
    }

    fn record(&mut self, &Probe { x, zeros_below, .. }: &Probe) {
        let (least, greatest) = self.0[zeros_below].get_or_insert((x, x));
        (*least, *greatest) = (least.min(x), greatest.max(x));
    }

    /// The next point for zero `index` after its probe, and whether that needs a probe too.
    fn next(&self, index: usize, probe: &Probe) -> (f64, bool) {
        let (below, above) = self.0.split_at(index + 1);
        let nearest = |(passed, span): (usize, &Option<_>)| Some((passed as f64 + 0.5, (*span)?));
        let (zeros_below, (_, low)) =
            below.iter().rev().enumerate().find_map(nearest).expect("the bounds are fences");
        let (zeros_above, (high, _)) =
            above.iter().enumerate().find_map(nearest).expect("the bounds are fences");

        let target = probe.x + probe.step;
        let is_own = probe.zeros_below == index + usize::from(probe.step.is_sign_negative());
        if is_own && probe.is_short && target.is_finite() {
            return (target, false);
        }
        if is_own && low < target && target < high {
            return (target, true);
        }
        // The zeros between two fences share the gap evenly.
        let point = low + (high - low) * zeros_below / (zeros_below + zeros_above);
        (point, low < point && point < high)
    }
}

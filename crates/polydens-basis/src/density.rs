//! The beta, gamma and normal densities in standard form, with their CDFs.
//!
//! At large shapes a log density is a small difference of terms in the thousands, so it is taken
//! in [`Wide`] numbers. Each tail is `σw` times a continued fraction or a series.

use num_traits::{One, Zero};
use polydens_exact::Pearson;

use crate::wide::Wide;

/// `ln √(2π)`.
const LN_ROOT_TAU: Wide = Wide { high: 0.918_938_533_204_672_8, low: -3.878_294_158_067_241_4e-17 };
/// Stands for `ln 0`. No polynomial is large enough to make up for it.
const LN_ZERO: Wide = Wide::new(-1e15);
/// Beyond this, a density times any polynomial of an allowed degree is zero.
const FARTHEST: f64 = 1e7;
/// Shapes up to 1000 take under 300 terms, so this only ends a sum that is NaN.
const MOST_TERMS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Density {
    pub form: Form,
    pub log_constant: Wide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// On \[−1, 1\].
    Uniform,
    /// `((1 + u)/2)ᵖ⁻¹ ((1 − u)/2)^(q − 1)` on \[−1, 1\].
    Beta { p: Wide, q: Wide },
    /// `u^(shape − 1) exp(−u)`.
    Gamma { shape: Wide },
    /// `exp(−u²/(2·variance))`.
    Normal { variance: f64 },
}

impl Density {
    pub const UNIFORM: Self = Self {
        form: Form::Uniform,
        log_constant: Wide { high: -Wide::LN_2.high, low: -Wide::LN_2.low },
    };

    pub const NORMAL: Self = Self {
        form: Form::Normal { variance: 1.0 },
        log_constant: Wide { high: -LN_ROOT_TAU.high, low: -LN_ROOT_TAU.low },
    };

    pub fn beta(p: Wide, q: Wide) -> Self {
        let log_constant = ln_gamma(p + q) - ln_gamma(p) - ln_gamma(q) - Wide::LN_2;
        Self { form: Form::Beta { p, q }, log_constant }
    }

    pub fn gamma(shape: Wide) -> Self {
        Self { form: Form::Gamma { shape }, log_constant: -ln_gamma(shape) }
    }

    /// The density of a named family's pair.
    pub fn of_standard_pair(pair: &Pearson<Wide>) -> Self {
        let [variance, linear, quadratic] = pair.sigma;
        // A shape is τ/σ′ at its end of the support.
        let shape = |end| pair.tau_at(Wide::new(end)) / pair.sigma_slope_at(Wide::new(end));
        if !quadratic.is_zero() {
            Self::beta(shape(-1.0), shape(1.0))
        } else if !linear.is_zero() {
            Self::gamma(shape(0.0))
        } else {
            let log_constant = -LN_ROOT_TAU - variance.ln().scaled(0.5);
            Self { form: Form::Normal { variance: variance.high }, log_constant }
        }
    }

    /// The support, with each infinite end brought in to [`FARTHEST`].
    #[inline(always)]
    pub fn reach(&self) -> (f64, f64) {
        match self.form {
            Form::Uniform | Form::Beta { .. } => (-1.0, 1.0),
            Form::Gamma { .. } => (0.0, FARTHEST),
            Form::Normal { .. } => (-FARTHEST, FARTHEST),
        }
    }

    /// `ln w(u)`, for `u` within [reach](Self::reach).
    #[inline(always)]
    pub fn log_density(&self, u: Wide) -> Wide {
        let one = Wide::one();
        self.log_constant
            + match self.form {
                Form::Uniform => Wide::zero(),
                Form::Beta { p, q } => ln_beta_kernel(p - one, q - one, u),
                Form::Gamma { shape } => ln_power(u, shape - one) - u,
                Form::Normal { variance } => -(u * u).scaled(0.5 / variance),
            }
    }

    /// `ln σ(u)w(u)`, for `u` within [reach](Self::reach).
    #[inline(always)]
    pub fn log_flux(&self, u: Wide) -> Wide {
        let (p, q) = match self.form {
            Form::Uniform => (Wide::one(), Wide::one()),
            Form::Beta { p, q } => (p, q),
            Form::Gamma { shape } => return self.log_constant + ln_power(u, shape) - u,
            Form::Normal { variance } => return self.log_density(u) + Wide::new(variance).ln(),
        };
        self.log_constant + ln_beta_kernel(p, q, u) + Wide::LN_2.scaled(2.0)
    }

    /// The mass below `u`, for `u` within [reach](Self::reach).
    #[inline(always)]
    pub fn cdf(&self, u: Wide) -> f64 {
        let [below, above] = shares(u);
        let (is_lower, tail_over_flux) = match self.form {
            Form::Uniform => return below.high,
            Form::Normal { variance } => return normal_cdf(u / Wide::new(2.0 * variance).sqrt()),
            Form::Beta { p, q } if below.high * (p.high + q.high + 2.0) < p.high + 1.0 => {
                (true, beta_tail(p, q, below))
            }
            Form::Beta { p, q } => (false, beta_tail(q, p, above)),
            Form::Gamma { shape } if u.high < shape.high + 1.0 => {
                (true, lower_gamma_tail(shape.high, u.high))
            }
            Form::Gamma { shape } => (false, upper_gamma_tail(shape.high, u.high)),
        };
        let tail = self.log_flux(u).exp().times(Wide::new(tail_over_flux)).to_f64().clamp(0.0, 1.0);
        if is_lower { tail } else { 1.0 - tail }
    }
}

/// The shares of \[−1, 1\] below and above `u`.
#[inline(always)]
fn shares(u: Wide) -> [Wide; 2] {
    [(Wide::one() + u).scaled(0.5), (Wide::one() - u).scaled(0.5)]
}

#[inline(always)]
fn ln_beta_kernel(p: Wide, q: Wide, u: Wide) -> Wide {
    let [below, above] = shares(u);
    ln_power(below, p) + ln_power(above, q)
}

/// `ln(base^exponent)`, with `0⁰ = 1`.
#[inline(always)]
fn ln_power(base: Wide, exponent: Wide) -> Wide {
    if exponent.is_zero() {
        exponent
    } else if base.is_zero() {
        LN_ZERO.scaled(exponent.high.signum())
    } else {
        base.ln() * exponent
    }
}

/// Stirling's series, after stepping up to where five terms of it are enough.
fn ln_gamma(mut x: Wide) -> Wide {
    const TERMS: [f64; 5] = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0];
    let mut skipped = Wide::one();
    while x.high < 25.0 {
        (skipped, x) = (skipped * x, x + Wide::one());
    }
    let series = TERMS.iter().rev().fold(0.0, |sum, term| term + sum / (x.high * x.high)) / x.high;
    (x - Wide::new(0.5)) * x.ln() - x + LN_ROOT_TAU + Wide::new(series) - skipped.ln()
}

/// `erfc(−z)/2`. In the tail its relative error would be `2z²` times that of a rounded `z`.
#[inline(always)]
fn normal_cdf(z: Wide) -> f64 {
    let slope = crate::lanes::exp(-z.high * z.high) * std::f64::consts::FRAC_2_SQRT_PI;
    0.5 * slope.mul_add(z.low, pxfm::f_erfc(-z.high))
}

/// The beta tail that has shape `near` at its end and this `share` of the interval, over `σw`.
///
/// This is the even part of the usual fraction, in which all the cancellation is in `margin`.
#[inline(always)]
fn beta_tail(near: Wide, far: Wide, share: Wide) -> f64 {
    let margin = (near + Wide::one() - (near + far) * share).high;
    let (near, far, share) = (near.high, far.high, share.high);
    let term = |k: f64| {
        // Grouped so that a tiny shape keeps its digits.
        let (level, passed) = (near + (2.0 * k - 1.0), near + (k - 1.0));
        let spread = share / level;
        let rise = k * (far - k) * spread;
        let rest = (near + k) * (margin + k * (2.0 - share)) / (level + 2.0);
        (passed * (passed + far) * rise * spread, k + rise + rest)
    };
    0.5 / continued_fraction(near * margin / (near + 1.0), term)
}

/// The gamma mass below `u`, over `σw`.
#[inline(always)]
fn lower_gamma_tail(shape: f64, u: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..MOST_TERMS {
        term *= u / (shape + f64::from(k));
        sum += term;
        if term < 0.25 * f64::EPSILON * sum {
            break;
        }
    }
    sum / shape
}

/// The gamma mass above `u`, over `σw`.
#[inline(always)]
fn upper_gamma_tail(shape: f64, u: f64) -> f64 {
    let first = u - shape + 1.0;
    continued_fraction(first, |k| (k * (shape - k), first + 2.0 * k)).recip()
}

/// `first + a₁/(b₁ + a₂/(b₂ + …))` by Lentz's method, where `term(k)` is `(aₖ, bₖ)`.
///
/// On the side of the mean where each fraction is used, none of its convergents is zero.
#[inline(always)]
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (mut value, mut numerators, mut denominators) = (first, first, 0.0);
    for k in 1..MOST_TERMS {
        let (a, b) = term(f64::from(k));
        (numerators, denominators) = (b + a / numerators, a.mul_add(denominators, b).recip());
        let change = numerators * denominators;
        value *= change;
        if (change - 1.0).abs() <= f64::EPSILON {
            break;
        }
    }
    value
}

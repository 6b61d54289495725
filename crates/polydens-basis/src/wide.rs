//! Numbers of about 32 digits, each the sum of two `f64`s.
//!
//! Everything is inlined, so that a [vectorised](crate::lanes::vectorized) caller gets fused
//! multiplications in place of library calls.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_traits::{FromPrimitive, One, Zero};

use crate::lanes;

/// `high + low`. The operators leave in `high` the nearest `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wide {
    pub high: f64,
    pub low: f64,
}

impl Wide {
    pub const LN_2: Self = Self { high: LN_2, low: 2.319_046_813_846_299_6e-17 };

    #[inline(always)]
    pub const fn new(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    /// `a + b` exactly, by Knuth's two-sum.
    #[inline(always)]
    pub fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    /// The sum that plain `f64` gives in `high`, and its error in `low`.
    #[inline(always)]
    pub fn loose_add(self, other: Self) -> Self {
        let Self { high, low } = Self::sum(self.high, other.high);
        Self { high, low: low + (self.low + other.low) }
    }

    /// The product that plain `f64` gives in `high`, and its error in `low`.
    #[inline(always)]
    pub fn loose_mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let low = self.low.mul_add(other.high, self.high.mul_add(other.high, -high));
        Self { high, low: self.high.mul_add(other.low, low) }
    }

    /// The same number, with the nearest `f64` in `high`.
    #[inline(always)]
    pub fn tight(self) -> Self {
        Self::sum(self.high, self.low)
    }

    /// The product, rounded once.
    #[inline(always)]
    pub fn rounded_mul(self, other: Self) -> f64 {
        self.high.mul_add(other.high, self.low.mul_add(other.high, self.high * other.low))
    }

    /// The product with a power of two, which is exact.
    #[inline(always)]
    pub fn scaled(self, power: f64) -> Self {
        Self { high: self.high * power, low: self.low * power }
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let root = Self::new(self.high.sqrt());
        Self::sum(root.high, (self - root * root).high / (2.0 * root.high))
    }

    /// The logarithm of a positive number, within 1e-19.
    #[inline(always)]
    pub fn ln(self) -> Self {
        // Lifting first gives a subnormal number its true exponent.
        let lift = if self.high < 1.0 { 64 } else { -1 };
        let lifted = self.scaled(power_of_two(lift));
        let exponent = exponent_of(lifted.high * SQRT_2);
        let fraction = lifted.scaled(power_of_two(-exponent));
        // 2 atanh(ratio), in which only the first two terms need the width.
        let ratio = (fraction - Self::one()) / (fraction + Self::one());
        let square = ratio * ratio;
        let mut rest = 0.0_f64;
        for k in (2..14).rev() {
            rest = rest.mul_add(square.high, f64::from(2 * k + 1).recip());
        }
        let series = Self::one() + square / Self::new(3.0) + Self::new(rest * square.high.powi(2));
        (ratio * series).scaled(2.0) + Self::LN_2 * Self::new((exponent - lift) as f64)
    }

    /// The exponential of a number up to 1e15 in size, to the precision of an `f64`.
    #[inline(always)]
    pub fn exp(self) -> Scaled {
        let exponent = (self.high * LOG2_E).round_ties_even();
        let rest = self - Self::LN_2 * Self::new(exponent);
        let power = lanes::exp(rest.high);
        Scaled { mantissa: Self { high: power, low: power * rest.low }, exponent: exponent as i64 }
    }
}

/// `mantissa · 2^exponent`, for numbers beyond the range of an `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scaled {
    pub mantissa: Wide,
    pub exponent: i64,
}

impl Scaled {
    #[inline(always)]
    pub const fn new(mantissa: Wide) -> Self {
        Self { mantissa, exponent: 0 }
    }

    /// The same number, with a mantissa between 1 and 2 in size.
    #[inline(always)]
    pub fn balanced(self) -> Self {
        let shift = exponent_of(self.mantissa.high);
        Self {
            mantissa: self.mantissa.scaled(power_of_two(-shift)),
            exponent: self.exponent + shift,
        }
    }

    #[inline(always)]
    pub fn times(self, factor: Wide) -> Self {
        Self { mantissa: self.mantissa * factor, ..self }
    }

    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        let [first, second] = halves_of_power(self.exponent);
        self.mantissa.high * first * second
    }
}

/// `⌊log₂ |x|⌋`, kept within the range of [`power_of_two`].
#[inline(always)]
pub(crate) fn exponent_of(x: f64) -> i64 {
    ((x.abs().to_bits() >> 52) as i64 - 1023).clamp(-1022, 1022)
}

/// For exponents from −1022 to 1023.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Two finite factors that scale by `2^exponent`, or else overflow or underflow as it would.
#[inline(always)]
pub(crate) fn halves_of_power(exponent: i64) -> [f64; 2] {
    let exponent = exponent.clamp(-2044, 2044);
    [power_of_two(exponent >> 1), power_of_two(exponent - (exponent >> 1))]
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.loose_add(other).tight()
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.loose_mul(other).tight()
    }
}

impl Div for Wide {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let quotient = self.high / other.high;
        let remainder =
            quotient.mul_add(-other.high, self.high) + quotient.mul_add(-other.low, self.low);
        Self::sum(quotient, remainder / other.high)
    }
}

impl Zero for Wide {
    #[inline(always)]
    fn zero() -> Self {
        Self::new(0.0)
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.high == 0.0
    }
}

impl One for Wide {
    #[inline(always)]
    fn one() -> Self {
        Self::new(1.0)
    }
}

/// Exact up to 2⁵³, which no degree comes near.
impl FromPrimitive for Wide {
    #[inline(always)]
    fn from_i64(n: i64) -> Option<Self> {
        Some(Self::new(n as f64))
    }

    #[inline(always)]
    fn from_u64(n: u64) -> Option<Self> {
        Some(Self::new(n as f64))
    }
}

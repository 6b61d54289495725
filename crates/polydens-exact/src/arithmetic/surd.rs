//! Square roots of rationals, and their correct rounding.

use std::fmt;
use std::ops::Mul;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::fraction::{ratio, rational_sqrt};
use crate::Rational;

/// The `f64` nearest to `value`, with ties to even and overflow to infinity.
pub fn nearest_f64(value: &Rational) -> f64 {
    value.to_f64().unwrap_or(f64::NAN)
}

/// A number `±√r` with `r` rational: the only irrationals that orthonormal polynomials need.
///
/// ```
/// use polydens_exact::{Surd, parse_rational};
///
/// let root = Surd::from_signed_square(parse_rational("-2")?);
/// assert_eq!(root.to_string(), "-sqrt(2)");
/// assert_eq!(root.to_f64(), -std::f64::consts::SQRT_2);
/// assert_eq!((&root * &root).to_rational(), Some(parse_rational("2")?));
/// # Ok::<(), polydens_exact::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Surd {
    // The signed square, not in lowest terms: reducing costs far more than rounding.
    numerator: BigInt,
    denominator: BigInt,
}

impl Surd {
    /// The square root of the magnitude of `square`, with its sign.
    pub fn from_signed_square(square: Rational) -> Self {
        let (numerator, denominator) = square.into_raw();
        Self { numerator, denominator }
    }

    pub(crate) fn one() -> Self {
        Self::from_signed_square(Rational::one())
    }

    /// The square, with the sign of the number itself.
    pub fn signed_square(&self) -> Rational {
        ratio(&self.numerator, &self.denominator)
    }

    /// Whether the number is zero.
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub(crate) fn square(&self) -> Rational {
        self.signed_square().abs()
    }

    /// The number must not be zero.
    pub(crate) fn reciprocal(&self) -> Self {
        Self {
            numerator: &self.denominator * self.numerator.signum(),
            denominator: self.numerator.abs(),
        }
    }

    /// The number, if it is rational.
    pub fn to_rational(&self) -> Option<Rational> {
        let root = rational_sqrt(&self.square())?;
        Some(if self.numerator.is_negative() { -root } else { root })
    }

    /// The nearest `f64`, with ties to even and overflow to infinity.
    pub fn to_f64(&self) -> f64 {
        // Take an integer root of 64 bits or more. If that is inexact, the true root and the
        // integer plus a half lie between the same two rounding boundaries.
        let excess = self.numerator.bits().saturating_sub(self.denominator.bits()) / 2;
        let deficit = self.denominator.bits().saturating_sub(self.numerator.bits()) / 2 + 66;
        let (square, remainder) =
            (self.numerator.abs() << (2 * deficit)).div_rem(&(&self.denominator << (2 * excess)));
        let root = square.sqrt();
        let inexact = !remainder.is_zero() || &root * &root != square;
        let halves = (root * 2u8 + u8::from(inexact)) * self.numerator.signum();
        nearest_f64(&Rational::new_raw(halves << excess, BigInt::one() << (deficit + 1)))
    }
}

impl From<Rational> for Surd {
    fn from(value: Rational) -> Self {
        &Self::one() * &value
    }
}

impl Mul for &Surd {
    type Output = Surd;

    fn mul(self, other: Self) -> Surd {
        Surd {
            numerator: &self.numerator * &other.numerator,
            denominator: &self.denominator * &other.denominator,
        }
    }
}

impl Mul<&Rational> for &Surd {
    type Output = Surd;

    fn mul(self, factor: &Rational) -> Surd {
        Surd {
            numerator: factor.numer() * factor.numer().abs() * &self.numerator,
            denominator: factor.denom() * factor.denom() * &self.denominator,
        }
    }
}

impl PartialEq for Surd {
    fn eq(&self, other: &Self) -> bool {
        &self.numerator * &other.denominator == &other.numerator * &self.denominator
    }
}

impl Eq for Surd {}

/// Prints `-3/4` for a rational and `-sqrt(3/16)` otherwise.
impl fmt::Display for Surd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.numerator.is_negative() { "-" } else { "" };
        let square = self.square();
        match rational_sqrt(&square) {
            Some(root) => write!(formatter, "{sign}{root}"),
            None => write!(formatter, "{sign}sqrt({square})"),
        }
    }
}

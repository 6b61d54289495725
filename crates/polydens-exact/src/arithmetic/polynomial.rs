//! Polynomials with one square root in common to their coefficients.

use std::fmt;
use std::ops::Mul;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::IntegerPolynomial;
use super::fraction::{over_one_denominator, product, whole};
use crate::{Rational, Surd};

/// A [`Surd`] times a polynomial with integer coefficients.
///
/// That covers rational polynomials and orthonormal ones alike, and keeps fractions out of the
/// inner loops.
///
/// ```
/// use polydens_exact::{Polynomial, Rational};
///
/// let half = Rational::new(1.into(), 2.into());
/// let line = Polynomial::new(&[-&half, half.clone()]);
/// let square = &line * &line;
/// assert_eq!(square.to_string(), "1/4 (x^2 - 2 x + 1)");
/// assert_eq!(square.derivative().value_at(&half).to_f64(), -0.25);
/// ```
#[derive(Clone, Debug)]
pub struct Polynomial {
    pub(crate) scale: Surd,
    /// May have a common factor, which in general costs more to find than the polynomial did.
    pub(crate) integers: IntegerPolynomial,
}

impl Polynomial {
    /// The polynomial with these coefficients, constant first.
    pub fn new(coefficients: &[Rational]) -> Self {
        let (numerators, denominator) = over_one_denominator(coefficients);
        let scale = Rational::new_raw(BigInt::one(), denominator).into();
        Self { scale, integers: IntegerPolynomial::new(numerators) }
    }

    /// The multiple of `integers`, which must not be zero, with the given leading coefficient.
    pub(crate) fn with_leading(leading: &Surd, integers: IntegerPolynomial) -> Self {
        Self { scale: leading * &whole(integers.leading()).recip(), integers }
    }

    /// The degree, or `None` for zero.
    pub fn degree(&self) -> Option<usize> {
        self.integers.coefficients().len().checked_sub(1)
    }

    /// The coefficients, constant first.
    pub fn coefficients(&self) -> Vec<Surd> {
        self.integers.coefficients().iter().map(|c| &self.scale * &whole(c.clone())).collect()
    }

    /// The coefficients, constant first, if they are rational.
    pub fn rational_coefficients(&self) -> Option<Vec<Rational>> {
        let (scale, integers) = self.integer_form();
        let scale = scale.to_rational()?;
        Some(integers.into_iter().map(|c| product(&scale, &whole(c))).collect())
    }

    /// The one way to write this as a scale times coprime integers with a positive leading one.
    ///
    /// The integers come constant first. Zero has scale 0 and no integers.
    pub fn integer_form(&self) -> (Surd, Vec<BigInt>) {
        let (content, primitive) = self.integers.clone().split_content();
        (&self.scale * &whole(content), primitive.into_coefficients())
    }

    /// The value at `x`.
    pub fn value_at(&self, x: &Rational) -> Surd {
        &self.scale * &self.integers.value_at(x)
    }

    /// The derivative.
    pub fn derivative(&self) -> Self {
        Self { scale: self.scale.clone(), integers: self.integers.derivative() }
    }
}

impl PartialEq for Polynomial {
    fn eq(&self, other: &Self) -> bool {
        self.integer_form() == other.integer_form()
    }
}

impl Eq for Polynomial {}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        Polynomial { scale: &self.scale * &other.scale, integers: &self.integers * &other.integers }
    }
}

impl Mul<&Surd> for &Polynomial {
    type Output = Polynomial;

    fn mul(self, factor: &Surd) -> Polynomial {
        if factor.is_zero() {
            return Polynomial::new(&[]);
        }
        Polynomial { scale: &self.scale * factor, integers: self.integers.clone() }
    }
}

/// Prints the [integer form](Polynomial::integer_form), as in `sqrt(5/4) (3 x^2 - 1)`.
impl fmt::Display for Polynomial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scale, integers) = self.integer_form();
        let mut sum = String::new();
        for (power, c) in integers.iter().enumerate().rev().filter(|(_, c)| !c.is_zero()) {
            if !sum.is_empty() {
                sum += if c.is_negative() { " - " } else { " + " };
            }
            let factor = if c.abs().is_one() { String::new() } else { format!("{} ", c.abs()) };
            sum += &match power {
                0 => c.abs().to_string(),
                1 => format!("{factor}x"),
                _ => format!("{factor}x^{power}"),
            };
        }
        if integers.len() <= 1 {
            write!(formatter, "{scale}")
        } else if scale == Surd::one() {
            write!(formatter, "{sum}")
        } else if scale == whole(-1).into() {
            write!(formatter, "-({sum})")
        } else {
            write!(formatter, "{scale} ({sum})")
        }
    }
}

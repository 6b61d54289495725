//! Polynomials over the integers, whose arithmetic needs no reduction.

use std::ops::{Add, Mul};

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::fraction::gcd;
use crate::Rational;

/// Coefficients, constant first. The last is never zero, so zero itself has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct IntegerPolynomial(Vec<BigInt>);

impl IntegerPolynomial {
    pub fn new(coefficients: impl Into<Vec<BigInt>>) -> Self {
        let mut coefficients = coefficients.into();
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self(coefficients)
    }

    pub fn one() -> Self {
        Self(vec![BigInt::one()])
    }

    pub fn coefficients(&self) -> &[BigInt] {
        &self.0
    }

    pub fn into_coefficients(self) -> Vec<BigInt> {
        self.0
    }

    /// The leading coefficient, which is zero only for zero.
    pub fn leading(&self) -> BigInt {
        self.0.last().cloned().unwrap_or_default()
    }

    pub fn derivative(&self) -> Self {
        Self(self.0.iter().enumerate().skip(1).map(|(power, c)| c * power).collect())
    }

    /// The common factor, and what is left: coprime coefficients, the leading one positive.
    pub fn split_content(mut self) -> (BigInt, Self) {
        // The two ends share least, so starting there leaves only short divisions.
        let leading = self.leading();
        let content = self.0.iter().fold(leading.abs(), |content, c| {
            if content.is_one() { content } else { gcd(&content, c) }
        }) * leading.signum();
        if !content.is_one() {
            self.0.iter_mut().for_each(|c| *c /= &content);
        }
        (content, self)
    }

    /// The value, not in lowest terms.
    pub fn value_at(&self, x: &Rational) -> Rational {
        // Every float is such a point, and shifts are far cheaper than multiplications.
        if x.denom().magnitude().count_ones() == 1 {
            let (bits, degree) = (x.denom().bits() as usize - 1, self.0.len().saturating_sub(1));
            let numerator = self.scaled_value_at_dyadic(x.numer(), bits);
            return Rational::new_raw(numerator, BigInt::one() << (bits * degree));
        }
        let (mut numerator, mut denominator) = (self.leading(), BigInt::one());
        for c in self.0.iter().rev().skip(1) {
            denominator *= x.denom();
            numerator = numerator * x.numer() + c * &denominator;
        }
        Rational::new_raw(numerator, denominator)
    }

    /// The value at `numerator / 2^bits`, times `2^(bits · degree)`.
    pub fn scaled_value_at_dyadic(&self, numerator: &BigInt, bits: usize) -> BigInt {
        let terms = self.0.iter().rev().enumerate();
        terms.fold(BigInt::zero(), |value, (step, c)| value * numerator + (c << (bits * step)))
    }
}

impl Add for IntegerPolynomial {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), BigInt::zero());
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum += term;
        }
        Self::new(self.0)
    }
}

impl Mul for &IntegerPolynomial {
    type Output = IntegerPolynomial;

    fn mul(self, other: Self) -> IntegerPolynomial {
        let mut product = vec![BigInt::zero(); self.0.len() + other.0.len()];
        for (shift, a) in self.0.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
            for (sum, b) in product[shift..].iter_mut().zip(&other.0) {
                *sum += a * b;
            }
        }
        IntegerPolynomial::new(product)
    }
}

impl Mul<&BigInt> for &IntegerPolynomial {
    type Output = IntegerPolynomial;

    fn mul(self, factor: &BigInt) -> IntegerPolynomial {
        IntegerPolynomial::new(self.0.iter().map(|c| c * factor).collect::<Vec<_>>())
    }
}

//! The classical families' formulas, written once for rationals and floats.

use crate::pearson::whole;
use crate::{Field, Pearson};

/// A classical family, with the parameters of the textbooks as numbers of type `T`.
///
/// Like those of [`Pearson`], its formulas check nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FamilyOf<T> {
    /// `legendre`: weight 1 on (−1, 1).
    Legendre,
    /// `chebyshev-t`, the first kind: weight `1 / √(1 − x²)`.
    ChebyshevT,
    /// `chebyshev-u`, the second kind: weight `√(1 − x²)`.
    ChebyshevU,
    /// `gegenbauer:λ`: weight `(1 − x²)^(λ − 1/2)`, with `λ > −1/2`.
    Gegenbauer(T),
    /// `jacobi:α,β`: weight `(1 − x)^α (1 + x)^β`, with `α, β > −1`.
    Jacobi(T, T),
    /// `laguerre:α`, or `laguerre` for `α = 0`: weight `x^α exp(−x)` for `x > 0`, with `α > −1`.
    Laguerre(T),
    /// `hermite`, the physicists': weight `exp(−x²)`.
    Hermite,
    /// `hermite-e`, the probabilists': weight `exp(−x²/2)`.
    HermiteE,
}

impl<T> FamilyOf<T> {
    /// The family with `convert` applied to each parameter.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> FamilyOf<U> {
        match self {
            Self::Legendre => FamilyOf::Legendre,
            Self::ChebyshevT => FamilyOf::ChebyshevT,
            Self::ChebyshevU => FamilyOf::ChebyshevU,
            Self::Gegenbauer(lambda) => FamilyOf::Gegenbauer(convert(lambda)),
            Self::Jacobi(a, b) => FamilyOf::Jacobi(convert(a), convert(b)),
            Self::Laguerre(a) => FamilyOf::Laguerre(convert(a)),
            Self::Hermite => FamilyOf::Hermite,
            Self::HermiteE => FamilyOf::HermiteE,
        }
    }
}

impl<T: Field> FamilyOf<T> {
    /// The two points that place the family on another interval: (0, 1) for Laguerre and (−1, 1)
    /// for the others.
    pub fn standard_interval(&self) -> [T; 2] {
        [whole(if matches!(self, Self::Laguerre(_)) { 0 } else { -1 }), whole(1)]
    }

    /// The Pearson pair of the weight on its standard interval.
    pub fn pair(&self) -> Pearson<T> {
        let half = || T::one() / whole(2);
        let beta = |p, q| Pearson::beta(p, q, whole(-1), whole(1));
        let symmetric = |p: T| beta(p.clone(), p);
        match self.clone() {
            Self::Legendre => symmetric(T::one()),
            Self::ChebyshevT => symmetric(half()),
            Self::ChebyshevU => symmetric(T::one() + half()),
            Self::Gegenbauer(lambda) => symmetric(lambda + half()),
            Self::Jacobi(a, b) => beta(b + T::one(), a + T::one()),
            Self::Laguerre(a) => Pearson::gamma(a + T::one(), T::one(), T::zero()),
            Self::Hermite => Pearson::normal(T::zero(), half()),
            Self::HermiteE => Pearson::normal(T::zero(), T::one()),
        }
    }

    /// The textbook leading coefficient of degree `n + 1`, over that of degree `n`.
    pub fn leading_ratio(&self, n: usize) -> T {
        let n = n as i64;
        match self.clone() {
            Self::Legendre => whole::<T>(2 * n + 1) / whole(n + 1),
            Self::ChebyshevT if n == 0 => T::one(),
            Self::ChebyshevT | Self::ChebyshevU | Self::Hermite => whole(2),
            Self::Gegenbauer(lambda) => (lambda + whole(n)) * whole(2) / whole(n + 1),
            // Cancelled by hand: the general form is 0/0 at α + β = −1.
            Self::Jacobi(a, b) if n == 0 => (a + b) / whole(2) + T::one(),
            Self::Jacobi(a, b) => {
                let sum = a + b;
                let plus = |k| sum.clone() + whole(k);
                plus(2 * n + 1) * plus(2 * n + 2) / (plus(n + 1) * whole(2 * n + 2))
            }
            Self::Laguerre(_) => -T::one() / whole(n + 1),
            Self::HermiteE => T::one(),
        }
    }
}

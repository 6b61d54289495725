//! Pearson pairs with whole coefficients, whose formulas need no fractions.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::arithmetic::IntegerPolynomial;
use crate::arithmetic::fraction::{ratio, rational_sqrt, whole};
use crate::{Pearson, Rational};

/// A multiple of a pair that clears its denominators, and so describes the same density.
pub(crate) type IntegerPair<T = BigInt> = Pearson<T>;

impl IntegerPair {
    /// `σ` and `τ`.
    pub(crate) fn polynomials(&self) -> (IntegerPolynomial, IntegerPolynomial) {
        (IntegerPolynomial::new(self.sigma.clone()), IntegerPolynomial::new(self.tau.clone()))
    }

    /// The pair in a machine type, if it fits.
    pub(crate) fn narrowed<T: for<'a> TryFrom<&'a BigInt>>(&self) -> Option<IntegerPair<T>> {
        let [s0, s1, s2] = self.sigma.each_ref().map(|c| T::try_from(c).ok());
        let [t0, t1] = self.tau.each_ref().map(|c| T::try_from(c).ok());
        Some(Pearson { sigma: [s0?, s1?, s2?], tau: [t0?, t1?] })
    }

    /// The shapes of a beta density whose ends are rational: `τ/σ′` at each end.
    pub(crate) fn beta_shapes(&self) -> Option<[Rational; 2]> {
        let Self { sigma: [_, s1, s2], tau: [t0, t1] } = self;
        let root = self.discriminant_root().filter(|_| !s2.is_zero())?;
        Some(
            [-&root, root]
                .map(|slope| ratio(&(t0 * s2 * 2 + t1 * (&slope - s1)), &(slope * s2 * 2))),
        )
    }

    /// The square root of `σ`'s discriminant, if that is rational.
    pub(super) fn discriminant_root(&self) -> Option<BigInt> {
        let [s0, s1, s2] = &self.sigma;
        rational_sqrt(&whole(s1 * s1 - s0 * s2 * 4)).map(|root| root.to_integer())
    }

    /// The coefficient of `xᵏ⁺¹` in `(σwxᵏ)′ / w`, which is negative for a valid pair.
    pub(crate) fn highest_term(&self, k: usize) -> BigInt {
        &self.sigma[2] * k + &self.tau[1]
    }

    /// The coefficients of `xᵏ⁻¹` and `xᵏ` in `(σwxᵏ)′ / w`, over that of `xᵏ⁺¹`.
    pub(super) fn lower_terms(&self, k: usize) -> [Rational; 2] {
        let highest = self.highest_term(k);
        [&self.sigma[0] * k, &self.sigma[1] * k + &self.tau[0]].map(|term| ratio(&term, &highest))
    }
}

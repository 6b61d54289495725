//! The three-term recurrence, and Chebyshev's algorithm for finding it from moments.

use std::mem;

use num_traits::{One, Signed, Zero};

use crate::arithmetic::fraction::{difference, product, sum};
use crate::{Error, Rational};

/// The numbers in `pₙ₊₁ = (x − αₙ) pₙ − βₙ pₙ₋₁`, which the monic polynomials obey.
///
/// `β₀ = 1`, and every `βₙ` is positive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub(crate) alphas: Vec<Rational>,
    pub(crate) betas: Vec<Rational>,
}

impl Recurrence {
    /// `α₀, α₁, …`. There is one fewer than of the `βₙ` if the known moments end at an even power.
    pub fn alphas(&self) -> &[Rational] {
        &self.alphas
    }

    /// `β₀, β₁, …`.
    pub fn betas(&self) -> &[Rational] {
        &self.betas
    }

    /// Chebyshev's algorithm, which is hopelessly ill conditioned in floats and harmless here.
    pub(crate) fn from_moments(moments: &[Rational]) -> Result<Self, Error> {
        let (mut alphas, mut betas) = (Vec::new(), Vec::new());
        // Entry k of `mixed` is E[pₙ xⁿ⁺ᵏ] / E[pₙ₋₁²], and `earlier` is the row before.
        let mut mixed = moments.to_vec();
        let mut earlier = vec![Rational::zero(); moments.len()];
        while let Some(beta) = mixed.first().cloned() {
            if beta.is_zero() {
                return Err(Error::FiniteSupport { points: betas.len() });
            }
            if beta.is_negative() {
                return Err(Error::Unattainable { column: Some(0), degree: 2 * betas.len() });
            }
            let inverse = beta.recip();
            betas.push(beta);
            let row: Vec<_> = mixed.iter().map(|entry| product(entry, &inverse)).collect();
            let Some(second) = row.get(1) else { break };
            let alpha = difference(second, &earlier[1]);
            mixed = (2..row.len())
                .map(|k| difference(&row[k], &sum(&product(&alpha, &row[k - 1]), &earlier[k])))
                .collect();
            alphas.push(alpha);
            earlier = row;
        }
        Ok(Self { alphas, betas })
    }

    /// `E[pₙ²] = β₀ ⋯ βₙ` for each `n`.
    pub(crate) fn squared_norms(&self) -> Vec<Rational> {
        let running_product = |norm: &mut Rational, beta| {
            *norm = product(norm, beta);
            Some(norm.clone())
        };
        self.betas.iter().scan(Rational::one(), running_product).collect()
    }

    /// `x` times a series in the `pₙ`, whose length must be less than that of the `βₙ`.
    pub(crate) fn times_x(&self, series: &[Rational]) -> Vec<Rational> {
        let mut result = [&[Rational::zero()], series].concat();
        for (n, c) in series.iter().enumerate().filter(|(_, c)| !c.is_zero()) {
            result[n] = sum(&result[n], &product(c, &self.alphas[n]));
            if n > 0 {
                result[n - 1] = sum(&result[n - 1], &product(c, &self.betas[n]));
            }
        }
        result
    }

    /// `pₙ(X) v` for `n = 0, 1, …`, for any linear map `X` that does not shorten a vector.
    ///
    /// With a number for `X` these are values. With [`Self::times_x`] they are products, or the
    /// rows of a change of basis.
    pub(crate) fn apply(
        &self,
        map: impl Fn(&[Rational]) -> Vec<Rational>,
        start: Vec<Rational>,
    ) -> impl Iterator<Item = Vec<Rational>> {
        let (mut earlier, mut current) = (Vec::new(), start.clone());
        let later = self.alphas.iter().zip(&self.betas).map(move |(alpha, beta)| {
            let mut next = map(&current);
            for (factor, vector) in [(alpha, &current), (beta, &earlier)] {
                for (entry, term) in next.iter_mut().zip(vector) {
                    *entry = difference(entry, &product(factor, term));
                }
            }
            earlier = mem::replace(&mut current, next.clone());
            next
        });
        [start].into_iter().chain(later)
    }
}

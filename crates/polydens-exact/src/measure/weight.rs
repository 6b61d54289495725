//! Pearson pairs that are known to be probability densities.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::{IntegerPair, Recurrence};
use crate::arithmetic::Short;
use crate::arithmetic::fraction::{difference, over_one_denominator, product, sum, whole};
use crate::{Error, MAX_DEGREE, PairError, Pearson, Polynomial, Rational, Surd};

/// `∫ p w` up to `x`, as `cdf · W(x) + density(x) · w(x)`, where `W` is the CDF of the density `w`.
#[derive(Clone, Debug, PartialEq)]
pub struct PartialIntegral {
    /// The multiple of the CDF, which is `E[p]`.
    pub cdf: Surd,
    /// The multiple of the density. It has `σ` as a factor.
    pub density: Polynomial,
}

impl Pearson<f64> {
    /// The exact pair of `x = shift + scale·u`, where `u` follows this pair.
    ///
    /// Every `f64` is read as the rational that it is.
    ///
    /// # Errors
    ///
    /// If a number is not finite, `scale` is zero, or the pair is not that of a density.
    pub fn to_exact(&self, shift: f64, scale: f64) -> Result<Pearson<Rational>, Error> {
        let exact = |name, value: f64| {
            Rational::from_float(value).ok_or_else(|| Error::parameter(name, value, "finite"))
        };
        let [s0, s1, s2] = self.sigma.map(|value| exact("a coefficient of σ", value));
        let [t0, t1] = self.tau.map(|value| exact("a coefficient of τ", value));
        let weight = Weight::new(Pearson { sigma: [s0?, s1?, s2?], tau: [t0?, t1?] })?;
        Ok(weight.mapped(&exact("the shift", shift)?, &exact("the scale", scale)?)?.pair)
    }
}

/// A beta, gamma or normal density with rational `σ` and `τ`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weight {
    /// Signed so that `σ` is positive inside the support.
    pair: Pearson<Rational>,
}

impl Weight {
    pub fn new(mut pair: Pearson<Rational>) -> Result<Self, Error> {
        if pair.tau[1].is_zero() {
            return Err(PairError::ConstantTau.into());
        }
        if pair.tau[1].is_positive() {
            pair = pair.map(|c| -c);
        }
        if pair.sigma[2].is_positive() {
            return Err(PairError::HeavyTails.into());
        }
        let mean = -&pair.tau[0] / &pair.tau[1];
        if !pair.sigma_at(mean.clone()).is_positive() {
            return Err(PairError::MeanOutsideSupport { mean: mean.to_string() }.into());
        }
        Ok(Self { pair })
    }

    /// The density of `shift + scale·X`.
    pub fn mapped(&self, shift: &Rational, scale: &Rational) -> Result<Self, Error> {
        if scale.is_zero() {
            return Err(Error::parameter("the scale", scale, "other than zero"));
        }
        let Pearson { sigma: [_, s1, s2], tau: [_, t1] } = &self.pair;
        let origin = -shift / scale;
        let sigma = [
            self.pair.sigma_at(origin.clone()) * scale * scale,
            (s1 + whole(2) * s2 * &origin) * scale,
            s2.clone(),
        ];
        Ok(Self { pair: Pearson { sigma, tau: [self.pair.tau_at(origin) * scale, t1.clone()] } })
    }

    pub fn pair(&self) -> &Pearson<Rational> {
        &self.pair
    }

    pub fn integer_pair(&self) -> IntegerPair {
        let (_, denominator) = over_one_denominator(self.pair.sigma.iter().chain(&self.pair.tau));
        self.pair.clone().map(|c| &denominator / c.denom() * c.numer())
    }

    /// Polynomials, constant first, that are positive on the support and vanish at its ends.
    pub fn boundaries(&self) -> Vec<Vec<BigInt>> {
        let pair = self.integer_pair();
        let [s0, s1, s2] = &pair.sigma;
        if s2.is_zero() {
            return if s1.is_zero() { vec![] } else { vec![vec![s0.clone(), s1.clone()]] };
        }
        let mut boundaries = vec![pair.sigma.to_vec()];
        if let Some(root) = pair.discriminant_root() {
            boundaries.extend([vec![&root - s1, s2 * -2], vec![&root + s1, s2 * 2]]);
        }
        boundaries
    }

    /// `αₙ` and `βₙ` for `n ≤ degree`.
    pub fn recurrence(&self, degree: usize) -> Recurrence {
        // The formulas have degree 4 in the pair and in n, so these widths cannot overflow.
        const { assert!(MAX_DEGREE < 1 << 11) };
        let (alphas, betas) = match self.integer_pair().narrowed::<i16>() {
            Some(small) => {
                let pair = small.map(|c| Short(c.into(), 1));
                (0..=degree)
                    .map(|n| pair.recurrence(n))
                    .map(|(a, b)| (a.reduced(), b.reduced()))
                    .unzip()
            }
            None => (0..=degree).map(|n| self.pair.recurrence(n)).unzip(),
        };
        Recurrence { alphas, betas }
    }

    /// The moments to `power`, from the fact that `(σwxᵏ)′` integrates to zero.
    pub fn moments(&self, power: usize) -> Vec<Rational> {
        let pair = self.integer_pair();
        let mut moments = vec![Rational::one()];
        for k in 0..power {
            let [lower, middle] = pair.lower_terms(k);
            let earlier = &moments[k.saturating_sub(1)];
            moments.push(-sum(&product(&lower, earlier), &product(&middle, &moments[k])));
        }
        moments
    }

    /// Takes multiples of `(σwxᵏ)′ / w` from `p`, highest first, until a constant is left.
    pub fn partial_integral(&self, p: &Polynomial) -> PartialIntegral {
        let pair = self.integer_pair();
        let mut rest: Vec<_> = p.integers.coefficients().iter().cloned().map(whole).collect();
        let mut multiples = vec![Rational::zero(); rest.len().saturating_sub(1)];
        for k in (0..multiples.len()).rev() {
            let [lower, middle] = pair.lower_terms(k).map(|term| product(&term, &rest[k + 1]));
            multiples[k] = product(&rest[k + 1], &whole(pair.highest_term(k)).recip());
            rest[k] = difference(&rest[k], &middle);
            if k > 0 {
                rest[k - 1] = difference(&rest[k - 1], &lower);
            }
        }
        let sigma = Polynomial { scale: p.scale.clone(), integers: pair.polynomials().0 };
        PartialIntegral {
            cdf: &p.scale * rest.first().unwrap_or(&Rational::zero()),
            density: &sigma * &Polynomial::new(&multiples),
        }
    }
}

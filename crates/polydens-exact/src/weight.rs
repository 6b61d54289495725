//! Pearson pairs that are known to be probability densities.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::integer::{over_one_denominator, product, rational_sqrt, whole};
use crate::{Error, PairError, Pearson, Rational};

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
            pair = Pearson { sigma: pair.sigma.map(|c| -c), tau: pair.tau.map(|c| -c) };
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

    /// Polynomials, constant first, that are positive on the support and vanish at its ends.
    pub(crate) fn boundaries(&self) -> Vec<Vec<Rational>> {
        let [s0, s1, s2] = &self.pair.sigma;
        if s2.is_zero() {
            return if s1.is_zero() { vec![] } else { vec![vec![s0.clone(), s1.clone()]] };
        }
        let mut boundaries = vec![self.pair.sigma.to_vec()];
        if let Some(root) = rational_sqrt(&(s1 * s1 - whole(4) * s0 * s2)) {
            boundaries.push(vec![&root - s1, whole(-2) * s2]);
            boundaries.push(vec![&root + s1, whole(2) * s2]);
        }
        boundaries
    }

    /// For each degree, an orthogonal polynomial with integer coefficients and its squared norm.
    pub(crate) fn integer_polynomials(&self, degree: usize) -> Vec<(Vec<BigInt>, Rational)> {
        let (pair, _) = over_one_denominator(self.pair.sigma.iter().chain(&self.pair.tau));
        let slope = |k: usize| &pair[4] + &pair[2] * k;
        let mut monic_norm = Rational::one();
        (0..=degree)
            .map(|n| {
                let mut a = vec![BigInt::zero(); n + 2];
                a[n] = (0..n).map(|i| -slope(n + i - 1)).product();
                for i in (0..n).rev() {
                    let sum =
                        &a[i + 1] * (&pair[1] * i + &pair[3]) + &a[i + 2] * &pair[0] * (i + 2);
                    a[i] = sum * (i + 1) / (slope(n + i - 1) * (n - i));
                }
                a.pop();
                monic_norm = product(&monic_norm, &self.pair.recurrence(n).1);
                let norm = product(&monic_norm, &whole(&a[n] * &a[n]));
                (a, norm)
            })
            .collect()
    }
}

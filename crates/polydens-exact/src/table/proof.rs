//! Proving a table in exact arithmetic.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::{Row, Table};
use crate::Normalisation::Orthonormal;
use crate::arithmetic::fraction::{over_one_denominator, ratio, sum};
use crate::{Error, Rational, Route, Surd};

impl Table {
    /// Checks every number in the table, exactly.
    ///
    /// - The Gram matrix, taken from the moments, is diagonal with the stated norms.
    /// - The stated recurrence is the one that the moments and coefficients imply.
    /// - Each polynomial solves the differential equation, where there is a Pearson pair.
    /// - Every [`Route`] that applies gives the same polynomials.
    ///
    /// The time grows as the fourth power of the degree or a little faster.
    ///
    /// # Errors
    ///
    /// [`Error::Disproved`] with the first claim that fails.
    pub fn prove(&self) -> Result<(), Error> {
        self.prove_inner_products()?;
        self.prove_differential_equation()?;
        self.prove_routes_agree()
    }

    fn prove_inner_products(&self) -> Result<(), Error> {
        let power = self.rows.len() + self.basis.recurrence().alphas.len() - 1;
        let (moments, denominator) = over_one_denominator(&self.basis.measure().moments(power)?);
        let mut monic_norm = Surd::one();
        for (n, Row { polynomial, squared_norm, alpha, beta }) in self.rows.iter().enumerate() {
            ensure(polynomial.degree() == Some(n), n, "the degree is that of the row")?;
            let (scale, integers) = (&polynomial.scale, polynomial.integers.coefficients());
            let against_power = |k: usize| -> BigInt {
                integers.iter().zip(&moments[k..]).map(|(c, moment)| c * moment).sum()
            };
            // Lower powers span the lower polynomials, so this clears row n of the Gram matrix.
            let orthogonal = (0..n).all(|k| against_power(k).is_zero());
            ensure(orthogonal, n, "the polynomial is orthogonal to those before it")?;

            let (leading, diagonal) = (&integers[n], against_power(n));
            let norm = &(scale * scale) * &ratio(&(leading * &diagonal), &denominator);
            let stated = !diagonal.is_zero() && norm == squared_norm.clone().into();
            ensure(stated, n, "the squared norm is as stated")?;
            let unit = squared_norm.is_one() || self.basis.normalisation() != Orthonormal;
            ensure(unit, n, "an orthonormal polynomial has norm 1")?;

            let next_norm = ratio(&diagonal, &(leading * &denominator)).into();
            ensure(&monic_norm * beta == next_norm, n, "β is the ratio of the monic norms")?;
            monic_norm = next_norm;

            // α = E[x pₙ²] / E[pₙ²], to which only the two highest coefficients contribute.
            let second =
                n.checked_sub(1).map_or_else(Rational::zero, |i| ratio(&integers[i], leading));
            let implied =
                (2 * n < power).then(|| sum(&ratio(&against_power(n + 1), &diagonal), &second));
            ensure(*alpha == implied, n, "α is the mean of x under the polynomial's square")?;
        }
        Ok(())
    }

    fn prove_differential_equation(&self) -> Result<(), Error> {
        let Some(weight) = self.basis.measure().weight() else { return Ok(()) };
        let pair = weight.integer_pair();
        let (sigma, tau) = pair.polynomials();
        for (n, row) in self.rows.iter().enumerate() {
            let p = &row.polynomial.integers;
            let slope = p.derivative();
            let eigenvalue = (&pair.tau[1] + &pair.sigma[2] * (BigInt::from(n) - 1)) * n;
            let holds = &sigma * &slope.derivative() + &tau * &slope == p * &eigenvalue;
            ensure(holds, n, "the differential equation holds")?;
        }
        Ok(())
    }

    fn prove_routes_agree(&self) -> Result<(), Error> {
        let has_pair = self.basis.measure().weight().is_some();
        for route in Route::ALL.into_iter().filter(|&route| has_pair || route == Route::ThreeTerm) {
            let polynomials = self.basis.polynomials_by(route)?;
            for (n, (row, polynomial)) in self.rows.iter().zip(polynomials).enumerate() {
                ensure(row.polynomial == polynomial, n, "every route gives these coefficients")?;
            }
        }
        Ok(())
    }
}

fn ensure(holds: bool, degree: usize, claim: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Disproved { degree, claim }) }
}

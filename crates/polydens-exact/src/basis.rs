//! A distribution's orthogonal polynomials up to some degree.

mod lowest_terms;
mod routes;

use num_traits::{One, Zero};

use lowest_terms::LowestTerms;
pub use routes::Route;
pub(crate) use routes::three_term;

use crate::arithmetic::IntegerPolynomial;
use crate::arithmetic::fraction::{product, sum, whole};
use crate::{Error, MAX_DEGREE, Measure, Normalisation, Polynomial, Rational, Recurrence, Surd};

/// The polynomials `P₀, …, P_degree` that are orthogonal under a [`Measure`].
///
/// Only the recurrence is stored. Coefficients are computed when they are asked for.
///
/// ```
/// use polydens_exact::{Family, Measure, Normalisation};
///
/// let chebyshev = Measure::family(Family::ChebyshevT)?.basis(Normalisation::Textbook, 5)?;
/// assert_eq!(chebyshev.polynomial(3)?.to_string(), "4 x^3 - 3 x");
///
/// // T₂T₃ = (T₁ + T₅) / 2
/// let product: Vec<_> = chebyshev.product(2, 3)?.iter().map(|c| c.to_f64()).collect();
/// assert_eq!(product, [0.0, 0.5, 0.0, 0.0, 0.0, 0.5]);
/// # Ok::<(), polydens_exact::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    measure: Measure,
    normalisation: Normalisation,
    recurrence: Recurrence,
    /// Each polynomial over the monic one.
    leading: Vec<Surd>,
}

impl Measure {
    /// The orthogonal polynomials up to `degree`.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] above [`MAX_DEGREE`]. For the textbook normalisation,
    /// [`Error::Needs`] without a named family and [`Error::Parameter`] for `gegenbauer:0`. From
    /// moments, [`Error::MissingMoment`] unless they reach `2·degree`, [`Error::Unattainable`] if
    /// no distribution has them, and [`Error::FiniteSupport`] if one of at most `degree` points
    /// does.
    pub fn basis(&self, normalisation: Normalisation, degree: usize) -> Result<Basis, Error> {
        Error::unless_within("the degree", degree, 0..=MAX_DEGREE)?;
        let recurrence = self.recurrence_through(degree, 2 * degree)?;
        let leading = match normalisation {
            Normalisation::Orthonormal => {
                let norms = recurrence.squared_norms().into_iter();
                norms.map(|norm| Surd::from_signed_square(norm.recip())).collect()
            }
            Normalisation::Monic => vec![Surd::one(); degree + 1],
            Normalisation::Textbook => {
                let mut leading = Rational::one();
                let ratios = [Rational::one()].into_iter().chain(self.textbook_ratios(degree)?);
                let running_product = |ratio| {
                    leading = product(&leading, &ratio);
                    leading.clone().into()
                };
                ratios.map(running_product).collect()
            }
        };
        Ok(Basis { measure: self.clone(), normalisation, recurrence, leading })
    }
}

impl Basis {
    /// The distribution that the polynomials are orthogonal under.
    pub fn measure(&self) -> &Measure {
        &self.measure
    }

    /// Which multiple of each polynomial is meant.
    pub fn normalisation(&self) -> Normalisation {
        self.normalisation
    }

    /// The highest degree.
    pub fn degree(&self) -> usize {
        self.leading.len() - 1
    }

    /// The recurrence of the monic polynomials, whatever the normalisation.
    pub fn recurrence(&self) -> &Recurrence {
        &self.recurrence
    }

    /// `E[Pₙ²]` for each `n`.
    pub fn squared_norms(&self) -> Vec<Rational> {
        let monic = self.recurrence.squared_norms();
        monic.iter().zip(&self.leading).map(|(norm, k)| product(norm, &k.square())).collect()
    }

    /// `Pₙ`.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] above the basis's degree.
    pub fn polynomial(&self, n: usize) -> Result<Polynomial, Error> {
        self.expect_degree(n)?;
        let integers = match self.measure.weight() {
            Some(weight) => {
                let pair = weight.integer_pair();
                let leading = routes::leading_coefficients(&pair).nth(n).unwrap_or_default();
                routes::coefficients(&pair, n, leading)
            }
            None => three_term(&self.recurrence).nth(n).unwrap_or_default(),
        };
        Ok(Polynomial::with_leading(&self.leading[n], integers))
    }

    /// `P₀, …, P_degree`, by the fastest route.
    pub fn polynomials(&self) -> Vec<Polynomial> {
        self.polynomials_by(Route::Coefficients)
            .unwrap_or_else(|_| self.normalised(three_term(&self.recurrence)))
    }

    /// `P₀, …, P_degree`, by the given route.
    ///
    /// # Errors
    ///
    /// [`Error::Needs`] if the route needs a Pearson pair and only moments are known.
    pub fn polynomials_by(&self, route: Route) -> Result<Vec<Polynomial>, Error> {
        Ok(match route {
            Route::Rodrigues => {
                let pair = self.measure.require_weight("Rodrigues' formula")?.integer_pair();
                self.normalised((0..).map(|n| routes::rodrigues(&pair, n)))
            }
            Route::Coefficients => {
                let pair = self.measure.require_weight("the coefficient route")?.integer_pair();
                let descend = |(n, leading)| routes::coefficients(&pair, n, leading);
                match LowestTerms::new(&pair, self.degree()) {
                    Some(lowest) => self.normalised((0..).map(|n| descend((n, lowest.leading(n))))),
                    None => self
                        .normalised(routes::leading_coefficients(&pair).enumerate().map(descend)),
                }
            }
            Route::ThreeTerm => self.normalised(three_term(&self.recurrence)),
        })
    }

    /// `P₀(x), …, P_degree(x)`.
    pub fn values_at(&self, x: &Rational) -> Vec<Surd> {
        let monic = self.recurrence.apply(|v| vec![product(x, &v[0])], vec![Rational::one()]);
        self.leading.iter().zip(monic).map(|(leading, value)| leading * &value[0]).collect()
    }

    /// The coefficients of `p` in this basis, up to its degree.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if `p`'s degree is above the basis's.
    pub fn expand(&self, p: &Polynomial) -> Result<Vec<Surd>, Error> {
        self.expect_degree(p.degree().unwrap_or(0))?;
        let horner = p.integers.coefficients().iter().rev().fold(Vec::new(), |series, c| {
            let mut series = self.recurrence.times_x(&series);
            series[0] = sum(&series[0], &whole(c.clone()));
            series
        });
        Ok(self.rescaled(&p.scale, &horner))
    }

    /// The `m + n + 1` coefficients of `PₘPₙ` in this basis.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if `m + n` is above the basis's degree.
    pub fn product(&self, m: usize, n: usize) -> Result<Vec<Surd>, Error> {
        Error::unless_within("the product's degree", m.saturating_add(n), 0..=self.degree())?;
        let mut higher = vec![Rational::zero(); m.max(n)];
        higher.push(Rational::one());
        let mut products = self.recurrence.apply(|v| self.recurrence.times_x(v), higher);
        let series = products.nth(m.min(n)).unwrap_or_default();
        Ok(self.rescaled(&(&self.leading[m] * &self.leading[n]), &series))
    }

    /// The change of basis: row `n` holds the `n + 1` coefficients of `Pₙ` in `target`.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if this basis's degree is above the target's.
    pub fn in_terms_of(&self, target: &Self) -> Result<Vec<Vec<Surd>>, Error> {
        target.expect_degree(self.degree())?;
        let rows = self.recurrence.apply(|v| target.recurrence.times_x(v), vec![Rational::one()]);
        Ok(self.leading.iter().zip(rows).map(|(k, row)| target.rescaled(k, &row)).collect())
    }

    fn normalised(&self, multiples: impl Iterator<Item = IntegerPolynomial>) -> Vec<Polynomial> {
        self.leading.iter().zip(multiples).map(|(k, p)| Polynomial::with_leading(k, p)).collect()
    }

    /// `scale` times a series in the monic polynomials, as a series in these.
    fn rescaled(&self, scale: &Surd, series: &[Rational]) -> Vec<Surd> {
        series.iter().zip(&self.leading).map(|(c, k)| &(scale * c) * &k.reciprocal()).collect()
    }

    fn expect_degree(&self, degree: usize) -> Result<(), Error> {
        Error::unless_within("the degree", degree, 0..=self.degree())
    }
}

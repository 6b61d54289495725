//! A named family's polynomials, on any interval and in any normalisation.

use num_traits::One;
use polydens_exact::{Normalisation, Pearson};

use crate::density::Density;
use crate::family::Placed;
use crate::functions::Quantity;
use crate::walk::{self, RUN, Step};
use crate::wide::{Scaled, Wide};
use crate::{Error, Family, Functions, MAX_DEGREE};

/// The polynomials `P₀, …, P_degree` of a classical family.
///
/// Below, `w` is the family's weight as a probability density: scaled to have integral 1.
///
/// ```
/// use polydens_basis::{Family, Normalisation, Polynomials};
///
/// let chebyshev = Polynomials::new(Family::ChebyshevT, Normalisation::Textbook, 3)?;
/// assert_eq!(chebyshev.values().at(0.5), [1.0, 0.5, -0.5, -1.0]);
/// assert_eq!(chebyshev.derivatives().at(1.0), [0.0, 1.0, 4.0, 9.0]);
///
/// let error = Polynomials::new(Family::Laguerre(-1.0), Normalisation::Monic, 3).unwrap_err();
/// assert_eq!(error.to_string(), "the Laguerre α is -1.0, but must be between -0.999 and 999");
/// # Ok::<(), polydens_basis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Polynomials {
    pub(crate) placed: Placed,
    pub(crate) pair: Pearson<Wide>,
    pub(crate) density: Density,
    /// One more than there are polynomials, which Clenshaw's recurrence needs.
    pub(crate) steps: Vec<Step>,
    /// Each polynomial over the monic one in `u`. Neighbours share an exponent where they can.
    pub(crate) leading: Vec<Scaled>,
}

impl Polynomials {
    /// The family on its usual interval.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] if a parameter is outside the range that [`Family`] gives, or for the
    /// textbook Gegenbauer polynomials with `λ = 0`, which vanish. [`Error::OrderTooHigh`] above
    /// [`MAX_DEGREE`].
    pub fn new(family: Family, normalisation: Normalisation, degree: usize) -> Result<Self, Error> {
        Self::on(family, family.standard_interval(), normalisation, degree)
    }

    /// The family, moved so that its standard interval becomes `[low, high]`.
    ///
    /// So Laguerre starts at `low` with scale `high − low`, and `HermiteE` has its mean in the
    /// middle and each end one standard deviation away. Textbook values move with the points.
    ///
    /// ```
    /// use polydens_basis::{Family, Normalisation, Polynomials};
    ///
    /// let monic = Polynomials::on(Family::Legendre, [0.0, 6.0], Normalisation::Monic, 2)?;
    /// assert_eq!(monic.values().at(0.0), [1.0, -3.0, 6.0]); // 1, x − 3, x² − 6x + 6
    /// # Ok::<(), polydens_basis::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and [`Error::Parameter`] unless `high − low` is between 1e-300 and
    /// 1e300.
    pub fn on(
        family: Family,
        interval: [f64; 2],
        normalisation: Normalisation,
        degree: usize,
    ) -> Result<Self, Error> {
        let placed = Placed::new(family, interval)?;
        if degree > MAX_DEGREE {
            return Err(Error::OrderTooHigh { order: degree, limit: MAX_DEGREE });
        }
        if let (Family::Gegenbauer(lambda), Normalisation::Textbook) = (family, normalisation) {
            let allowed = "other than 0 in the textbook normalisation (use ChebyshevT)";
            Error::unless(lambda != 0.0, "Gegenbauer λ", lambda, allowed)?;
        }
        let pair = placed.family.pair();
        let steps = walk::steps(&pair, degree + 2);
        let scale = Scaled::new(placed.scale).balanced();
        let ratio = |n: usize| match normalisation {
            Normalisation::Orthonormal => Wide::one() / steps[n].beta.sqrt(),
            Normalisation::Monic => scale.mantissa,
            Normalisation::Textbook => placed.family.leading_ratio(n - 1),
        };
        let mut leading = vec![Scaled::new(Wide::one())];
        for n in 1..=degree {
            let mut next = leading[n - 1].times(ratio(n));
            if normalisation == Normalisation::Monic {
                next.exponent += scale.exponent;
            }
            leading.push(if n % RUN == 0 { next.balanced() } else { next });
        }
        Ok(Self { placed, density: Density::of_standard_pair(&pair), pair, steps, leading })
    }

    /// The highest degree.
    pub fn degree(&self) -> usize {
        self.leading.len() - 1
    }

    /// The polynomials `Pₙ(x)` themselves.
    pub fn values(&self) -> Functions<'_> {
        Functions::new(self, Quantity::Value)
    }

    /// The derivatives `Pₙ′(x)`.
    pub fn derivatives(&self) -> Functions<'_> {
        Functions::new(self, Quantity::Derivative)
    }

    /// The partial integrals `∫ Pₙ w` up to `x`. That of degree 0 is the weight's CDF.
    ///
    /// ```
    /// use polydens_basis::{Family, Normalisation, Polynomials};
    ///
    /// let legendre = Polynomials::new(Family::Legendre, Normalisation::Textbook, 1)?;
    /// assert_eq!(legendre.integrals().at(0.0), [0.5, -0.25]);
    /// assert_eq!(legendre.integrals().at(f64::INFINITY), [1.0, 0.0]);
    /// # Ok::<(), polydens_basis::Error>(())
    /// ```
    pub fn integrals(&self) -> Functions<'_> {
        Functions::new(self, Quantity::Integral)
    }

    /// The weighted values `√w(x) Pₙ(x)`, such as the Hermite and Laguerre functions.
    ///
    /// They are right even where `w` alone would underflow and `Pₙ` overflow, and zero outside the
    /// support.
    ///
    /// ```
    /// use polydens_basis::{Family, Normalisation, Polynomials};
    ///
    /// let hermite = Polynomials::new(Family::Hermite, Normalisation::Orthonormal, 2_000)?;
    /// assert!(hermite.values().at(60.0)[2_000].is_infinite());
    /// assert!((0.01..1.0).contains(&hermite.weighted().at(60.0)[2_000].abs()));
    /// # Ok::<(), polydens_basis::Error>(())
    /// ```
    pub fn weighted(&self) -> Functions<'_> {
        Functions::new(self, Quantity::Weighted)
    }

    pub(crate) fn check_series(&self, coefficients: &[f64]) -> Result<(), Error> {
        let (found, limit) = (coefficients.len(), self.degree() + 1);
        if found <= limit { Ok(()) } else { Err(Error::TooManyCoefficients { found, limit }) }
    }
}

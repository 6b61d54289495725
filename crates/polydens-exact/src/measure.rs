//! The distributions that polynomials are orthogonal under.

mod family;
mod integer_pair;
mod recurrence;
mod weight;

use num_traits::{One, Zero};

pub use family::Family;
pub(crate) use integer_pair::IntegerPair;
pub use recurrence::Recurrence;
pub use weight::PartialIntegral;
pub(crate) use weight::Weight;

use crate::arithmetic::fraction::{over_one_denominator, product};
use crate::{Error, MAX_DEGREE, MAX_POWER, Pearson, Polynomial, Rational, Surd};

/// A probability distribution on the line: a named family's, a Pearson pair's, or any other that
/// is known by its moments.
///
/// ```
/// use polydens_exact::{Family, Measure, parse_rational};
///
/// let uniform = Measure::family_on(Family::Legendre, parse_rational("0")?, parse_rational("1")?)?;
/// let moments = uniform.moments(5)?;
/// assert_eq!(moments[3].to_string(), "1/4");
/// assert_eq!(Measure::from_moments(moments)?.recurrence(3)?, uniform.recurrence(3)?);
/// # Ok::<(), polydens_exact::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Measure(Source);

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Family { family: Family, interval: Box<[Rational; 2]>, weight: Weight },
    Pair(Weight),
    Moments(Vec<Rational>),
}

impl Measure {
    /// A family's weight on its usual interval, scaled to total 1.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] if a parameter is outside the domain that [`Family`] gives.
    pub fn family(family: Family) -> Result<Self, Error> {
        let [low, high] = family.standard_interval();
        Self::family_on(family, low, high)
    }

    /// A family's weight, moved so that its [standard interval](crate::FamilyOf::standard_interval)
    /// becomes (`low`, `high`).
    ///
    /// So Laguerre starts at `low` with scale `high − low`, and `hermite-e` has its mean in the
    /// middle and each end one standard deviation away.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] unless `low < high` and the family's parameters are in their domain.
    pub fn family_on(family: Family, low: Rational, high: Rational) -> Result<Self, Error> {
        if low >= high {
            return Err(Error::parameter("the interval", format!("{low}:{high}"), "increasing"));
        }
        family.check()?;
        let interval = Box::new([low, high]);
        let scale = stretch(&family, &interval);
        let shift = &interval[1] - &scale;
        let weight = Weight::new(family.pair())?.mapped(&shift, &scale)?;
        Ok(Self(Source::Family { family, interval, weight }))
    }

    /// The density that solves `(σw)′ = τw`.
    ///
    /// # Errors
    ///
    /// [`Error::Pair`], with the reason, unless that is a density with moments of every order.
    pub fn from_pair(pair: Pearson<Rational>) -> Result<Self, Error> {
        Weight::new(pair).map(|weight| Self(Source::Pair(weight)))
    }

    /// A distribution with the raw moments `E[X⁰], E[X¹], …`.
    ///
    /// Polynomials to degree `n` take the moments to `2n`, and a Gauss rule of `n` nodes those to
    /// `2n − 1`. They are checked for consistency as far as they are used.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] unless the first is 1.
    pub fn from_moments(moments: Vec<Rational>) -> Result<Self, Error> {
        let mass = moments.first().cloned().unwrap_or_else(Rational::zero);
        if !mass.is_one() {
            return Err(Error::parameter("the zeroth moment", mass, "1"));
        }
        Ok(Self(Source::Moments(moments)))
    }

    /// The family and its interval, if it was given by name.
    pub fn as_family(&self) -> Option<(&Family, &[Rational; 2])> {
        match &self.0 {
            Source::Family { family, interval, .. } => Some((family, interval)),
            _ => None,
        }
    }

    /// The Pearson pair, with `σ` positive on the support, unless it was given by its moments.
    pub fn as_pair(&self) -> Option<&Pearson<Rational>> {
        self.weight().map(Weight::pair)
    }

    /// The moments, if it was given by them.
    pub fn as_moments(&self) -> Option<&[Rational]> {
        match &self.0 {
            Source::Moments(moments) => Some(moments),
            _ => None,
        }
    }

    /// The raw moments `E[X⁰], …, E[X^power]`.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] above 4,001, and [`Error::MissingMoment`] beyond those given.
    pub fn moments(&self, power: usize) -> Result<Vec<Rational>, Error> {
        Error::unless_within("the power of a moment", power, 0..=MAX_POWER)?;
        match &self.0 {
            Source::Family { weight, .. } | Source::Pair(weight) => Ok(weight.moments(power)),
            Source::Moments(known) => match known.get(..=power) {
                Some(moments) => Ok(moments.to_vec()),
                None => Err(Error::MissingMoment { powers: vec![known.len()] }),
            },
        }
    }

    /// `E[p(X)]`.
    ///
    /// # Errors
    ///
    /// As [`Measure::moments`] for the polynomial's degree.
    pub fn expectation(&self, p: &Polynomial) -> Result<Surd, Error> {
        let (moments, denominator) = over_one_denominator(&self.moments(p.degree().unwrap_or(0))?);
        let total = p.integers.coefficients().iter().zip(moments).map(|(c, m)| c * m).sum();
        Ok(&p.scale * &Rational::new_raw(total, denominator))
    }

    /// The integral of `p` times the density, from the start of the support to `x`.
    ///
    /// # Errors
    ///
    /// [`Error::Needs`] if only the moments are known.
    pub fn partial_integral(&self, p: &Polynomial) -> Result<PartialIntegral, Error> {
        Ok(self.require_weight("a partial integral")?.partial_integral(p))
    }

    /// `αₙ` and `βₙ` for `n < terms`.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] unless `terms` is from 1 to [`MAX_DEGREE`]. From moments,
    /// [`Error::MissingMoment`] unless they reach `2·terms − 1`, [`Error::Unattainable`] if no
    /// distribution has them, and [`Error::FiniteSupport`] if one of fewer than `terms` points does.
    pub fn recurrence(&self, terms: usize) -> Result<Recurrence, Error> {
        Error::unless_within("the number of terms", terms, 1..=MAX_DEGREE)?;
        self.recurrence_through(terms - 1, 2 * terms - 1)
    }

    /// The recurrence to `degree`, from moments to `least_power` or, if known, to `2·degree + 1`.
    pub(crate) fn recurrence_through(
        &self,
        degree: usize,
        least_power: usize,
    ) -> Result<Recurrence, Error> {
        match &self.0 {
            Source::Family { weight, .. } | Source::Pair(weight) => Ok(weight.recurrence(degree)),
            Source::Moments(known) => {
                let power = (known.len() - 1).clamp(least_power, 2 * degree + 1);
                Recurrence::from_moments(&self.moments(power)?)
            }
        }
    }

    /// For each `n` below `degree`, the textbook leading coefficient of `n + 1` over that of `n`.
    pub(crate) fn textbook_ratios(&self, degree: usize) -> Result<Vec<Rational>, Error> {
        let (family, interval) = self
            .as_family()
            .ok_or(Error::Needs { what: "the textbook normalisation", needs: "a named family" })?;
        let (mut ratios, shrink) =
            (family.leading_ratios(degree)?, stretch(family, interval).recip());
        if !shrink.is_one() {
            ratios.iter_mut().for_each(|ratio| *ratio = product(ratio, &shrink));
        }
        Ok(ratios)
    }

    pub(crate) fn weight(&self) -> Option<&Weight> {
        match &self.0 {
            Source::Family { weight, .. } | Source::Pair(weight) => Some(weight),
            Source::Moments(_) => None,
        }
    }

    pub(crate) fn require_weight(&self, what: &'static str) -> Result<&Weight, Error> {
        self.weight().ok_or(Error::Needs { what, needs: "a named family or a Pearson pair" })
    }
}

/// How much longer `interval` is than the family's own.
fn stretch(family: &Family, [low, high]: &[Rational; 2]) -> Rational {
    let [standard_low, standard_high] = family.standard_interval();
    (high - low) / (standard_high - standard_low)
}

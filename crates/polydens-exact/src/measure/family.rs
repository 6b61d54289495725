//! The classical families by name.

use std::fmt;
use std::str::FromStr;

use num_traits::{One, Zero};

use crate::arithmetic::fraction::{ratio, whole};
use crate::{Error, Pearson, Rational, parse_rational};

/// A classical family, with the parameters of the textbooks.
///
/// ```
/// use polydens_exact::Family;
///
/// let family: Family = "Jacobi: 0.5, 7/3".parse()?;
/// assert_eq!(family.to_string(), "jacobi:1/2,7/3");
/// let error = "laguerre:-1".parse::<Family>().unwrap_err();
/// assert_eq!(error.to_string(), "Laguerre's α must be above -1, but is -1");
/// # Ok::<(), polydens_exact::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Family {
    /// `legendre`: weight 1 on (−1, 1).
    Legendre,
    /// `chebyshev-t`, the first kind: weight `1 / √(1 − x²)`.
    ChebyshevT,
    /// `chebyshev-u`, the second kind: weight `√(1 − x²)`.
    ChebyshevU,
    /// `gegenbauer:λ`: weight `(1 − x²)^(λ − 1/2)`, with `λ > −1/2`.
    Gegenbauer(Rational),
    /// `jacobi:α,β`: weight `(1 − x)^α (1 + x)^β`, with `α, β > −1`.
    Jacobi(Rational, Rational),
    /// `laguerre:α`, or `laguerre` for `α = 0`: weight `x^α exp(−x)` for `x > 0`, with `α > −1`.
    Laguerre(Rational),
    /// `hermite`, the physicists': weight `exp(−x²)`.
    Hermite,
    /// `hermite-e`, the probabilists': weight `exp(−x²/2)`.
    HermiteE,
}

fn half() -> Rational {
    whole(2).recip()
}

impl Family {
    /// The two points that [`Measure::family_on`](crate::Measure::family_on) moves: (0, 1) for
    /// Laguerre and (−1, 1) for the others.
    pub fn standard_interval(&self) -> [Rational; 2] {
        [whole(if matches!(self, Self::Laguerre(_)) { 0 } else { -1 }), whole(1)]
    }

    pub(crate) fn pair(&self) -> Result<Pearson<Rational>, Error> {
        let shape = |name, exponent: &Rational| {
            if *exponent <= whole(-1) {
                return Err(Error::parameter(name, exponent, "above -1"));
            }
            Ok(exponent + whole(1))
        };
        let beta = |p, q| Pearson::beta(p, q, whole(-1), whole(1));
        let symmetric = |p: Rational| beta(p.clone(), p);
        Ok(match self {
            Self::Legendre => symmetric(whole(1)),
            Self::ChebyshevT => symmetric(half()),
            Self::ChebyshevU => symmetric(whole(1) + half()),
            Self::Gegenbauer(lambda) if *lambda <= -half() => {
                return Err(Error::parameter("Gegenbauer's λ", lambda, "above -1/2"));
            }
            Self::Gegenbauer(lambda) => symmetric(lambda + half()),
            Self::Jacobi(a, b) => beta(shape("Jacobi's β", b)?, shape("Jacobi's α", a)?),
            Self::Laguerre(a) => Pearson::gamma(shape("Laguerre's α", a)?, whole(1), whole(0)),
            Self::Hermite => Pearson::normal(whole(0), half()),
            Self::HermiteE => Pearson::normal(whole(0), whole(1)),
        })
    }

    /// The textbook leading coefficient of degree `n + 1`, over that of degree `n`.
    pub(crate) fn leading_ratio(&self, n: usize) -> Result<Rational, Error> {
        Ok(match self {
            Self::Legendre => Rational::new((2 * n + 1).into(), (n + 1).into()),
            Self::ChebyshevT if n == 0 => Rational::one(),
            Self::ChebyshevT | Self::ChebyshevU | Self::Hermite => whole(2),
            Self::Gegenbauer(lambda) if lambda.is_zero() => {
                let allowed = "other than 0 in the textbook normalisation (use chebyshev-t)";
                return Err(Error::parameter("Gegenbauer's λ", lambda, allowed));
            }
            Self::Gegenbauer(lambda) => (lambda + whole(n)) * whole(2) / whole(n + 1),
            // Cancelled by hand: the general form is 0/0 at α + β = −1.
            Self::Jacobi(a, b) if n == 0 => (a + b) * half() + whole(1),
            Self::Jacobi(a, b) => {
                let (sum, unit) = (a + b).into_raw();
                let plus = |k: usize| &sum + &unit * k;
                ratio(&(plus(2 * n + 1) * plus(2 * n + 2)), &(plus(n + 1) * &unit * (2 * n + 2)))
            }
            Self::Laguerre(_) => -whole(n + 1).recip(),
            Self::HermiteE => Rational::one(),
        })
    }
}

/// Ignores case, and hyphens and underscores in the name.
impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, parameters) = match text.split_once(':') {
            Some((name, list)) => (name, list.split(',').map(parse_rational).collect()),
            None => (text, Ok(Vec::new())),
        };
        let name = name.trim().to_lowercase().replace(['-', '_'], "");
        let family = match (name.as_str(), parameters?.as_slice()) {
            ("legendre", []) => Self::Legendre,
            ("chebyshevt" | "chebyshev1" | "chebyshev", []) => Self::ChebyshevT,
            ("chebyshevu" | "chebyshev2", []) => Self::ChebyshevU,
            ("gegenbauer", [lambda]) => Self::Gegenbauer(lambda.clone()),
            ("jacobi", [a, b]) => Self::Jacobi(a.clone(), b.clone()),
            ("laguerre", []) => Self::Laguerre(Rational::zero()),
            ("laguerre", [a]) => Self::Laguerre(a.clone()),
            ("hermite", []) => Self::Hermite,
            ("hermitee", []) => Self::HermiteE,
            _ => {
                let allowed = "legendre, chebyshev-t, chebyshev-u, gegenbauer:L, jacobi:A,B, \
                    laguerre, laguerre:A, hermite or hermite-e";
                return Err(Error::parameter("the family", format!("{text:?}"), allowed));
            }
        };
        family.pair()?;
        Ok(family)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Legendre => write!(formatter, "legendre"),
            Self::ChebyshevT => write!(formatter, "chebyshev-t"),
            Self::ChebyshevU => write!(formatter, "chebyshev-u"),
            Self::Gegenbauer(lambda) => write!(formatter, "gegenbauer:{lambda}"),
            Self::Jacobi(a, b) => write!(formatter, "jacobi:{a},{b}"),
            Self::Laguerre(a) if a.is_zero() => write!(formatter, "laguerre"),
            Self::Laguerre(a) => write!(formatter, "laguerre:{a}"),
            Self::Hermite => write!(formatter, "hermite"),
            Self::HermiteE => write!(formatter, "hermite-e"),
        }
    }
}

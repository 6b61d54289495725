//! The classical families with rational parameters: their domain and their names.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use crate::arithmetic::Short;
use crate::arithmetic::fraction::whole;
use crate::{Error, FamilyOf, MAX_DEGREE, Rational, parse_rational};

/// A classical family, with rational parameters.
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
pub type Family = FamilyOf<Rational>;

impl Family {
    /// Refuses a parameter that leaves the weight without a finite integral.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let exponent = |name, value: &Rational| {
            if *value > whole(-1) { Ok(()) } else { Err(Error::parameter(name, value, "above -1")) }
        };
        match self {
            Self::Gegenbauer(lambda) if *lambda <= -whole(2).recip() => {
                Err(Error::parameter("Gegenbauer's λ", lambda, "above -1/2"))
            }
            Self::Jacobi(a, b) => exponent("Jacobi's α", a).and(exponent("Jacobi's β", b)),
            Self::Laguerre(a) => exponent("Laguerre's α", a),
            _ => Ok(()),
        }
    }

    /// [`leading_ratio`](Self::leading_ratio) for each `n` below `degree`.
    pub(crate) fn leading_ratios(&self, degree: usize) -> Result<Vec<Rational>, Error> {
        if let Self::Gegenbauer(lambda) = self
            && lambda.is_zero()
        {
            let allowed = "other than 0 in the textbook normalisation (use chebyshev-t)";
            return Err(Error::parameter("Gegenbauer's λ", lambda, allowed));
        }
        // With 16-bit parameters and degrees, no term of the formulas outgrows 128 bits.
        const { assert!(MAX_DEGREE < 1 << 11) };
        let mut fits = true;
        let mut narrow = |n: &BigInt| {
            let short = n.to_i16();
            fits &= short.is_some();
            short.map_or(1, i128::from)
        };
        let small = self.map(|r| Short(narrow(r.numer()), narrow(r.denom())));
        let ratio = |n| if fits { small.leading_ratio(n).reduced() } else { self.leading_ratio(n) };
        Ok((0..degree).map(ratio).collect())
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
        family.check()?;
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

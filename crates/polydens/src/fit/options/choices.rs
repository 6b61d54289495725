//! The settings that are one of a few choices, and how each is written as text.

use std::fmt;
use std::str::FromStr;

use polydens_estimate::Choice;

use crate::{Error, Result};

/// Gives an enum of settings its names as text.
macro_rules! named {
    ($kind:ident, $what:literal, $allowed:literal, $($variant:ident $name:literal),*) => {
        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name),* })
            }
        }

        impl FromStr for $kind {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(Error::Usage(format!("the {} is {text:?}, but must be {}", $what, $allowed))),
                }
            }
        }
    };
}

/// An estimator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A mixture of chains of one-column conditionals: the most accurate on real tables.
    Auto,
    /// One series over all columns, whose coefficients are the polynomials' means.
    Moments,
    /// The posterior of one column's density given the rest, which gives credible bands.
    Bayes,
}

named!(Method, "method", "auto, moments or bayes", Auto "auto", Moments "moments", Bayes "bayes");

/// The prior of a Bayesian series' coefficients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prior {
    /// Normals that narrow as the degree grows.
    Decay,
    /// Standard normals on a bare series, with no warp, location or floor: the paper's model.
    Unit,
}

named!(Prior, "prior", "decay or unit", Decay "decay", Unit "unit");

/// How a column is modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers that may take any value, whatever grid the rows show.
    Continuous,
    /// Whole numbers.
    Integer,
    /// Labels, with no order.
    Category,
    /// Dates or times.
    Date,
}

named!(Kind, "kind", "continuous, integer, category or date", Continuous "continuous", Integer "integer", Category "category", Date "date");

/// Time against accuracy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// A small model, from fewer rows.
    Quick,
    /// A large model only where held-out rows show that it pays.
    #[default]
    Normal,
    /// A model of any size that the rows support.
    Thorough,
}

named!(Effort, "effort", "quick, normal or thorough", Quick "quick", Normal "normal", Thorough "thorough");

impl Effort {
    pub(in crate::fit) fn level(self) -> polydens_estimate::Effort {
        match self {
            Self::Quick => polydens_estimate::Effort::Quick,
            Self::Normal => polydens_estimate::Effort::Normal,
            Self::Thorough => polydens_estimate::Effort::Thorough,
        }
    }
}

/// A family of reference density. Parameters that are left out are fitted.
///
/// As text it is `uniform`, `beta:P,Q`, `gamma:SHAPE,SCALE` or `normal:MEAN,SD`, or a name alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReferenceChoice {
    /// Uniform between the bounds, or just beyond the rows where a bound is missing.
    Uniform,
    /// Beta with shapes `(p, q)`, on the same interval.
    Beta(Option<(f64, f64)>),
    /// Gamma with `(shape, scale)`, from the lower bound or else from 0.
    Gamma(Option<(f64, f64)>),
    /// Normal with `(mean, sd)`.
    Normal(Option<(f64, f64)>),
}

impl ReferenceChoice {
    pub(in crate::fit) fn choice(self) -> Choice {
        match self {
            Self::Uniform => Choice::Uniform,
            Self::Beta(parameters) => Choice::Beta(parameters),
            Self::Gamma(parameters) => Choice::Gamma(parameters),
            Self::Normal(parameters) => Choice::Normal(parameters),
        }
    }
}

impl fmt::Display for ReferenceChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, parameters) = match *self {
            Self::Uniform => ("uniform", None),
            Self::Beta(parameters) => ("beta", parameters),
            Self::Gamma(parameters) => ("gamma", parameters),
            Self::Normal(parameters) => ("normal", parameters),
        };
        f.write_str(name)?;
        parameters.map_or(Ok(()), |(first, second)| write!(f, ":{first},{second}"))
    }
}

impl FromStr for ReferenceChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pair = |text: &str| {
            let (first, second) = text.split_once(',')?;
            first.trim().parse().ok().zip(second.trim().parse().ok())
        };
        let parts = text
            .split_once(':')
            .map_or(Some((text, None)), |(name, rest)| Some((name, Some(pair(rest)?))));
        match parts {
            Some(("uniform", None)) => Ok(Self::Uniform),
            Some(("beta", parameters)) => Ok(Self::Beta(parameters)),
            Some(("gamma", parameters)) => Ok(Self::Gamma(parameters)),
            Some(("normal", parameters)) => Ok(Self::Normal(parameters)),
            _ => Err(Error::Usage(format!(
                "the reference is {text:?}, but must be uniform, beta:P,Q, gamma:SHAPE,SCALE or \
                 normal:MEAN,SD; a name alone has its parameters fitted"
            ))),
        }
    }
}

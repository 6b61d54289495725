//! The settings of a fit, and how each is written as text.

use std::fmt;
use std::str::FromStr;

use polydens_estimate::Choice;

use crate::{Bounds, Degree, Error, Result};

/// The settings of a fit. The default needs none of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The estimator. With none it is [`Method::Auto`], unless a setting belongs to another.
    pub method: Option<Method>,
    /// Model only this column, given the rest.
    pub response: Option<String>,
    /// How much time [`Method::Auto`] spends, and how many rows [`Method::Bayes`] uses.
    pub effort: Option<Effort>,
    /// The columns to model, in place of all that look like variables. A response is added.
    pub columns: Option<Vec<String>>,
    /// Columns not to model.
    pub drop: Vec<String>,
    /// The kinds of some columns, in place of what is detected.
    pub kinds: Vec<(String, Kind)>,
    /// Labels seen fewer times are pooled as [`POOLED_LABEL`](crate::POOLED_LABEL), and not stored.
    pub min_count: Option<u64>,
    /// A column of relative row weights, which is not modelled.
    pub weights: Option<String>,
    /// The known support of some columns.
    pub bounds: Vec<(String, Bounds)>,
    /// The reference density of some columns.
    pub references: Vec<(String, ReferenceChoice)>,
    /// One order for all columns, or one for each, in place of selection.
    pub order: Option<Vec<usize>>,
    /// How orders make a set of terms. With `order`, the default is a tensor, or a total
    /// degree under [`Method::Bayes`].
    pub degree: Option<Degree>,
    /// Each term's degrees, column by column, in place of `order` and `degree`.
    pub terms: Option<Vec<Vec<usize>>>,
    /// Choose orders by this many random splits in halves, and report the checks of each order.
    pub splits: Option<usize>,
    /// Keep the signed series, which can be negative, in place of the nearest true density.
    pub signed: bool,
    /// The settings that only [`Method::Bayes`] has.
    pub bayes: BayesOptions,
    /// The seed of everything random.
    pub seed: u64,
}

/// The settings of [`Method::Bayes`]. Any of them implies it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BayesOptions {
    /// The draws of each chain. By default 500, doubled until the chains converge, within a limit.
    pub draws: Option<usize>,
    /// The sweeps that tune each chain; 300 by default.
    pub warmup: Option<usize>,
    /// The number of chains; 4 by default.
    pub chains: Option<usize>,
    /// The coefficients' prior; [`Prior::Decay`] by default.
    pub prior: Option<Prior>,
    /// What each term costs in log prior: by default 0, or 1 for a bare series.
    pub term_penalty: Option<f64>,
    /// The highest total degree of the terms that come and go; 15 by default.
    pub pool: Option<usize>,
}

impl Options {
    /// The estimator for rows, once the other settings are known to suit it.
    pub(super) fn method_for_rows(&self) -> Result<Method> {
        if self.is_bayesian() {
            return self.check_bayes().map(|()| Method::Bayes);
        }
        let shaped = self.order.is_some() || self.degree.is_some() || self.terms.is_some();
        let for_moments =
            shaped || self.signed || self.splits.is_some() || !self.references.is_empty();
        match self.method {
            Some(Method::Auto) if for_moments => Err(Error::usage(
                "references, orders, degrees, splits and the signed form are for the method moments",
            )),
            Some(Method::Auto) => Ok(Method::Auto),
            None if !for_moments => Ok(Method::Auto),
            _ => self.check_moments().map(|()| Method::Moments),
        }
    }

    pub(super) fn is_bayesian(&self) -> bool {
        self.method == Some(Method::Bayes) || self.bayes != BayesOptions::default()
    }

    /// Whether a Bayesian series sits on fixed references, and not on a link.
    pub(super) fn is_bare(&self) -> bool {
        self.bayes.prior == Some(Prior::Unit) || !self.references.is_empty() || self.terms.is_some()
    }

    fn check_bayes(&self) -> Result<()> {
        let is_fixed = self.order.is_some() || self.terms.is_some();
        let refusals = [
            (
                self.method.is_some_and(|method| method != Method::Bayes),
                "draws, warm-up, chains, a prior, a term penalty and a pool are for the method bayes",
            ),
            (self.response.is_none(), "the method bayes needs a response"),
            (
                self.signed || self.splits.is_some(),
                "splits and the signed form are for the method moments",
            ),
            (
                is_fixed && (self.bayes.pool.is_some() || self.bayes.term_penalty.is_some()),
                "a pool and a term penalty are for terms that vary, and an order fixes them",
            ),
            (
                self.degree.is_some() && !is_fixed && !self.is_bare(),
                "a kind of degree needs an order, or a bare series",
            ),
        ];
        refusals
            .into_iter()
            .find(|refusal| refusal.0)
            .map_or(Ok(()), |refusal| Err(Error::usage(refusal.1)))
    }

    /// Refuses the settings that the moment estimator cannot follow.
    pub(super) fn check_moments(&self) -> Result<()> {
        if self.is_bayesian() {
            return Err(Error::usage("the method bayes and its settings need rows"));
        }
        if self.method == Some(Method::Auto) || self.response.is_some() || self.effort.is_some() {
            return Err(Error::usage(
                "the method auto, a response and an effort need rows, and none of the settings of the method moments",
            ));
        }
        Ok(())
    }

    /// Refuses the settings that only rows can follow, when the fit is to `something` else.
    pub(super) fn forbid_row_settings(&self, something: &str) -> Result<()> {
        self.check_moments()?;
        forbid(something, "choice of columns", self.columns.is_some() || !self.drop.is_empty())?;
        forbid(something, "kinds", !self.kinds.is_empty() || self.min_count.is_some())?;
        forbid(something, "weights", self.weights.is_some())?;
        forbid(something, "splits", self.splits.is_some())
    }
}

pub(super) fn forbid(something: &str, setting: &str, is_set: bool) -> Result<()> {
    if is_set {
        Err(Error::Usage(format!("a fit to {something} takes no {setting}")))
    } else {
        Ok(())
    }
}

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
    pub(super) fn level(self) -> polydens_estimate::Effort {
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
    pub(super) fn choice(self) -> Choice {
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

//! The settings of a fit, and which of them go together.

mod choices;

pub use self::choices::{Effort, Kind, Method, Prior, ReferenceChoice};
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
        match refusals.into_iter().find(|&(applies, _)| applies) {
            Some((_, cause)) => Err(Error::usage(cause)),
            None => Ok(()),
        }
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

    /// Refuses the settings that only rows can follow, when the fit is to another `input`.
    pub(super) fn forbid_row_settings(&self, input: &str) -> Result<()> {
        self.check_moments()?;
        forbid(input, "choice of columns", self.columns.is_some() || !self.drop.is_empty())?;
        forbid(input, "kinds", !self.kinds.is_empty() || self.min_count.is_some())?;
        forbid(input, "weights", self.weights.is_some())?;
        forbid(input, "splits", self.splits.is_some())
    }
}

/// Refuses a `setting` that is set, in a fit to this kind of `input`.
pub(super) fn forbid(input: &str, setting: &str, is_set: bool) -> Result<()> {
    if is_set { Err(Error::Usage(format!("a fit to {input} takes no {setting}"))) } else { Ok(()) }
}

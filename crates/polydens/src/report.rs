//! What a fit found on its way. It is stored with the model, so its fields are part of the format.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// How a model came to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The name of the method.
    pub method: String,
    /// What it was fitted to.
    pub origin: Origin,
    /// How many of the rows the fit used, if it took a sample or some lacked the response.
    pub sampled_rows: Option<u64>,
    /// How many of the rows had gaps, and counted all the same.
    #[serde(default)]
    pub rows_with_gaps: u64,
    /// For a series, the name of the rule that shaped the index set, or `listed`.
    pub degree: Option<String>,
    /// The weight of the roughness penalty, for a squared series from rows.
    pub penalty: Option<f64>,
    /// If orders were chosen: for each column, the estimated loss at each of its orders.
    pub order_losses: Vec<Vec<f64>>,
    /// If splits were asked for: the checks of each common order.
    pub order_checks: Vec<OrderCheck>,
    /// For the method bayes, how its chains went.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub posterior: Option<Arc<PosteriorReport>>,
    /// The columns that were not modelled, although no option left them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    /// What in the data may be a slip.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// How a posterior was sampled, and how far to trust its draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PosteriorReport {
    /// The name of the coefficients' prior.
    pub prior: String,
    /// The number of chains.
    pub chains: usize,
    /// The sweeps that tuned each.
    pub warmup: usize,
    /// The draws of each, of which the model keeps some.
    pub draws: usize,
    /// Whether R-hat is at most 1.05, and both effective sizes at least 100.
    pub converged: bool,
    /// The worst split rank R-hat, over the coefficients or, if terms vary, over some rows' densities.
    pub r_hat: f64,
    /// The least effective number of draws for the middle of those.
    pub bulk_size: f64,
    /// The same for their 5% and 95% quantiles.
    pub tail_size: f64,
    /// The trajectories that were cut short by an exploding error.
    pub divergences: u64,
    /// The share of the proposed births that were accepted, if there were any.
    pub birth_acceptance: Option<f64>,
    /// The same of deaths.
    pub death_acceptance: Option<f64>,
    /// The same of swaps of one term for another.
    pub swap_acceptance: Option<f64>,
    /// Every term that some draw had.
    pub terms: Vec<TermProbability>,
}

impl PosteriorReport {
    /// What to tell whoever uses a model whose chains have not converged.
    pub const NOT_CONVERGED: &str = "the chains have not converged, so the model's answers and bands \
        may be wrong; fit it again with more draws and warm-up, or fewer covariates";
}

/// A term, and the share of the draws that have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TermProbability {
    /// The term in words, such as `location: P2(x)`.
    pub term: String,
    /// Its posterior probability.
    pub probability: f64,
}

/// A column that a fit passed over. None of its values is kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetAside {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub reason: Reason,
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} has {}", self.name, self.reason)
    }
}

/// What a column holds that keeps it out of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Only gaps.
    Empty,
    /// Numbers that count the rows.
    RowNumbers,
    /// Numbers or names that seldom repeat.
    Identifiers,
    /// Sentences.
    FreeText,
    /// More labels than are modelled unasked.
    ManyLabels,
    /// Labels, under the moment estimator or a bare Bayesian series.
    Labels,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "no values",
            Self::RowNumbers => "row numbers",
            Self::Identifiers => "identifiers",
            Self::FreeText => "free text",
            Self::ManyLabels => "too many labels, unless a minimum count pools the rare ones",
            Self::Labels => "labels, which the method moments and a bare series do not take",
        })
    }
}

#[cfg(feature = "fit")]
impl Report {
    pub(crate) fn new(method: String, origin: Origin) -> Self {
        Self {
            method,
            origin,
            sampled_rows: None,
            rows_with_gaps: 0,
            degree: None,
            penalty: None,
            order_losses: Vec::new(),
            order_checks: Vec::new(),
            posterior: None,
            set_aside: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// What a model was fitted to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// Rows, or a sketch of them.
    Rows {
        /// The rows that were used.
        rows: u64,
        /// The number of equally weighted rows that they are worth.
        effective_rows: f64,
        /// The rows that were left out for their gaps: any gap for a series, and otherwise all.
        incomplete_rows: u64,
    },
    /// Known moments.
    Moments {
        /// The moments that the model has, not counting the zeroth.
        moments: usize,
        /// The moments that had too few digits to use.
        lost_to_rounding: usize,
        /// The most that rounding can have moved an orthonormal coefficient.
        uncertainty: f64,
    },
}

/// How the signed series of one common order fares. Losses are `∫(f̂ − f)²/w`, less a constant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrderCheck {
    /// The order of every column.
    pub order: usize,
    /// The loss as the closed form estimates it.
    pub closed_form: f64,
    /// The loss, averaged over random splits in halves.
    pub splits: f64,
    /// The standard error of that average.
    pub standard_error: f64,
    /// The largest distance between the series' CDF and the rows' own.
    pub kolmogorov_smirnov: f64,
}

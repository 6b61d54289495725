//! What a fit found on its way. It is stored with the model, so its fields are part of the format.

use serde::{Deserialize, Serialize};

/// How a model came to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The name of the method.
    pub method: String,
    /// What it was fitted to.
    pub origin: Origin,
    /// How many of the rows the fit used, if it took a sample of them.
    pub sampled_rows: Option<u64>,
    /// For a series, the name of the rule that shaped the index set, or `listed`.
    pub degree: Option<String>,
    /// The weight of the roughness penalty, for a squared series from rows.
    pub penalty: Option<f64>,
    /// If orders were chosen: for each column, the estimated loss at each of its orders.
    pub order_losses: Vec<Vec<f64>>,
    /// If splits were asked for: the checks of each common order.
    pub order_checks: Vec<OrderCheck>,
}

#[cfg(feature = "fit")]
impl Report {
    pub(crate) fn new(method: String, origin: Origin) -> Self {
        Self {
            method,
            origin,
            sampled_rows: None,
            degree: None,
            penalty: None,
            order_losses: Vec::new(),
            order_checks: Vec::new(),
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
        /// The rows that were left out for having a gap.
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

//! Fitting a model to known moments.

use polydens_estimate::{Fit, Terms, fit_known};
use polydens_exact::Moments;

use super::moments::model;
use super::options::forbid;
use super::{Kinds, Setup};
use crate::error::check_distinct;
use crate::{Error, Model, Options, Origin, Result};

/// Raw moments `E[x₁^i₁ x₂^i₂ …]` of named columns.
#[derive(Clone, Debug)]
pub struct KnownMoments {
    names: Vec<String>,
    moments: Moments,
}

impl KnownMoments {
    /// Reads rows of each column's power, and a value such as `3/8` or `0.375`.
    ///
    /// Fractions and integers are exact. Decimals are taken as rounded, unless none has more than
    /// three significant digits.
    ///
    /// # Errors
    ///
    /// If a name or a row's powers are repeated, or a value is not a number.
    pub fn parse(
        names: Vec<String>,
        rows: impl IntoIterator<Item = (Vec<usize>, impl AsRef<str>)>,
    ) -> Result<Self> {
        check_distinct(&names)?;
        let moments = Moments::parse(names.len(), rows).map_err(|error| explain(&names, error))?;
        Ok(Self { names, moments })
    }

    /// The moments, without their columns' names.
    pub fn as_exact(&self) -> &Moments {
        &self.moments
    }
}

/// Fits a smooth density that has the `known` moments, or their signed expansion.
///
/// With no order, it uses every moment that has all lower ones beside it, and digits enough.
///
/// # Errors
///
/// If the options are wrong or need rows, the order needs a moment that is missing or too coarsely
/// rounded, or no density on the support has the moments.
///
/// ```
/// use polydens::{KnownMoments, Options, Table};
///
/// let known = KnownMoments::parse(vec!["x".into()], [(vec![1], "2/7"), (vec![2], "3/28")])?;
/// let options = Options { bounds: vec![("x".into(), "0:1".parse()?)], ..Options::default() };
/// let model = polydens::fit_moments(&known, &options)?;
/// assert!((model.query().summaries(&Table::blank(1))?[0].mean - 2.0 / 7.0).abs() < 1e-10);
/// # Ok::<(), polydens::Error>(())
/// ```
pub fn fit_moments(known: &KnownMoments, options: &Options) -> Result<Model> {
    options.forbid_row_settings("known moments")?;
    forbid(
        "known moments",
        "degree without an order",
        options.degree.is_some() && options.order.is_none(),
    )?;
    let setup = Setup::new(Kinds::numbers(known.names.clone()), options, false)?;
    let axes =
        setup.axes(|j| setup.choices[j].fit_to_moments(setup.supports[j], &known.moments, j))?;
    let fixed = setup.fixed.as_ref().map(|terms| terms.index_set(axes.len())).transpose()?;
    let fit =
        fit_known(&known.moments, &axes, fixed, options.signed).map_err(|error| match error {
            polydens_estimate::Error::Moments(error) => explain(&known.names, error),
            other => other.into(),
        })?;
    let (lost_to_rounding, uncertainty) = (fit.lost_to_rounding, fit.uncertainty);
    let origin = Origin::Moments { moments: fit.matched.len() - 1, lost_to_rounding, uncertainty };
    let terms = setup.fixed.unwrap_or(Terms::Listed(fit.matched));
    let fit = Fit { series: fit.series, profiles: Vec::new(), penalty: None };
    Ok(model(&setup.kinds, fit, &terms, origin, &[]))
}

fn explain(names: &[String], error: polydens_exact::Error) -> Error {
    match error {
        polydens_exact::Error::Row { row, cause } => {
            Error::Data(format!("row {}: {cause}", row + 1))
        }
        polydens_exact::Error::Unattainable { column: Some(j), degree } => Error::Column {
            column: names[j].clone(),
            cause: format!("no distribution on its support has its moments up to degree {degree}"),
        },
        other => Error::Data(other.to_string()),
    }
}

//! Fitting the moment estimator to rows, and making a model of any of its fits.

use polydens_estimate::{Fit, RowFit, Survey, Terms};

use super::{Kinds, Setup, UsableRows};
use crate::distribution::Distribution;
use crate::{Method, Model, Options, OrderCheck, Origin, Report, Result, Source};

pub(super) fn fit<S: Source>(
    setup: &Setup,
    rows: &UsableRows<'_, S>,
    options: &Options,
) -> Result<Model> {
    let survey = rows.survey(Survey::new(setup.kinds.names.len(), options.seed))?;
    let (axes, terms) = setup.fitted(&survey)?;
    let job = RowFit { survey: &survey, axes: &axes, terms: &terms, signed: options.signed };
    let (fit, checks) = match options.splits {
        Some(splits) => job.run_with_splits(rows, splits, options.seed)?,
        None => (job.run(rows)?, Vec::new()),
    };
    Ok(model(&setup.kinds, fit, &terms, rows.origin(&survey), &checks))
}

pub(super) fn model(
    kinds: &Kinds,
    fit: Fit,
    terms: &Terms,
    origin: Origin,
    checks: &[polydens_estimate::OrderCheck],
) -> Model {
    let report = Report {
        degree: Some(degree_name(terms).to_owned()),
        penalty: fit.penalty,
        order_losses: fit.profiles,
        order_checks: checks.iter().map(stored).collect(),
        ..Report::new(Method::Moments.to_string(), origin)
    };
    kinds.model(Distribution::Series(fit.series), report)
}

pub(super) fn degree_name(terms: &Terms) -> &'static str {
    terms.degree().map_or("listed", |degree| degree.name())
}

/// The form that a model keeps, which needs no fitter to load.
fn stored(check: &polydens_estimate::OrderCheck) -> OrderCheck {
    OrderCheck {
        order: check.order,
        closed_form: check.closed_form,
        splits: check.splits,
        standard_error: check.standard_error,
        kolmogorov_smirnov: check.kolmogorov_smirnov,
    }
}

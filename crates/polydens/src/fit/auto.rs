//! Fitting the default estimator to rows.

use polydens_estimate::{MixtureFit, Survey};

use super::{Setup, UsableRows};
use crate::distribution::Distribution;
use crate::error::locate;
use crate::{Error, Method, Model, Options, Progress, Report, Result, Source};

pub(super) fn fit<S: Source>(
    setup: &Setup,
    rows: &UsableRows<'_, S>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Model> {
    let (names, effort) = (&setup.kinds.names, options.effort.unwrap_or_default().level());
    let response = options.response.as_ref().map(|name| locate(name, names)).transpose()?;
    let survey = rows.survey(Survey::with_sample_limit(
        names.len(),
        options.seed,
        effort.sample_limit(names.len()),
    ))?;
    let job = MixtureFit {
        supports: &setup.supports,
        measures: &setup.kinds.measures,
        response,
        effort,
        is_bootstrap: rows.is_bootstrapped(),
        seed: options.seed,
    };
    let fitted = job.run(&survey, progress).map_err(|error| name_column(error, names))?;
    let report = report(Method::Auto, rows, &survey, fitted.rows);
    Ok(setup.kinds.model(Distribution::Mixture(fitted.mixture), report))
}

/// The error, under the name of any column that it is about.
pub(super) fn name_column(error: polydens_estimate::Error, names: &[String]) -> Error {
    match error {
        polydens_estimate::Error::Unwarpable(j) | polydens_estimate::Error::NoValue(j) => {
            Error::Column { column: names[j].clone(), cause: error.to_string() }
        }
        other => other.into(),
    }
}

/// The report of a fit that `used` so many of the surveyed rows.
pub(super) fn report<S: Source>(
    method: Method,
    rows: &UsableRows<'_, S>,
    survey: &Survey,
    used: usize,
) -> Report {
    Report {
        sampled_rows: Some(used as u64).filter(|&sampled| sampled < survey.rows()),
        rows_with_gaps: rows.with_gaps(),
        ..Report::new(method.to_string(), rows.origin(survey))
    }
}

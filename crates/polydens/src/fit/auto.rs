//! Fitting the default estimator to rows.

use polydens_estimate::{MixtureFit, Survey};

use super::{Setup, UsableRows};
use crate::distribution::Distribution;
use crate::error::locate;
use crate::{Method, Model, Options, Progress, Result, Source};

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
    let fitted = job.run(&survey, progress).map_err(|error| setup.name_column(error))?;
    let report = rows.report(Method::Auto, &survey, fitted.rows);
    Ok(setup.kinds.model(Distribution::Mixture(fitted.mixture), report))
}

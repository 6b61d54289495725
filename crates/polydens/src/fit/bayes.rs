//! Sampling the posterior of a conditional density.

mod covariates;
mod names;

use polydens_basis::IndexSet;
use polydens_bayes::{LinkModel, Moves, Posterior, Run, SeriesModel, Settings, Spread};
use polydens_dist::Ensemble;
use polydens_estimate::{MixtureFit, Survey};

use super::{Setup, UsableRows};
use crate::distribution::Distribution;
use crate::error::locate;
use crate::{Degree, Effort, Error, Method, Model, Options, Prior, Progress, Report, Result};
use crate::{PosteriorReport, Source, TermProbability, limits};

/// The paper's pool has this total degree. A bare series' default is lowered to fit this many terms.
const POOL_DEGREE: usize = 15;
const POOL_TERMS: usize = 1000;
/// The paper's penalty. A link needs none, as its terms' own weights keep it sparse.
const BARE_PENALTY: f64 = 1.0;
/// More than this share of divergent trajectories earns a warning.
const MOST_DIVERGENT: f64 = 0.05;

/// What both kinds of model are fitted from.
struct Job<'a> {
    setup: &'a Setup,
    options: &'a Options,
    survey: &'a Survey,
    response: usize,
    progress: Progress<'a>,
}

/// A posterior that has been sampled.
struct Sampled {
    predictive: Distribution,
    run: Run,
    term_names: Vec<String>,
    rows_used: usize,
}

pub(super) fn fit<S: Source>(
    setup: &Setup,
    rows: UsableRows<'_, S>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Model> {
    let (names, settings) = (&setup.kinds.names, settings(options));
    settings.check()?;
    let response = locate(options.response.as_deref().unwrap_or_default(), names)?;
    let rows = if options.is_bare() { rows } else { rows.keeping_gaps() };
    let limit = row_limit(options.effort.unwrap_or_default());
    let survey = rows.survey(Survey::with_sample_limit(names.len(), options.seed, limit))?;
    let job = Job { setup, options, survey: &survey, response, progress };
    let Sampled { predictive, run, term_names, rows_used } =
        if options.is_bare() { job.bare() } else { job.on_link() }?;

    let posterior = describe(&run, term_names, options);
    let sweeps = (posterior.chains * posterior.draws) as f64;
    let mut warnings = Vec::new();
    if !posterior.converged {
        warnings.push(PosteriorReport::NOT_CONVERGED.to_owned());
    }
    if run.divergences as f64 > MOST_DIVERGENT * sweeps {
        warnings
            .push("many trajectories diverged, so the draws may miss part of the posterior".into());
    }
    let report = rows.report(Method::Bayes, &survey, rows_used);
    let report = Report { posterior: Some(posterior.into()), warnings, ..report };
    Ok(setup.kinds.model(predictive, report))
}

fn settings(options: &Options) -> Settings {
    let (own, default) = (&options.bayes, Settings::default());
    Settings {
        chains: own.chains.unwrap_or(default.chains),
        warmup: own.warmup.unwrap_or(default.warmup),
        draws: own.draws,
        seed: options.seed,
    }
}

/// A table with this many rows or more is sampled, since every gradient passes over all that are kept.
fn row_limit(effort: Effort) -> usize {
    match effort {
        Effort::Quick => 2048,
        Effort::Normal => 10_240,
        Effort::Thorough => 102_400,
    }
}

impl Job<'_> {
    fn on_link(&self) -> Result<Sampled> {
        let Self { setup, options, response, .. } = *self;
        let (names, meanings) = (&setup.kinds.names, &setup.kinds.meanings);
        let fit = MixtureFit {
            supports: &setup.supports,
            measures: &setup.kinds.measures,
            response: Some(response),
            effort: polydens_estimate::Effort::Normal,
            is_bootstrap: false,
            seed: options.seed,
        };
        let start = fit.single_chain(self.survey).map_err(|error| setup.name_column(error))?;
        if start.mixture.response_links().next().is_none() {
            let cause = "the method bayes needs a response of numbers or dates that vary".into();
            return Err(Error::Column { column: names[response].clone(), cause });
        }
        let terms = match setup.fixed.clone() {
            Some(polydens_estimate::Terms::Fixed { degree, orders }) => {
                polydens_bayes::Terms::Fixed { degree, orders }
            }
            _ => polydens_bayes::Terms::Varying {
                degree: options.bayes.pool.unwrap_or(POOL_DEGREE),
                penalty: options.bayes.term_penalty.unwrap_or(0.0),
            },
        };
        let model = LinkModel::new(&start.mixture, &terms)?;
        let run = self.sample(&model.posterior(&slices(&start.columns), &start.weights)?)?;
        let mixture = model.mixture(&run.thinned(limits::SAVED_DRAWS))?;
        let name = |(part, factors)| names::of_link_term(part, factors, response, names, meanings);
        Ok(Sampled {
            predictive: Distribution::Mixture(mixture),
            run,
            term_names: model.terms().map(name).collect(),
            rows_used: start.weights.len(),
        })
    }

    fn bare(&self) -> Result<Sampled> {
        let Self { setup, options, survey, response, .. } = *self;
        let ((axes, _), names) = (setup.fitted(survey)?, &setup.kinds.names);
        let (terms, penalty) = match &setup.fixed {
            Some(terms) => (terms.index_set(names.len())?, None),
            None => (self.bare_pool()?, options.bayes.term_penalty.or(Some(BARE_PENALTY))),
        };
        let spread =
            if options.bayes.prior == Some(Prior::Unit) { Spread::Unit } else { Spread::Decay };
        let model = SeriesModel::new(axes.clone(), response, terms, spread, penalty)?;
        let (columns, weights) = survey.shuffled_sample(options.seed);
        let columns = slices(&columns);
        let run = self.sample(&model.posterior(&columns, &weights)?)?;
        let ensemble = Ensemble::new(model.series(&run.thinned(limits::SAVED_DRAWS))?, response)?;
        let covariates = covariates::fit(axes, response, survey, &columns, &weights)?;
        Ok(Sampled {
            predictive: Distribution::Ensemble(ensemble.with_covariates(covariates)?),
            run,
            term_names: model.terms().map(|term| names::of_series_term(term, names)).collect(),
            rows_used: weights.len(),
        })
    }

    fn bare_pool(&self) -> Result<IndexSet> {
        let degree = self.options.degree.unwrap_or(Degree::Total);
        let pool = |order: usize| IndexSet::new(degree, &vec![order; self.setup.kinds.names.len()]);
        let fits = |&order: &usize| pool(order).is_ok_and(|terms| terms.len() <= POOL_TERMS);
        let default = || (2..=POOL_DEGREE).take_while(fits).last().unwrap_or(1);
        pool(self.options.bayes.pool.unwrap_or_else(default)).map_err(Error::usage)
    }

    fn sample(&self, posterior: &Posterior) -> Result<Run> {
        Ok(posterior.sample(&settings(self.options), self.progress)?)
    }
}

fn slices(columns: &[Vec<f64>]) -> Vec<&[f64]> {
    columns.iter().map(Vec::as_slice).collect()
}

fn describe(run: &Run, names: Vec<String>, options: &Options) -> PosteriorReport {
    let acceptance =
        |Moves { proposed, accepted }| (proposed > 0).then(|| accepted as f64 / proposed as f64);
    let terms = run.term_probabilities(names.len()).into_iter().zip(names);
    let terms = terms.map(|(probability, term)| TermProbability { term, probability });
    PosteriorReport {
        prior: options.bayes.prior.unwrap_or(Prior::Decay).to_string(),
        chains: run.chains.len(),
        warmup: settings(options).warmup,
        draws: run.chains[0].len(),
        converged: run.convergence.is_reached(),
        r_hat: run.convergence.r_hat,
        bulk_size: run.convergence.bulk_size,
        tail_size: run.convergence.tail_size,
        divergences: run.divergences,
        birth_acceptance: acceptance(run.births),
        death_acceptance: acceptance(run.deaths),
        swap_acceptance: acceptance(run.swaps),
        terms: terms.filter(|term| term.probability > 0.0).collect(),
    }
}

impl From<polydens_bayes::Error> for Error {
    fn from(error: polydens_bayes::Error) -> Self {
        match error {
            polydens_bayes::Error::Setting { .. } => Self::usage(error),
            _ => Self::Data(error.to_string()),
        }
    }
}

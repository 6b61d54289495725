//! The model format.

use polydens_basis::Axis;
use polydens_dist::{Ensemble, Form, Series};
use serde::{Deserialize, Serialize};

use super::column::{self, Column, Columns};
use super::{Damage, check_draws, list_terms, mixture, open, read_terms, seal};
use crate::distribution::Distribution;
use crate::{Model, Report, Result, limits};

const FORMAT: &str = "polydens-model";

#[derive(Serialize, Deserialize)]
struct Body {
    columns: Vec<Column>,
    distribution: Stored,
    fit: Report,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum Stored {
    SignedSeries { terms: Vec<Vec<usize>>, coefficients: Vec<f64> },
    SquaredSeries { floor: f64, terms: Vec<Vec<usize>>, coefficients: Vec<f64> },
    Mixture(mixture::Mixture),
    LinkDraws(mixture::Draws),
    SeriesDraws(SeriesDraws),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SeriesDraws {
    response: usize,
    floor: f64,
    terms: Vec<Vec<usize>>,
    draws: Vec<Vec<f64>>,
    /// With none, the covariates follow their references.
    #[serde(skip_serializing_if = "Option::is_none")]
    covariates: Option<Covariates>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Covariates {
    floor: f64,
    terms: Vec<Vec<usize>>,
    coefficients: Vec<f64>,
}

pub(crate) fn write(model: &Model) -> String {
    let report = model.report();
    let (axes, distribution) = match model.distribution() {
        Distribution::Series(series) => {
            let (terms, coefficients) =
                (list_terms(series.terms()), series.coefficients().to_vec());
            let distribution = match series.form() {
                Form::Signed => Stored::SignedSeries { terms, coefficients },
                Form::Squared { floor } => Stored::SquaredSeries { floor, terms, coefficients },
            };
            (series.axes(), distribution)
        }
        Distribution::Ensemble(ensemble) => {
            (ensemble.draws()[0].axes(), Stored::SeriesDraws(write_draws(ensemble)))
        }
        Distribution::Mixture(chains) if report.posterior.is_some() => {
            (&[][..], Stored::LinkDraws(mixture::write_draws(chains)))
        }
        Distribution::Mixture(chains) => (&[][..], Stored::Mixture(mixture::write(chains))),
    };
    let columns = column::write(model.columns(), model.meanings(), axes);
    seal(FORMAT, Body { columns, distribution, fit: report.clone() })
}

fn write_draws(ensemble: &Ensemble) -> SeriesDraws {
    let floor =
        |series: &Series| if let Form::Squared { floor } = series.form() { floor } else { 0.0 };
    let (first, model) = (&ensemble.draws()[0], ensemble.covariates());
    SeriesDraws {
        response: ensemble.response(),
        floor: floor(first),
        terms: list_terms(first.terms()),
        draws: ensemble.draws().iter().map(|draw| draw.coefficients().to_vec()).collect(),
        covariates: (model.terms().len() > 1).then(|| Covariates {
            floor: floor(model),
            terms: list_terms(model.terms()),
            coefficients: model.coefficients().to_vec(),
        }),
    }
}

pub(crate) fn read(text: &str) -> Result<Model> {
    open(FORMAT, text, |Body { columns, distribution, fit }| {
        let Columns { names, meanings, axes } = column::read(columns)?;
        let has_draws = matches!(distribution, Stored::LinkDraws(_) | Stored::SeriesDraws(_));
        if has_draws != fit.posterior.is_some() {
            return Err("draws and the report of their posterior go together".into());
        }
        let distribution = read_distribution(distribution, names.len(), axes)?;
        Ok(Model::new(names, meanings, distribution, fit))
    })
}

fn read_distribution(
    distribution: Stored,
    columns: usize,
    axes: Vec<Axis>,
) -> Result<Distribution, Damage> {
    let series = |terms: &[Vec<usize>], coefficients, form| -> Result<Series, Damage> {
        Ok(Series::new(axes.clone(), read_terms(columns, terms)?, coefficients, form)?)
    };
    let chains = |chains: polydens_dist::mixture::Mixture| {
        if chains.domains().len() != columns || columns > limits::COLUMNS || !axes.is_empty() {
            return Err("a mixture needs one domain for each column, and no references".into());
        }
        Ok(Distribution::Mixture(chains))
    };
    match distribution {
        Stored::SignedSeries { terms, coefficients } => {
            series(&terms, coefficients, Form::Signed).map(Distribution::Series)
        }
        Stored::SquaredSeries { floor, terms, coefficients } => {
            series(&terms, coefficients, Form::Squared { floor }).map(Distribution::Series)
        }
        Stored::SeriesDraws(SeriesDraws { response, floor, terms, draws, covariates }) => {
            check_draws(draws.len())?;
            let draws = draws.into_iter().map(|draw| series(&terms, draw, Form::Squared { floor }));
            let mut ensemble = Ensemble::new(draws.collect::<Result<_, _>>()?, response)?;
            if let Some(Covariates { floor, terms, coefficients }) = covariates {
                let model = series(&terms, coefficients, Form::Squared { floor })?;
                ensemble = ensemble.with_covariates(model)?;
            }
            Ok(Distribution::Ensemble(ensemble))
        }
        Stored::Mixture(mixture) => chains(mixture::read(mixture)?),
        Stored::LinkDraws(draws) => chains(mixture::read_draws(draws)?),
    }
}

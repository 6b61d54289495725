//! The model format.

use polydens_basis::IndexSet;
use polydens_dist::{Form, Series};
use serde::{Deserialize, Serialize};

use super::column::{self, Column, Columns};
use super::{list_terms, mixture, open, read_terms, seal};
use crate::distribution::Either;
use crate::{Model, Report, Result};

const FORMAT: &str = "polydens-model";

#[derive(Serialize, Deserialize)]
struct Body {
    columns: Vec<Column>,
    distribution: Distribution,
    fit: Report,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum Distribution {
    SignedSeries { terms: Vec<Vec<usize>>, coefficients: Vec<f64> },
    SquaredSeries { floor: f64, terms: Vec<Vec<usize>>, coefficients: Vec<f64> },
    Mixture(mixture::Mixture),
}

pub(crate) fn write(model: &Model, report: &Report) -> String {
    let (axes, distribution) = match model.distribution() {
        Either::Series(series) => {
            let (terms, coefficients) =
                (list_terms(series.terms()), series.coefficients().to_vec());
            let distribution = match series.form() {
                Form::Signed => Distribution::SignedSeries { terms, coefficients },
                Form::Squared { floor } => {
                    Distribution::SquaredSeries { floor, terms, coefficients }
                }
            };
            (series.axes(), distribution)
        }
        Either::Mixture(chains) => (&[][..], Distribution::Mixture(mixture::write(chains))),
    };
    seal(
        FORMAT,
        Body {
            columns: column::write(model.columns(), model.meanings(), axes),
            distribution,
            fit: report.clone(),
        },
    )
}

pub(crate) fn read(text: &str) -> Result<Model> {
    open(FORMAT, text, |Body { columns, distribution, fit }| {
        let Columns { names, meanings, axes } = column::read(columns)?;
        let (terms, coefficients, form) = match distribution {
            Distribution::SignedSeries { terms, coefficients } => {
                (terms, coefficients, Form::Signed)
            }
            Distribution::SquaredSeries { floor, terms, coefficients } => {
                (terms, coefficients, Form::Squared { floor })
            }
            Distribution::Mixture(chains) => {
                let chains = mixture::read(chains)?;
                if chains.domains().len() != names.len()
                    || names.len() > IndexSet::MAX_COLUMNS
                    || !axes.is_empty()
                {
                    return Err(
                        "a mixture needs one domain for each column, and no references".into()
                    );
                }
                return Ok(Model::new(names, meanings, Either::Mixture(chains), fit));
            }
        };
        let terms = read_terms(names.len(), &terms)?;
        Ok(Model::new(
            names,
            meanings,
            Either::Series(Series::new(axes, terms, coefficients, form)?),
            fit,
        ))
    })
}

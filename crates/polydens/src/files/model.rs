//! The model format.

use polydens_dist::{Form, Series};
use serde::{Deserialize, Serialize};

use super::column::{self, Column};
use super::{list_terms, open, read_terms, seal};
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
}

pub(crate) fn write(model: &Model, report: &Report) -> String {
    let series = model.series();
    let (terms, coefficients) = (list_terms(series.terms()), series.coefficients().to_vec());
    let distribution = match series.form() {
        Form::Signed => Distribution::SignedSeries { terms, coefficients },
        Form::Squared { floor } => Distribution::SquaredSeries { floor, terms, coefficients },
    };
    seal(
        FORMAT,
        Body {
            columns: column::write(model.columns(), series.axes()),
            distribution,
            fit: report.clone(),
        },
    )
}

pub(crate) fn read(text: &str) -> Result<Model> {
    open(FORMAT, text, |Body { columns, distribution, fit }| {
        let (names, axes) = column::read(columns)?;
        let (terms, coefficients, form) = match distribution {
            Distribution::SignedSeries { terms, coefficients } => {
                (terms, coefficients, Form::Signed)
            }
            Distribution::SquaredSeries { floor, terms, coefficients } => {
                (terms, coefficients, Form::Squared { floor })
            }
        };
        let terms = read_terms(names.len(), &terms)?;
        Ok(Model::new(names, Series::new(axes, terms, coefficients, form)?, fit))
    })
}

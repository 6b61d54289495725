//! The sketch format.

use polydens_estimate::{Terms, Totals};
use serde::{Deserialize, Serialize};

use super::column::{self, Column, Columns};
use super::{list_terms, open, read_terms, seal};
use crate::{Result, SetAside, Sketch};

const FORMAT: &str = "polydens-sketch";

#[derive(Serialize, Deserialize)]
struct Body {
    columns: Vec<Column>,
    terms: StoredTerms,
    rows: u64,
    incomplete_rows: u64,
    squared_weight: f64,
    sums: Vec<f64>,
    squares: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<SetAside>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum StoredTerms {
    Select { degree: String, ceiling: Vec<usize> },
    Fixed { degree: String, orders: Vec<usize> },
    Listed { terms: Vec<Vec<usize>> },
}

pub(crate) fn write(sketch: &Sketch) -> String {
    let terms = match sketch.terms.clone() {
        Terms::Select { degree, ceiling } => {
            StoredTerms::Select { degree: degree.to_string(), ceiling }
        }
        Terms::Fixed { degree, orders } => {
            StoredTerms::Fixed { degree: degree.to_string(), orders }
        }
        Terms::Listed(terms) => StoredTerms::Listed { terms: list_terms(&terms) },
    };
    let Totals { rows, squared_weight, sums, squares } = sketch.sums.totals().clone();
    let body = Body {
        columns: column::write(&sketch.columns, &sketch.meanings, sketch.sums.axes()),
        terms,
        rows,
        incomplete_rows: sketch.incomplete_rows,
        squared_weight,
        sums,
        squares,
        set_aside: sketch.set_aside.clone(),
    };
    seal(FORMAT, body)
}

pub(crate) fn read(text: &str) -> Result<Sketch> {
    open(FORMAT, text, |body: Body| {
        let Columns { names: columns, meanings, axes } = column::read(body.columns)?;
        let terms = match body.terms {
            StoredTerms::Select { degree, ceiling } => {
                Terms::Select { degree: degree.parse()?, ceiling }
            }
            StoredTerms::Fixed { degree, orders } => {
                Terms::Fixed { degree: degree.parse()?, orders }
            }
            StoredTerms::Listed { terms } => Terms::Listed(read_terms(columns.len(), &terms)?),
        };
        let Body { rows, incomplete_rows, squared_weight, sums, squares, set_aside, .. } = body;
        let totals = Totals { rows, squared_weight, sums, squares };
        let index_set = terms.index_set(columns.len())?;
        let sums = polydens_estimate::Sketch::from_totals(axes, index_set, totals)?;
        Ok(Sketch { columns, meanings, set_aside, terms, sums, incomplete_rows })
    })
}

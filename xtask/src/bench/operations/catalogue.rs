//! The operations, as calls in Rust and on the command line. `operations.py` has the same in Python.

use std::hint::black_box;

use anyhow::Result;
use polydens::{Method, Model, Options, Query, Sketch};
use polydens_exact::{Measure, Normalisation, Table};

use super::workbench::Case;

pub struct Operation {
    pub name: &'static str,
    /// Its arguments, in which ROWS is the table, COUNT its length, and REST all columns but `c0`.
    pub call: &'static str,
    pub in_rust: fn(&Case<'_>) -> Result<()>,
    /// Whether it makes sense at so many rows and columns.
    pub suits: fn(usize, usize) -> bool,
    /// Whether its time grows in proportion to the rows.
    pub is_linear: bool,
}

const fn query(
    name: &'static str,
    call: &'static str,
    in_rust: fn(&Case<'_>) -> Result<()>,
) -> Operation {
    Operation { name, call, in_rust, suits: |_, _| true, is_linear: true }
}

impl Operation {
    const fn only(self, suits: fn(usize, usize) -> bool) -> Self {
        Self { suits, ..self }
    }

    /// One that samples a long table, or reads none.
    const fn bounded(self, suits: fn(usize, usize) -> bool) -> Self {
        Self { suits, is_linear: false, ..self }
    }
}

pub const OPERATIONS: [Operation; 17] = [
    query("fit", "fit ROWS", |case| fit(case, Method::Auto, false)).bounded(|rows, _| rows > 1),
    query("fit-response", "fit ROWS --response c0", |case| fit(case, Method::Auto, true))
        .bounded(|rows, columns| rows > 1 && columns > 1),
    query("fit-moments", "fit ROWS --method moments", |case| fit(case, Method::Moments, false))
        .bounded(|rows, columns| rows > 1 && (columns <= 3 || rows < 1_000_000)),
    query("fit-bayes", "fit ROWS --response c0 --method bayes", |case| {
        fit(case, Method::Bayes, true)
    })
    .bounded(|rows, columns| (2..1000).contains(&rows) && columns > 1),
    query("sketch", "sketch ROWS", |case| keep(Sketch::new(&case.rows, &Options::default())?))
        .only(|rows, _| rows > 1),
    query("logpdf", "logpdf joint.json ROWS", |case| keep(case.model()?.log_pdf(&case.rows)?)),
    query("logpdf-moments", "logpdf moments.json ROWS", |case| {
        keep(case.model()?.log_pdf(&case.rows)?)
    })
    .only(|_, columns| columns <= 3),
    query("marginal", "logpdf joint.json ROWS --of c0,c1", |case| {
        keep(case.model()?.query().of(["c0", "c1"])?.log_pdf(&case.rows)?)
    })
    .only(|_, columns| columns > 2),
    query("conditional", "logpdf joint.json ROWS --given REST", |case| {
        keep(given_rest(case)?.log_pdf(&case.rows)?)
    })
    .only(|_, columns| columns > 1),
    query("cdf", "cdf joint.json ROWS --of c0", |case| {
        keep(case.model()?.query().of(["c0"])?.cdf(&case.rows)?)
    }),
    query("quantile", "quantile response.json ROWS --p 0.1,0.9", |case| {
        keep(case.model()?.query().quantiles(&case.rows, &[0.1, 0.9])?)
    })
    .only(|_, columns| columns > 1),
    query("summary", "summary response.json ROWS", |case| {
        keep(case.model()?.query().summaries(&case.rows)?)
    })
    .only(|_, columns| columns > 1),
    query("sample", "sample joint.json -n COUNT", |case| {
        keep(case.model()?.sample(case.rows.len(), 0)?)
    }),
    query("impute", "impute HOLES --model joint.json", |case| {
        keep(case.model()?.impute(&case.rows)?)
    })
    .only(|_, columns| columns > 1),
    query("report", "report joint.json ROWS", |case| {
        keep(polydens_report::page(case.model()?, Some(&case.rows), 0)?)
    })
    .bounded(|rows, _| rows > 1),
    query("load", "logpdf joint.json ROWS", |case| {
        keep(Model::load(case.path("joint.json"))?.log_pdf(&case.rows)?)
    })
    .bounded(|rows, _| rows == 1),
    query("table", "table legendre --normalisation textbook --no-proof --degree COUNT", |case| {
        let legendre = Measure::family("legendre".parse()?)?;
        keep(Table::new(legendre.basis(Normalisation::Textbook, case.rows.len())?))
    })
    .bounded(|rows, columns| rows <= 200 && columns == 1),
];

pub fn options(method: Method, has_response: bool) -> Options {
    Options {
        method: Some(method),
        response: has_response.then(|| "c0".into()),
        ..Options::default()
    }
}

fn fit(case: &Case<'_>, method: Method, has_response: bool) -> Result<()> {
    keep(polydens::fit(&case.rows, &options(method, has_response))?)
}

fn given_rest(case: &Case<'_>) -> Result<Query> {
    Ok(case.model()?.query().given_columns(&case.model()?.columns()[1..])?)
}

fn keep<T>(answer: T) -> Result<()> {
    black_box(answer);
    Ok(())
}

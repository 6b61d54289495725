//! A marginal density's ratio to its reference: the polynomial part of every density.

use polydens_basis::{Block, IndexSet, Panels, Split, lanes};

use crate::workspace::Rows;
use crate::{Form, Series};

/// A series with some columns' values put in, which leaves a series in the others for each row.
#[derive(Debug)]
pub(crate) struct Contraction {
    pub split: Split,
    coefficients: Panels,
}

impl Contraction {
    pub fn new(split: Split, coefficients: &[f64]) -> Self {
        Self { coefficients: split.arrange(coefficients), split }
    }

    /// Puts `given` into the whole series.
    pub fn given(series: &Series, given: &[usize]) -> Self {
        Self::new(Split::new(series.terms(), given, &series.others(given)), series.scaled())
    }

    /// Fills `rows.remainder` from the left columns' tables.
    pub fn apply(&self, rows: &mut Rows) {
        let left = self.split.left().evaluate(rows.len(), &rows.tables, &mut rows.products);
        self.split.contract(left, &self.coefficients, &mut rows.remainder);
    }
}

/// The marginal on some columns, divided by their references.
#[derive(Debug)]
pub(crate) struct Factor {
    contraction: Contraction,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// No column is left to integrate, so the series has one value.
    Whole(Form),
    /// Integrating a square leaves the sum of its squared coefficients.
    SumOfSquares { floor: f64 },
}

impl Factor {
    pub fn new(series: &Series, columns: &[usize]) -> Self {
        let whole = |terms: &IndexSet, coefficients: &[f64]| Self {
            contraction: Contraction::new(Split::balanced(terms, columns), coefficients),
            kind: Kind::Whole(series.form()),
        };
        match series.form() {
            Form::Signed => {
                let (terms, coefficients) = series.signed_marginal(columns);
                whole(&terms, &coefficients)
            }
            _ if columns.len() == series.axes().len() => whole(series.terms(), series.scaled()),
            Form::Squared { floor } => Self {
                contraction: Contraction::given(series, columns),
                kind: Kind::SumOfSquares { floor },
            },
        }
    }

    /// Writes the factor for each row, from its columns' tables.
    pub fn evaluate(&self, rows: &mut Rows, out: &mut [f64]) {
        self.contraction.apply(rows);
        match self.kind {
            Kind::Whole(form) => {
                let right = self.contraction.split.right();
                let right = right.evaluate(rows.len(), &rows.tables, &mut rows.products);
                rows.remainder.row_dots(right, out);
                form.apply(out);
            }
            Kind::SumOfSquares { floor } => {
                rows.remainder.row_dots(&rows.remainder, out);
                lanes::map(out, |sum| sum + floor);
            }
        }
    }
}

impl Form {
    /// Turns values of the scaled series into values of the factor.
    pub(crate) fn apply(self, values: &mut [f64]) {
        if let Self::Squared { floor } = self {
            lanes::map(values, |value| value.mul_add(value, floor));
        }
    }
}

/// The factor of the given columns, which a conditional divides by.
#[derive(Debug)]
pub(crate) struct Divisor(Option<Factor>);

impl Divisor {
    pub fn new(series: &Series, given: &[usize]) -> Self {
        Self((!given.is_empty()).then(|| Factor::new(series, given)))
    }

    pub fn divide(&self, rows: &mut Rows, values: &mut [f64]) {
        if let Some(factor) = &self.0 {
            let spare = &mut [0.0; Block::ROWS][..values.len()];
            factor.evaluate(rows, spare);
            // Only a signed marginal can be zero; it then has no conditional.
            lanes::update(values, spare, |value, by| if by == 0.0 { 0.0 } else { value / by });
        }
    }
}

//! A batch of complete rows, borrowed column by column.

use polydens_basis::lanes;

use crate::Error;

/// Rows with a finite value in every column, and optionally positive weights.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    pub(crate) columns: &'a [&'a [f64]],
    pub(crate) weights: Option<&'a [f64]>,
}

impl<'a> Rows<'a> {
    /// Checks the rows. Weights are relative.
    ///
    /// # Errors
    ///
    /// If there is no column, the lengths differ, a value is not finite or a weight not positive.
    pub fn new(columns: &'a [&'a [f64]], weights: Option<&'a [f64]>) -> Result<Self, Error> {
        let len = columns.first().ok_or(Error::Rows)?.len();
        let finite =
            |values: &&[f64]| lanes::count(values, f64::is_finite) == len && values.len() == len;
        let positive = |weights: &[f64]| lanes::count(weights, |weight| weight > 0.0) == len;
        if columns.iter().chain(&weights).all(finite) && weights.is_none_or(positive) {
            Ok(Self { columns, weights })
        } else {
            Err(Error::Rows)
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.columns[0].len()
    }

    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    pub(crate) fn check_columns(&self, expected: usize) -> Result<(), Error> {
        if self.columns.len() == expected { Ok(()) } else { Err(Error::Rows) }
    }
}

//! A batch of rows, borrowed column by column.

use polydens_basis::lanes;

use crate::Error;

/// Rows of finite values, and optionally positive weights.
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
        Self::checked(columns, weights, f64::is_finite)
    }

    /// Checks rows in which a NaN is a gap. Only a [`MixtureFit`](crate::MixtureFit) can use them.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), but for NaNs among the values.
    pub fn with_gaps(columns: &'a [&'a [f64]], weights: Option<&'a [f64]>) -> Result<Self, Error> {
        Self::checked(columns, weights, |value| !value.is_infinite())
    }

    fn checked(
        columns: &'a [&'a [f64]],
        weights: Option<&'a [f64]>,
        is_value: impl Fn(f64) -> bool + Copy,
    ) -> Result<Self, Error> {
        let len = columns.first().ok_or(Error::Rows)?.len();
        let sound = |values: &&[f64]| values.len() == len && lanes::count(values, is_value) == len;
        let is_weight = |weight: f64| (weight > 0.0) & (weight < f64::INFINITY);
        let positive =
            |weights: &[f64]| weights.len() == len && lanes::count(weights, is_weight) == len;
        if columns.iter().all(sound) && weights.is_none_or(positive) {
            Ok(Self { columns, weights })
        } else {
            Err(Error::Rows)
        }
    }

    /// The values of one row, and then its weight.
    pub fn weighted_row(self, row: usize) -> impl Iterator<Item = f64> {
        self.columns.iter().map(move |column| column[row]).chain([self.weight(row)])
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

//! A part of the prior that holds one output near a given value on each row.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use crate::design::Row;
use crate::likelihood::pair;

/// A normal prior on each row's value of one output.
#[derive(Debug)]
pub(crate) struct Tether {
    pub output: usize,
    pub centres: Vec<f64>,
    pub precisions: Vec<f64>,
}

impl Tether {
    /// Returns its log density on some `rows`, and writes its slope on each.
    pub fn evaluate(&self, rows: Range<usize>, outputs: &Block, slopes: &mut [f64]) -> f64 {
        let (values, centres) = (outputs.column(self.output), &self.centres[rows.clone()]);
        let mut gaps = Row::ZEROS;
        lanes::zip(
            [slopes, &mut gaps.0],
            [values, centres, &self.precisions[rows]],
            |_, [value, centre, precision]| [(centre - value) * precision, centre - value],
        );
        -0.5 * lanes::dot(slopes, &gaps.0)
    }

    pub fn add_information(&self, rows: Range<usize>, sums: &mut Block) {
        let sums = sums.column_mut(pair(self.output, self.output));
        lanes::update(sums, &self.precisions[rows], |sum, precision| sum + precision);
    }
}

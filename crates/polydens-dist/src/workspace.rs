//! The memory that queries work in.

use std::ops::Range;

use polydens_basis::Block;

use crate::curve::Curve;
use crate::curves::Curves;
use crate::mixture::Scratch;

/// Buffers for one thread's queries. They grow on first use, and then nothing allocates.
#[derive(Debug, Default)]
pub struct Workspace {
    pub(crate) rows: Rows,
    pub(crate) curves: Curves,
    pub(crate) curve: Curve,
    /// A few values for each row, for whichever query is running.
    pub(crate) values: Block,
    pub(crate) integrals: Block,
    pub(crate) spare: [Block; 3],
    pub(crate) mixture: Scratch,
}

/// One block of rows on its way from points to coefficients.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    /// Each column's standardised values.
    pub standard: Block,
    /// Each column's polynomials, by degree.
    pub tables: Vec<Block>,
    pub products: Block,
    /// What is left of the series once some columns' values are put in.
    pub remainder: Block,
    /// The curves of a missing covariate, apart from those that the query itself is filling.
    pub stand_in_curves: Curves,
}

impl Rows {
    pub fn begin(&mut self, rows: usize, columns: usize) {
        self.standard.reshape(rows, columns);
        if self.tables.len() < columns {
            self.tables.resize_with(columns, Block::default);
        }
    }

    pub fn len(&self) -> usize {
        self.standard.rows()
    }
}

/// Cuts `0..rows` into blocks of `size`.
pub(crate) fn blocks(rows: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows).step_by(size).map(move |start| start..rows.min(start + size))
}

//! The columns that a link may depend on, with all their factors tabulated.

use faer::{Mat, MatRef};
use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Factor, Term, tabulate_parent};

/// The factors of a growing list of columns, over fixed rows.
pub(super) struct Parents {
    /// The columns so far.
    pub columns: Vec<usize>,
    /// By column of the table, its factors by degree.
    pub tables: Vec<Block>,
    /// The bounded factors side by side, and their squares, for testing them all at once.
    factors: Mat<f64>,
    squares: Mat<f64>,
}

impl Parents {
    /// No parents yet, with room for `most` of a table's `columns`.
    pub fn new(rows: usize, columns: usize, most: usize) -> Self {
        let zeros = Mat::zeros(rows, most * Factor::MAX_DEGREE);
        Self {
            columns: Vec::new(),
            tables: vec![Block::default(); columns],
            factors: zeros.clone(),
            squares: zeros,
        }
    }

    pub fn rows(&self) -> usize {
        self.factors.nrows()
    }

    /// Adds `column`, with its standardised `values`.
    pub fn push(&mut self, column: usize, values: &[f64]) {
        tabulate_parent(
            values,
            Factor::MAX_DEGREE,
            &mut self.tables[column],
            &mut Block::default(),
        );
        for degree in 1..=Factor::MAX_DEGREE {
            let (place, values) = (
                self.columns.len() * Factor::MAX_DEGREE + degree - 1,
                self.tables[column].column(degree),
            );
            self.factors.col_as_slice_mut(place).copy_from_slice(values);
            lanes::update(self.squares.col_as_slice_mut(place), values, |_, value| value * value);
        }
        self.columns.push(column);
    }

    /// Every bounded factor as a column of a matrix, and of its square.
    pub fn matrices(&self) -> [MatRef<'_, f64>; 2] {
        [&self.factors, &self.squares]
            .map(|matrix| matrix.subcols(0, self.columns.len() * Factor::MAX_DEGREE))
    }

    /// The factor in one column of the [`matrices`](Self::matrices).
    pub fn factor(&self, place: usize) -> Factor {
        Factor {
            column: self.columns[place / Factor::MAX_DEGREE],
            degree: 1 + place % Factor::MAX_DEGREE,
        }
    }

    /// Writes each term's values as a column of `out`.
    pub fn tabulate<'t>(&self, terms: impl ExactSizeIterator<Item = &'t Term>, out: &mut Block) {
        out.fill(self.rows(), terms.len(), 0.0);
        terms.enumerate().for_each(|(k, term)| term.add_to(out.column_mut(k), 1.0, &self.tables));
    }

    /// The squared z-score that a term must exceed. It grows with the number of terms like it.
    pub fn threshold(&self, term: &Term) -> f64 {
        1.0 + 0.5 * (term.output as f64).ln_1p()
            + term.factors.iter().map(|&factor| self.cost(factor)).sum::<f64>()
    }

    pub fn cost(&self, factor: Factor) -> f64 {
        ((factor.degree * self.columns.len()).max(1) as f64).ln()
    }
}

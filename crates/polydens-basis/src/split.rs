//! A set of terms laid out as a matrix, so that work on a block of rows is a matrix product.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};

use crate::{Block, IndexSet, Products};

/// Panels widen by whole vectors.
const PANEL_STEP: usize = 8;

/// Terms as the cells of a matrix: a product over the left columns times one over the right.
///
/// A sparse set fills a staircase, and only the panels that cover it are stored and multiplied.
#[derive(Clone, Debug)]
pub struct Split {
    left: Products,
    right: Products,
    panels: Vec<Panel>,
    /// Each term's left and right product.
    cells: Vec<(usize, usize)>,
}

/// The right products in `span`, against the first `depth` left products.
#[derive(Clone, Debug)]
struct Panel {
    span: Range<usize>,
    depth: usize,
}

/// One number for each term, arranged by a [`Split`].
#[derive(Clone, Debug)]
pub struct Panels(Vec<Mat<f64>>);

impl Split {
    /// Lays `terms` out. Every term has degree 0 outside `left` and `right`.
    pub fn new(terms: &IndexSet, left: &[usize], right: &[usize]) -> Self {
        let (left, rows) = Products::new(terms, left);
        let (right, columns) = Products::new(terms, right);
        let cells: Vec<_> = rows.into_iter().zip(columns).collect();
        let mut depths = vec![1; right.len()];
        cells.iter().for_each(|&(row, column)| depths[column] = depths[column].max(row + 1));

        let mut panels: Vec<Panel> = Vec::new();
        for (column, &depth) in depths.iter().enumerate() {
            match panels.last_mut() {
                Some(panel)
                    if panel.span.len() % PANEL_STEP != 0 || 5 * depth > 4 * panel.depth =>
                {
                    panel.span.end += 1;
                    panel.depth = panel.depth.max(depth);
                }
                _ => panels.push(Panel { span: column..column + 1, depth }),
            }
        }
        Self { left, right, panels, cells }
    }

    /// Lays `terms` out over `columns`, halved so that few products are needed.
    pub fn balanced(terms: &IndexSet, columns: &[usize]) -> Self {
        let (left, right) = columns.split_at(columns.len().div_ceil(2));
        Self::new(terms, left, right)
    }

    /// The products over the left columns.
    pub fn left(&self) -> &Products {
        &self.left
    }

    /// The products over the right columns.
    pub fn right(&self) -> &Products {
        &self.right
    }

    /// For each term, the position of its right product.
    pub fn right_positions(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().map(|&(_, column)| column)
    }

    /// Zero for every term.
    pub fn zeros(&self) -> Panels {
        Panels(self.panels.iter().map(|panel| Mat::zeros(panel.span.len(), panel.depth)).collect())
    }

    /// Arranges one value for each term.
    pub fn arrange(&self, values: &[f64]) -> Panels {
        let mut arranged = self.zeros();
        for ((panel, cell), &value) in self.places().zip(values) {
            arranged.0[panel][cell] = value;
        }
        arranged
    }

    /// The values of [`arrange`](Self::arrange), in the terms' order again.
    pub fn flatten(&self, arranged: &Panels) -> Vec<f64> {
        self.places().map(|(panel, cell)| arranged.0[panel][cell]).collect()
    }

    /// Sums over the left products: for each row, writes the coefficient of every right product.
    pub fn contract(&self, left: &Block, coefficients: &Panels, out: &mut Block) {
        out.reshape(left.rows(), self.right.len());
        for (panel, matrix) in self.panels.iter().zip(&coefficients.0) {
            out.write_product(panel.span.start, left, matrix.transpose());
        }
    }

    /// Sums over the rows: adds to each term the products of its left and right values.
    pub fn accumulate(&self, left: &Block, right: &Block, sums: &mut Panels) {
        for (panel, sums) in self.panels.iter().zip(&mut sums.0) {
            // faer copies its first operand, so that is the narrow side.
            let right = right.matrix().subcols(panel.span.start, panel.span.len()).transpose();
            matmul(sums, Accum::Add, right, left.matrix().subcols(0, panel.depth), 1.0, Par::Seq);
        }
    }

    fn places(&self) -> impl Iterator<Item = (usize, (usize, usize))> {
        self.cells.iter().map(|&(row, column)| {
            let panel = self.panels.partition_point(|panel| panel.span.end <= column);
            (panel, (column - self.panels[panel].span.start, row))
        })
    }
}

//! The kernel that sums every term over rows.

mod one_column;

use std::ops::Range;

use polydens_basis::{Axis, Basis, Block, IndexSet, Split, lanes};
use rayon::prelude::*;

use crate::Rows;

/// Rows that one task sums. Tasks' results are added in order, whichever thread made them.
const TASK_ROWS: usize = 4096;
/// Bounds the memory held by results that are not yet added.
const TASKS_AT_ONCE: usize = 32;

/// Sums the terms of one index set.
#[derive(Clone, Debug)]
pub(crate) struct Summer {
    axes: Vec<Axis>,
    bases: Vec<Basis>,
    split: Split,
    /// Each term's degree in the first column.
    degrees: Vec<usize>,
}

#[derive(Default)]
struct Scratch {
    tables: Vec<Block>,
    blocks: [Block; 5],
}

impl Summer {
    pub fn new(axes: &[Axis], terms: &IndexSet) -> Self {
        let basis = |(axis, &order): (&Axis, _)| Basis::new(axis.reference(), order);
        Self {
            axes: axes.to_vec(),
            degrees: terms.iter().map(|term| term[0]).collect(),
            bases: axes.iter().zip(terms.orders()).map(basis).collect(),
            split: Split::balanced(terms, &(0..axes.len()).collect::<Vec<_>>()),
        }
    }

    /// Adds each term's weighted sum to `totals[0]`, and its square's to `totals[1]` if there is one.
    pub fn add(&self, rows: Rows<'_>, totals: &mut [&mut [f64]]) {
        let squares = totals.len() > 1;
        let starts: Vec<usize> = (0..rows.len()).step_by(TASK_ROWS).collect();
        for starts in starts.chunks(TASKS_AT_ONCE) {
            let task = |scratch: &mut Scratch, &start: &usize| {
                self.sum(rows, start..rows.len().min(start + TASK_ROWS), squares, scratch)
            };
            for sums in starts.par_iter().map_init(Scratch::default, task).collect::<Vec<_>>() {
                for (total, sums) in totals.iter_mut().zip(sums) {
                    lanes::update(total, &sums, |total, sum| total + sum);
                }
            }
        }
    }

    fn sum(
        &self,
        rows: Rows<'_>,
        span: Range<usize>,
        squares: bool,
        scratch: &mut Scratch,
    ) -> Vec<Vec<f64>> {
        if let ([axis], [basis], false) = (&self.axes[..], &self.bases[..], squares) {
            let weights = rows.weights.map(|weights| &weights[span.clone()]);
            let sums = one_column::sum(axis, basis, &rows.columns[0][span], weights);
            return vec![self.degrees.iter().map(|&n| sums[n]).collect()];
        }
        let Scratch { tables, blocks: [standard, left, right, weighted, squared] } = scratch;
        tables.resize_with(self.axes.len(), Block::default);
        let mut sums = vec![self.split.zeros(); 1 + usize::from(squares)];
        for start in span.clone().step_by(Block::ROWS) {
            let block = start..span.end.min(start + Block::ROWS);
            standard.reshape(block.len(), 1);
            for (j, table) in tables.iter_mut().enumerate() {
                self.axes[j].standardise(&rows.columns[j][block.clone()], standard.column_mut(0));
                self.bases[j].tabulate(standard.column(0), table);
            }
            let left = self.split.left().evaluate(block.len(), tables, left);
            let right = self.split.right().evaluate(block.len(), tables, right);
            match rows.weights {
                Some(weights) => {
                    multiply(weighted, right, |_| &weights[block.clone()]);
                    self.split.accumulate(left, weighted, &mut sums[0]);
                }
                None => self.split.accumulate(left, right, &mut sums[0]),
            }
            if squares {
                let once = if rows.weights.is_some() { &*weighted } else { right };
                multiply(standard, once, |j| right.column(j));
                multiply(squared, left, |j| left.column(j));
                self.split.accumulate(squared, standard, &mut sums[1]);
            }
        }
        sums.iter().map(|sums| self.split.flatten(sums)).collect()
    }
}

fn multiply<'a>(out: &mut Block, block: &Block, by: impl Fn(usize) -> &'a [f64]) {
    out.reshape(block.rows(), block.columns());
    for j in 0..block.columns() {
        lanes::combine(out.column_mut(j), block.column(j), by(j), |_, a, b| a * b);
    }
}

//! The columns that a link may depend on, with all their factors tabulated.

use std::ops::Range;

use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Domain, Factor, Scaling, tabulate_label, tabulate_parent};

use super::frame::Frame;
use super::panel::Panel;
use crate::slices::take;

/// The rows whose products are summed while they are in cache.
const RUN: usize = 1024;

/// A bounded factor, which may be multiplied into a term.
pub(super) struct Offer {
    pub factor: Factor,
    /// The mean of its square.
    pub size: f64,
}

/// The factors of a growing list of columns, over fixed rows.
pub(super) struct Parents {
    rows: usize,
    /// The columns so far.
    pub columns: Vec<usize>,
    /// By column of the table, its number of classes if it is a label.
    pub classes: Vec<Option<usize>>,
    pub offers: Vec<Offer>,
    /// By column of the table, its factors by degree.
    pub tables: Vec<Block>,
    rough_tables: Vec<Panel>,
}

impl Parents {
    /// No parents yet, out of a table's `columns`.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns: Vec::new(),
            classes: vec![None; columns],
            offers: Vec::new(),
            tables: vec![Block::default(); columns],
            rough_tables: (0..columns).map(|_| Panel::default()).collect(),
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Adds `column`, from these `rows` of a frame.
    pub fn push(&mut self, frame: &Frame, column: usize, scaling: Scaling, rows: &[usize]) {
        let mut values = take(&frame.columns[column].middles, rows);
        lanes::map(&mut values, move |z| scaling.apply(z));
        let (table, rough) = (&mut self.tables[column], &mut self.rough_tables[column]);
        let degrees = if let Domain::Labels(labels) = &frame.domains[column] {
            self.classes[column] = Some(labels.classes());
            tabulate_label(&values, labels.classes() - 1, table);
            1..labels.classes()
        } else {
            tabulate_parent(&values, Factor::MAX_DEGREE, table, &mut Block::default());
            0..Factor::MAX_DEGREE + 1
        };
        let (least, most) = lanes::range(&values);
        rough.reshape(self.rows, degrees.end);
        for degree in degrees {
            let values = table.column(degree);
            rough.set(degree, values, values, |value, _| value as f32);
            let size = lanes::dot(values, values) / self.rows as f64;
            if degree > 0 && size > 0.0 && least < most {
                self.offers.push(Offer { factor: Factor { column, degree }, size });
            }
        }
        self.columns.push(column);
    }

    /// The rows, with their padding, in runs that fit the cache.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let height = Panel::height_of(self.rows);
        (0..height).step_by(RUN).map(move |start| start..height.min(start + RUN))
    }

    /// A factor's values in one of the [`runs`](Self::runs).
    #[inline(always)]
    pub fn rough(&self, factor: Factor, run: Range<usize>) -> &[f32] {
        &self.rough_tables[factor.column].column(factor.degree)[run]
    }

    /// Writes `weights` times the product of `factors`, in one of the [`runs`](Self::runs).
    pub fn weigh(&self, factors: &[Factor], weights: &[f32], run: Range<usize>, out: &mut [f32]) {
        out.copy_from_slice(&weights[run.clone()]);
        lanes::vectorized(
            #[inline(always)]
            || {
                for &factor in factors {
                    for (product, value) in out.iter_mut().zip(self.rough(factor, run.clone())) {
                        *product *= value;
                    }
                }
            },
        );
    }

    /// The squared z-score that a term must exceed. It grows with the number of terms like it.
    pub fn threshold(&self, output: usize, factors: &[Factor]) -> f64 {
        let costs = factors.iter().map(|&factor| self.cost(factor));
        1.0 + 0.5 * (output as f64).ln_1p() + costs.sum::<f64>()
    }

    /// What `factor` adds to a term's [`threshold`](Self::threshold).
    pub fn cost(&self, factor: Factor) -> f64 {
        let choice = 0.7 * (self.columns.len() as f64).ln();
        match (self.classes[factor.column], factor.degree) {
            (Some(classes), _) => choice + 0.7 * (classes as f64 - 1.0).ln(),
            (None, 0) => 0.0,
            (None, degree) => choice + 1.3 * (degree as f64).ln(),
        }
    }
}

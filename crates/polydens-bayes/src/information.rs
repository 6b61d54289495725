//! The Fisher information between any two terms, averaged over a few draws.

use polydens_basis::{Block, lanes};

use crate::design::CHUNK;
use crate::evaluator::Evaluator;
use crate::likelihood::pair;
use crate::{Draw, Posterior};

/// Raises the diagonal by more than rounding can have spoilt it.
const DAMPING: f64 = 1e-9;

/// The expected curvature of the log posterior, whose entries are worked out when first needed.
pub(crate) struct Information<'p> {
    pub posterior: &'p Posterior,
    /// By chunk, each row's information between each pair of outputs, summed over the draws.
    sums: Vec<Block>,
    draws: f64,
    /// By term, its entries with the others; empty or NaN where not yet known.
    known: Vec<Vec<f64>>,
    diagonal: Vec<f64>,
}

impl<'p> Information<'p> {
    /// The mean at one or more `draws`.
    pub fn new(evaluator: &mut Evaluator<'p>, draws: &[Draw]) -> Self {
        let posterior = evaluator.posterior;
        let mut sums = vec![Block::default(); posterior.design.chunks.len()];
        for (sums, chunk) in sums.iter_mut().zip(&posterior.design.chunks) {
            sums.fill(chunk.rows.len(), pair(posterior.outputs(), 0), 0.0);
        }
        draws.iter().for_each(|draw| evaluator.add_information(draw, &mut sums));
        let terms = posterior.terms();
        let (known, diagonal) = (vec![Vec::new(); terms], vec![f64::NAN; terms]);
        Self { posterior, sums, draws: draws.len() as f64, known, diagonal }
    }

    /// The entries of `term` with each of the `others`.
    pub fn row(&mut self, term: usize, others: &[usize]) -> Vec<f64> {
        if self.known[term].is_empty() {
            self.known[term] = vec![f64::NAN; self.posterior.terms()];
        }
        let entry = |&other: &usize| {
            if self.known[term][other].is_nan() {
                self.known[term][other] = match self.known[other].get(term) {
                    _ if other == term => self.diagonal(term),
                    Some(&mirror) if !mirror.is_nan() => mirror,
                    _ => self.sum(term, other),
                };
            }
            self.known[term][other]
        };
        others.iter().map(entry).collect()
    }

    /// The entry of `term` with itself, where its prior counts too.
    pub fn diagonal(&mut self, term: usize) -> f64 {
        if self.diagonal[term].is_nan() {
            let prior = self.posterior.prior.precision(term);
            self.diagonal[term] = self.sum(term, term).mul_add(1.0 + DAMPING, prior);
        }
        self.diagonal[term]
    }

    fn sum(&self, a: usize, b: usize) -> f64 {
        let [a, b] = [a.min(b), a.max(b)].map(|term| self.posterior.prior.candidates[term]);
        let (mut partials, column) = ([0.0; CHUNK], pair(a.output, b.output));
        for (chunk, sums) in self.posterior.design.chunks.iter().zip(&self.sums) {
            lanes::zip(
                [&mut partials[..chunk.rows.len()]],
                [chunk.feature(a.feature), chunk.feature(b.feature), sums.column(column)],
                |[partial], [a, b, information]| [(a * b).mul_add(information, partial)],
            );
        }
        lanes::dot(&partials, &[1.0; CHUNK]) / self.draws
    }
}

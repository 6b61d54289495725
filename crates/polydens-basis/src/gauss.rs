//! Gauss quadrature under a reference density.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{
    ComputeEigenvectors, self_adjoint_evd_scratch, tridiagonal_self_adjoint_evd,
};
use faer::{Col, Par};
use polydens_exact::Pearson;

use crate::{Basis, Block, Reference};

/// Nodes and weights that integrate every polynomial of degree below twice their number.
#[derive(Clone, Debug)]
pub struct GaussRule {
    nodes: Vec<f64>,
    weights: Vec<f64>,
}

impl GaussRule {
    /// The rule of `count` nodes, at least one, for `reference`.
    pub fn new(reference: Reference, count: usize) -> Self {
        Self::of_pair(&reference.pearson(), count)
    }

    /// The rule for the density that `pair` describes.
    pub fn of_pair(pair: &Pearson<f64>, count: usize) -> Self {
        let count = count.max(1);
        let basis = Basis::of_pair(pair, count);
        let mut nodes = jacobi_matrix_eigenvalues(&basis.recurrence()[..=count]);
        let (mut values, mut slopes) = (Block::default(), Block::default());
        basis.tabulate(&nodes, &mut values);
        basis.tabulate_derivatives(&nodes, &values, &mut slopes);
        for (i, node) in nodes.iter_mut().enumerate() {
            *node -= values.column(count)[i] / slopes.column(count)[i];
        }
        basis.tabulate(&nodes, &mut values);
        let mut weights = vec![0.0; count];
        values.row_dots(&values, &mut weights);
        weights.iter_mut().for_each(|weight| *weight = weight.recip());
        Self { nodes, weights }
    }

    /// The nodes, ascending.
    pub fn nodes(&self) -> &[f64] {
        &self.nodes
    }

    /// The weights, which sum to 1.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The rule's estimate of the mean of `f` under the density.
    pub fn mean(&self, f: impl Fn(f64) -> f64) -> f64 {
        self.nodes.iter().zip(&self.weights).map(|(&x, weight)| weight * f(x)).sum()
    }
}

fn jacobi_matrix_eigenvalues(recurrence: &[(f64, f64)]) -> Vec<f64> {
    let count = recurrence.len() - 1;
    let diagonal = Col::from_fn(count, |n| recurrence[n].0);
    let beside = Col::from_fn(count, |n| recurrence[n + 1].1);
    let mut eigenvalues = Col::<f64>::zeros(count);
    let scratch = self_adjoint_evd_scratch::<f64>(
        count,
        ComputeEigenvectors::No,
        Par::Seq,
        Default::default(),
    );
    let solved = tridiagonal_self_adjoint_evd(
        diagonal.as_diagonal(),
        beside.as_diagonal(),
        eigenvalues.as_diagonal_mut(),
        None,
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    );
    eigenvalues.iter().map(|&x| if solved.is_ok() { x } else { f64::NAN }).collect()
}

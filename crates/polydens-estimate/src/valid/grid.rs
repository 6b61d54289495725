//! Products of series through their values on a tensor Gauss grid.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use polydens_basis::{Axis, Basis, Block, GaussRule, IndexSet, lanes};

/// One column's polynomials at enough nodes to integrate a product of three, a row for each node.
///
/// Each value carries the cube root of its node's weight, so that three together carry the weight
/// and none overflows. The weights come second.
pub(super) fn weighted_values(axis: &Axis, order: usize) -> (Mat<f64>, Vec<f64>) {
    let rule = GaussRule::new(axis.reference(), node_count(order));
    let mut values = Block::default();
    Basis::new(axis.reference(), order).tabulate(rule.nodes(), &mut values);
    let roots: Vec<f64> = rule.weights().iter().map(|weight| weight.cbrt()).collect();
    (
        Mat::from_fn(roots.len(), order + 1, |i, n| roots[i] * values.column(n)[i]),
        rule.weights().to_vec(),
    )
}

fn node_count(order: usize) -> usize {
    3 * order / 2 + 1
}

pub(crate) struct Grid {
    /// For each column, from coefficients to values, and back.
    synthesis: Vec<Mat<f64>>,
    analysis: Vec<Mat<f64>>,
    weights: Vec<Vec<f64>>,
    /// Where each term lies in the box of all degrees.
    places: Vec<usize>,
    multiplicand: Vec<f64>,
    values: Vec<f64>,
    spare: Vec<f64>,
}

impl Grid {
    pub fn points(terms: &IndexSet) -> f64 {
        terms.orders().iter().map(|&order| node_count(order) as f64).product()
    }

    pub fn new(axes: &[Axis], terms: &IndexSet) -> Self {
        let tables =
            axes.iter().zip(terms.orders()).map(|(axis, &order)| weighted_values(axis, order));
        let (synthesis, weights): (Vec<_>, _) = tables.unzip();
        let place = |term: &[usize]| {
            term.iter().zip(terms.orders()).fold(0, |at, (n, order)| at * (order + 1) + n)
        };
        let zeros = vec![0.0; Self::points(terms) as usize];
        Self {
            analysis: synthesis.iter().map(|matrix| matrix.transpose().to_owned()).collect(),
            synthesis,
            weights,
            places: terms.iter().map(place).collect(),
            multiplicand: zeros.clone(),
            values: zeros.clone(),
            spare: zeros,
        }
    }

    pub fn set(&mut self, series: &[f64], square: &mut [f64]) {
        self.synthesise(series);
        std::mem::swap(&mut self.multiplicand, &mut self.values);
        lanes::update(&mut self.values, &self.multiplicand, |_, value| value * value);
        self.analyse(square);
    }

    pub fn times(&mut self, other: &[f64], product: &mut [f64]) {
        self.synthesise(other);
        lanes::update(&mut self.values, &self.multiplicand, |other, own| other * own);
        self.analyse(product);
    }

    pub fn root_of_positive_part(&mut self, series: &[f64], root: &mut [f64]) {
        let widen = |all: Vec<f64>, own: &Vec<f64>| {
            all.iter().flat_map(|a| own.iter().map(move |b| a * b)).collect()
        };
        let weights = self.weights.iter().fold(vec![1.0], widen);
        self.synthesise(series);
        lanes::update(&mut self.values, &weights, |value, weight| (value.max(0.0) * weight).sqrt());
        self.analyse(root);
    }

    fn synthesise(&mut self, series: &[f64]) {
        let cells: usize = self.synthesis.iter().map(Mat::ncols).product();
        self.values[..cells].fill(0.0);
        self.places.iter().zip(series).for_each(|(&place, &value)| self.values[place] = value);
        transform(&self.synthesis, &mut self.values, &mut self.spare);
    }

    fn analyse(&mut self, series: &mut [f64]) {
        transform(&self.analysis, &mut self.values, &mut self.spare);
        self.places.iter().zip(series).for_each(|(&place, value)| *value = self.values[place]);
    }
}

/// Applies one matrix along each axis. A step makes the slowest axis the fastest, so all of them
/// together restore the order.
fn transform(matrices: &[Mat<f64>], values: &mut Vec<f64>, spare: &mut Vec<f64>) {
    let mut len: usize = matrices.iter().map(Mat::ncols).product();
    for matrix in matrices {
        let rest = len / matrix.ncols();
        let source = MatRef::from_row_major_slice(&values[..len], matrix.ncols(), rest);
        len = rest * matrix.nrows();
        let target = MatMut::from_column_major_slice_mut(&mut spare[..len], matrix.nrows(), rest);
        matmul(target, Accum::Replace, matrix, source, 1.0, Par::Seq);
        std::mem::swap(values, spare);
    }
}

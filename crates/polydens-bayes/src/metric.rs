//! The information of one set of terms, as a dense mass matrix.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};
use polydens_basis::{Block, lanes};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::Error;
use crate::information::Information;
use crate::slices::add_multiple;

/// A mass matrix, by its Cholesky factor and its inverse.
pub(crate) struct Metric {
    factor: Block,
    pub inverse: Inverse,
}

/// The inverse of a mass matrix, which can gain and lose terms cheaply.
#[derive(Clone)]
pub(crate) struct Inverse(Vec<Vec<f64>>);

impl Metric {
    pub fn new(information: &mut Information, terms: &[usize]) -> Result<Self, Error> {
        let rows: Vec<Vec<f64>> = terms.iter().map(|&term| information.row(term, terms)).collect();
        Self::of_rows(&rows)
    }

    pub fn of_rows(rows: &[Vec<f64>]) -> Result<Self, Error> {
        let size = rows.len();
        let cholesky = Mat::from_fn(size, size, |i, j| rows[j][i]).llt(Side::Lower);
        let cholesky = cholesky.or(Err(Error::Overflow))?;
        let (mut factor, inverse) = (Block::default(), cholesky.inverse());
        factor.fill(size, size, 0.0);
        for j in 0..size {
            (j..size).for_each(|i| factor.column_mut(j)[i] = cholesky.L()[(i, j)]);
        }
        let inverse = Inverse((0..size).map(|j| inverse.col_as_slice(j).to_vec()).collect());
        Ok(Self { factor, inverse })
    }

    /// A normal vector whose covariance is the mass matrix.
    pub fn momentum(&self, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let mut momentum = vec![0.0; self.factor.rows()];
        for j in 0..self.factor.columns() {
            add_multiple(&mut momentum, rng.sample(StandardNormal), self.factor.column(j));
        }
        momentum
    }

    /// Makes standard normals of a `vector` whose covariance is the inverse of the mass matrix.
    pub fn whiten(&self, vector: &[f64]) -> Vec<f64> {
        (0..vector.len()).map(|j| lanes::dot(self.factor.column(j), vector)).collect()
    }

    pub fn log_determinant(&self) -> f64 {
        (0..self.factor.columns()).map(|j| 2.0 * self.factor.column(j)[j].ln()).sum()
    }
}

impl Inverse {
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        lanes::vectorized(
            #[inline(always)]
            || {
                for (column, &by) in self.0.iter().zip(vector) {
                    for (sum, entry) in product.iter_mut().zip(column) {
                        *sum = entry.mul_add(by, *sum);
                    }
                }
            },
        );
        product
    }

    pub fn column(&self, position: usize) -> &[f64] {
        &self.0[position]
    }

    /// Takes in a term at `position`, whose new column is `direction / curvature`.
    pub fn insert(&mut self, position: usize, direction: &[f64], curvature: f64) {
        self.0.iter_mut().for_each(|column| column.insert(position, 0.0));
        self.0.insert(position, vec![0.0; direction.len()]);
        self.add_square(direction, curvature.recip());
    }

    /// Undoes [`insert`](Self::insert).
    pub fn remove(&mut self, position: usize, direction: &[f64], curvature: f64) {
        self.add_square(direction, -curvature.recip());
        self.0.remove(position);
        self.0.iter_mut().for_each(|column| _ = column.remove(position));
    }

    fn add_square(&mut self, vector: &[f64], by: f64) {
        for (column, value) in self.0.iter_mut().zip(vector) {
            add_multiple(column, by * value, vector);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inverse_that_loses_or_gains_a_term_is_that_of_the_other_set() {
        let inverse_of = |terms: &[i32]| {
            let entry = |a: i32, b: i32| f64::from(a * b) * 0.6_f64.powi((a - b).abs());
            let rows: Vec<Vec<f64>> =
                terms.iter().map(|&a| terms.iter().map(|&b| entry(a, b)).collect()).collect();
            Metric::of_rows(&rows).unwrap().inverse
        };
        let (all, rest) = (inverse_of(&[1, 2, 3, 4]), inverse_of(&[1, 3, 4]));
        let curvature = all.column(1)[1].recip();
        let direction: Vec<f64> = all.column(1).iter().map(|entry| entry * curvature).collect();
        let (mut shrunk, mut grown) = (all.clone(), rest.clone());
        shrunk.remove(1, &direction, curvature);
        grown.insert(1, &direction, curvature);
        for (found, expected) in [(shrunk, rest), (grown, all)] {
            let (found, expected) = (found.0.concat(), expected.0.concat());
            assert_eq!(found.len(), expected.len());
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
        }
    }
}

//! The distribution that one batch of points follows.

use polydens_basis::{Block, lanes};

use super::lattice::Tails;

/// The law of `r` when `Lᵀ(r − centre)` has independent t coordinates.
#[derive(Debug, Default)]
pub struct Proposal {
    pub centre: Vec<f64>,
    /// `L`, the precision's lower triangular factor, by rows of full length.
    pub factor: Vec<f64>,
}

impl Proposal {
    /// Becomes the standard law, which is close to the prior.
    pub fn reset(&mut self, dimensions: usize) {
        for (values, len) in [(&mut self.centre, dimensions), (&mut self.factor, dimensions.pow(2))]
        {
            values.clear();
            values.resize(len, 0.0);
        }
        self.factor.iter_mut().step_by(dimensions + 1).for_each(|entry| *entry = 1.0);
    }

    pub fn entry(&self, i: usize, j: usize) -> f64 {
        self.factor[i * self.centre.len() + j]
    }

    /// The determinant of `L`: how much denser its points lie than the standard law's.
    pub fn concentration(&self) -> f64 {
        self.factor.iter().step_by(self.centre.len() + 1).product::<f64>().clamp(1e-100, 1e100)
    }

    /// Replaces `x` by `L⁻¹x`.
    pub fn whiten(&self, x: &mut [f64]) {
        let n = x.len();
        for i in 0..n {
            let earlier: f64 = (0..i).map(|j| self.factor[i * n + j] * x[j]).sum();
            x[i] = (x[i] - earlier) / self.factor[i * n + i];
        }
    }

    /// Replaces `x` by `L⁻ᵀx`.
    pub fn stretch(&self, x: &mut [f64]) {
        let n = x.len();
        for j in (0..n).rev() {
            let later: f64 = (j + 1..n).map(|i| self.factor[i * n + j] * x[i]).sum();
            x[j] = (x[j] - later) / self.factor[j * n + j];
        }
    }

    /// Writes the `standard` points, stretched and moved to the centre.
    pub fn scatter(&self, standard: &Block, points: &mut Block) {
        let dimensions = self.centre.len();
        points.reshape(standard.rows(), dimensions);
        for j in (0..dimensions).rev() {
            let (inverse, centre) = (self.entry(j, j).recip(), self.centre[j]);
            lanes::update(points.column_mut(j), standard.column(j), move |_, x| {
                x.mul_add(inverse, centre)
            });
            for i in (j + 1..dimensions).filter(|&i| self.entry(i, j) != 0.0) {
                let (slope, centre) = (-self.entry(i, j) * inverse, self.centre[i]);
                let (column, [later]) = points.column_from(j, [i]);
                lanes::update(column, later, move |r, later| (later - centre).mul_add(slope, r));
            }
        }
    }

    /// Adds `count` times the density at each point to `sums`, but for the t's constant factor.
    pub fn add_density(&self, count: usize, points: &Block, sums: &mut [f64], spare: &mut Block) {
        let (dimensions, tails) = (self.centre.len(), Tails::of(self.centre.len()));
        let inverse = (tails.student().freedom() as f64 - 1.0).recip();
        spare.reshape(sums.len(), 2);
        spare.column_mut(0).fill(1.0);
        for j in 0..dimensions {
            spare.column_mut(1).fill(0.0);
            for i in (j..dimensions).filter(|&i| self.entry(i, j) != 0.0) {
                let (slope, centre) = (self.entry(i, j), self.centre[i]);
                lanes::update(spare.column_mut(1), points.column(i), move |x, r| {
                    (r - centre).mul_add(slope, x)
                });
            }
            let (products, [standard]) = spare.column_from(0, [1]);
            lanes::update(products, standard, move |product, x| {
                product * (x * x).mul_add(inverse, 1.0)
            });
        }
        let (height, heavy) = (count as f64 * self.concentration(), tails == Tails::Heavy);
        lanes::update(sums, spare.column(0), move |sum, product| {
            let product = product.min(1e40);
            let square = product * product;
            sum + height / (if heavy { square } else { square * square } * product.sqrt())
        });
    }
}

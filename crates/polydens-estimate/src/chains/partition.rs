//! A first split of the rows into parts, by a quick Gaussian mixture.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::DenseSolveCore;
use faer::{Accum, Mat, Par, Side};
use polydens_basis::{Block, lanes};
use rand::rngs::ChaCha8Rng;
use rand::seq::index;

use super::parts::{Part, Parts, to_shares};
use crate::weights::mean_and_sd;

const MEANS_ROUNDS: usize = 5;
const MIXTURE_ROUNDS: usize = 25;

/// At most `count` parts.
pub(super) fn partition(
    columns: &[Vec<f64>],
    weights: &[f64],
    count: usize,
    rng: &mut ChaCha8Rng,
) -> Vec<Part> {
    let (rows, dimension) = (weights.len(), columns.len());
    if count.min(rows) <= 1 {
        return vec![Part::whole(weights)];
    }
    let standardise = |column: &Vec<f64>| {
        let (mean, sd) = mean_and_sd(column, weights);
        column.iter().map(|value| (value - mean) / sd.max(1e-12)).collect()
    };
    let values: Vec<Vec<f64>> =
        [vec![1.0; rows]].into_iter().chain(columns.iter().map(standardise)).collect();
    let pairs = (0..=dimension).flat_map(|i| (i..=dimension).map(move |j| (i, j))).collect();
    let quadratic = Quadratic { values, weights, pairs };

    let starts = index::sample(rng, rows, count.min(rows));
    let mut centres: Vec<Vec<f64>> = starts
        .iter()
        .map(|row| quadratic.values[1..].iter().map(|column| column[row]).collect())
        .collect();
    let mut moments = Mat::zeros(0, 0);
    for _ in 0..MEANS_ROUNDS {
        moments = quadratic.moments(&quadratic.nearest(&centres), |_| ());
        let occupied = moments.col_iter().filter(|part| part[0] > 1e-9);
        centres =
            occupied.map(|part| (1..=dimension).map(|j| part[j] / part[0]).collect()).collect();
    }
    // Each part's covariance starts from one row's worth of a share of the whole's.
    let whole = quadratic.moments(&Mat::zeros(quadratic.pairs.len(), 1), |_| ());
    let prior = &whole * faer::Scale((count as f64).powf(-2.0 / dimension as f64) / whole[(0, 0)]);
    for _ in 1..MIXTURE_ROUNDS {
        moments = quadratic.moments(&quadratic.gaussians(&moments, &prior), |_| ());
    }
    let gaussians = quadratic.gaussians(&moments, &prior);
    let mut parts = Parts::new(gaussians.ncols(), weights);
    quadratic.moments(&gaussians, |shares| parts.add(shares));
    parts.finish(dimension)
}

/// Rows as their products in pairs, on which both steps of the fit are one matrix product.
struct Quadratic<'a> {
    /// A column of ones, and then the standardised columns.
    values: Vec<Vec<f64>>,
    weights: &'a [f64],
    pairs: Vec<(usize, usize)>,
}

impl Quadratic<'_> {
    /// Each part's weighted sums of the products. `visit` sees each block of rows' shares.
    ///
    /// Column `k` of `logs` gives part `k`'s log share, as a combination of the products.
    fn moments(&self, logs: &Mat<f64>, mut visit: impl FnMut(&Block)) -> Mat<f64> {
        let [products, shares] = &mut <[Block; 2]>::default();
        let mut sums = Mat::zeros(logs.ncols(), self.pairs.len());
        for (block, weights) in self.weights.chunks(Block::ROWS).enumerate() {
            let from = |j: usize| &self.values[j][block * Block::ROWS..];
            products.reshape(weights.len(), self.pairs.len());
            for (k, &(i, j)) in self.pairs.iter().enumerate() {
                lanes::combine(products.column_mut(k), from(i), from(j), |_, a, b| a * b);
            }
            shares.set_product(products, logs.as_ref());
            to_shares(shares);
            visit(shares);
            for part in 0..shares.columns() {
                lanes::update(shares.column_mut(part), weights, |share, weight| share * weight);
            }
            matmul(
                &mut sums,
                Accum::Add,
                shares.matrix().transpose(),
                products.matrix(),
                1.0,
                Par::Seq,
            );
        }
        sums.transpose().to_owned()
    }

    /// Log shares so steep that each row goes wholly to the nearest centre.
    fn nearest(&self, centres: &[Vec<f64>]) -> Mat<f64> {
        Mat::from_fn(self.pairs.len(), centres.len(), |k, part| match self.pairs[k] {
            (0, 0) => -5e5 * lanes::dot(&centres[part], &centres[part]),
            (0, j) => 1e6 * centres[part][j - 1],
            _ => 0.0,
        })
    }

    /// The log shares of the Gaussians with these `moments`, leaving out parts with too few rows.
    fn gaussians(&self, moments: &Mat<f64>, prior: &Mat<f64>) -> Mat<f64> {
        let size = self.values.len();
        let largest = moments.row(0).iter().copied().fold(0.0, f64::max);
        let kept =
            moments.col_iter().filter(|part| part[0] >= largest.min(2.0 * size as f64 + 2.0));
        let gaussian = |part: faer::ColRef<'_, f64>| {
            let mut second = Mat::zeros(size, size);
            for (k, &(i, j)) in self.pairs.iter().enumerate() {
                let lift = if i == 0 {
                    0.0
                } else {
                    prior[(k, 0)] + if i == j { 1e-9 * (1.0 + part[k]) } else { 0.0 }
                };
                second[(j, i)] = (part[k] + lift) / part[0];
            }
            // With v = (1, z), vᵀ second⁻¹ v is 1 plus the squared Mahalanobis distance.
            let factor = second.llt(Side::Lower).ok()?;
            let inverse = factor.inverse();
            let mut logs: Vec<f64> = self
                .pairs
                .iter()
                .map(|&(i, j)| inverse[(i, j)] * if i == j { -0.5 } else { -1.0 })
                .collect();
            logs[0] += part[0].ln() - (0..size).map(|i| factor.L()[(i, i)].ln()).sum::<f64>();
            Some(logs)
        };
        let parts: Vec<Vec<f64>> = kept.filter_map(gaussian).collect();
        Mat::from_fn(self.pairs.len(), parts.len().max(1), |k, part| {
            parts.get(part).map_or(0.0, |logs| logs[k])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn log_shares_differ_as_the_weighted_normal_densities_do() {
        // Each part's rows, mean and standard deviation.
        let parts = [[30.0, -0.5, 0.4], [70.0, 1.0, 2.0]];
        let moments = Mat::from_fn(3, 2, |power, part| {
            let [rows, mean, sd] = parts[part];
            rows * [1.0, mean, mean * mean + sd * sd][power]
        });
        let pairs = vec![(0, 0), (0, 1), (1, 1)];
        let quadratic = Quadratic { values: vec![Vec::new(); 2], weights: &[], pairs };
        let logs = quadratic.gaussians(&moments, &Mat::zeros(3, 1));
        for z in [-1.0, 0.0, 2.5] {
            let found = [0, 1].map(|k| logs[(0, k)] + z * (logs[(1, k)] + z * logs[(2, k)]));
            let plain =
                parts.map(|[rows, mean, sd]| (rows / sd).ln() - 0.5 * ((z - mean) / sd).powi(2));
            assert_close(found[0] - found[1], plain[0] - plain[1], 1e-5);
        }
    }
}

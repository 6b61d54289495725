//! Multiplying two series exactly, and keeping the product's terms that are in their own set.

use polydens_basis::{Axis, IndexSet};

use super::grid::Grid;
use super::triples::Triples;
use crate::Error;

/// The most grid points, or listed products, that a multiplier holds.
const MOST_PRODUCTS: usize = 8_000_000;

/// Multiplies by one series at a time: on a grid if the set is nearly a box, and else by a list.
pub(crate) enum Multiplier {
    Grid(Grid),
    Triples(Triples),
}

impl Multiplier {
    pub fn new(axes: &[Axis], terms: &IndexSet) -> Result<Self, Error> {
        let points = Grid::points(terms);
        let grid =
            |most: usize| (points <= most as f64).then(|| Self::Grid(Grid::new(axes, terms)));
        grid(MOST_PRODUCTS.min(64 * terms.len()))
            .or_else(|| Triples::new(axes, terms, MOST_PRODUCTS).map(Self::Triples))
            .or_else(|| grid(MOST_PRODUCTS))
            .ok_or(Error::TooLargeToSquare { terms: terms.len(), limit: MOST_PRODUCTS })
    }

    /// Makes `series` the one to multiply by, and writes its `square`.
    pub fn set(&mut self, series: &[f64], square: &mut [f64]) {
        match self {
            Self::Grid(grid) => grid.set(series, square),
            Self::Triples(triples) => triples.set(series, square),
        }
    }

    /// Writes the product of `other` and the series last [`set`](Self::set).
    pub fn times(&mut self, other: &[f64], product: &mut [f64]) {
        match self {
            Self::Grid(grid) => grid.times(other, product),
            Self::Triples(triples) => triples.times(other, product),
        }
    }

    /// A series to start from whose square is not far from `series`.
    pub fn rough_root(&mut self, series: &[f64]) -> Vec<f64> {
        let mut root = vec![0.0; series.len()];
        match self {
            Self::Grid(grid) => grid.root_of_positive_part(series, &mut root),
            Self::Triples(_) => root[0] = 1.0,
        }
        root
    }
}

#[cfg(test)]
mod tests {
    use polydens_basis::{Basis, Degree, GaussRule, Law};

    use super::*;

    #[test]
    fn both_methods_match_a_sum_over_all_triples() {
        let laws = [
            Law::Uniform { low: 0.0, high: 1.0 },
            Law::Gamma { shape: 2.0, scale: 1.0, origin: 0.0 },
            Law::Normal { mean: 0.0, sd: 1.0 },
        ];
        let axes = laws.map(|law| Axis::new(law).unwrap());
        let mean = |j: usize, degrees: [usize; 3]| {
            let basis = Basis::new(axes[j].reference(), 5);
            GaussRule::new(axes[j].reference(), 9)
                .mean(|x| degrees.map(|n| basis.values(x)[n]).iter().product())
        };
        let listed = IndexSet::explicit(3, [[2, 0, 1], [0, 3, 0], [2, 1, 1], [4, 1, 0], [0, 1, 2]]);
        for terms in [IndexSet::new(Degree::Hyperbolic, &[5, 3, 4]).unwrap(), listed.unwrap()] {
            let wave = |rate: f64| -> Vec<f64> {
                (0..terms.len()).map(|n| (rate * n as f64).cos()).collect()
            };
            let (a, b) = (wave(0.7), wave(1.9));
            let slow = |b: &[f64], n: &[usize]| -> f64 {
                let pairs = terms
                    .iter()
                    .zip(&a)
                    .flat_map(|left| terms.iter().zip(b).map(move |right| (left, right)));
                let triple = |l: &[usize], m: &[usize]| {
                    (0..3).map(|j| mean(j, [l[j], m[j], n[j]])).product::<f64>()
                };
                pairs.map(|((l, a), (m, b))| a * b * triple(l, m)).sum()
            };
            let expected: Vec<_> = terms.iter().map(|n| (slow(&a, n), slow(&b, n))).collect();
            let triples = Multiplier::Triples(Triples::new(&axes, &terms, MOST_PRODUCTS).unwrap());
            for mut multiplier in [Multiplier::Grid(Grid::new(&axes, &terms)), triples] {
                let (mut square, mut product) = (a.clone(), a.clone());
                multiplier.set(&a, &mut square);
                multiplier.times(&b, &mut product);
                for (n, expected) in expected.iter().enumerate() {
                    assert!(
                        (square[n] - expected.0).abs() < 1e-11
                            && (product[n] - expected.1).abs() < 1e-11
                    );
                }
            }
        }
    }
}

//! What the unit tests share.

use polydens_basis::{Axis, Degree, IndexSet, Law};

use crate::{Posterior, SeriesModel, Spread};

/// A series of this total `order` on the square, given one row of this `weight`.
pub fn one_row(order: usize, spread: Spread, penalty: Option<f64>, weight: f64) -> Posterior {
    let axes = vec![Axis::new(Law::Uniform { low: -1.0, high: 1.0 }).unwrap(); 2];
    let terms = IndexSet::new(Degree::Total, &[order; 2]).unwrap();
    let model = SeriesModel::new(axes, 1, terms, spread, penalty).unwrap();
    model.posterior(&[&[0.1], &[0.2]], &[weight]).unwrap()
}

/// Checks that draws of these `sizes` out of a `pool` follow the prior of penalty 1.
#[track_caller]
pub fn assert_sizes_follow_the_prior(sizes: &[usize], pool: usize) {
    let odds = |size: usize| (-(size as f64)).exp();
    let total: f64 = (0..=pool).map(odds).sum();
    for size in 0..=pool {
        let count = sizes.iter().filter(|&&found| found == size).count();
        let (share, prior) = (count as f64 / sizes.len() as f64, odds(size) / total);
        assert!((share - prior).abs() < 0.03 * prior.sqrt(), "{size} terms: {share}, not {prior}");
    }
}

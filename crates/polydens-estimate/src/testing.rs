//! What the unit tests share.

use polydens_dist::mixture::Student;
use rand::distr::Open01;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::Support;

pub const OPEN: Support = (f64::NEG_INFINITY, f64::INFINITY);

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The middles of `count` equal cells of (−1, 1).
pub fn middles(count: usize) -> Vec<f64> {
    (0..count).map(|k| (2 * k + 1) as f64 / count as f64 - 1.0).collect()
}

/// Nearly standard normal draws.
pub fn noise(count: usize, seed: u64) -> Vec<f64> {
    let mut values: Vec<f64> =
        rng(seed).sample_iter(Open01).take(count).map(|u: f64| 2.0 * u - 1.0).collect();
    Student::new(64).unwrap().from_unit(&mut values);
    values
}

/// Weights from 0.5 to 2, in turn.
pub fn uneven(count: usize) -> Vec<f64> {
    (0..count).map(|row| 0.5 * (1 + row % 4) as f64).collect()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

//! The Bayesian paper's example: y = (sin πx + ε)/2, with x uniform and ε triangular on [−1, 1].

use std::f64::consts::PI;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// The columns x and y.
pub fn draw(rows: usize, seed: u64) -> [Vec<f64>; 2] {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let x: Vec<f64> = (0..rows).map(|_| rng.random_range(-1.0..1.0)).collect();
    let respond = |x: &f64| ((PI * x).sin() + rng.random::<f64>() - rng.random::<f64>()) / 2.0;
    let y = x.iter().map(respond).collect();
    [x, y]
}

/// The density of `y` given `x`.
pub fn pdf(x: f64, y: f64) -> f64 {
    2.0 * (1.0 - (2.0 * y - (PI * x).sin()).abs()).max(0.0)
}

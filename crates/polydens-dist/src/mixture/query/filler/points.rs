//! An evenly spread sequence, of which any run serves as a batch of points.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use crate::mixture::integral::{Tails, primes};

/// Runs start within this many points, and are no longer.
pub const PERIOD: usize = 1024;

/// Halton's sequence, with each digit multiplied so that short runs spread in large bases too.
#[derive(Debug)]
pub struct Points {
    uniforms: Block,
    /// The same points with t coordinates, of either [`Tails`].
    residuals: [Block; 2],
}

impl Points {
    pub fn new(dimensions: usize) -> Self {
        let mut uniforms = Block::default();
        uniforms.reshape(2 * PERIOD, dimensions);
        for (j, base) in (0..dimensions).zip(primes()) {
            let (base, points) = (base as usize, uniforms.column_mut(j));
            let multiplier = (base as f64 * [0.38, 0.29, 0.42][j % 3]).round() as usize;
            // Each point is its last digit, followed by the digits of an earlier point.
            points[0] = 0.0;
            for i in 1..points.len() {
                points[i] = ((i * multiplier % base) as f64 + points[i / base]) / base as f64;
            }
            lanes::map(points, |p| (p + 0.125 / PERIOD as f64).fract());
        }
        let residuals = [Tails::Heavy, Tails::Light].map(|tails| {
            let mut residuals = Block::default();
            residuals.reshape(2 * PERIOD, dimensions);
            for j in 0..dimensions {
                lanes::update(residuals.column_mut(j), uniforms.column(j), |_, p| 2.0 * p - 1.0);
                tails.student().from_unit(residuals.column_mut(j));
            }
            residuals
        });
        Self { uniforms, residuals }
    }

    pub fn uniforms(&self, dimension: usize, run: Range<usize>) -> &[f64] {
        &self.uniforms.column(dimension)[run]
    }

    /// Writes a `run`'s first t coordinates.
    pub fn residuals(&self, dimensions: usize, run: Range<usize>, out: &mut Block) {
        let residuals = &self.residuals[Tails::of(dimensions) as usize];
        out.reshape(run.len(), dimensions);
        for j in 0..dimensions {
            out.column_mut(j).copy_from_slice(&residuals.column(j)[run.clone()]);
        }
    }
}

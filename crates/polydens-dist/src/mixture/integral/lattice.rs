//! Evenly spread points with independent t coordinates.

use polydens_basis::{Block, lanes};

use crate::mixture::Student;

/// The size of each batch: Fibonacci numbers, which make the best lattices in two dimensions.
pub const SIZES: [usize; 9] = [34, 55, 89, 144, 233, 377, 610, 987, 1597];

/// The distribution of each coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tails {
    /// Four degrees of freedom, as heavy as any link's.
    Heavy,
    /// Eight: in many dimensions, heavy tails would waste most of the points.
    Light,
}

impl Tails {
    pub fn of(dimensions: usize) -> Self {
        if dimensions <= 4 { Self::Heavy } else { Self::Light }
    }

    pub fn student(self) -> Student {
        Student::new(if self == Self::Heavy { 4 } else { 8 }).expect("both are even and in range")
    }
}

/// The lattices made so far.
#[derive(Debug, Default)]
pub struct Lattices([[Block; SIZES.len()]; 2]);

impl Lattices {
    /// The points of a batch, in at least this many dimensions.
    ///
    /// Each coordinate takes every midpoint quantile once, in the order of a Kronecker sequence.
    pub fn get(&mut self, batch: usize, dimensions: usize) -> &Block {
        let (tails, size) = (Tails::of(dimensions), SIZES[batch]);
        let points = &mut self.0[tails as usize][batch];
        if points.columns() < dimensions {
            let mut quantiles: Vec<f64> = (0..size).map(|i| (2 * i + 1) as f64).collect();
            lanes::map(&mut quantiles, |odd| odd / size as f64 - 1.0);
            tails.student().from_unit(&mut quantiles);
            points.reshape(size, dimensions);
            points.column_mut(0).copy_from_slice(&quantiles);
            let mut order: Vec<usize> = (0..size).collect();
            for (dimension, step) in (1..dimensions).zip(kronecker_steps()) {
                let place = |i: usize| (i as f64 + 0.5).mul_add(step, 0.25).fract().to_bits();
                order.sort_by_cached_key(|&i| place(i));
                let column = points.column_mut(dimension);
                order.iter().zip(&quantiles).for_each(|(&i, &quantile)| column[i] = quantile);
            }
        }
        points
    }
}

/// Irrationals whose multiples fill a cube evenly: the golden ratio, then roots of primes.
pub fn kronecker_steps() -> impl Iterator<Item = f64> {
    let roots = primes().filter(|&n| n != 5).map(|n| f64::from(n).sqrt().fract());
    std::iter::once(0.5 * (5f64.sqrt() - 1.0)).chain(roots)
}

pub fn primes() -> impl Iterator<Item = u32> {
    (2..).filter(|&n: &u32| (2..=n.isqrt()).all(|divisor| n % divisor != 0))
}

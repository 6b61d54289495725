//! The limits of one core, and how near the main kernels come to them.

use std::hint::black_box;

use anyhow::Result;
use polydens::{Options, Sketch, Table};
use polydens_basis::{Basis, Block, Reference, lanes};
use polydens_dist::mixture::{Factor, Polynomial, Term};

use crate::bench::timing::{fastest, timed};

/// Prints them, and returns the bytes that are read in a second.
pub fn describe() -> Result<f64> {
    let (peak, bandwidth) = (multiply_adds(), bytes_read());
    println!(
        "\nOne core does {:.1} billion multiply-adds a second, and reads {:.1} GB.\n",
        peak / 1e9,
        bandwidth / 1e9
    );
    println!("| kernel | share of the multiply-adds |\n|---|---|");
    for (kernel, rate) in [
        ("a series of degree 30", series_multiply_adds()),
        ("a sketch of 4,096 terms", sketch_multiply_adds()?),
        ("a link's 100 terms of two factors", term_multiply_adds()),
    ] {
        println!("| {kernel} | {:.0}% |", 100.0 * rate / peak);
    }
    Ok(bandwidth)
}

/// Enough independent sums to hide each one's latency, and few enough to stay in registers.
fn multiply_adds() -> f64 {
    const SUMS: usize = 48;
    const ROUNDS: usize = 1_000_000;
    let work = || {
        let (mut sums, factor) = black_box(([1.0_f64; SUMS], 0.999));
        lanes::vectorized(
            #[inline(always)]
            move || {
                for _ in 0..ROUNDS {
                    for sum in &mut sums {
                        *sum = sum.mul_add(factor, factor);
                    }
                }
                sums
            },
        )
    };
    (SUMS * ROUNDS) as f64 / fastest(9, work)
}

/// A step of Clenshaw's recurrence is three such operations.
fn series_multiply_adds() -> f64 {
    const ROUNDS: usize = 1000;
    let (basis, coefficients) = (Basis::new(Reference::UNIFORM, 30), [0.1; 31]);
    let (points, mut out) = ([0.3; 768], [0.0; 768]);
    let work =
        || (0..ROUNDS).for_each(|_| basis.series_at(&coefficients, black_box(&points), &mut out));
    (3 * 30 * points.len() * ROUNDS) as f64 / fastest(9, work)
}

/// A row adds to each term's sum, and to its square's.
fn sketch_multiply_adds() -> Result<f64> {
    const ROWS: usize = 200_000;
    let column = |j: usize| (0..ROWS).map(|i| ((i * (j + 1)) as f64).sin()).collect::<Vec<_>>();
    let table = Table::new((0..3).map(|j| (format!("c{j}"), column(j))))?;
    let template = Sketch::new(&table, &Options { order: Some(vec![15]), ..Options::default() })?;
    let (sketch, seconds) = timed(|| Ok(Sketch::like(&template, &table, None)?))?;
    Ok((2 * sketch.info().terms * ROWS) as f64 / seconds)
}

/// Such a term is two operations.
fn term_multiply_adds() -> f64 {
    const ROUNDS: usize = 2000;
    let factor = |k: usize| Factor { column: k % 9, degree: 1 + k % 5 };
    let term = |k: usize| (Term { output: 0, factors: vec![factor(k), factor(7 * k + 1)] }, 0.1);
    let polynomial = Polynomial { terms: (0..100).map(term).collect() };
    let (mut sums, mut tables) = <(Block, [Block; 9])>::default();
    tables.iter_mut().chain([&mut sums]).for_each(|block| block.fill(Block::ROWS, 6, 0.3));
    let work = || (0..ROUNDS).for_each(|_| polynomial.add_to(&mut sums, 0, black_box(&tables)));
    (2 * 100 * Block::ROWS * ROUNDS) as f64 / fastest(9, work)
}

fn bytes_read() -> f64 {
    let values = vec![1.0; 1 << 25];
    size_of_val(&values[..]) as f64 / fastest(5, || lanes::dot(&values, &values))
}

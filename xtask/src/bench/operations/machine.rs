//! The limits of one core, and how near the kernel of a series comes to them.

use std::hint::black_box;

use polydens_basis::{Basis, Reference, lanes};

use crate::bench::timing::fastest;

pub fn describe() {
    let (peak, series) = (multiply_adds(), series_multiply_adds());
    println!(
        "\nOne core does {:.1} billion multiply-adds a second, and reads {:.1} GB. A series of degree \
         30 runs at {:.0}% of that rate.",
        peak / 1e9,
        bytes_read() / 1e9,
        100.0 * series / peak
    );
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

fn bytes_read() -> f64 {
    let values = vec![1.0; 1 << 25];
    size_of_val(&values[..]) as f64 / fastest(5, || lanes::dot(&values, &values))
}

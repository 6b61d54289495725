//! Loops whose vector lanes run across rows, on the widest instructions that the machine has.
//!
//! Every function here does the same arithmetic in the same order at any vector width, so a
//! row's answer depends neither on its place in a block nor on the instruction set.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use pulp::{Arch, Simd, WithSimd};

/// Runs `work` compiled for AVX-512, AVX2 or NEON, whichever the machine has.
///
/// Mark the closure `#[inline(always)]`: code that is not inlined keeps the baseline instructions.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    struct Kernel<F>(F);

    impl<R, F: FnOnce() -> R> WithSimd for Kernel<F> {
        type Output = R;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> R {
            (self.0)()
        }
    }

    Arch::new().dispatch(Kernel(work))
}

/// Whether the machine has AVX-512, whose registers hold four times what AVX2's do.
#[inline(always)]
pub(crate) fn has_wide_vectors() -> bool {
    struct LaneCount;

    impl WithSimd for LaneCount {
        type Output = usize;

        fn with_simd<S: Simd>(self, _: S) -> usize {
            S::F64_LANES
        }
    }

    Arch::new().dispatch(LaneCount) >= 8
}

/// Replaces each value `x` by `f(x)`.
#[inline(always)]
pub fn map(values: &mut [f64], f: impl Fn(f64) -> f64) {
    vectorized(
        #[inline(always)]
        move || {
            for value in values {
                *value = f(*value);
            }
        },
    );
}

/// [`slice::fill`] on the widest instructions.
pub fn fill(values: &mut [f64], value: f64) {
    map(values, move |_| value);
}

/// Replaces each `out[i]` by `f(out[i], a[i])`.
#[inline(always)]
pub fn update(out: &mut [f64], a: &[f64], f: impl Fn(f64, f64) -> f64) {
    vectorized(
        #[inline(always)]
        move || {
            for (out, &a) in out.iter_mut().zip(a) {
                *out = f(*out, a);
            }
        },
    );
}

/// Replaces each `out[i]` by `f(out[i], a[i], b[i])`.
#[inline(always)]
pub fn combine(out: &mut [f64], a: &[f64], b: &[f64], f: impl Fn(f64, f64, f64) -> f64) {
    vectorized(
        #[inline(always)]
        move || {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                *out = f(*out, a, b);
            }
        },
    );
}

/// Replaces row `i` of the `outs` by `f` of it and of row `i` of the `ins`.
///
/// # Panics
///
/// If a slice is shorter than the first of the `outs`.
#[inline(always)]
pub fn zip<const M: usize, const N: usize>(
    mut outs: [&mut [f64]; M],
    mut ins: [&[f64]; N],
    f: impl Fn([f64; M], [f64; N]) -> [f64; M],
) {
    vectorized(
        #[inline(always)]
        move || {
            let rows = outs.first().map_or(0, |out| out.len());
            // Cut to one length, the slices need no checks inside the loop.
            for out in &mut outs {
                *out = &mut std::mem::take(out)[..rows];
            }
            for values in &mut ins {
                *values = &values[..rows];
            }
            for row in 0..rows {
                let (mut old, mut read) = ([0.0; M], [0.0; N]);
                for j in 0..M {
                    old[j] = outs[j][row];
                }
                for j in 0..N {
                    read[j] = ins[j][row];
                }
                let new = f(old, read);
                for j in 0..M {
                    outs[j][row] = new[j];
                }
            }
        },
    );
}

/// Work with an inner loop of its own, whose running values should stay in registers.
pub trait Tiled {
    /// Does the `WIDTH` rows from `first` on. Mark it `#[inline(always)]`.
    fn tile<const WIDTH: usize>(&mut self, first: usize);
}

/// Runs `kernel` over `rows` rows, in the widest tiles that fit.
#[inline(always)]
pub fn tiled(rows: usize, mut kernel: impl Tiled) {
    #[inline(always)]
    fn run<const WIDTH: usize>(kernel: &mut impl Tiled, first: &mut usize, rows: usize) {
        while rows - *first >= WIDTH {
            kernel.tile::<WIDTH>(*first);
            *first += WIDTH;
        }
    }
    // Eight vectors of running values, which leaves registers for the operands.
    let wide = has_wide_vectors();
    vectorized(
        #[inline(always)]
        move || {
            let first = &mut 0;
            if wide {
                run::<64>(&mut kernel, first, rows);
            }
            run::<48>(&mut kernel, first, rows);
            run::<32>(&mut kernel, first, rows);
            // Each tile costs a pass over the kernel's terms, however few its rows.
            run::<16>(&mut kernel, first, rows);
            run::<8>(&mut kernel, first, rows);
            run::<4>(&mut kernel, first, rows);
            run::<2>(&mut kernel, first, rows);
            run::<1>(&mut kernel, first, rows);
        },
    );
}

/// The `WIDTH` values from `first` on.
///
/// # Panics
///
/// If there are fewer.
#[inline(always)]
pub fn tile<const WIDTH: usize>(values: &[f64], first: usize) -> &[f64; WIDTH] {
    values[first..].first_chunk().expect("a tile lies within its rows")
}

/// Replaces each `x` by `Σₖ coefficients[k]·xᵏ`.
pub fn powers(coefficients: &[f64], values: &mut [f64]) {
    struct Horner<'a>(&'a [f64], &'a mut [f64]);

    impl Tiled for Horner<'_> {
        #[inline(always)]
        fn tile<const WIDTH: usize>(&mut self, first: usize) {
            let (x, mut sums) = (*tile::<WIDTH>(self.1, first), [0.0_f64; WIDTH]);
            for &coefficient in self.0.iter().rev() {
                for lane in 0..WIDTH {
                    sums[lane] = sums[lane].mul_add(x[lane], coefficient);
                }
            }
            self.1[first..][..WIDTH].copy_from_slice(&sums);
        }
    }

    tiled(values.len(), Horner(coefficients, values));
}

/// Writes `out[i] = Σₖ aₖ[i]·bₖ[i]`, where `pair(k)` gives `(aₖ, bₖ)` for `k` below `count`.
#[inline(always)]
pub fn sum_products<'a>(
    out: &mut [f64],
    count: usize,
    pair: impl Fn(usize) -> (&'a [f64], &'a [f64]),
) {
    struct Products<'o, P>(&'o mut [f64], usize, P);

    impl<'a, P: Fn(usize) -> (&'a [f64], &'a [f64])> Tiled for Products<'_, P> {
        #[inline(always)]
        fn tile<const WIDTH: usize>(&mut self, first: usize) {
            let Self(out, count, pair) = self;
            let mut sums = [0.0; WIDTH];
            for k in 0..*count {
                let (a, b) = pair(k);
                let (a, b) = (tile::<WIDTH>(a, first), tile::<WIDTH>(b, first));
                for lane in 0..WIDTH {
                    sums[lane] = a[lane].mul_add(b[lane], sums[lane]);
                }
            }
            out[first..][..WIDTH].copy_from_slice(&sums);
        }
    }

    tiled(out.len(), Products(out, count, pair));
}

/// How many of the values pass `test`.
#[inline(always)]
pub fn count(values: &[f64], test: impl Fn(f64) -> bool) -> usize {
    vectorized(
        #[inline(always)]
        || {
            let mut count = 0;
            for &value in values {
                count += usize::from(test(value));
            }
            count
        },
    )
}

/// The least and the greatest value, passing over NaNs.
pub fn range(values: &[f64]) -> (f64, f64) {
    const WIDTH: usize = 32;
    let (tiles, rest) = values.as_chunks::<WIDTH>();
    let (mut lows, mut highs) = ([f64::INFINITY; WIDTH], [f64::NEG_INFINITY; WIDTH]);
    vectorized(
        #[inline(always)]
        || {
            for tile in tiles {
                for lane in 0..WIDTH {
                    lows[lane] = if tile[lane] < lows[lane] { tile[lane] } else { lows[lane] };
                    highs[lane] = if tile[lane] > highs[lane] { tile[lane] } else { highs[lane] };
                }
            }
        },
    );
    let low = lows.iter().chain(rest).copied().fold(f64::INFINITY, f64::min);
    (low, highs.iter().chain(rest).copied().fold(f64::NEG_INFINITY, f64::max))
}

/// The sum of `a[i] * b[i]`.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    const WIDTH: usize = 32;
    let len = a.len().min(b.len());
    let ((a_tiles, a_rest), (b_tiles, b_rest)) =
        (a[..len].as_chunks::<WIDTH>(), b[..len].as_chunks::<WIDTH>());
    vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; WIDTH];
            for (a, b) in a_tiles.iter().zip(b_tiles) {
                for lane in 0..WIDTH {
                    sums[lane] = a[lane].mul_add(b[lane], sums[lane]);
                }
            }
            let rest = a_rest.iter().zip(b_rest).fold(0.0, |sum, (a, b)| a.mul_add(*b, sum));
            sums.iter().sum::<f64>() + rest
        },
    )
}

/// [`f64::clamp`] without the check of its ends, which would stop a loop from vectorising.
#[inline(always)]
pub fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let raised = if x < low { low } else { x };
    if raised > high { high } else { raised }
}

/// What rounding `ln 2` to `f64` leaves out.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
/// Adding this puts a small whole number in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Horner's rule on the even and the odd powers apart, which halves the wait for its result.
#[inline(always)]
fn horner<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let (mut even, mut odd, square) = (coefficients[N - 2], coefficients[N - 1], x * x);
    for pair in (0..N / 2 - 1).rev() {
        even = even.mul_add(square, coefficients[2 * pair]);
        odd = odd.mul_add(square, coefficients[2 * pair + 1]);
    }
    odd.mul_add(x, even)
}

/// `eˣ` within 2 units in the last place, free of branches and calls so that loops vectorise.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let (fraction, power) = exp_parts(x.clamp(-746.0, 710.0));
    // Two factors, so that the result can be subnormal or overflow.
    let biased = power.wrapping_add(2 * 1023);
    let half = biased >> 1;
    fraction * f64::from_bits(half << 52) * f64::from_bits((biased - half) << 52)
}

/// [`exp`] of a number known to be within ±700.
#[inline(always)]
pub fn exp_normal(x: f64) -> f64 {
    let (fraction, power) = exp_parts(x);
    f64::from_bits(fraction.to_bits().wrapping_add(power << 52))
}

/// `eˣ` as a number near 1, and a power of 2 in two's complement.
#[inline(always)]
fn exp_parts(x: f64) -> (f64, u64) {
    const INVERSE_FACTORIALS: [f64; 14] = {
        let (mut terms, mut n) = ([1.0; 14], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let power = shifted - ROUNDER;
    let rest = power.mul_add(-LN_2_REST, power.mul_add(-LN_2, x));
    (horner(&INVERSE_FACTORIALS, rest), shifted.to_bits().wrapping_sub(ROUNDER.to_bits()))
}

/// The natural logarithm within 2 units in the last place, built like [`exp`].
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    let subnormal = x < f64::MIN_POSITIVE;
    let log = ln_normal(if subnormal { x * (1u64 << 54) as f64 } else { x });
    let log = if subnormal { log - 54.0 * LN_2 } else { log };
    let edge = if x == 0.0 { f64::NEG_INFINITY } else { f64::NAN };
    let log = if x > 0.0 { log } else { edge };
    if x == f64::INFINITY { x } else { log }
}

/// [`ln`] of a number known to be positive, finite and not subnormal.
#[inline(always)]
pub fn ln_normal(x: f64) -> f64 {
    const ATANH_TERMS: [f64; 10] = {
        let (mut terms, mut n) = ([0.0; 10], 0);
        while n < terms.len() {
            terms[n] = 2.0 / (2 * n + 3) as f64;
            n += 1;
        }
        terms
    };
    // x = 2^power × fraction, with the fraction in [√½, √2).
    let bits = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let power = f64::from_bits(ROUNDER.to_bits() | bits >> 52) - (ROUNDER + 1023.0);
    let fraction = f64::from_bits((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let excess = fraction - 1.0;
    let ratio = excess / (fraction + 1.0);
    let square = ratio * ratio;
    // 2·ratio = excess − ratio·excess keeps the division's rounding out of the leading term.
    let small = ratio.mul_add(square.mul_add(horner(&ATANH_TERMS, square), -excess), excess);
    power.mul_add(LN_2, small)
}

//! Columns in single precision, and the sums of their products.
//!
//! These sums only choose terms and aim a step, whose gain is then measured in double precision.

use pulp::{Arch, Simd, WithSimd};

/// `f32`s in the widest vector, and in a cache line.
const LINE: usize = 16;
/// Twelve sums and their operands fill AVX2's registers.
const TILE: (usize, usize) = (4, 3);

/// Columns of one length, each padded with zeros to whole lines.
#[derive(Default)]
pub(super) struct Panel {
    data: Vec<f32>,
    start: usize,
    stride: usize,
    height: usize,
}

impl Panel {
    /// Sets the shape. Whoever writes a column must write its padding too.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        self.height = Self::height_of(rows);
        // An odd number of lines apart, columns do not compete for the same cache sets.
        self.stride = self.height | LINE;
        self.data.resize(self.data.len().max(self.stride * columns + LINE), 0.0);
        self.start = self.data.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
    }

    /// So many rows, with their padding.
    pub fn height_of(rows: usize) -> usize {
        rows.next_multiple_of(LINE)
    }

    #[inline(always)]
    pub fn column(&self, j: usize) -> &[f32] {
        &self.data[self.start + j * self.stride..][..self.height]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, j: usize) -> &mut [f32] {
        &mut self.data[self.start + j * self.stride..][..self.height]
    }

    /// Writes `f(a[i], b[i])` as column `j`.
    pub fn set(&mut self, j: usize, a: &[f64], b: &[f64], f: impl Fn(f64, f64) -> f32) {
        let (column, padding) = self.column_mut(j).split_at_mut(a.len());
        padding.fill(0.0);
        polydens_basis::lanes::vectorized(
            #[inline(always)]
            move || {
                for ((out, &a), &b) in column.iter_mut().zip(a).zip(b) {
                    *out = f(a, b);
                }
            },
        );
    }
}

/// Adds the dot product of `left[i]` and `right[j]` to `sums[i * right.len() + j]`.
///
/// All are of one length, in whole lines. With `lower`, sums where `j > i` may be left out.
pub(super) fn add_products(left: &[&[f32]], right: &[&[f32]], lower: bool, sums: &mut [f64]) {
    Arch::new().dispatch(Products { left, right, lower, sums });
}

struct Products<'a> {
    left: &'a [&'a [f32]],
    right: &'a [&'a [f32]],
    lower: bool,
    sums: &'a mut [f64],
}

impl WithSimd for Products<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (mut first, count) = (0, self.left.len());
        while first < count {
            first += match count - first {
                1 => self.strip::<S, 1>(simd, first),
                2 | 3 => self.strip::<S, 2>(simd, first),
                _ => self.strip::<S, { TILE.0 }>(simd, first),
            };
        }
    }
}

impl Products<'_> {
    /// Sums for `N` of the left columns, and returns `N`.
    #[inline(always)]
    fn strip<S: Simd, const N: usize>(&mut self, simd: S, first: usize) -> usize {
        let (width, len) = (self.right.len(), self.left[first].len() / S::F32_LANES);
        let end = if self.lower { width.min(first + N) } else { width };
        let left: [_; N] = std::array::from_fn(|i| &S::as_simd_f32s(self.left[first + i]).0[..len]);
        for start in (0..end).step_by(TILE.1) {
            let right: [_; TILE.1] = std::array::from_fn(|j| {
                &S::as_simd_f32s(self.right[(start + j).min(end - 1)]).0[..len]
            });
            let mut tile = [[simd.splat_f32s(0.0); TILE.1]; N];
            for k in 0..len {
                for i in 0..N {
                    for j in 0..TILE.1 {
                        tile[i][j] = simd.mul_add_e_f32s(left[i][k], right[j][k], tile[i][j]);
                    }
                }
            }
            for (i, row) in tile.into_iter().enumerate() {
                let sums = &mut self.sums[(first + i) * width..][start..end];
                for (sum, lanes) in sums.iter_mut().zip(row) {
                    *sum += f64::from(simd.reduce_sum_f32s(lanes));
                }
            }
        }
        N
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_plain_sums() {
        for (rows, columns) in [(1, 1), (17, 3), (200, 7), (333, 14)] {
            let value = |row: usize, j: usize| ((row * 31 + j * 17) % 13) as f64 - 6.0;
            let mut panel = Panel::default();
            panel.reshape(rows, columns);
            for j in 0..columns {
                let values: Vec<f64> = (0..rows).map(|row| value(row, j)).collect();
                panel.set(j, &values, &values, |value, _| value as f32);
            }
            let all: Vec<&[f32]> = (0..columns).map(|j| panel.column(j)).collect();
            for lower in [false, true] {
                let mut sums = vec![0.0; columns * columns];
                add_products(&all, &all, lower, &mut sums);
                for (i, j) in (0..columns).flat_map(|i| (0..columns).map(move |j| (i, j))) {
                    let plain: f64 = (0..rows).map(|row| value(row, i) * value(row, j)).sum();
                    assert!(sums[i * columns + j] == plain || (lower && j > i));
                }
            }
        }
    }
}

//! The buffer that every kernel works in.

#[cfg(feature = "matrix")]
use faer::linalg::matmul::matmul;
#[cfg(feature = "matrix")]
use faer::{Accum, MatMut, MatRef, Par};

use crate::lanes;

/// `f64`s in the widest vector, and in a cache line.
const LINE: usize = 8;

/// Several values for each of a few rows, stored column by column.
///
/// A block keeps its memory when reshaped, so kernels that are handed one do not allocate.
#[derive(Clone, Debug, Default)]
pub struct Block {
    data: Vec<f64>,
    start: usize,
    stride: usize,
    rows: usize,
    columns: usize,
}

impl Block {
    /// The number of rows that keeps the kernels' working set in cache.
    pub const ROWS: usize = 192;

    /// Sets the shape. The values are unspecified afterwards.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        // An odd number of lines apart, columns do not compete for the same cache sets.
        self.stride = (rows.div_ceil(LINE) | 1) * LINE;
        (self.rows, self.columns) = (rows, columns);
        let needed = self.stride * columns + LINE;
        if self.data.len() < needed {
            self.data.resize(needed, 0.0);
        }
        self.start = self.data.as_ptr().align_offset(LINE * size_of::<f64>()).min(LINE);
    }

    /// Sets the shape, and every value to `value`.
    pub fn fill(&mut self, rows: usize, columns: usize, value: f64) {
        self.reshape(rows, columns);
        self.data[self.start..][..self.stride * columns].fill(value);
    }

    /// Becomes `rows` copies of `other`'s first row.
    pub fn broadcast(&mut self, rows: usize, other: &Self) {
        self.reshape(rows, other.columns);
        (0..other.columns).for_each(|j| self.column_mut(j).fill(other.column(j)[0]));
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of values that each row has.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Value `j` of every row.
    #[inline]
    pub fn column(&self, j: usize) -> &[f64] {
        debug_assert!(j < self.columns);
        &self.data[self.start + j * self.stride..][..self.rows]
    }

    /// Value `j` of the `WIDTH` rows from `first` on, at less cost than [`column`](Self::column).
    #[inline(always)]
    pub fn tile<const WIDTH: usize>(&self, j: usize, first: usize) -> &[f64; WIDTH] {
        debug_assert!(j < self.columns && first + WIDTH <= self.rows);
        lanes::tile(&self.data, self.start + j * self.stride + first)
    }

    /// Value `j` of every row, to write.
    #[inline]
    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        debug_assert!(j < self.columns);
        &mut self.data[self.start + j * self.stride..][..self.rows]
    }

    /// Every column in turn, to write.
    #[inline]
    pub(crate) fn columns_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.data[self.start..].chunks_mut(self.stride).take(self.columns)
    }

    /// Column `target` to write, beside other columns to read.
    ///
    /// # Panics
    ///
    /// If `target` is among `sources`.
    #[inline]
    pub fn column_from<const N: usize>(
        &mut self,
        target: usize,
        sources: [usize; N],
    ) -> (&mut [f64], [&[f64]; N]) {
        let (stride, rows) = (self.stride, self.rows);
        let (before, rest) = self.data[self.start..].split_at_mut(target * stride);
        let (column, after) = rest.split_at_mut(stride);
        let mut read: [&[f64]; N] = [&[]; N];
        for (read, j) in read.iter_mut().zip(sources) {
            *read = match j.checked_sub(target + 1) {
                Some(j) => &after[j * stride..][..rows],
                None => &before[j * stride..][..rows],
            };
        }
        (&mut column[..rows], read)
    }

    /// The block as a matrix of rows by columns.
    #[cfg(feature = "matrix")]
    pub fn matrix(&self) -> MatRef<'_, f64> {
        self.whole_lines().subrows(0, self.rows)
    }

    /// Becomes `block × matrix`, using as many of `block`'s columns as `matrix` has rows.
    #[cfg(feature = "matrix")]
    pub fn set_product(&mut self, block: &Self, matrix: MatRef<'_, f64>) {
        self.reshape(block.rows, matrix.ncols());
        self.write_product(0, block, matrix);
    }

    /// Writes `block × matrix` over the columns from `first` on.
    #[cfg(feature = "matrix")]
    pub(crate) fn write_product(&mut self, first: usize, block: &Self, matrix: MatRef<'_, f64>) {
        let height = self.rows.next_multiple_of(LINE);
        let data = &mut self.data[self.start + first * self.stride..];
        let target = MatMut::from_column_major_slice_with_stride_mut(
            data,
            height,
            matrix.ncols(),
            self.stride,
        );
        let source = block.whole_lines().subcols(0, matrix.nrows());
        matmul(target, Accum::Replace, source, matrix, 1.0, Par::Seq);
    }

    /// Writes each row's sum of products with the same row of `other`, over this block's columns.
    pub fn row_dots(&self, other: &Self, out: &mut [f64]) {
        lanes::sum_products(out, self.columns, |j| (self.column(j), other.column(j)));
    }

    /// With the padding included, a lone row takes the same path through faer as a full block.
    #[cfg(feature = "matrix")]
    fn whole_lines(&self) -> MatRef<'_, f64> {
        let (data, height) = (&self.data[self.start..], self.rows.next_multiple_of(LINE));
        MatRef::from_column_major_slice_with_stride(data, height, self.columns, self.stride)
    }
}

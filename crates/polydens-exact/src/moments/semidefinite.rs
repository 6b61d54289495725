//! An exact test of positive semidefiniteness.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// A symmetric integer matrix, kept as its lower triangle.
pub(super) struct Matrix {
    rows: Vec<Vec<BigInt>>,
}

impl Matrix {
    /// From the lower triangle, row by row.
    pub fn from_lower(size: usize, entries: Vec<BigInt>) -> Self {
        let mut entries = entries.into_iter();
        Self { rows: (1..=size).map(|length| entries.by_ref().take(length).collect()).collect() }
    }

    /// The length of the longest entry.
    pub fn bits(&self) -> u64 {
        self.rows.iter().flatten().map(BigInt::bits).max().unwrap_or(0)
    }

    /// Raises the diagonal by enough to make up for any errors within `bounds`.
    ///
    /// For any positive `s`, `2|vᵢvⱼ| ≤ vᵢ² sᵢ/sⱼ + vⱼ² sⱼ/sᵢ`. Taking `sᵢ²` near the diagonal makes
    /// the allowance independent of the columns' units.
    pub fn widened(mut self, bounds: &Self) -> Self {
        let size = self.rows.len();
        let log_scales: Vec<_> =
            (0..size).map(|i| self.rows[i][i].bits().max(bounds.rows[i][i].bits()) / 2).collect();
        for i in 0..size {
            for j in 0..size {
                let bound = &bounds.rows[i.max(j)][i.min(j)];
                // Shifts round down, so negate to round up.
                self.rows[i][i] -= (-bound << log_scales[i]) >> log_scales[j];
            }
        }
        self
    }

    /// The last row of the smallest leading block that is not positive semidefinite.
    ///
    /// This is Bareiss's elimination: every entry stays a minor, so every division is exact.
    pub fn first_indefinite_row(mut self) -> Option<usize> {
        let mut failure = None;
        let mut previous_pivot = BigInt::one();
        for k in 0..self.rows.len() {
            let Some(pivot) = self.rows.get(k).map(|row| row[k].clone()) else { break };
            if pivot.is_negative() {
                return Some(k);
            }
            if pivot.is_zero() {
                // The column must vanish with its pivot. A smaller block may yet fail first.
                if let Some(row) = (k..self.rows.len()).find(|&i| !self.rows[i][k].is_zero()) {
                    self.rows.truncate(row);
                    failure = Some(row);
                }
                continue;
            }
            for i in k + 1..self.rows.len() {
                for j in k + 1..=i {
                    let minor = &pivot * &self.rows[i][j] - &self.rows[i][k] * &self.rows[j][k];
                    self.rows[i][j] = minor / &previous_pivot;
                }
            }
            previous_pivot = pivot;
        }
        failure
    }
}

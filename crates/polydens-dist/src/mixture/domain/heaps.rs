//! Single values of a continuous column that hold a share of its rows.

use crate::Error;

/// Values that each stand for a tiny cell, which the frames' warps stretch to its share.
#[derive(Clone, Debug, PartialEq)]
pub struct Heaps {
    values: Vec<f64>,
    radius: f64,
}

impl Heaps {
    /// Heaps at the `values`, each standing for the numbers within `radius` of it.
    ///
    /// # Errors
    ///
    /// Unless the cells are finite, ascending, apart, and wide enough for floats to hold.
    pub fn new(values: Vec<f64>, radius: f64) -> Result<Self, Error> {
        let edges = values.iter().flat_map(|&value| [value - radius, value, value + radius]);
        Error::unless(
            radius > 0.0 && edges.clone().all(f64::is_finite) && edges.is_sorted_by(|a, b| a < b),
            "heaps must ascend, in cells that are neither empty nor overlapping",
        )?;
        Ok(Self { values, radius })
    }

    /// The values, ascending.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Half the width of each one's cell.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The heap whose cell holds `x`.
    #[inline(always)]
    pub(super) fn find(&self, x: f64) -> Option<f64> {
        let next = self.values.partition_point(|&value| value + self.radius < x);
        self.values.get(next).copied().filter(|&value| value - self.radius <= x)
    }
}

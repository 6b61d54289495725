//! How many rows there are, and how far they reach.

use polydens_basis::lanes;

use crate::{Error, Rows};

/// The number, weight and ranges of some rows. Those of separate rows add.
#[derive(Clone, Debug, PartialEq)]
pub struct Extent {
    /// The number of rows.
    pub rows: u64,
    /// The sum of their weights.
    pub weight: f64,
    /// The sum of their weights' squares.
    pub squared_weight: f64,
    /// Each column's least and greatest value.
    pub ranges: Vec<(f64, f64)>,
}

impl Extent {
    /// The extent of no rows.
    pub fn new(columns: usize) -> Self {
        let ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); columns];
        Self { rows: 0, weight: 0.0, squared_weight: 0.0, ranges }
    }

    /// Takes in more rows.
    ///
    /// # Errors
    ///
    /// If they have another number of columns.
    pub fn add(&mut self, rows: Rows<'_>) -> Result<(), Error> {
        let count = rows.len() as f64;
        self.merge(&Self {
            rows: rows.len() as u64,
            weight: rows.weights.map_or(count, |weights| weights.iter().sum()),
            squared_weight: rows.weights.map_or(count, |weights| lanes::dot(weights, weights)),
            ranges: rows.columns.iter().map(|column| lanes::range(column)).collect(),
        })
    }

    /// Takes in the extent of other rows.
    ///
    /// # Errors
    ///
    /// If they have another number of columns.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if other.ranges.len() != self.ranges.len() {
            return Err(Error::Rows);
        }
        for (range, &(low, high)) in self.ranges.iter_mut().zip(&other.ranges) {
            *range = (range.0.min(low), range.1.max(high));
        }
        self.rows = self.rows.saturating_add(other.rows);
        self.weight += other.weight;
        self.squared_weight += other.squared_weight;
        Ok(())
    }
}

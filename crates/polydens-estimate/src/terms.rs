//! Which terms a fit uses, or chooses among.

use polydens_basis::{Axis, Degree, IndexSet};
use polydens_dist::Series;

use crate::Error;

/// The most terms that selection looks at in four columns or more.
const TERM_BUDGET: usize = 4000;

/// The terms of a fit.
#[derive(Clone, Debug, PartialEq)]
pub enum Terms {
    /// Each column's order is chosen from the data, up to its ceiling.
    Select {
        /// How orders make a set of terms.
        degree: Degree,
        /// The highest order of each column.
        ceiling: Vec<usize>,
    },
    /// The orders are given.
    Fixed {
        /// How orders make a set of terms.
        degree: Degree,
        /// The order of each column.
        orders: Vec<usize>,
    },
    /// Each term is given.
    Listed(IndexSet),
}

impl Terms {
    /// Selection among as many terms as suit the number of `axes`.
    ///
    /// Unless `degree` says otherwise, the set is a tensor in one or two columns and Euclidean in
    /// three, where the corners of a box are mostly noise. Beyond, it is a hyperbolic cross, which
    /// keeps high orders for single columns and low ones for interactions.
    pub fn suited_to(axes: &[Axis], degree: Option<Degree>) -> Self {
        let degree = degree.unwrap_or(match axes.len() {
            0..=2 => Degree::Tensor,
            3 => Degree::Euclidean,
            _ => Degree::Hyperbolic,
        });
        let order = match axes.len() {
            1 => IndexSet::MAX_ORDER,
            2 => 48,
            3 => 20,
            columns => {
                let fits = |&order: &usize| {
                    IndexSet::new(degree, &vec![order; columns])
                        .is_ok_and(|set| set.len() <= TERM_BUDGET)
                };
                [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 15, 19, 23, 29, 35, 47, 63]
                    .into_iter()
                    .take_while(fits)
                    .last()
                    .unwrap_or(1)
            }
        };
        let ceiling = axes.iter().map(|axis| order.min(Series::max_order(axis))).collect();
        Self::Select { degree, ceiling }
    }

    /// Every term that the fit may use.
    ///
    /// # Errors
    ///
    /// If the set is past a limit, or is not for this number of `columns`.
    pub fn index_set(&self, columns: usize) -> Result<IndexSet, Error> {
        let set = match self {
            Self::Select { degree, ceiling: orders } | Self::Fixed { degree, orders } => {
                IndexSet::new(*degree, orders)?
            }
            Self::Listed(set) => set.clone(),
        };
        if set.columns() != columns {
            return Err(polydens_basis::Error::TermLength { found: set.columns(), columns }.into());
        }
        Ok(set)
    }

    /// The rule that shapes the set, unless it is listed.
    pub fn degree(&self) -> Option<Degree> {
        match self {
            Self::Select { degree, .. } | Self::Fixed { degree, .. } => Some(*degree),
            Self::Listed(_) => None,
        }
    }
}

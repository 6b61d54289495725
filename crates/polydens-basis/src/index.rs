//! Which products of the columns' polynomials a series keeps.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A rule that turns one order for each column into a set of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    /// Every `nⱼ ≤ Kⱼ`.
    Tensor,
    /// `Σ nⱼ/Kⱼ ≤ 1`.
    Total,
    /// `Σ (nⱼ/Kⱼ)² ≤ 1`.
    Euclidean,
    /// `Σ ln(1 + nⱼ)/ln(1 + Kⱼ) ≤ 1`; with one common order, `∏ (1 + nⱼ) ≤ 1 + K`.
    Hyperbolic,
}

impl Degree {
    /// Whether `term` is among those of these `orders`.
    pub fn admits(self, orders: &[usize], term: &[usize]) -> bool {
        let cost = |(&order, &n): (&usize, &usize)| match self {
            _ if n == 0 => 0.0,
            _ if n > order => f64::INFINITY,
            Self::Tensor => 0.0,
            Self::Total => n as f64 / order as f64,
            Self::Euclidean => (n as f64 / order as f64).powi(2),
            Self::Hyperbolic => (n as f64).ln_1p() / (order as f64).ln_1p(),
        };
        orders.iter().zip(term).map(cost).sum::<f64>() <= 1.0 + 1e-12
    }

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tensor => "tensor",
            Self::Total => "total",
            Self::Euclidean => "euclidean",
            Self::Hyperbolic => "hyperbolic",
        }
    }
}

impl fmt::Display for Degree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Degree {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        [Self::Tensor, Self::Total, Self::Euclidean, Self::Hyperbolic]
            .into_iter()
            .find(|degree| degree.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| Error::UnknownDegree(text.to_owned()))
    }
}

/// A set of terms, each one degree for every column, in lexicographic order.
///
/// The constant term is always there, and comes first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexSet {
    degrees: Vec<usize>,
    orders: Vec<usize>,
}

impl IndexSet {
    /// The most terms in a set.
    pub const MAX_TERMS: usize = 100_000;
    /// The highest degree in one column.
    pub const MAX_ORDER: usize = 128;
    /// The most columns.
    pub const MAX_COLUMNS: usize = 200;

    /// The terms that `degree` admits with these `orders`.
    ///
    /// # Errors
    ///
    /// Past any of this type's limits, and before building the set.
    ///
    /// ```
    /// use polydens_basis::{Degree, IndexSet};
    ///
    /// assert_eq!(IndexSet::new(Degree::Total, &[5, 5]).unwrap().len(), 21);
    /// let refusal = IndexSet::new(Degree::Tensor, &[9; 10]).unwrap_err();
    /// assert_eq!(refusal.to_string(), "that order needs more than 100000 terms, which is the limit");
    /// ```
    pub fn new(degree: Degree, orders: &[usize]) -> Result<Self, Error> {
        check_shape(orders.len(), orders)?;
        // Like an odometer: every admitted term's lower neighbours are admitted too.
        let advance = |term: &mut [usize]| {
            (0..term.len()).rev().any(|j| {
                term[j] += 1;
                let admitted = term[j] <= orders[j] && degree.admits(orders, term);
                term[j] *= usize::from(admitted);
                admitted
            })
        };
        let mut term = vec![0; orders.len()];
        let mut degrees = term.clone();
        while advance(&mut term) {
            check_len(degrees.len() / orders.len() + 1)?;
            degrees.extend_from_slice(&term);
        }
        Ok(Self { degrees, orders: orders.to_vec() })
    }

    /// The listed terms, in any order, and the constant.
    ///
    /// # Errors
    ///
    /// If a term's length is not `columns`, or past any of this type's limits.
    pub fn explicit<T: AsRef<[usize]>>(
        columns: usize,
        terms: impl IntoIterator<Item = T>,
    ) -> Result<Self, Error> {
        check_shape(columns, &[])?;
        let mut set = BTreeSet::from([vec![0; columns]]);
        for term in terms {
            let term = term.as_ref();
            if term.len() != columns {
                return Err(Error::TermLength { found: term.len(), columns });
            }
            check_shape(columns, term)?;
            set.insert(term.to_vec());
            check_len(set.len())?;
        }
        Ok(Self::from_sorted(columns, set.iter().map(Vec::as_slice)))
    }

    fn from_sorted<'t>(columns: usize, terms: impl Iterator<Item = &'t [usize]>) -> Self {
        let (mut degrees, mut orders) = (Vec::new(), vec![0; columns]);
        for term in terms {
            degrees.extend_from_slice(term);
            orders.iter_mut().zip(term).for_each(|(order, &n)| *order = n.max(*order));
        }
        Self { degrees, orders }
    }

    /// The number of terms.
    #[allow(clippy::len_without_is_empty, reason = "a set is never empty")]
    pub fn len(&self) -> usize {
        self.degrees.len() / self.columns()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.orders.len()
    }

    /// Each column's highest degree.
    pub fn orders(&self) -> &[usize] {
        &self.orders
    }

    /// The terms, in order.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, usize> {
        self.degrees.chunks_exact(self.columns())
    }

    /// The term at `position`.
    pub fn term(&self, position: usize) -> &[usize] {
        &self.degrees[position * self.columns()..][..self.columns()]
    }

    /// Where `term` stands, if it is in the set.
    pub fn position(&self, term: &[usize]) -> Option<usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.term(middle) < term { low = middle + 1 } else { high = middle }
        }
        (low < self.len() && self.term(low) == term).then_some(low)
    }

    /// The constant, and the terms for which `keep(position, term)` holds.
    pub fn filter(&self, keep: impl Fn(usize, &[usize]) -> bool) -> Self {
        let kept = self.iter().enumerate().filter(|&(i, term)| i == 0 || keep(i, term));
        Self::from_sorted(self.columns(), kept.map(|(_, term)| term))
    }

    /// One value for each term of this set, taken from `values` on `source`; 0 where it has none.
    pub fn gather(&self, source: &Self, values: &[f64]) -> Vec<f64> {
        let mut known = source.iter().zip(values).peekable();
        let find = |term| {
            while known.next_if(|&(other, _)| other < term).is_some() {}
            known.next_if(|&(other, _)| other == term).map_or(0.0, |(_, &value)| value)
        };
        self.iter().map(find).collect()
    }

    /// This set with every term that lies below one of its own.
    ///
    /// # Errors
    ///
    /// If that makes too many terms.
    pub fn closure(&self) -> Result<Self, Error> {
        let mut added = BTreeSet::new();
        let mut pending = Vec::new();
        for term in self.iter() {
            pending.push(term.to_vec());
            while let Some(mut term) = pending.pop() {
                for j in 0..term.len() {
                    let Some(lower) = term[j].checked_sub(1) else { continue };
                    term[j] = lower;
                    if self.position(&term).is_none() && added.insert(term.clone()) {
                        check_len(self.len() + added.len())?;
                        pending.push(term.clone());
                    }
                    term[j] += 1;
                }
            }
        }
        if added.is_empty() {
            return Ok(self.clone());
        }
        Self::explicit(self.columns(), self.iter().chain(added.iter().map(Vec::as_slice)))
    }
}

fn check_shape(columns: usize, orders: &[usize]) -> Result<(), Error> {
    if !(1..=IndexSet::MAX_COLUMNS).contains(&columns) {
        return Err(Error::ColumnCount { columns, limit: IndexSet::MAX_COLUMNS });
    }
    match orders.iter().find(|&&order| order > IndexSet::MAX_ORDER) {
        Some(&order) => Err(Error::OrderTooHigh { order, limit: IndexSet::MAX_ORDER }),
        None => Ok(()),
    }
}

fn check_len(terms: usize) -> Result<(), Error> {
    let limit = IndexSet::MAX_TERMS;
    if terms <= limit { Ok(()) } else { Err(Error::TooManyTerms { limit }) }
}

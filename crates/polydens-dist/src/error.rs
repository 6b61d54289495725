//! What the constructors and queries refuse.

/// A distribution that cannot be built, or a question that it cannot answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The terms are past a limit.
    #[error(transparent)]
    Basis(#[from] polydens_basis::Error),
    /// Two things that must be equally many are not.
    #[error("expected {expected} {what}, but found {found}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// How many there must be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// The coefficients cannot be normalised to mass 1.
    #[error("the coefficients must be finite, and must give the series a positive mass")]
    Coefficients,
    /// The reference's share of a squared series is out of range.
    #[error("the floor is {0:?}, but must be between 1e-12 and 1")]
    Floor(f64),
    /// A column is out of range, or named twice.
    #[error("column {column} is repeated, or not among the series' {columns}")]
    Column {
        /// The column's position.
        column: usize,
        /// How many columns the series has.
        columns: usize,
    },
    /// A point is not a number.
    #[error("column {0} holds a NaN; leave the column out to integrate over it")]
    NotANumber(usize),
    /// A CDF, quantile or summary was asked of labels.
    #[error("column {0} holds labels, which have no order; ask for their probabilities")]
    Unordered(usize),
    /// The parts of a mixture do not make a distribution.
    #[error("{0}")]
    Malformed(&'static str),
    /// A probability is out of range.
    #[error("the probability is {0:?}, but must lie strictly between 0 and 1")]
    Probability(f64),
}

impl Error {
    pub(crate) fn unless(holds: bool, rule: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Malformed(rule)) }
    }

    pub(crate) fn unless_len(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    pub(crate) fn unless_probability(p: f64) -> Result<(), Self> {
        if p > 0.0 && p < 1.0 { Ok(()) } else { Err(Self::Probability(p)) }
    }
}

//! What the crate refuses.

/// A value that this crate cannot take.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter of a family or a reference is out of range.
    #[error("the {name} is {value:?}, but must be {allowed}")]
    Parameter {
        /// Which parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What is allowed.
        allowed: &'static str,
    },
    /// A Gauss rule has no nodes, or too many.
    #[error("a Gauss rule takes 1 to {limit} nodes, not {count}")]
    NodeCount {
        /// What was asked for.
        count: usize,
        /// The most nodes allowed.
        limit: usize,
    },
    /// A slice for results has the wrong length.
    #[error("the output has length {found}, but must have length {expected}")]
    OutputLength {
        /// The slice's length.
        found: usize,
        /// The number of results.
        expected: usize,
    },
    /// There is no room for the results.
    #[error("there is no memory for {length} results; take the points in smaller batches")]
    OutOfMemory {
        /// The number of results.
        length: usize,
    },
    /// A series has more coefficients than there are polynomials.
    #[error("the series has {found} coefficients, but there are only {limit} polynomials")]
    TooManyCoefficients {
        /// The number of coefficients.
        found: usize,
        /// The number of polynomials.
        limit: usize,
    },
    /// An index set would be too large.
    #[error("that order needs more than {limit} terms, which is the limit")]
    TooManyTerms {
        /// The most terms that a set may hold.
        limit: usize,
    },
    /// A degree, or one column's order, is too high.
    #[error("order {order} is above the limit of {limit}")]
    OrderTooHigh {
        /// What was asked for.
        order: usize,
        /// The highest order allowed.
        limit: usize,
    },
    /// An index set has no columns, or too many.
    #[error("a series takes 1 to {limit} columns, not {columns}")]
    ColumnCount {
        /// What was asked for.
        columns: usize,
        /// The most columns allowed.
        limit: usize,
    },
    /// A listed term does not have one degree for each column.
    #[error("a term has {found} degrees, but there are {columns} columns")]
    TermLength {
        /// The term's length.
        found: usize,
        /// The number of columns.
        columns: usize,
    },
    /// The text names no [`Degree`](crate::Degree).
    #[error("the degree is {0:?}, but must be tensor, total, euclidean or hyperbolic")]
    UnknownDegree(String),
}

impl Error {
    pub(crate) fn unless(
        holds: bool,
        name: &'static str,
        value: f64,
        allowed: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, value, allowed }) }
    }

    pub(crate) fn unless_length(out: &[f64], expected: usize) -> Result<(), Self> {
        let found = out.len();
        if found == expected { Ok(()) } else { Err(Self::OutputLength { found, expected }) }
    }

    pub(crate) fn unless_finite(name: &'static str, value: f64) -> Result<(), Self> {
        Self::unless(value.is_finite(), name, value, "finite")
    }

    /// Scales are divided by, so their inverses must be finite too.
    pub(crate) fn unless_scale(name: &'static str, value: f64) -> Result<(), Self> {
        Self::unless((1e-300..=1e300).contains(&value), name, value, "between 1e-300 and 1e300")
    }
}

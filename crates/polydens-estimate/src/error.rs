//! Why a fit can fail.

/// A fit that cannot be made. Columns are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A reference or an index set is out of range.
    #[error(transparent)]
    Basis(#[from] polydens_basis::Error),
    /// The fitted series is not a distribution.
    #[error(transparent)]
    Series(#[from] polydens_dist::Error),
    /// The known moments are wrong or incomplete.
    #[error(transparent)]
    Moments(#[from] polydens_exact::Error),
    /// The columns and weights of some rows do not go together.
    #[error("rows need one finite value for each column, and positive finite weights")]
    Rows,
    /// There is too little data to estimate a variance.
    #[error("{rows} usable rows, worth {effective:.1} after weighting, are too few: a fit needs 2")]
    TooFewRows {
        /// The number of rows.
        rows: u64,
        /// Their effective number.
        effective: f64,
    },
    /// A column has one value, and so no density.
    #[error("every value is {0:?}, so there is no density to fit")]
    Constant(f64),
    /// A column's values are too large, too small or too close together to warp.
    #[error("its values are too large, too small or too close together for floats to model")]
    Unwarpable(usize),
    /// This column has nothing but gaps.
    #[error("it has no value in any row that can be used")]
    NoValue(usize),
    /// The reference that was chosen does not suit the column.
    #[error("{0}")]
    Unsuitable(&'static str),
    /// The sums are not those of any rows.
    #[error(
        "the sums overflow or contradict each other: a weight is extreme, or a value lies too far \
         out in its reference for this order"
    )]
    Sums,
    /// Two sketches do not sum the same things.
    #[error("the sketches differ in their references or terms")]
    UnlikeSketches,
    /// The number of splits is out of range.
    #[error("the number of splits is {0}, but must be from 2 to 1000")]
    Splits(usize),
    /// A term is wanted that was not summed.
    #[error("the term of degrees {0:?} is needed, but the sketch does not hold it")]
    NotSketched(Vec<usize>),
    /// Squaring the series would take too much time and memory.
    #[error(
        "squaring {terms} terms needs more than {limit} products, which is the limit; lower the order"
    )]
    TooLargeToSquare {
        /// The number of terms.
        terms: usize,
        /// The most products allowed.
        limit: usize,
    },
    /// There are more known moments than a density is made to match.
    #[error("a true density can match at most {limit} moments, not {moments}; lower the order")]
    TooManyMoments {
        /// The number of moments.
        moments: usize,
        /// The most allowed.
        limit: usize,
    },
    /// No squared series was found with the known moments.
    #[error(
        "found no smooth density with these moments (the nearest misses by {miss:.1e}): they are \
         impossible or nearly so, or far from the reference's; try bounds or a reference closer \
         to the distribution, or a lower order"
    )]
    Unmatched {
        /// The largest difference left in an orthonormal coefficient.
        miss: f64,
    },
    /// A term's coefficient is lost in the rounding of the known moments.
    #[error(
        "the moments' rounding leaves the term of degrees {term:?} uncertain by {uncertainty:.1e}; \
         lower the order, or give more digits or exact fractions"
    )]
    Rounded {
        /// The first such term.
        term: Vec<usize>,
        /// How far rounding could have moved its coefficient.
        uncertainty: f64,
    },
}

impl Error {
    pub(crate) fn unless_enough_rows(rows: u64, effective: f64) -> Result<(), Self> {
        if effective >= 2.0 - 1e-9 { Ok(()) } else { Err(Self::TooFewRows { rows, effective }) }
    }
}

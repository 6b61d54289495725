//! Everything that can be refused, and why.

/// Why an input was refused. Rows and columns are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One row of a list of moments is wrong.
    #[error("row {row} of the moments: {cause}")]
    Row {
        /// The row's index.
        row: usize,
        /// What is wrong with it.
        cause: RowError,
    },
    /// A size is beyond what this crate computes.
    #[error("{what} must be from {least} to {most}, but is {value}")]
    OutOfRange {
        /// What was counted.
        what: &'static str,
        /// The count given.
        value: usize,
        /// The least allowed.
        least: usize,
        /// The most allowed.
        most: usize,
    },
    /// A list does not have one entry for each column.
    #[error("expected {expected} {what}, one for each column, but found {found}")]
    ColumnCount {
        /// What the list holds.
        what: &'static str,
        /// The number of columns.
        expected: usize,
        /// The list's length.
        found: usize,
    },
    /// A moment is needed that was not given.
    #[error("the moment with powers {powers:?} is needed, but was not given")]
    MissingMoment {
        /// Each column's power.
        powers: Vec<usize>,
    },
    /// The moments contradict each other or the support.
    #[error(
        "no distribution on the support has these moments: {} first fail at degree {degree}",
        column.map_or("the joint moments".into(), |column| format!("those of column {column}"))
    )]
    Unattainable {
        /// The column whose own moments fail, or `None` if only the joint ones do.
        column: Option<usize>,
        /// The total degree of the moments that first show it.
        degree: usize,
    },
    /// A Pearson pair is not that of a density with all its moments.
    #[error("not a valid Pearson pair: {0}")]
    Pair(#[from] PairError),
    /// A parameter is outside its domain.
    #[error("{name} must be {allowed}, but is {value}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// Its value, as text.
        value: String,
        /// Its domain.
        allowed: &'static str,
    },
    /// The distribution has too few points for a polynomial of the degree asked for.
    #[error(
        "these are the moments of a distribution on {points} points, which has polynomials \
         below degree {points} and Gauss rules of up to {points} nodes"
    )]
    FiniteSupport {
        /// The number of points.
        points: usize,
    },
    /// The way the measure was given does not say enough.
    #[error("{what} needs {needs}")]
    Needs {
        /// What was asked for.
        what: &'static str,
        /// How the measure must be given.
        needs: &'static str,
    },
    /// A table failed its proof.
    #[error("the table is wrong at degree {degree}: it is not true that {claim}")]
    Disproved {
        /// The row that fails.
        degree: usize,
        /// What should hold.
        claim: &'static str,
    },
    /// Text is not a table in JSON.
    #[error("not a polynomial table: {cause}")]
    Json {
        /// What is wrong, and where.
        cause: String,
    },
    /// A table is in a version of the format that this crate does not read.
    #[error("the table is of version {found}, but this release reads version {supported}")]
    Version {
        /// The file's version.
        found: u64,
        /// The version that is read.
        supported: u64,
    },
    /// Text is not a number.
    #[error(transparent)]
    Number(#[from] NumberError),
}

impl Error {
    pub(crate) fn parameter(
        name: &'static str,
        value: impl ToString,
        allowed: &'static str,
    ) -> Self {
        Self::Parameter { name, value: value.to_string(), allowed }
    }

    pub(crate) fn unless_within(
        what: &'static str,
        value: usize,
        range: std::ops::RangeInclusive<usize>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(Self::OutOfRange { what, value, least: *range.start(), most: *range.end() })
    }
}

/// What is wrong with one row of a list of moments.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RowError {
    /// The value is not a number.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// The row does not have one power for each column.
    #[error("expected {expected} powers, one for each column, but found {found}")]
    PowerCount {
        /// The number of columns.
        expected: usize,
        /// The number of powers.
        found: usize,
    },
    /// A power is too high.
    #[error("the power {power} is above the limit of {limit}")]
    PowerTooHigh {
        /// The power given.
        power: usize,
        /// The highest allowed.
        limit: usize,
    },
    /// An earlier row has the same powers.
    #[error("the powers {powers:?} were given before")]
    Duplicate {
        /// Each column's power.
        powers: Vec<usize>,
    },
    /// The zeroth moment is not 1.
    #[error("the zeroth moment is the total probability and must be 1, but is {value}")]
    Mass {
        /// The value given, as a fraction.
        value: String,
    },
}

/// Why text is not a number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// The text has none of the accepted forms.
    #[error(
        "{0:?} is not a number: write an integer, a fraction like 3/8 or a decimal like 1.5e-3"
    )]
    Malformed(String),
    /// A fraction divides by zero.
    #[error("{0:?} has a zero denominator")]
    ZeroDenominator(String),
    /// The power of ten is too far from zero.
    #[error("the exponent of {text:?} must be from -{limit} to {limit}")]
    Exponent {
        /// The text given.
        text: String,
        /// The largest magnitude allowed.
        limit: u32,
    },
    /// The text is too long.
    #[error("a number of {length} characters is above the limit of {limit}")]
    TooLong {
        /// The length given.
        length: usize,
        /// The longest allowed.
        limit: usize,
    },
}

/// Why `σ` and `τ` give no density with polynomials of every degree.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PairError {
    /// `τ` is constant.
    #[error("τ must have degree 1, but is constant")]
    ConstantTau,
    /// The density decays like a power at best, as Student's does.
    #[error("σ″ and τ′ have opposite signs, so only finitely many moments exist")]
    HeavyTails,
    /// The mean would be outside the support, as it is for a shape that is not positive.
    #[error("σ and τ′ must have opposite signs at the zero of τ, which is the mean, {mean}")]
    MeanOutsideSupport {
        /// The zero of `τ`, as a fraction.
        mean: String,
    },
}

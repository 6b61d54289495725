//! Everything that can go wrong, in the user's own names.

use std::path::PathBuf;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Rows are counted from 1, and a header is not one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is wrong, or does not go with another.
    #[error("{0}")]
    Usage(String),
    /// A setting or a query names a column that is not there.
    #[error("there is no column {column:?} among {}{}", quoted(known), did_you_mean(column, known))]
    UnknownColumn {
        /// The name given.
        column: String,
        /// The names that would do.
        known: Vec<String>,
    },
    /// The rows lack a column that the model or the sketch needs.
    #[error("the column {0:?} is needed, but the rows do not have it")]
    MissingColumn(String),
    /// A table's columns do not go together.
    #[error("{0}")]
    Table(String),
    /// One cell cannot be used.
    #[error("row {row}, column {column:?}: {value:?} {cause}")]
    Cell {
        /// The row.
        row: u64,
        /// The column's name.
        column: String,
        /// The cell's value.
        value: f64,
        /// What is wrong with it.
        cause: String,
    },
    /// One column cannot be used.
    #[error("column {column:?}: {cause}")]
    Column {
        /// The column's name.
        column: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The data as a whole cannot be fitted or scored.
    #[error("{0}")]
    Data(String),
    /// Two sketches do not sum the same things.
    #[error("the sketches cannot be merged: {0}")]
    UnlikeSketches(String),
    /// Text is not a model or a sketch that this release can read.
    #[error("not a usable {format} file: {cause}")]
    Format {
        /// The format that was expected.
        format: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's error.
        cause: std::io::Error,
    },
    /// A [`Source`](crate::Source) failed for a reason of its own.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Whether the call was wrong, as opposed to the data.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Usage(_) | Self::UnknownColumn { .. })
    }

    pub(crate) fn usage(cause: impl ToString) -> Self {
        Self::Usage(cause.to_string())
    }
}

impl From<polydens_dist::Error> for Error {
    fn from(error: polydens_dist::Error) -> Self {
        Self::usage(error)
    }
}

/// The end of a message about a `name` that is not `known`: the likeliest meant, or else nothing.
///
/// ```
/// let known = ["species".to_owned(), "body_mass_g".to_owned()];
/// assert_eq!(polydens::did_you_mean("Body mass", &known), r#"; did you mean "body_mass_g"?"#);
/// assert_eq!(polydens::did_you_mean("island", &known), "");
/// ```
pub fn did_you_mean(name: &str, known: &[String]) -> String {
    const LEAST_LIKENESS: f64 = 0.8;
    let folded = |name: &str| name.to_lowercase().replace([' ', '-', '.'], "_");
    let name = folded(name);
    let likeness = |other: &String| {
        let other = folded(other);
        // Jaro's measure misses one slip in a short name, such as "sxe".
        let is_one_slip = name.chars().count() > 2 && strsim::osa_distance(&name, &other) == 1;
        strsim::jaro_winkler(&name, &other).max(if is_one_slip { LEAST_LIKENESS } else { 0.0 })
    };
    let alike = known.iter().map(|other| (likeness(other), other));
    let best = alike.filter(|pair| pair.0 >= LEAST_LIKENESS).min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, other)| format!("; did you mean {other:?}?")).unwrap_or_default()
}

/// The position of `name` among `known`.
pub(crate) fn locate(name: &str, known: &[String]) -> Result<usize> {
    let unknown = || Error::UnknownColumn { column: name.to_owned(), known: known.to_vec() };
    known.iter().position(|other| other == name).ok_or_else(unknown)
}

/// A name that comes twice.
pub(crate) fn repeated<'n>(names: impl IntoIterator<Item = &'n String>) -> Option<&'n String> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().find(|&name| !seen.insert(name))
}

/// Refuses columns that share a name.
pub(crate) fn check_distinct(names: &[String]) -> Result<()> {
    match repeated(names) {
        Some(name) => Err(Error::Table(format!("two columns are named {name:?}"))),
        None => Ok(()),
    }
}

pub(crate) fn quoted(names: &[String]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

//! Rows in memory, and the trait for rows that come in batches.

use std::borrow::Cow;

use crate::error::repeated;
use crate::{Error, Result};

/// The rows in each batch of a [`Source`] but the last.
pub const BATCH_ROWS: usize = 131_072;

/// Rows that can be read from the start any number of times, without all being in memory.
pub trait Source: Sync {
    /// The columns that are modelled unless the options name others.
    fn numeric_columns(&self) -> Vec<String>;

    /// Whether there is a column of this name, of any kind.
    fn has_column(&self, name: &str) -> bool;

    /// Hands `visit` the named columns of every row, in batches of [`BATCH_ROWS`].
    ///
    /// Other sizes work too, but change the last bits of a fit.
    ///
    /// # Errors
    ///
    /// If reading fails, or `visit` does.
    fn scan(
        &self,
        columns: &[String],
        visit: &mut dyn FnMut(&Table<'_>) -> Result<()>,
    ) -> Result<()>;
}

/// Named columns of numbers, owned or borrowed. A NaN is a gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<'a> {
    names: Vec<String>,
    columns: Vec<Cow<'a, [f64]>>,
    rows: usize,
}

impl<'a> Table<'a> {
    /// A table of `(name, values)` pairs.
    ///
    /// # Errors
    ///
    /// If a name is repeated, or the columns differ in length.
    ///
    /// ```
    /// use polydens::Table;
    ///
    /// let uneven = Table::new([("a", vec![1.0, 2.0]), ("b", vec![3.0])]).unwrap_err();
    /// assert_eq!(uneven.to_string(), r#"column "b" has 1 rows, but "a" has 2"#);
    /// ```
    pub fn new(
        columns: impl IntoIterator<Item = (impl Into<String>, impl Into<Cow<'a, [f64]>>)>,
    ) -> Result<Self> {
        let pairs = columns.into_iter().map(|(name, values)| (name.into(), values.into()));
        let (names, columns): (Vec<String>, Vec<Cow<'a, [f64]>>) = pairs.unzip();
        if let Some(name) = repeated(&names) {
            return Err(Error::Table(format!("two columns are named {name:?}")));
        }
        let rows = columns.first().map_or(0, |column| column.len());
        if let Some(odd) = columns.iter().position(|column| column.len() != rows) {
            let (name, len, first) = (&names[odd], columns[odd].len(), &names[0]);
            return Err(Error::Table(format!(
                "column {name:?} has {len} rows, but {first:?} has {rows}"
            )));
        }
        Ok(Self { names, columns, rows })
    }

    /// A table of no columns, for a query that reads none.
    pub fn blank(rows: usize) -> Self {
        Self { names: Vec::new(), columns: Vec::new(), rows }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// The column of this name.
    pub fn column(&self, name: &str) -> Option<&[f64]> {
        self.columns().find(|column| column.0 == name).map(|column| column.1)
    }

    /// Every column's name and values, in order.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.names.iter().map(String::as_str).zip(self.columns.iter().map(AsRef::as_ref))
    }

    pub(crate) fn needed(&self, name: &str) -> Result<&[f64]> {
        self.column(name).ok_or_else(|| Error::MissingColumn(name.to_owned()))
    }
}

impl Source for Table<'_> {
    fn numeric_columns(&self) -> Vec<String> {
        self.names.clone()
    }

    fn has_column(&self, name: &str) -> bool {
        self.column(name).is_some()
    }

    fn scan(
        &self,
        columns: &[String],
        visit: &mut dyn FnMut(&Table<'_>) -> Result<()>,
    ) -> Result<()> {
        let whole = columns.iter().map(|name| self.needed(name)).collect::<Result<Vec<_>>>()?;
        (0..self.rows).step_by(BATCH_ROWS).try_for_each(|start| {
            let rows = BATCH_ROWS.min(self.rows - start);
            let batch = whole.iter().map(|column| Cow::Borrowed(&column[start..][..rows]));
            visit(&Table { names: columns.to_vec(), columns: batch.collect(), rows })
        })
    }
}

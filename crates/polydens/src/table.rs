//! Rows in memory, and the trait for rows that come in batches.

pub(crate) mod calendar;
mod column;
pub(crate) mod labels;
mod meaning;

use std::ops::{ControlFlow, Range};

pub use self::column::Column;
pub(crate) use self::column::Encoded;
pub use self::labels::POOLED_LABEL;
pub use self::meaning::Meaning;
use crate::error::check_distinct;
use crate::{Error, Result};

/// The rows in each batch of a [`Source`] but the last.
pub const BATCH_ROWS: usize = 131_072;

/// Takes a batch of a [`Source`], and says whether it wants the next.
pub type Visit<'a> = &'a mut dyn FnMut(&Table<'_>) -> Result<ControlFlow<()>>;

/// Rows that can be read from the start any number of times, without all being in memory.
pub trait Source: Sync {
    /// The columns that are considered for a model unless the options name others.
    fn candidates(&self) -> Vec<String>;

    /// Whether there is a column of this name, of any kind.
    fn has_column(&self, name: &str) -> bool;

    /// Hands `visit` the named columns of every row, in batches of [`BATCH_ROWS`].
    ///
    /// Other sizes work too, but change the last bits of a fit. Each batch may have its own list
    /// of labels.
    ///
    /// # Errors
    ///
    /// If reading fails, or `visit` does.
    fn scan(&self, columns: &[String], visit: Visit<'_>) -> Result<()>;
}

/// Refuses a `source` that lacks one of the columns `names`, even if it has no rows.
pub(crate) fn require_columns(source: &impl Source, names: &[String]) -> Result<()> {
    match names.iter().find(|name| !source.has_column(name)) {
        Some(name) => Err(Error::MissingColumn(name.clone())),
        None => Ok(()),
    }
}

/// Named [`Column`]s of one length.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<'a> {
    names: Vec<String>,
    columns: Vec<Column<'a>>,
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
        columns: impl IntoIterator<Item = (impl Into<String>, impl Into<Column<'a>>)>,
    ) -> Result<Self> {
        let pairs = columns.into_iter().map(|(name, values)| (name.into(), values.into()));
        let (names, columns): (Vec<String>, Vec<Column<'a>>) = pairs.unzip();
        check_distinct(&names)?;
        let rows = columns.first().map_or(0, |column| column.values().len());
        if let Some(odd) = columns.iter().position(|column| column.values().len() != rows) {
            let (name, len, first) = (&names[odd], columns[odd].values().len(), &names[0]);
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
    pub fn get(&self, name: &str) -> Option<&Column<'a>> {
        self.iter().find(|column| column.0 == name).map(|column| column.1)
    }

    /// Every column and its name, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Column<'a>)> {
        self.names.iter().map(String::as_str).zip(&self.columns)
    }

    /// The [`values`](Column::values) of the column of this name.
    pub fn column(&self, name: &str) -> Option<&[f64]> {
        self.get(name).map(Column::values)
    }

    /// Every column's name and [`values`](Column::values), in order.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.iter().map(|(name, column)| (name, column.values()))
    }

    pub(crate) fn needed(&self, name: &str) -> Result<&Column<'a>> {
        self.get(name).ok_or_else(|| Error::MissingColumn(name.to_owned()))
    }

    /// The same table, borrowed.
    pub(crate) fn view(&self) -> Table<'_> {
        Table::of_rows(&self.names, &self.columns, 0..self.rows)
    }

    pub(crate) fn replace(&mut self, name: &str, column: Column<'a>) {
        if let Some(position) = self.names.iter().position(|own| own == name) {
            self.columns[position] = column;
        }
    }

    fn of_rows<'c: 'a>(
        names: &[String],
        columns: impl IntoIterator<Item = &'a Column<'c>>,
        rows: Range<usize>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| column.rows(rows.clone())).collect();
        Self { names: names.to_vec(), columns, rows: rows.len() }
    }
}

impl Source for Table<'_> {
    fn candidates(&self) -> Vec<String> {
        self.names.clone()
    }

    fn has_column(&self, name: &str) -> bool {
        self.column(name).is_some()
    }

    fn scan(&self, columns: &[String], visit: Visit<'_>) -> Result<()> {
        let whole = columns.iter().map(|name| self.needed(name)).collect::<Result<Vec<_>>>()?;
        for start in (0..self.rows).step_by(BATCH_ROWS) {
            let rows = start..self.rows.min(start + BATCH_ROWS);
            if visit(&Table::of_rows(columns, whole.iter().copied(), rows))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

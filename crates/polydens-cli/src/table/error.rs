//! Why a table could not be read. The caller adds the name of the file.

use std::io;

/// A fault in a table. Lines count from 1, as in an editor.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty: it has no header and no rows")]
    Empty,
    #[error("this is not a text table; unpack it, or save it as CSV in UTF-8")]
    NotText,
    #[error(
        "there is no header, and so no telling what separates the cells; add a header line, or \
         give --separator"
    )]
    UnclearSeparator,
    #[error("line {line}: a quote is opened and never closed")]
    OpenQuote { line: u64 },
    #[error("line {line}: the row is longer than {megabytes} MB; is a quote left open?")]
    LongRow { line: u64, megabytes: usize },
    #[error(
        "line {line}, which starts with {start:?}: found {found} cell(s), expected {expected}{}",
        if found > expected { "; a cell that holds the separator needs quotes" } else { "" }
    )]
    Ragged { line: u64, start: String, found: usize, expected: usize },
    #[error("line {line}, column {column:?}: {text:?} is not a number")]
    NotANumber { line: u64, column: String, text: String },
    #[error(
        "line {line}, column {column:?}: the comma in {text:?} could mark decimals or thousands; \
         write the column with decimal points and no thousands separator"
    )]
    AmbiguousComma { line: u64, column: String, text: String },
    #[error("there is no column {name:?}; the columns are {}", .present.join(", "))]
    NoSuchColumn { name: String, present: Vec<String> },
    #[error("more than one column is named {0:?}")]
    RepeatedName(String),
}

/// The start of a cell, short enough to quote in a message.
pub fn excerpt(cell: &[u8]) -> String {
    const LONGEST: usize = 40;
    let text = String::from_utf8_lossy(cell.trim_ascii());
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

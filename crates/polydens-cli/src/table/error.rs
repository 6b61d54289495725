//! Why a table could not be read. The caller adds the name of the file.

use std::io;

use super::record::{MOST_COLUMNS, MOST_ROW_BYTES, Place};

/// A fault in a table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty: it has no header and no rows")]
    Empty,
    #[error("this is not a text table, nor gzip, Parquet or xlsx; unpack it, or save it as CSV")]
    NotText,
    #[error(
        "there is no header, and so no telling what separates the cells; add a header line, or \
         give --separator"
    )]
    UnclearSeparator,
    #[error("not a usable {format}: {cause}")]
    Damaged { format: &'static str, cause: String },
    #[error(
        "the workbook's {part} would unpack to more than the limit of {megabytes} MB; save the table as CSV"
    )]
    LargeWorkbook { part: &'static str, megabytes: u64 },
    #[error("there is no sheet {name:?}; the sheets are {present:?}")]
    NoSuchSheet { name: String, present: Vec<String> },
    #[error("{0}: a quote is opened and never closed")]
    OpenQuote(Place),
    #[error("{0}: the row is longer than the limit of {limit} MB; is a quote left open?", limit = MOST_ROW_BYTES >> 20)]
    LongRow(Place),
    #[error("{0}: the row has more than the limit of {MOST_COLUMNS} cells")]
    WideRow(Place),
    #[error(
        "{place}, which starts with {start:?}: found {found} cell(s), expected {expected}{}",
        if found > expected { "; a cell that holds the separator needs quotes" } else { "" }
    )]
    Ragged { place: Place, start: String, found: usize, expected: usize },
    #[error("{place}, column {column:?}: {text:?} {fault}")]
    Cell { place: Place, column: String, text: String, fault: Fault },
    /// In the library's words, but a fault of the file and not of the call.
    #[error(transparent)]
    NoSuchColumn(Box<polydens::Error>),
    #[error("more than one column is named {0:?}")]
    RepeatedName(String),
}

/// What is wrong with one cell.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Fault {
    #[error(
        "is not a number; correct it, or if the column holds labels, fit with --kind COLUMN=category"
    )]
    NotANumber,
    #[error(
        "is not a date; correct it, or if the column holds labels, fit with --kind COLUMN=category"
    )]
    NotADate,
    #[error(
        "is not a time of day; correct it, or if the column holds labels, fit with --kind COLUMN=category"
    )]
    NotATime,
    #[error(
        "has a comma that could mark decimals or thousands; give --decimal comma or --decimal point"
    )]
    AmbiguousComma,
    #[error("could have its day or its month first; give --dates day-first or --dates month-first")]
    AmbiguousDate,
    #[error("is not in the encoding of the file's first lines; save the file as UTF-8")]
    Encoding,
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

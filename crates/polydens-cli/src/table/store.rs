//! A file's format, which its first bytes tell whatever its name is.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;

use super::dates::DateOrder;
use super::dialect::Dialect;
use super::layout::Sample;
use super::parquet::ParquetRecords;
use super::record::Records;
use super::workbook::Sheet;
use super::{Layout, Reading, Rows, TableError};

/// How much text the dialect and the layout are worked out from.
pub const HEAD_BYTES: usize = 1 << 20;

#[derive(PartialEq)]
enum Format {
    Text,
    Gzip,
    Parquet,
    Workbook,
}

/// The format of `bytes`, and all the bytes again.
fn identify(bytes: impl Read + 'static) -> io::Result<(Format, impl Read + 'static)> {
    let (start, bytes) = peek(bytes, 5)?;
    let format = match start[..] {
        [0x1f, 0x8b, ..] => Format::Gzip,
        // A header may start with PAR1 too, but goes on in plain text.
        [b'P', b'A', b'R', b'1', 0..=8 | 14..32] => Format::Parquet,
        [b'P', b'K', 3, 4, ..] => Format::Workbook,
        _ => Format::Text,
    };
    Ok((format, bytes))
}

fn peek(mut bytes: impl Read + 'static, len: usize) -> io::Result<(Vec<u8>, impl Read + 'static)> {
    let mut start = Vec::new();
    bytes.by_ref().take(len as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(bytes)))
}

fn unpacked(bytes: impl Read + 'static, format: &Format) -> Box<dyn Read> {
    if *format == Format::Gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) }
}

/// Works out the dialect and the layout of text, and gives its records from the top.
fn open_text(
    text: impl Read + 'static,
    reading: &Reading,
) -> Result<(Dialect, Layout, Box<dyn Records>), TableError> {
    let (head, text) = peek(text, HEAD_BYTES)?;
    let dialect = Dialect::of(&head, reading.separator);
    let sample = Sample::of(&mut dialect.records(Cursor::new(head)))?;
    Ok((dialect, Layout::of_text(&sample, reading)?, Box::new(dialect.records(text))))
}

/// Another handle on `file`, at its start. Handles share a position, so one is used at a time.
pub(super) fn rewound(file: &File) -> io::Result<File> {
    let mut file = file.try_clone()?;
    file.rewind()?;
    Ok(file)
}

/// A table that can be read from its start any number of times.
pub struct TableFile {
    store: Store,
    pub layout: Layout,
}

enum Store {
    Text(File, Format, Dialect),
    Parquet(File),
    Sheet(Sheet),
}

impl TableFile {
    pub fn open(file: File, reading: &Reading) -> Result<Self, TableError> {
        let (format, bytes) = identify(rewound(&file)?)?;
        let (store, layout) = match format {
            Format::Text | Format::Gzip => {
                let (dialect, layout, _) = open_text(unpacked(bytes, &format), reading)?;
                (Store::Text(file, format, dialect), layout)
            }
            Format::Parquet => {
                let mut records = ParquetRecords::open(rewound(&file)?)?;
                let mut layout = Layout::of_named(&Sample::of(&mut records)?, reading);
                records.describe(&mut layout);
                (Store::Parquet(file), layout)
            }
            Format::Workbook => {
                let (sheet, notice) = Sheet::extract(&file, reading.sheet.as_deref())?;
                let mut layout = Layout::of_cells(&Sample::of(&mut sheet.records()?)?, reading)?;
                layout.notices.extend(notice);
                (Store::Sheet(sheet), layout)
            }
        };
        let mut table = Self { store, layout };
        table.settle_dates()?;
        Ok(table)
    }

    /// Copies a stream to a temporary file, and opens that.
    pub fn copy_of(mut bytes: impl Read, reading: &Reading) -> Result<Self, TableError> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut bytes, &mut copy)?;
        Self::open(copy, reading)
    }

    /// Opens a stream to be read once. Only a format that needs to seek is copied.
    pub fn stream(bytes: impl Read + 'static, reading: &Reading) -> Result<Rows, TableError> {
        let (format, bytes) = identify(bytes)?;
        if matches!(format, Format::Parquet | Format::Workbook) {
            return Self::copy_of(bytes, reading)?.rows();
        }
        let (_, layout, records) = open_text(unpacked(bytes, &format), reading)?;
        Rows::new(layout, records)
    }

    /// Starts again at the first row, which ends any earlier reading.
    pub fn rows(&self) -> Result<Rows, TableError> {
        let records: Box<dyn Records> = match &self.store {
            Store::Text(file, format, dialect) => {
                Box::new(dialect.records(unpacked(rewound(file)?, format)))
            }
            Store::Parquet(file) => Box::new(ParquetRecords::open(rewound(file)?)?),
            Store::Sheet(sheet) => Box::new(sheet.records()?),
        };
        Rows::new(self.layout.clone(), records)
    }

    /// Where the first rows leave the order of day and month open, reads on until a date shows it.
    fn settle_dates(&mut self) -> Result<(), TableError> {
        let open = self.layout.ambiguous_dates.clone();
        if open.is_empty() {
            return Ok(());
        }
        let mut rows = self.rows()?;
        while rows.advance()? {
            let cells = open.iter().map(|&position| rows.current().text(position));
            if let Some(order) = cells.filter_map(|text| DateOrder::shown_by(&text)).next() {
                self.layout.settle_dates(order);
                break;
            }
        }
        Ok(())
    }
}

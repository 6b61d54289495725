//! Opening a file of any format as a table.

use std::fs::File;
use std::io::{self, Cursor, Read};

use super::dates::DateOrder;
use super::dialect::Dialect;
use super::format::{Format, identify, peek, rewound, unpacked};
use super::layout::{HEAD_BYTES, Sample};
use super::parquet::ParquetRecords;
use super::record::Records;
use super::workbook::Sheet;
use super::{Layout, Reading, Rows, TableError};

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
                let (sheet, notice) = Sheet::extract(&file, reading)?;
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

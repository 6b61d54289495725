//! The data rows of a table, one at a time or in batches of numbers.

use std::io::{Cursor, Read};

use csv::ByteRecord;

use super::TableError;
use super::cell::{Cell, DecimalMark, unpadded};
use super::dialect::Separator;
use super::error::excerpt;
use super::layout::{HEAD_BYTES, Layout};
use super::records::{Record, Records};

/// Consecutive rows. The buffers are reused from one batch to the next.
#[derive(Debug, Default)]
pub struct Batch {
    len: usize,
    columns: Vec<NumberColumn>,
    /// Every cell as it came, row after row, if asked for.
    cells: Option<ByteRecord>,
    width: usize,
}

#[derive(Debug)]
struct NumberColumn {
    name: String,
    position: usize,
    values: Vec<f64>,
}

impl Batch {
    /// A batch that receives the named columns as numbers, with NaN for a gap.
    pub fn of(layout: &Layout, names: &[impl AsRef<str>]) -> Result<Self, TableError> {
        let column = |name: &str| {
            let position = layout.position(name)?;
            Ok(NumberColumn { name: name.into(), position, values: Vec::new() })
        };
        let columns = names.iter().map(|name| column(name.as_ref()));
        let columns = columns.collect::<Result<_, TableError>>()?;
        Ok(Self { len: 0, columns, cells: None, width: layout.columns.len() })
    }

    /// One row of no columns.
    pub fn of_one_blank_row() -> Self {
        Self { len: 1, ..Self::default() }
    }

    /// Also keeps the text of every cell.
    pub fn keeping_cells(self) -> Self {
        Self { cells: Some(ByteRecord::new()), ..self }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn columns(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.columns.iter().map(|column| (column.name.as_str(), column.values.as_slice()))
    }

    /// The cells of one row as they came: none, unless they are kept.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &[u8]> {
        let range = row * self.width..(row + 1) * self.width;
        range.map_while(|index| self.cells.as_ref()?.get(index))
    }

    fn clear(&mut self) {
        self.len = 0;
        self.columns.iter_mut().for_each(|column| column.values.clear());
        self.cells.iter_mut().for_each(ByteRecord::clear);
    }

    fn push(&mut self, row: &Record, layout: &Layout) -> Result<(), TableError> {
        for NumberColumn { name, position, values } in &mut self.columns {
            let cell = row.cell(*position);
            values.push(match Cell::read(cell, layout.columns[*position].mark) {
                Cell::Number(number) => number,
                Cell::Gap => f64::NAN,
                unread => {
                    let (line, column, text) = (row.line(), name.clone(), excerpt(cell));
                    return Err(match unread {
                        Cell::Ambiguous => TableError::AmbiguousComma { line, column, text },
                        _ => TableError::NotANumber { line, column, text },
                    });
                }
            });
        }
        if let Some(cells) = &mut self.cells {
            cells.extend((0..self.width).map(|position| row.cell(position)));
        }
        self.len += 1;
        Ok(())
    }
}

/// A reader positioned among the rows of a table.
pub struct Rows<'a> {
    layout: Layout,
    records: Records<'a>,
    /// Whether rows of bare separators at the end of the file are left out.
    trims_end: bool,
    /// Rows read but not yet handed out: this many empty ones, and then `record`.
    waiting: usize,
    record: Record,
    empty: Record,
}

impl<'a> Rows<'a> {
    /// Detects the layout of `bytes` and moves to the first row.
    pub fn open(
        mut bytes: impl Read + 'a,
        separator: Option<Separator>,
    ) -> Result<Self, TableError> {
        let mut head = Vec::new();
        bytes.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Self::with_layout(Layout::detect(&head, separator)?, Cursor::new(head).chain(bytes))
    }

    /// Moves to the first row of a file whose layout is known.
    pub fn with_layout(layout: Layout, bytes: impl Read + 'a) -> Result<Self, TableError> {
        let (mut records, mut record) = (layout.dialect.records(bytes), Record::default());
        for _ in 0..layout.records_above {
            records.read(&mut record)?;
        }
        Ok(Self { layout, records, trims_end: false, waiting: 0, record, empty: Record::default() })
    }

    /// Leaves out the empty rows that spreadsheets save below a table.
    pub fn trimming_end(self) -> Self {
        Self { trims_end: true, ..self }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn layout_mut(&mut self) -> &mut Layout {
        &mut self.layout
    }

    /// Moves to the next row, or returns `false` at the end.
    pub fn advance(&mut self) -> Result<bool, TableError> {
        if self.waiting > 0 {
            self.waiting -= 1;
            return Ok(true);
        }
        let expected = self.layout.columns.len();
        while self.records.read(&mut self.record)? {
            let record = &self.record;
            if record.is_blank_line() {
                // In a table of one column this is how a gap looks, if more rows follow.
                self.waiting += usize::from(expected == 1);
            } else if self.trims_end && record.is_empty_from(0) {
                self.waiting += 1;
            } else if self.layout.admits(record) {
                return Ok(true);
            } else {
                let (line, start, found) = (record.line(), excerpt(record.cell(0)), record.len());
                return Err(TableError::Ragged { line, start, found, expected });
            }
        }
        self.waiting = 0;
        Ok(false)
    }

    /// The row that [`Self::advance`] moved to.
    pub fn current(&self) -> &Record {
        if self.waiting > 0 { &self.empty } else { &self.record }
    }

    /// A cell of the current row without padding, and with a point for a decimal comma.
    pub fn plain_text(&self, position: usize) -> String {
        let text = String::from_utf8_lossy(self.current().cell(position));
        match self.layout.columns.get(position).and_then(|column| column.mark) {
            Some(DecimalMark::Comma) => unpadded(&text).replace(',', "."),
            _ => unpadded(&text).into(),
        }
    }

    /// Refills `batch` with the next `limit` rows, or all that are left; `false` if there are none.
    pub fn read(&mut self, batch: &mut Batch, limit: usize) -> Result<bool, TableError> {
        batch.clear();
        while batch.len < limit && self.advance()? {
            batch.push(self.current(), &self.layout)?;
        }
        Ok(batch.len > 0)
    }
}

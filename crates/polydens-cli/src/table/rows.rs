//! The data rows of a table, one at a time or in batches.

use super::cell::DecimalMark;
use super::error::excerpt;
use super::record::{Place, Record, Records};
use super::{Batch, Layout, TableError};

/// What the first cell of a spreadsheet's last row says if the row sums the others.
const TOTALS: [&[u8]; 4] = [b"total", b"totals", b"sum", b"grand total"];

/// A reader positioned among the rows of a table.
pub struct Rows {
    layout: Layout,
    records: Box<dyn Records>,
    /// Whether rows of bare separators at the end of the file are left out.
    trims_end: bool,
    /// Rows read but not yet handed out: this many empty ones, and then `record`.
    waiting: usize,
    record: Record,
    empty: Record,
    /// The place of the latest row, if it looks like totals.
    totals: Option<Place>,
}

impl Rows {
    /// Moves to the first row among a file's `records`.
    pub(super) fn new(layout: Layout, mut records: Box<dyn Records>) -> Result<Self, TableError> {
        let mut record = Record::default();
        for _ in 0..layout.records_above {
            records.read(&mut record)?;
        }
        Ok(Self {
            layout,
            records,
            trims_end: false,
            waiting: 0,
            record,
            empty: Record::default(),
            totals: None,
        })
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
                let first = record.cell(0);
                let is_totals = TOTALS.iter().any(|word| word.eq_ignore_ascii_case(first));
                self.totals = is_totals.then_some(record.place());
                return Ok(true);
            } else if record.len() == 1 && record.cell(0) == b"```" {
                // The fence of a code block, as the header's search also allows.
            } else {
                let (place, start, found) = (record.place(), excerpt(record.cell(0)), record.len());
                return Err(TableError::Ragged { place, start, found, expected });
            }
        }
        self.waiting = 0;
        Ok(false)
    }

    /// Moves past `count` rows without reading their cells.
    pub fn skip(&mut self, count: usize) -> Result<(), TableError> {
        (0..count).try_for_each(|_| self.advance().map(drop))
    }

    /// The row that [`Self::advance`] moved to.
    pub fn current(&self) -> &Record {
        if self.waiting > 0 { &self.empty } else { &self.record }
    }

    /// Where the latest row is, if it calls itself a total.
    pub fn totals(&self) -> Option<Place> {
        self.totals
    }

    /// A cell of the current row without padding, and with a point for a decimal comma.
    pub fn plain_text(&self, position: usize) -> String {
        let text = self.current().text(position);
        match self.layout.columns.get(position).and_then(|column| column.spelling.mark) {
            Some(DecimalMark::Comma) => text.replace(',', "."),
            _ => text.into(),
        }
    }

    /// Refills `batch` with up to `limit` rows; `false` if none is left.
    pub fn read(&mut self, batch: &mut Batch, limit: usize) -> Result<bool, TableError> {
        batch.clear();
        self.records.limit_text(&|position| batch.needs_text(position));
        while batch.len() < limit && batch.has_room() && self.advance()? {
            batch.push(self.current())?;
        }
        Ok(batch.len() > 0)
    }
}

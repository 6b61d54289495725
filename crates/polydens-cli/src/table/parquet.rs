//! A Parquet file as records, of which the first names the columns.

mod cells;

use std::fs::File;

use csv::ByteRecord;
use parquet::basic::ConvertedType;
use parquet::column::reader::ColumnReader;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use super::cell::DecimalMark;
use super::guard::guarded;
use super::record::{MOST_COLUMNS, MOST_ROW_BYTES, Place, Record, Records};
use super::{Layout, TableError, formula};

const FORMAT: &str = "Parquet file";
/// About how many cells are decoded at a time.
const BLOCK_CELLS: usize = 1 << 14;

pub struct ParquetRecords {
    file: SerializedFileReader<File>,
    columns: Vec<Leaf>,
    next_group: usize,
    /// The rows of the current group that are still to be decoded.
    rows_left: usize,
    /// The decoded rows that are still to be handed out.
    block: std::ops::Range<usize>,
    /// The next row's number; the header's is 0.
    row: u64,
}

/// A column with at most one value in each row.
struct Leaf {
    index: usize,
    description: ColumnDescPtr,
    reader: Option<ColumnReader>,
    needs_text: bool,
    /// The decoded rows are in one of these two.
    cells: ByteRecord,
    numbers: Vec<Option<f64>>,
}

impl ParquetRecords {
    pub fn open(file: File) -> Result<Self, TableError> {
        let file = guarded(FORMAT, || SerializedFileReader::new(file).map_err(damaged))?;
        let all = schema(&file).columns().iter().cloned().enumerate();
        let leaf = |(index, description)| Leaf {
            index,
            description,
            reader: None,
            needs_text: true,
            cells: ByteRecord::new(),
            numbers: Vec::new(),
        };
        let columns: Vec<_> =
            all.filter(|(_, column)| column.max_rep_level() == 0).map(leaf).collect();
        match columns.len() {
            0 => Err(TableError::Empty),
            1..=MOST_COLUMNS => {
                Ok(Self { file, columns, next_group: 0, rows_left: 0, block: 0..0, row: 0 })
            }
            _ => Err(TableError::WideRow(Place::Row(1))),
        }
    }

    /// Adds what the schema tells, and the cells do not.
    pub fn describe(&self, layout: &mut Layout) {
        for (column, leaf) in layout.columns.iter_mut().zip(&self.columns) {
            column.is_text = leaf.description.converted_type() == ConvertedType::UTF8;
            if !cells::may_be_text(&leaf.description) {
                column.spelling.mark = Some(DecimalMark::Point);
            }
        }
        let lists = schema(&self.file).columns().iter().filter(|column| column.max_rep_level() > 0);
        let notice =
            |column: &ColumnDescPtr| format!("{} holds lists, and is left out", column.path());
        layout.notices.extend(lists.map(notice));
    }

    /// Decodes the next block of rows, or returns `false` at the end.
    fn decode(&mut self) -> Result<bool, TableError> {
        while self.rows_left == 0 {
            if self.next_group == self.file.num_row_groups() {
                return Ok(false);
            }
            self.open_group()?;
        }
        let rows = self.rows_left.min(1 + BLOCK_CELLS / self.columns.len());
        let mut room = 8 * MOST_ROW_BYTES;
        for Leaf { description, reader, needs_text, cells, numbers, .. } in &mut self.columns {
            cells.clear();
            numbers.clear();
            let mut keep = |cell: &[u8]| {
                room = room.saturating_sub(cell.len());
                cells.push_field(if room > 0 { cell } else { &[] });
            };
            if let Some(reader) = reader {
                let numbers = (!*needs_text).then_some(&mut *numbers);
                cells::decode(reader, description, rows, numbers, &mut keep).map_err(damaged)?;
            }
            if room == 0 {
                return Err(damaged(format_args!(
                    "the cells of {} are too long",
                    description.path()
                )));
            } else if cells.len() + numbers.len() != rows {
                return Err(damaged(format_args!("{} ends too soon", description.path())));
            }
        }
        self.rows_left -= rows;
        self.block = 0..rows;
        Ok(true)
    }

    fn open_group(&mut self) -> Result<(), TableError> {
        let group = self.file.get_row_group(self.next_group).map_err(damaged)?;
        self.next_group += 1;
        self.rows_left = group.metadata().num_rows().try_into().map_err(damaged)?;
        let bytes = usize::try_from(group.metadata().total_byte_size()).unwrap_or(0);
        if bytes / self.rows_left.max(1) > MOST_ROW_BYTES {
            return Err(TableError::LongRow(Place::Row(self.row)));
        }
        for leaf in &mut self.columns {
            leaf.reader = Some(group.get_column_reader(leaf.index).map_err(damaged)?);
        }
        Ok(())
    }
}

impl Records for ParquetRecords {
    fn read(&mut self, record: &mut Record) -> Result<bool, TableError> {
        record.start(Place::Row(self.row));
        if self.row == 0 {
            for leaf in &self.columns {
                record.push(formula::shield_cell(&leaf.description.path().string()).as_bytes());
            }
        } else if !self.block.is_empty() || guarded(FORMAT, || self.decode())? {
            for leaf in &self.columns {
                record.push(leaf.cells.get(self.block.start).unwrap_or_default());
                record.numbers.push(leaf.numbers.get(self.block.start).copied().flatten());
            }
            self.block.start += 1;
        } else {
            return Ok(false);
        }
        self.row += 1;
        Ok(true)
    }

    fn limit_text(&mut self, needs_text: &dyn Fn(usize) -> bool) {
        for (position, leaf) in self.columns.iter_mut().enumerate() {
            leaf.needs_text = needs_text(position);
        }
    }
}

fn schema(file: &SerializedFileReader<File>) -> &SchemaDescriptor {
    file.metadata().file_metadata().schema_descr()
}

fn damaged(cause: impl ToString) -> TableError {
    TableError::Damaged { format: FORMAT, cause: cause.to_string() }
}

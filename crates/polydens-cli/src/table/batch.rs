//! Consecutive rows, as the library's numbers, dates and labels.

use csv::ByteRecord;
use foldhash::HashMap;
use polydens::{Column, Meaning, Table};

use super::cell::{Cell, is_gap, unpadded};
use super::error::{Fault, excerpt};
use super::record::Record;
use super::{Dated, Layout, Spelling, TableError, formula};

/// A batch ends early when it holds this much text, so that long rows take no more memory.
const MOST_TEXT_BYTES: usize = 32 << 20;
/// About what keeping a cell or a label costs, beyond its text.
const CELL_OVERHEAD: usize = size_of::<usize>();
const LABEL_OVERHEAD: usize = 128;
/// A column remembers so many spellings of days, of up to so many bytes.
const MOST_DAYS: usize = 4096;
const LONGEST_DAY: usize = 24;

/// How a column's cells are read.
#[derive(Clone, Debug, PartialEq)]
pub enum Parse {
    Numbers,
    Dates(Meaning),
    /// Labels, which may include these spellings of a gap.
    Labels(Vec<String>),
}

impl Parse {
    /// The way to read a model's column.
    pub fn of(meaning: &Meaning) -> Self {
        match meaning.labels() {
            Some(labels) => {
                Self::Labels(labels.iter().filter(|label| is_gap(label)).cloned().collect())
            }
            None if meaning.is_temporal() => Self::Dates(meaning.clone()),
            None => Self::Numbers,
        }
    }
}

/// Consecutive rows. The buffers are reused from one batch to the next.
#[derive(Debug, Default)]
pub struct Batch {
    len: usize,
    columns: Vec<ColumnReader>,
    /// Every cell as it came, row after row, if asked for.
    cells: Option<ByteRecord>,
    width: usize,
    text_bytes: usize,
}

impl Batch {
    /// A batch that receives the named columns.
    pub fn of<'n>(
        layout: &Layout,
        columns: impl IntoIterator<Item = (&'n str, Parse)>,
    ) -> Result<Self, TableError> {
        let reader = |(name, parse): (&str, Parse)| {
            let position = layout.position(name)?;
            let (name, spelling) = (name.into(), layout.columns[position].spelling);
            let (values, labels, seen) = Default::default();
            Ok(ColumnReader { name, position, parse, spelling, values, labels, seen })
        };
        let columns = columns.into_iter().map(reader).collect::<Result<_, TableError>>()?;
        Ok(Self { columns, width: layout.columns.len(), ..Self::default() })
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

    /// Lends the values to the library.
    pub fn table(&self) -> polydens::Result<Table<'_>> {
        self.table_of(|_| true)
    }

    /// Lends the columns whose names pass a test.
    pub fn table_of(&self, is_wanted: impl Fn(&str) -> bool) -> polydens::Result<Table<'_>> {
        if self.columns.is_empty() {
            return Ok(Table::blank(self.len));
        }
        let wanted = self.columns.iter().filter(|reader| is_wanted(&reader.name));
        let columns = wanted.map(|reader| Ok((&reader.name, reader.column()?)));
        Table::new(columns.collect::<polydens::Result<Vec<_>>>()?)
    }

    /// The cells of one row as they came: none, unless they are kept.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &[u8]> {
        let range = row * self.width..(row + 1) * self.width;
        range.map_while(|index| self.cells.as_ref()?.get(index))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.len * self.columns.len() * size_of::<f64>() + self.text_bytes
    }

    /// Whether its text leaves room for another row.
    pub fn has_room(&self) -> bool {
        self.text_bytes < MOST_TEXT_BYTES
    }

    /// Whether a number would not do for the column at `position`.
    pub(super) fn needs_text(&self, position: usize) -> bool {
        let mut readers = self.columns.iter().filter(|reader| reader.position == position);
        self.cells.is_some() || readers.any(|reader| reader.parse != Parse::Numbers)
    }

    pub(super) fn clear(&mut self) {
        (self.len, self.text_bytes) = (0, 0);
        self.cells.iter_mut().for_each(ByteRecord::clear);
        for ColumnReader { values, labels, seen, .. } in &mut self.columns {
            values.clear();
            labels.clear();
            seen.clear();
        }
    }

    pub(super) fn push(&mut self, row: &Record) -> Result<(), TableError> {
        for reader in &mut self.columns {
            if let Some(number) = row.number(reader.position) {
                reader.values.push(number);
                continue;
            }
            let cell = row.cell(reader.position);
            let value = reader.read(cell, &mut self.text_bytes).map_err(|fault| {
                let (place, column, text) = (row.place(), reader.name.clone(), excerpt(cell));
                TableError::Cell { place, column, text, fault }
            })?;
            reader.values.push(value);
        }
        if let Some(cells) = &mut self.cells {
            cells.extend((0..self.width).map(|position| row.cell(position)));
            self.text_bytes += row.text_len() + CELL_OVERHEAD * self.width;
        }
        self.len += 1;
        Ok(())
    }
}

#[derive(Debug)]
struct ColumnReader {
    name: String,
    position: usize,
    parse: Parse,
    spelling: Spelling,
    values: Vec<f64>,
    labels: Vec<String>,
    /// The value of each label or day that has been met, so that its text is read only once.
    seen: HashMap<Box<[u8]>, f64>,
}

impl ColumnReader {
    fn column(&self) -> polydens::Result<Column<'_>> {
        let meaning = match &self.parse {
            Parse::Numbers => Meaning::Number,
            Parse::Dates(meaning) => meaning.clone(),
            Parse::Labels(_) => Meaning::Labels(self.labels.as_slice().into()),
        };
        Column::new(&self.values, meaning)
    }

    /// The value of a cell. Any text that is kept is added to `text_bytes`.
    #[inline]
    fn read(&mut self, cell: &[u8], text_bytes: &mut usize) -> Result<f64, Fault> {
        match &self.parse {
            Parse::Numbers => match self.spelling.number(cell) {
                Cell::Number(number) => Ok(number),
                Cell::Gap => Ok(f64::NAN),
                Cell::Ambiguous => Err(Fault::AmbiguousComma),
                Cell::Word => Err(Fault::NotANumber),
            },
            _ if let Some(&value) = self.seen.get(cell) => Ok(value),
            Parse::Dates(meaning) => {
                let value = read_date(cell, self.spelling, meaning)?;
                if *meaning == Meaning::Date
                    && self.seen.len() < MOST_DAYS
                    && cell.len() <= LONGEST_DAY
                {
                    self.seen.insert(cell.into(), value);
                }
                Ok(value)
            }
            Parse::Labels(kept) => {
                let text = unpadded(str::from_utf8(cell).map_err(|_| Fault::Encoding)?);
                let mut code = f64::NAN;
                if !is_gap(text) || kept.iter().any(|label| label.eq_ignore_ascii_case(text)) {
                    code = self.labels.len() as f64;
                    self.labels.push(formula::unshield(text).to_owned());
                }
                self.seen.insert(cell.into(), code);
                *text_bytes += cell.len() + LABEL_OVERHEAD;
                Ok(code)
            }
        }
    }
}

fn read_date(cell: &[u8], spelling: Spelling, meaning: &Meaning) -> Result<f64, Fault> {
    let dated = match spelling.date(cell).ok_or_else(|| spelling.number(cell)) {
        Ok(dated) => Some(dated),
        Err(Cell::Gap) => return Ok(f64::NAN),
        Err(Cell::Number(number)) => Dated::of_number(number),
        Err(_) => None,
    };
    let fault = if *meaning == Meaning::Time { Fault::NotATime } else { Fault::NotADate };
    match dated {
        Some(Dated::At(value, form)) => form.convert(value, meaning).ok_or(fault),
        Some(Dated::Ambiguous) => Err(Fault::AmbiguousDate),
        None => Err(fault),
    }
}

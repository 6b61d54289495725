//! Which line of a file names the columns.

use super::cell::Cell;
use super::dates::Dated;
use super::record::Record;

/// Where a table starts, as an index into the first records of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Header(usize),
    /// A header with only dashes in the line below, where units or a rule would stand.
    UnderlinedHeader(usize),
    /// A header such as `0,1,2` or `2019,2020`, which might have been a row.
    NumberedHeader(usize),
    FirstRow(usize),
}

impl Start {
    /// Looks past any title for the header. Returns `None` if no record holds anything.
    pub fn find(records: &[Record], has_header: Option<bool>) -> Option<Self> {
        let first_filled = records.iter().position(|record| !record.is_empty_from(0))?;
        let start = match (Self::detect(records, first_filled), has_header) {
            (_, Some(false)) => Self::FirstRow(first_filled),
            (Self::Header(top), None) if recurs(&records[top], &records[top + 1..]) => {
                Self::FirstRow(top)
            }
            (Self::FirstRow(_), Some(true)) => Self::Header(first_filled),
            (Self::NumberedHeader(top), Some(true)) => Self::Header(top),
            (detected, _) => detected,
        };
        Some(match start {
            Self::Header(top) if starts_with_dashes(&records[top + 1..]) => {
                Self::UnderlinedHeader(top)
            }
            _ => start,
        })
    }

    /// The index of the table's first record.
    pub fn top(self) -> usize {
        let (Self::Header(top)
        | Self::UnderlinedHeader(top)
        | Self::NumberedHeader(top)
        | Self::FirstRow(top)) = self;
        top
    }

    fn detect(records: &[Record], first_filled: usize) -> Self {
        let filled: Vec<_> = records.iter().filter(|record| !record.is_empty_from(0)).collect();
        let body = Body::of(&filled[filled.len() / 2..]);
        if let Some(header) = full_header(records, &body) {
            return Self::Header(header);
        }
        let first = (first_filled..records.len())
            .find(|&index| !records[index].is_empty_from(0) && !is_comment(&records[index]))
            .unwrap_or(first_filled);
        match &records[first] {
            record if !body.could_include(record) => Self::Header(first),
            record if counts_the_columns(record) || dates_the_columns(record, &filled) => {
                Self::NumberedHeader(first)
            }
            _ => Self::FirstRow(first),
        }
    }
}

/// The line above the rows that has a word over each column.
///
/// A title over a narrow table has that too, so a later line wins if a blank one sets it off.
/// Otherwise the first wins, and a word below it is reported, never taken for a name.
fn full_header(records: &[Record], body: &Body) -> Option<usize> {
    let mut header = None;
    let mut set_off = true;
    for (index, record) in records.iter().enumerate() {
        if record.is_empty_from(0) {
            set_off = body.has_numbers() || header.is_none();
        } else if body.could_include(record) {
            break;
        } else if set_off && body.is_named_by(record) {
            header = Some(index);
            set_off = is_comment(record);
        }
    }
    header
}

/// Whether each cell of `first` comes again below it, as a label would and a name would not.
fn recurs(first: &Record, rows: &[Record]) -> bool {
    let recurs = |position| rows.iter().any(|row| row.cell(position) == first.cell(position));
    let is_words =
        |position| Content::of(rows.iter().map(|row| row.cell(position))) == Content::Words;
    (0..first.len()).all(|position| recurs(position) && is_words(position))
}

/// Whether the first of several `rows` is a rule, or has a dash in every cell where no other has one.
fn starts_with_dashes(rows: &[Record]) -> bool {
    let is_dashes = |cell: &[u8]| {
        cell.contains(&b'-') && cell.trim_ascii().iter().all(|byte| b"-+:".contains(byte))
    };
    let [first, rest @ ..] = rows else { return false };
    let is_rule = first.cells().filter(|cell| !cell.is_empty()).all(is_dashes)
        && first.cells().any(|cell| cell.trim_ascii().len() > 2);
    (is_rule || first.len() > 1 && first.cells().all(is_dashes))
        && rest.iter().any(|row| !row.is_empty_from(0))
        && !rest.iter().any(|row| row.cells().any(is_dashes))
}

/// A remark, a spreadsheet's hint or the fence of a code block.
fn is_comment(record: &Record) -> bool {
    ["# ", "sep=", "```"].iter().any(|opening| record.cell(0).starts_with(opening.as_bytes()))
}

/// Whether the numbers in `record` count up from 0, as pandas names columns, or count years.
fn counts_the_columns(record: &Record) -> bool {
    let is_number = |cell: &&[u8]| Content::of([*cell]) == Content::Numbers;
    let whole = |cell: &[u8]| str::from_utf8(cell).ok()?.trim().parse::<u32>().ok();
    let numbers: Option<Vec<_>> = record.cells().filter(is_number).map(whole).collect();
    match numbers.as_deref() {
        Some(numbers @ ([0, ..] | [1800..=2200, _, ..])) => {
            numbers.iter().zip(numbers[0]..).all(|(&number, expected)| number == expected)
        }
        _ => false,
    }
}

/// Whether `record` has a date over a column that does not end in one, as a wide table has.
fn dates_the_columns(record: &Record, rows: &[&Record]) -> bool {
    let is_number = |cell| matches!(Cell::read(cell, None), Cell::Number(_));
    rows.last().is_some_and(|last| {
        record.cells().zip(last.cells()).any(|(top, cell)| is_date(top) && is_number(cell))
    })
}

/// What each column mostly holds, in rows far enough down to be past any title.
struct Body(Vec<Content>);

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nothing,
    /// Or dates.
    Numbers,
    Words,
}

impl Content {
    fn of<'a>(cells: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let (mut numbers, mut words) = (0, 0);
        for cell in cells {
            match Cell::read(cell, None) {
                Cell::Number(_) | Cell::Ambiguous => numbers += 1,
                Cell::Word if is_date(cell) => numbers += 1,
                Cell::Word => words += 1,
                Cell::Gap => {}
            }
        }
        match (numbers, words) {
            (0, 0) => Self::Nothing,
            _ if numbers >= words => Self::Numbers,
            _ => Self::Words,
        }
    }
}

fn is_date(cell: &[u8]) -> bool {
    str::from_utf8(cell).is_ok_and(|text| Dated::read(text.trim(), None, None).is_some())
}

impl Body {
    fn of(rows: &[&Record]) -> Self {
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let content = |position| Content::of(rows.iter().map(|row| row.cell(position)));
        Self((0..width).map(content).collect())
    }

    fn has_numbers(&self) -> bool {
        self.0.contains(&Content::Numbers)
    }

    /// Whether `record` has numbers, and no words, where the rows have numbers.
    fn could_include(&self, record: &Record) -> bool {
        let over_numbers = || {
            let cells = record.cells().zip(&self.0);
            cells.filter(|(_, column)| **column == Content::Numbers).map(|(c, _)| Content::of([c]))
        };
        over_numbers().any(|cell| cell == Content::Numbers)
            && over_numbers().all(|cell| cell != Content::Words)
    }

    /// Whether `record` has a word over each column in use. An index may go without.
    fn is_named_by(&self, record: &Record) -> bool {
        self.0.iter().enumerate().all(|(position, &column)| {
            let name = record.cell(position);
            column == Content::Nothing
                || Content::of([name]) == Content::Words
                || position == 0 && name.trim_ascii().is_empty()
        })
    }
}

//! One sheet of an xlsx workbook. It is copied out as text, because the reader that the library
//! lends cannot outlive a call.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::cell::DecimalMark;
use super::delimited::Delimited;
use super::format::rewound;
use super::guard::guarded;
use super::record::{MOST_COLUMNS, MOST_ROW_BYTES, Place, Record, Records};
use super::{Reading, TableError, formula};

const FORMAT: &str = "xlsx workbook";
/// The most that the sheets may unpack to, and that one may take as text.
const MOST_SHEET_BYTES: u64 = 2 << 30;
/// The most that the other parts may unpack to. The reader holds them in memory.
const MOST_SHARED_BYTES: u64 = 128 << 20;
/// The rows that the format allows.
const MOST_ROWS: u32 = 1 << 20;

type Workbook = Xlsx<BufReader<File>>;

pub struct Sheet {
    text: File,
    width: usize,
    /// The rows that have a cell.
    filled_rows: usize,
}

impl Sheet {
    /// The sheet that is asked for, or else the first that holds a table, with a notice of the choice.
    pub fn extract(file: &File, reading: &Reading) -> Result<(Self, Option<String>), TableError> {
        let (name, mark) = (reading.sheet.as_deref(), reading.decimal);
        guarded(FORMAT, || {
            check_sizes(rewound(file)?)?;
            let mut workbook = Xlsx::new(BufReader::new(rewound(file)?)).map_err(damaged)?;
            let sheets = workbook.sheets_metadata().iter().filter(|sheet| {
                sheet.typ == SheetType::WorkSheet
                    && (sheet.visible == SheetVisible::Visible || name.is_some())
            });
            let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
            match name {
                Some(name) if names.iter().any(|own| own == name) => {
                    Ok((Self::copy(&mut workbook, name, mark)?, None))
                }
                Some(name) => Err(TableError::NoSuchSheet { name: name.into(), present: names }),
                None => Self::first_table(&mut workbook, &names, mark),
            }
        })
    }

    /// Passes over sheets of notes, which have one column or hardly a row.
    fn first_table(
        workbook: &mut Workbook,
        names: &[String],
        mark: Option<DecimalMark>,
    ) -> Result<(Self, Option<String>), TableError> {
        let mut longest: Option<(Self, &String)> = None;
        for name in names {
            let sheet = Self::copy(workbook, name, mark)?;
            let is_table = sheet.width > 1 && sheet.filled_rows > 2;
            if is_table
                || longest.as_ref().is_none_or(|(best, _)| sheet.filled_rows > best.filled_rows)
            {
                longest = Some((sheet, name));
            }
            if is_table {
                break;
            }
        }
        let (sheet, name) = longest.ok_or(TableError::Empty)?;
        let notice = format!("reading the sheet {name:?} of {names:?}; --sheet chooses another");
        Ok((sheet, (names.len() > 1).then_some(notice)))
    }

    fn copy(
        workbook: &mut Workbook,
        name: &str,
        mark: Option<DecimalMark>,
    ) -> Result<Self, TableError> {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let text = tempfile::tempfile()?;
        let mut lines = csv::WriterBuilder::new().flexible(true).from_writer(&text);
        let mut write = |field: Option<&str>| match field {
            Some(field) => lines.write_field(field).map_err(io::Error::from),
            None => lines.write_record(None::<&[u8]>).map_err(io::Error::from),
        };
        let (mut next, mut width, mut filled_rows, mut bytes) = ((0, 0), 0, 0, 0);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (value, (row, column)) = (cell_text(cell.get_value(), mark), cell.get_position());
            if value.is_empty() {
                continue;
            } else if (row, column) < next || row >= MOST_ROWS || column as usize >= MOST_COLUMNS {
                return Err(damaged("a cell is out of place"));
            }
            while next.0 < row {
                write(None)?;
                next = (next.0 + 1, 0);
            }
            bytes += value.len() as u64 + u64::from(column - next.1);
            if bytes > MOST_SHEET_BYTES {
                return Err(too_large("sheets", MOST_SHEET_BYTES));
            }
            filled_rows += usize::from(next.1 == 0);
            (next.1..column).try_for_each(|_| write(Some("")))?;
            write(Some(&value))?;
            next.1 = column + 1;
            width = width.max(next.1 as usize);
        }
        write(None)?;
        lines.flush()?;
        drop(lines);
        Ok(Self { text, width, filled_rows })
    }

    pub fn records(&self) -> io::Result<impl Records + use<>> {
        Ok(SheetRecords {
            lines: Delimited::new(rewound(&self.text)?, b','),
            width: self.width,
            row: 0,
        })
    }
}

struct SheetRecords {
    lines: Delimited,
    width: usize,
    row: u64,
}

impl Records for SheetRecords {
    fn read(&mut self, record: &mut Record) -> Result<bool, TableError> {
        if !self.lines.read(record)? {
            return Ok(false);
        }
        self.row += 1;
        record.place = Place::Row(self.row);
        if record.is_empty_from(0) {
            // An empty row is a sheet's blank line.
            record.start(record.place);
        } else {
            (record.len()..self.width).for_each(|_| record.push(&[]));
        }
        Ok(true)
    }
}

/// A number gets the `mark` that it will be read with.
fn cell_text(value: &DataRef<'_>, mark: Option<DecimalMark>) -> String {
    let marked = |number: &str| DecimalMark::respell(number, mark);
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => {
            marked(zmij::Buffer::new().format(*number).trim_end_matches(".0"))
        }
        DataRef::String(text) => formula::shield_cell(text).into(),
        DataRef::SharedString(text) => formula::shield_cell(text).into(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(span) if span.is_duration() && span.as_f64() >= 1.0 => {
            marked(&span.as_f64().to_string())
        }
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let time = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            match time.trim_end_matches(".000") {
                time if (0.0..1.0).contains(&moment.as_f64()) => time.into(),
                "00:00:00" => date,
                time => format!("{date} {time}"),
            }
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// Unpacks every part that the reader might, keeping none, since a stated size can be false.
fn check_sizes(file: impl Read + Seek) -> Result<(), TableError> {
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let (mut sheet_bytes, mut shared_bytes, mut piece) = (0, 0, Vec::new());
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let name = part.name().map_err(damaged)?.to_lowercase();
        let is_sheet = name.contains("worksheets/") && name.ends_with(".xml");
        let (total, what, limit) = match is_sheet {
            true => (&mut sheet_bytes, "sheets", MOST_SHEET_BYTES),
            false if name.contains("/media/") || name.contains("/pivotcache/") => continue,
            false => (&mut shared_bytes, "shared text and styles", MOST_SHARED_BYTES),
        };
        let stated = part.size().saturating_add(*total);
        loop {
            if stated.max(*total) > limit {
                return Err(too_large(what, limit));
            }
            piece.clear();
            *total += part.by_ref().take(MOST_ROW_BYTES as u64).read_to_end(&mut piece)? as u64;
            if piece.len() < MOST_ROW_BYTES {
                break;
            } else if is_sheet && memchr::memmem::find(&piece, b"row>").is_none() {
                return Err(too_large("longest row", MOST_ROW_BYTES as u64));
            }
        }
    }
    Ok(())
}

fn too_large(part: &'static str, limit: u64) -> TableError {
    TableError::LargeWorkbook { part, megabytes: limit >> 20 }
}

fn damaged(cause: impl ToString) -> TableError {
    TableError::Damaged { format: FORMAT, cause: cause.to_string() }
}

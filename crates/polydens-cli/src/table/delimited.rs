//! Delimited text, cut into records.
//!
//! This drives `csv_core` itself because the `csv` reader hides three things that matter here:
//! blank lines (gaps, in a table of one column), true line numbers and a quote left open.

use std::io::{BufRead, BufReader, Read};

use csv_core::ReadRecordResult;

use super::TableError;
use super::record::{MOST_COLUMNS, MOST_ROW_BYTES, Place, Record, Records};

const BUFFER_BYTES: usize = 1 << 16;

/// A stream of records, with any kind of line end.
pub struct Delimited {
    text: BufReader<Box<dyn Read>>,
    parser: csv_core::Reader,
    separator: u8,
    next_line: u64,
    after_carriage_return: bool,
}

impl Delimited {
    pub fn new(text: impl Read + 'static, separator: u8) -> Self {
        // With a last line end assured, only an open quote can leave a record unfinished.
        let text = Box::new(text.chain(&b"\n"[..]));
        Self {
            text: BufReader::with_capacity(BUFFER_BYTES, text),
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            separator,
            next_line: 1,
            after_carriage_return: false,
        }
    }

    /// Returns the byte that ended the record.
    fn read_cells(&mut self, record: &mut Record) -> Result<u8, TableError> {
        let input = self.text.fill_buf()?;
        // Most lines have no quotes, and need none of the parser's states. Runs of spaces are
        // closed up afterwards, which needs the cells to lie end to end.
        if let Some(end) = memchr::memchr3(b'\n', b'\r', b'"', input)
            && input[end] != b'"'
            && end < MOST_COLUMNS
            && self.separator != b' '
        {
            let line_end = input[end];
            record.split(&input[..end], self.separator);
            self.text.consume(end + 1);
            return Ok(line_end);
        }

        let place = record.place;
        let feeds_before = self.parser.line();
        let mut filled = 0;
        loop {
            let input = self.text.fill_buf()?;
            if input.is_empty() {
                return Err(TableError::OpenQuote(place));
            }
            let (bytes, ends) = (&mut record.bytes[filled..], &mut record.ends[record.len..]);
            let (outcome, taken, written, cells) = self.parser.read_record(input, bytes, ends);
            let last = input[..taken].last().copied().unwrap_or_default();
            self.text.consume(taken);
            filled += written;
            record.len += cells;
            if filled + record.len > MOST_ROW_BYTES {
                return Err(TableError::LongRow(place));
            } else if record.len > MOST_COLUMNS {
                return Err(TableError::WideRow(place));
            }
            match outcome {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => record.bytes.resize(2 * filled + 64, 0),
                ReadRecordResult::OutputEndsFull => record.ends.resize(2 * record.len + 8, 0),
                ReadRecordResult::Record | ReadRecordResult::End => {
                    let feeds = self.parser.line() - feeds_before;
                    self.next_line += feeds.saturating_sub(u64::from(last == b'\n'));
                    return Ok(last);
                }
            }
        }
    }
}

impl Records for Delimited {
    fn read(&mut self, record: &mut Record) -> Result<bool, TableError> {
        if self.after_carriage_return && self.text.fill_buf()?.first() == Some(&b'\n') {
            self.text.consume(1);
        }
        record.start(Place::Line(self.next_line));
        let line_end = match self.text.fill_buf()?.first() {
            None => return Ok(false),
            Some(&line_end @ (b'\r' | b'\n')) => {
                self.text.consume(1);
                line_end
            }
            Some(_) => self.read_cells(record)?,
        };
        if self.separator == b' ' {
            record.close_up();
        }
        self.after_carriage_return = line_end == b'\r';
        self.next_line += 1;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_and_cells(text: &str) -> Result<Vec<(u64, String)>, TableError> {
        let (mut records, mut record) =
            (Delimited::new(std::io::Cursor::new(text.to_owned()), b','), Record::default());
        let mut found = Vec::new();
        while records.read(&mut record)? {
            let cells: Vec<_> = record.cells().map(String::from_utf8_lossy).collect();
            let (Place::Line(line) | Place::Row(line)) = record.place();
            found.push((line, cells.join("|")));
        }
        Ok(found)
    }

    #[test]
    fn counts_lines_alike_under_every_line_end() {
        let expected = [(1, "a|b"), (2, ""), (3, "1|2")].map(|(line, text)| (line, text.into()));
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(lines_and_cells(&["a,b", "", "1,2"].join(line_end)).unwrap(), expected);
        }
    }

    #[test]
    fn finds_a_separator_at_any_place_and_none_of_an_earlier_line() {
        for length in 0..140 {
            let line = format!("{},y", "x".repeat(length));
            let found = lines_and_cells(&format!("{}\n{line}", ",".repeat(200))).unwrap();
            assert_eq!(found[1], (2, line.replace(',', "|")));
        }
    }

    #[test]
    fn counts_the_lines_inside_a_quoted_cell() {
        let expected = [(1, "a\nb|c, d".into()), (3, "1|2".into())];
        assert_eq!(lines_and_cells("\"a\nb\",\"c, d\"\n1,2").unwrap(), expected);
    }

    #[test]
    fn reads_a_row_longer_than_the_buffer() {
        let cells: Vec<_> = (0..MOST_COLUMNS).map(|cell| cell.to_string()).collect();
        assert_eq!(lines_and_cells(&cells.join(",")).unwrap(), [(1, cells.join("|"))]);
    }

    #[test]
    fn an_open_quote_does_not_swallow_the_rows_below() {
        let outcome = lines_and_cells("x,note\n1,\"open\n2,b\n");
        assert!(matches!(outcome, Err(TableError::OpenQuote(Place::Line(2)))));
    }

    #[test]
    fn an_endless_row_is_refused() {
        let outcome = Delimited::new(std::io::repeat(b'1'), b',').read(&mut Record::default());
        assert!(matches!(outcome, Err(TableError::LongRow(Place::Line(1)))));
    }
}

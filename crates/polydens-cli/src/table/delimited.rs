//! Delimited text, cut into records.
//!
//! This drives `csv_core` itself because the `csv` reader hides three things that matter here:
//! blank lines (gaps, in a table of one column), true line numbers and a quote left open.

use std::io::{BufRead, BufReader, Read};

use csv_core::ReadRecordResult;

use super::TableError;

const LONGEST_ROW_MEGABYTES: usize = 16;
const BUFFER_BYTES: usize = 1 << 16;

/// The cells of one line. A line with nothing on it has none.
#[derive(Clone, Debug, Default)]
pub struct Record {
    line: u64,
    len: usize,
    // Both buffers are reused, and are longer than their contents.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Record {
    /// The line on which the record starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The cell at `position`, which is empty past the end of the record.
    #[inline]
    pub fn cell(&self, position: usize) -> &[u8] {
        if position >= self.len {
            return &[];
        }
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start..self.ends[position]]
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len).map(|position| self.cell(position))
    }

    /// Whether every cell from `position` on is empty or spaces.
    pub fn is_empty_from(&self, position: usize) -> bool {
        (position..self.len).all(|position| self.cell(position).trim_ascii().is_empty())
    }

    /// Whether the line shows nothing at all: no separator, and no `""`.
    pub fn is_blank_line(&self) -> bool {
        self.len == 0 || self.len == 1 && !self.cell(0).is_empty() && self.is_empty_from(0)
    }

    /// Makes a run of spaces one separator, and leaves a comment's `# ` on its first word.
    fn close_up(&mut self) {
        self.ends.truncate(self.len);
        self.ends.dedup();
        self.ends.retain(|&end| end > 0);
        if self.ends.len() > 1 && &self.bytes[..self.ends[0]] == b"#" {
            self.bytes.truncate(self.ends[self.ends.len() - 1]);
            self.bytes.insert(1, b' ');
            self.ends.remove(0);
            self.ends.iter_mut().for_each(|end| *end += 1);
        }
        self.len = self.ends.len();
    }
}

/// A stream of records, with any kind of line end.
pub struct Records<'a> {
    text: BufReader<Box<dyn Read + 'a>>,
    parser: csv_core::Reader,
    spaced: bool,
    next_line: u64,
    after_carriage_return: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: impl Read + 'a, separator: u8) -> Self {
        // With a last line end assured, only an open quote can leave a record unfinished.
        let text = Box::new(text.chain(&b"\n"[..]));
        Self {
            text: BufReader::with_capacity(BUFFER_BYTES, text),
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            spaced: separator == b' ',
            next_line: 1,
            after_carriage_return: false,
        }
    }

    /// Overwrites `record` with the next one, or returns `false` at the end.
    pub fn read(&mut self, record: &mut Record) -> Result<bool, TableError> {
        if self.after_carriage_return && self.text.fill_buf()?.first() == Some(&b'\n') {
            self.text.consume(1);
        }
        (record.line, record.len) = (self.next_line, 0);
        let line_end = match self.text.fill_buf()?.first() {
            None => return Ok(false),
            Some(&line_end @ (b'\r' | b'\n')) => {
                self.text.consume(1);
                line_end
            }
            Some(_) => self.read_cells(record)?,
        };
        if self.spaced {
            record.close_up();
        }
        self.after_carriage_return = line_end == b'\r';
        self.next_line += 1;
        Ok(true)
    }

    /// Returns the byte that ended the record.
    fn read_cells(&mut self, record: &mut Record) -> Result<u8, TableError> {
        let line = record.line;
        let feeds_before = self.parser.line();
        let mut filled = 0;
        loop {
            let input = self.text.fill_buf()?;
            if input.is_empty() {
                return Err(TableError::OpenQuote { line });
            }
            let (bytes, ends) = (&mut record.bytes[filled..], &mut record.ends[record.len..]);
            let (outcome, taken, written, cells) = self.parser.read_record(input, bytes, ends);
            let last = input[..taken].last().copied().unwrap_or_default();
            self.text.consume(taken);
            filled += written;
            record.len += cells;
            if filled + record.len > LONGEST_ROW_MEGABYTES << 20 {
                return Err(TableError::LongRow { line, megabytes: LONGEST_ROW_MEGABYTES });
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

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_and_cells(text: &str) -> Result<Vec<(u64, String)>, TableError> {
        let (mut records, mut record) = (Records::new(text.as_bytes(), b','), Record::default());
        let mut found = Vec::new();
        while records.read(&mut record)? {
            let cells: Vec<_> = record.cells().map(String::from_utf8_lossy).collect();
            found.push((record.line(), cells.join("|")));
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
    fn counts_the_lines_inside_a_quoted_cell() {
        let expected = [(1, "a\nb|c, d".into()), (3, "1|2".into())];
        assert_eq!(lines_and_cells("\"a\nb\",\"c, d\"\n1,2").unwrap(), expected);
    }

    #[test]
    fn reads_a_row_longer_than_the_buffer() {
        let cells: Vec<_> = (0..BUFFER_BYTES).map(|cell| cell.to_string()).collect();
        assert_eq!(lines_and_cells(&cells.join(",")).unwrap(), [(1, cells.join("|"))]);
    }

    #[test]
    fn an_open_quote_does_not_swallow_the_rows_below() {
        let outcome = lines_and_cells("x,note\n1,\"open\n2,b\n");
        assert!(matches!(outcome, Err(TableError::OpenQuote { line: 2 })));
    }

    #[test]
    fn an_endless_row_is_refused() {
        let outcome = Records::new(std::io::repeat(b'1'), b',').read(&mut Record::default());
        assert!(matches!(outcome, Err(TableError::LongRow { line: 1, .. })));
    }
}

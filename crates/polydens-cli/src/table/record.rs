//! One row of a file, whatever the file's format.

use std::borrow::Cow;
use std::fmt;

use super::TableError;
use super::cell::unpadded;

/// The most cells in a row of a file.
pub const MOST_COLUMNS: usize = 20_000;
/// The most bytes in a row of a file.
pub const MOST_ROW_BYTES: usize = 16 << 20;

/// The bytes that are searched for separators at once.
const STRETCH: usize = u64::BITS as usize;

/// A stream of records.
pub trait Records {
    /// Overwrites `record` with the next one, or returns `false` at the end.
    fn read(&mut self, record: &mut Record) -> Result<bool, TableError>;

    /// Names the columns whose text is needed from here on. Of any other, a format that stores
    /// numbers may give [`Record::number`] and an empty cell.
    fn limit_text(&mut self, _needs_text: &dyn Fn(usize) -> bool) {}
}

/// Where a record is, counted from 1 as the file's own editor would.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Line(u64),
    Row(u64),
}

impl Default for Place {
    fn default() -> Self {
        Self::Line(0)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}

/// The cells of one line. A line with nothing on it has none.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub(super) place: Place,
    pub(super) len: usize,
    // Both buffers are reused, and may be longer than their contents.
    pub(super) bytes: Vec<u8>,
    pub(super) ends: Vec<usize>,
    /// Whether the separators still stand between the cells.
    is_separated: bool,
    pub(super) numbers: Vec<Option<f64>>,
}

impl Record {
    /// Where the record starts.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Empties the record.
    pub(super) fn start(&mut self, place: Place) {
        (self.place, self.len, self.is_separated) = (place, 0, false);
        self.numbers.clear();
    }

    pub(super) fn push(&mut self, cell: &[u8]) {
        self.bytes.resize(self.text_len() + usize::from(self.is_separated), 0);
        self.bytes.extend_from_slice(cell);
        self.ends.truncate(self.len);
        self.ends.push(self.bytes.len());
        self.len += 1;
    }

    /// Takes the cells of a line that has no quotes.
    pub(super) fn split(&mut self, line: &[u8], separator: u8) {
        let padded = line.len().next_multiple_of(STRETCH);
        if self.bytes.len() < padded || self.ends.len() <= padded {
            self.bytes.resize(padded, 0);
            self.ends.resize(padded + 1, 0);
        }
        self.bytes[..line.len()].copy_from_slice(line);
        let mut cells = 0;
        for (k, stretch) in self.bytes[..padded].as_chunks().0.iter().enumerate() {
            let past_end = ((k + 1) * STRETCH).saturating_sub(line.len());
            let mut marks = positions_of(separator, stretch) & u64::MAX >> past_end;
            while marks != 0 {
                self.ends[cells] = k * STRETCH + marks.trailing_zeros() as usize;
                cells += 1;
                marks &= marks - 1;
            }
        }
        self.ends[cells] = line.len();
        (self.len, self.is_separated) = (cells + 1, true);
    }

    /// The bytes that its cells take up, with any separators between them.
    pub fn text_len(&self) -> usize {
        self.len.checked_sub(1).map_or(0, |last| self.ends[last])
    }

    /// The cell at `position` without its padding.
    pub fn text(&self, position: usize) -> Cow<'_, str> {
        match String::from_utf8_lossy(self.cell(position)) {
            Cow::Borrowed(text) => unpadded(text).into(),
            Cow::Owned(text) => unpadded(&text).to_owned().into(),
        }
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
        let after = |previous: usize| self.ends[previous] + usize::from(self.is_separated);
        let start = position.checked_sub(1).map_or(0, after);
        &self.bytes[start..self.ends[position]]
    }

    /// The number that stands in place of the text at `position`: see [`Records::limit_text`].
    #[inline]
    pub fn number(&self, position: usize) -> Option<f64> {
        *self.numbers.get(position)?
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len).map(|position| self.cell(position))
    }

    /// Whether every cell from `position` on is empty or spaces.
    pub fn is_empty_from(&self, position: usize) -> bool {
        let is_empty = |k| self.cell(k).trim_ascii().is_empty() && self.number(k).is_none();
        (position..self.len).all(is_empty)
    }

    /// Whether the line shows nothing at all: no separator, and no `""`.
    pub fn is_blank_line(&self) -> bool {
        self.len == 0 || self.len == 1 && !self.cell(0).is_empty() && self.is_empty_from(0)
    }

    /// Makes a run of spaces one separator, and leaves a comment's `# ` on its first word.
    pub(super) fn close_up(&mut self) {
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

/// A bit for each byte that is `wanted`. Cells vary in length, so a branch on each byte would often
/// be mispredicted.
fn positions_of(wanted: u8, stretch: &[u8; STRETCH]) -> u64 {
    /// Multiplying by this moves the lowest bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let matches = stretch.map(|byte| u8::from(byte == wanted));
    let gather = |word: &[u8; 8]| u64::from_le_bytes(*word).wrapping_mul(GATHER) >> 56;
    matches.as_chunks().0.iter().rfold(0, |marks, word| marks << 8 | gather(word))
}

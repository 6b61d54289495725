//! The narrowest type that loses nothing of a column's cells.

use polydens::Meaning;

use crate::table::{Cell, Dated, Spelling, is_label_gap};

/// A type of column in a typed file.
#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// No value has been seen.
    Unknown,
    Flags,
    Integers,
    Floats,
    Dates(Meaning),
    Text,
}

impl Storage {
    /// The type of a model's column, whichever of its values are written.
    pub fn of(meaning: &Meaning) -> Self {
        match meaning {
            Meaning::Number => Self::Floats,
            Meaning::Integer => Self::Integers,
            Meaning::Labels(labels) => {
                let all =
                    |test: fn(&[u8]) -> bool| labels.iter().all(|label| test(label.as_bytes()));
                if all(|label| Self::flag(label).is_some()) {
                    Self::Flags
                } else if all(|label| Self::integer(label).is_some()) {
                    Self::Integers
                } else {
                    Self::Text
                }
            }
            dated => Self::Dates(dated.clone()),
        }
    }

    /// Widens the type until it holds `cell`.
    pub fn admit(&mut self, cell: &[u8], spelling: Spelling) {
        if *self == Self::Text {
            return;
        }
        *self = match (&*self, Self::of_cell(cell, spelling)) {
            (_, Self::Unknown) => return,
            (Self::Unknown, new) => new,
            (old, new) if *old == new => return,
            (Self::Integers | Self::Floats, Self::Integers | Self::Floats) => Self::Floats,
            (Self::Dates(Meaning::DateTime | Meaning::Instant), Self::Dates(Meaning::Date)) => {
                return;
            }
            (
                Self::Dates(Meaning::Date),
                new @ Self::Dates(Meaning::DateTime | Meaning::Instant),
            ) => new,
            _ => Self::Text,
        };
    }

    fn of_cell(cell: &[u8], spelling: Spelling) -> Self {
        match spelling.number(cell) {
            Cell::Number(_) if Self::integer(cell).is_some() => Self::Integers,
            // Leading zeros, or more digits than a number keeps.
            Cell::Number(_) if cell.trim_ascii().iter().all(u8::is_ascii_digit) => Self::Text,
            Cell::Number(_) => Self::Floats,
            Cell::Gap if is_label_gap(&String::from_utf8_lossy(cell)) => Self::Unknown,
            _ if Self::flag(cell).is_some() => Self::Flags,
            _ => match spelling.date(cell) {
                Some(Dated::At(_, form)) if !has_nanoseconds(cell) => Self::Dates(form),
                _ => Self::Text,
            },
        }
    }

    pub fn flag(cell: &[u8]) -> Option<bool> {
        let is = |word: &str| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes());
        (is("true") || is("false")).then(|| is("true"))
    }

    pub fn integer(cell: &[u8]) -> Option<i64> {
        let digits = str::from_utf8(cell.trim_ascii()).ok()?;
        digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
    }
}

/// Whether a time has more decimals than the microseconds that are stored.
fn has_nanoseconds(cell: &[u8]) -> bool {
    cell.windows(8).any(|run| run[0] == b'.' && run[1..].iter().all(u8::is_ascii_digit))
}

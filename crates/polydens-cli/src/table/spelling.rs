//! How one column writes its numbers and dates.

use polydens::Meaning;

use super::cell::{Cell, DecimalMark, unpadded};
use super::dates::{DateOrder, DateStyle, Dated};

/// All that the file or its owner has told of a column's spelling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    pub(super) mark: Option<DecimalMark>,
    pub(super) order: Option<DateOrder>,
    /// The style of the column's first date.
    pub(super) style: Option<DateStyle>,
}

impl Spelling {
    #[inline(always)]
    pub fn number(&self, cell: &[u8]) -> Cell {
        Cell::read(cell, self.mark)
    }

    pub fn date(&self, cell: &[u8]) -> Option<Dated> {
        Dated::read(unpadded(str::from_utf8(cell).ok()?), self.order, self.style)
    }

    /// Settles the order of day and month, and with it the style, given the column's `first` value.
    pub(super) fn settle_dates(&mut self, order: Option<DateOrder>, first: &str) {
        self.order = order;
        self.style = DateStyle::find(first, order).map(|(style, _)| style);
    }

    /// A number or a date that is to stand among the column's own cells.
    pub fn write(&self, value: f64, meaning: &Meaning) -> String {
        let plain = || meaning.show(value).to_string();
        match (meaning, self.style) {
            (Meaning::Number, _) => DecimalMark::respell(&plain(), self.mark),
            (Meaning::Date | Meaning::DateTime | Meaning::Time, Some(style)) => {
                style.write(value, meaning).unwrap_or_else(plain)
            }
            _ => plain(),
        }
    }
}

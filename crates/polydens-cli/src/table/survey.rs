//! Whether each column of a table is written as numbers, dates or labels.

use polydens::Meaning;

use super::error::excerpt;
use super::{Cell, Dated, Layout, Parse, Rows, Spelling, TableError};

/// A column is judged by this many values, however far down they start.
const VALUES_JUDGED: usize = 1000;

/// What the first values of each column are, in the table's order.
#[derive(Debug)]
pub struct Survey(Vec<Evidence>);

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    numbers: usize,
    dates: usize,
    words: usize,
    /// The form that can hold all the dates.
    form: Option<Meaning>,
    /// Numbers of three digits or more with a zero in front, like postal codes.
    codes: usize,
    /// Words that are a number with something beside it, and the last of them.
    dressed: (usize, String),
}

impl Survey {
    pub fn of(mut rows: Rows) -> Result<Self, TableError> {
        let columns = rows.layout().columns.clone();
        let mut evidence = vec![Evidence::default(); columns.len()];
        let mut undecided: Vec<_> = (0..columns.len()).collect();
        let mut rows_seen = 0;
        while !undecided.is_empty() && rows.advance()? {
            rows_seen += 1;
            undecided.retain(|&position| {
                let (column, evidence) = (&columns[position], &mut evidence[position]);
                evidence.add(rows.current().cell(position), column.spelling);
                (if column.is_unnamed() { rows_seen } else { evidence.values() }) < VALUES_JUDGED
            });
        }
        Ok(Self(evidence))
    }

    pub fn column(&self, position: usize) -> &Evidence {
        &self.0[position]
    }
}

impl Evidence {
    pub fn values(&self) -> usize {
        self.numbers + self.dates + self.words
    }

    /// A column holds numbers, or dates, if half its values are. Any word in it is then an error
    /// when it is read, so that a typing slip cannot turn it into labels.
    pub fn parse(&self, layout: &Layout) -> Parse {
        // Beside plain numbers, `(3.5)` and `<0.1` are numbers that cannot be read, and not labels.
        let dressed = if 10 * self.numbers >= self.values() { self.dressed.0 } else { 0 };
        if 2 * (self.numbers + dressed) >= self.values() && 20 * self.codes <= self.numbers {
            Parse::Numbers
        } else if 2 * self.dates >= self.values() {
            self.as_dates()
        } else {
            Parse::new_labels(layout)
        }
    }

    pub fn as_dates(&self) -> Parse {
        Parse::Dates(self.form.clone().unwrap_or(Meaning::Date))
    }

    /// One of the values, if most are like `12 kg` or `$5`.
    pub fn dressed_number(&self) -> Option<&str> {
        (2 * self.dressed.0 > self.values()).then_some(&self.dressed.1)
    }

    fn add(&mut self, cell: &[u8], spelling: Spelling) {
        match spelling.number(cell) {
            Cell::Gap => {}
            Cell::Number(_) | Cell::Ambiguous => {
                let digits = cell.trim_ascii();
                let is_code =
                    matches!(digits, [b'0', _, _, ..]) && digits.iter().all(u8::is_ascii_digit);
                self.numbers += 1;
                self.codes += usize::from(is_code);
            }
            Cell::Word => match spelling.date(cell) {
                Some(dated) => self.add_date(dated),
                None => {
                    self.words += 1;
                    if is_dressed_number(&String::from_utf8_lossy(cell)) {
                        self.dressed = (self.dressed.0 + 1, excerpt(cell));
                    }
                }
            },
        }
    }

    fn add_date(&mut self, dated: Dated) {
        self.dates += 1;
        let Dated::At(value, mut form) = dated else { return };
        if form == Meaning::DateTime
            && form.convert(value, &Meaning::Date).is_some_and(|days| days.fract() == 0.0)
        {
            form = Meaning::Date;
        }
        if matches!(
            (&self.form, &form),
            (None, _) | (Some(Meaning::Date), Meaning::DateTime | Meaning::Instant)
        ) {
            self.form = Some(form);
        }
    }
}

/// Whether `text` is a number with a currency, a bracket or a limit's sign before it, or a short unit after it.
fn is_dressed_number(text: &str) -> bool {
    let text = text.trim().trim_start_matches(['$', '€', '£', '¥', '(', '<', '>']);
    let number = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    text[number.len()..].trim().chars().count() <= 4
        && matches!(Cell::read(number.as_bytes(), None), Cell::Number(_) | Cell::Ambiguous)
}

//! Whether each column of a table is written as numbers, dates or labels.

use std::collections::BTreeSet;

use polydens::Meaning;

use super::cell::{CODES_FOR_NOTHING, WORDS_FOR_NOTHING};
use super::error::excerpt;
use super::{Cell, Dated, Layout, Parse, Rows, Spelling, TableError};

/// A column is judged by this many values, however far down they start.
const VALUES_JUDGED: usize = 1000;
/// Numbers that all have one of these widths may be postal codes, whose leading zeros come late.
const CODE_WIDTHS: std::ops::RangeInclusive<usize> = 5..=9;
/// A column with no more different values may be levels, such as 1, 2 and `3+`.
const MOST_LEVELS: usize = 16;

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
    /// Numbers that would lose a leading zero or a last digit, like postal codes and serial numbers.
    codes: usize,
    /// The different widths of the numbers, where 0 is that of any but plain digits.
    widths: BTreeSet<usize>,
    /// The different values, until there are more than [`MOST_LEVELS`].
    levels: BTreeSet<String>,
    last_word: String,
    /// Words of two capital letters.
    initials: usize,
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
                let judged = if column.is_unnamed() { rows_seen } else { evidence.values() };
                judged < VALUES_JUDGED
                    || evidence.has_code_width() && evidence.codes + evidence.words == 0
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
        let are_codes = 20 * self.codes > self.numbers || self.codes > 0 && self.has_code_width();
        if self.is_mostly_numbers() && !are_codes && !self.has_levels() {
            Parse::Numbers
        } else if 2 * self.dates >= self.values() {
            self.as_dates()
        } else {
            self.as_labels(layout)
        }
    }

    /// A spelling of a gap that looks like a label is one, unless the file's numbers use it.
    pub fn as_labels(&self, layout: &Layout) -> Parse {
        let [initials, minus] = CODES_FOR_NOTHING;
        let plausible = WORDS_FOR_NOTHING
            .into_iter()
            .chain((self.initials > 0 && self.initials == self.values()).then_some(initials))
            .chain(self.levels.contains("+").then_some(minus));
        let kept = plausible.filter(|word| !layout.gap_words.contains(word)).map(String::from);
        Parse::Labels(kept.chain(layout.stated_labels.iter().cloned()).collect())
    }

    pub fn as_dates(&self) -> Parse {
        Parse::Dates(self.form.clone().unwrap_or(Meaning::Date))
    }

    /// Why the column is read as labels, if its owner may have meant numbers.
    pub fn reason_for_labels(&self) -> Option<String> {
        if self.is_mostly_numbers() {
            let word = &self.last_word;
            self.has_levels()
                .then(|| format!("words such as {word:?} are common among its numbers"))
        } else {
            let (count, example) = &self.dressed;
            (2 * count > self.values()).then(|| {
                format!(
                    "values such as {example:?} are not plain numbers; to model them as numbers, \
                     remove the unit"
                )
            })
        }
    }

    fn is_mostly_numbers(&self) -> bool {
        // Beside plain numbers, `(3.5)` and `<0.1` are numbers that cannot be read, and not labels.
        let dressed = if 10 * self.numbers >= self.values() { self.dressed.0 } else { 0 };
        2 * (self.numbers + dressed) >= self.values()
    }

    /// Whether there are few different values, and too many words among them to be slips.
    fn has_levels(&self) -> bool {
        let are_repeated = self.levels.len() <= MOST_LEVELS.min(self.values() / 4);
        are_repeated && self.words >= 3 && 20 * self.words >= self.values()
    }

    fn has_code_width(&self) -> bool {
        self.widths.len() == 1 && self.widths.iter().all(|width| CODE_WIDTHS.contains(width))
    }

    fn add(&mut self, cell: &[u8], spelling: Spelling) {
        let (read, text) = (spelling.number(cell), cell.trim_ascii());
        if read != Cell::Gap && self.levels.len() <= MOST_LEVELS {
            self.levels.insert(excerpt(text));
        }
        match read {
            Cell::Gap => {}
            Cell::Number(number) if text.iter().all(u8::is_ascii_digit) => {
                self.numbers += 1;
                self.codes += usize::from(is_code(text, number));
                self.widths.insert(text.len());
            }
            Cell::Number(_) | Cell::Ambiguous => {
                self.numbers += 1;
                self.widths.insert(0);
            }
            Cell::Word => match spelling.date(cell) {
                Some(dated) => self.add_date(dated),
                None => {
                    self.words += 1;
                    self.last_word = excerpt(cell);
                    self.initials += usize::from(matches!(text, [b'A'..=b'Z', b'A'..=b'Z']));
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

/// Whether some `digits` hold more than the `number` that they are read as.
fn is_code(digits: &[u8], number: f64) -> bool {
    let is_exact = || {
        [format!("{number}"), format!("{number:.0}")].iter().any(|kept| kept.as_bytes() == digits)
    };
    matches!(digits, [b'0', _, _, ..]) || digits.len() > f64::DIGITS as usize && !is_exact()
}

/// Whether `text` is a number with a currency, a bracket or a limit's sign before it, or a short unit after it.
fn is_dressed_number(text: &str) -> bool {
    let text = text.trim().trim_start_matches(['$', '€', '£', '¥', '(', '<', '>']);
    let number = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    text[number.len()..].trim().chars().count() <= 4
        && matches!(Cell::read(number.as_bytes(), None), Cell::Number(_) | Cell::Ambiguous)
}

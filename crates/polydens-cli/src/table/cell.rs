//! What one cell holds: a number, a gap or a word.

/// Ways of writing "no value", in any letter case.
const GAPS: [&str; 14] = [
    "", "na", "n/a", "#n/a", "<na>", "n.a.", "nan", "null", "none", "missing", "\\n", "?", ".", "-",
];

/// The spellings of a gap that are also common labels.
pub const WORDS_FOR_NOTHING: [&str; 2] = ["none", "missing"];
/// Those that are labels beside others like them: Namibia among countries, and minus beside plus.
pub const CODES_FOR_NOTHING: [&str; 2] = ["na", "-"];

pub fn is_gap(text: &str) -> bool {
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(text))
}

/// Whether `text` is a gap even among labels.
pub fn is_label_gap(text: &str) -> bool {
    let text = text.trim();
    is_gap(text) && !WORDS_FOR_NOTHING.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The meaning of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Gap,
    /// Such as `1,234`, where nothing tells a decimal comma from a thousands comma.
    Ambiguous,
    Word,
}

impl Cell {
    /// Reads a cell of a column whose decimal mark is `mark`, if that is known.
    #[inline(always)]
    pub fn read(bytes: &[u8], mark: Option<DecimalMark>) -> Self {
        let plain: Option<f64> = match mark {
            Some(DecimalMark::Comma) => plain_with_comma(bytes.trim_ascii()),
            _ => fast_float2::parse(bytes.trim_ascii()).ok(),
        };
        match plain {
            Some(number) if number.is_nan() => Self::Gap,
            Some(number) => Self::Number(number),
            None if matches!(bytes, b"" | b"NA") => Self::Gap,
            None => Self::read_dressed(bytes, mark),
        }
    }

    #[cold]
    fn read_dressed(bytes: &[u8], mark: Option<DecimalMark>) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let text = unpadded(&text);
        if is_gap(text) {
            return Self::Gap;
        }
        let number = match mark {
            Some(mark) => mark.parse(text),
            None => match (DecimalMark::Point.parse(text), DecimalMark::Comma.parse(text)) {
                (Some(_), Some(_)) if text.contains(',') => return Self::Ambiguous,
                (with_point, with_comma) => with_point.or(with_comma),
            },
        };
        number.map_or(Self::Word, Self::Number)
    }
}

/// Reads a short number with a decimal comma and no thousands mark, without allocating.
fn plain_with_comma(bytes: &[u8]) -> Option<f64> {
    let mut buffer = [0; 32];
    let swapped = buffer.get_mut(..bytes.len())?;
    for (slot, &byte) in swapped.iter_mut().zip(bytes) {
        *slot = match byte {
            b',' => b'.',
            b'.' => return None,
            other => other,
        };
    }
    fast_float2::parse(swapped).ok()
}

/// The text without the spaces around it, nor the quotes that a space before them has shielded.
pub fn unpadded(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(text, str::trim)
}

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// How many more of `cells` are numbers with a decimal point than with a comma.
    pub fn lead_of_point<'a>(cells: impl Iterator<Item = &'a [u8]>) -> i64 {
        let fits = |cell, mark| i64::from(matches!(Cell::read(cell, Some(mark)), Cell::Number(_)));
        let marked = cells.filter(|cell| cell.iter().any(|byte| b".,".contains(byte)));
        marked.map(|cell| fits(cell, Self::Point) - fits(cell, Self::Comma)).sum()
    }

    /// The mark that such a `lead` favours, unless it is a tie.
    pub fn favoured_by(lead: i64) -> Option<Self> {
        (lead != 0).then_some(if lead > 0 { Self::Point } else { Self::Comma })
    }

    /// A `number` that is written with a point, under any `mark`.
    pub fn respell(number: &str, mark: Option<Self>) -> String {
        if mark == Some(Self::Comma) { number.replace('.', ",") } else { number.into() }
    }

    /// Reads a number whose thousands may be set off by a space or by the other mark.
    fn parse(self, text: &str) -> Option<f64> {
        let (decimal, thousands) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (negative, unsigned) = match text.strip_prefix(['-', '−']) {
            Some(rest) => (true, rest),
            None => (false, text.strip_prefix('+').unwrap_or(text)),
        };
        let (whole, fraction) = unsigned.split_at(unsigned.find(decimal).unwrap_or(unsigned.len()));
        let separators = [thousands, ' ', '\u{a0}', '\u{202f}'];
        if whole.starts_with(['-', '+'])
            || whole.contains(separators) && !are_thousands(whole.split(separators))
        {
            return None;
        }
        let mut plain = String::with_capacity(text.len());
        plain.extend(whole.split(separators));
        if let Some(digits) = fraction.strip_prefix(decimal) {
            plain.extend([".", digits]);
        }
        let size = fast_float2::parse::<f64, _>(plain).ok().filter(|size| !size.is_nan())?;
        Some(if negative { -size } else { size })
    }
}

fn are_thousands<'a>(mut groups: impl Iterator<Item = &'a str>) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    groups.next().is_some_and(|first| leads(first) && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn reads_numbers_as_people_write_them() {
        for (text, mark, number) in [
            (" 1.5e3 ", None, 1500.0),
            (" \"2.5\"", None, 2.5),
            ("−0.25", None, -0.25),
            ("1.234", None, 1.234),
            ("1,5", None, 1.5),
            ("1,234.5", None, 1234.5),
            ("1,234", Some(Point), 1234.0),
            ("1,234", Some(Comma), 1.234),
            ("-1.234.567,5", Some(Comma), -1_234_567.5),
            ("1\u{a0}234,5", Some(Comma), 1234.5),
            ("1,5E-2", Some(Comma), 0.015),
            ("-inf", Some(Comma), f64::NEG_INFINITY),
        ] {
            assert_eq!(Cell::read(text.as_bytes(), mark), Cell::Number(number), "{text}");
        }
    }

    #[test]
    fn never_guesses_a_number() {
        assert_eq!(Cell::read(b"1,234", None), Cell::Ambiguous);
        assert_eq!(Cell::read(b"1,5", Some(Point)), Cell::Word);
        assert_eq!(Cell::read(b"0.125", Some(Comma)), Cell::Word);
        for text in ["12 kg", "(3)", "3-", "--3", "1 2", "1.2.2020", "#DIV/0!", "0x10", "5%"] {
            assert_eq!(Cell::read(text.as_bytes(), None), Cell::Word, "{text}");
        }
    }

    #[test]
    fn knows_the_spellings_of_a_gap() {
        for text in ["", "  ", "NA", "n/a", "NaN", "NULL", "None", "#N/A", "\\N", "?"] {
            for mark in [None, Some(Point), Some(Comma)] {
                assert_eq!(Cell::read(text.as_bytes(), mark), Cell::Gap, "{text}");
            }
        }
    }

    #[test]
    fn takes_the_mark_from_the_cells_that_tell() {
        let mark = |cells: &[&str]| {
            DecimalMark::favoured_by(DecimalMark::lead_of_point(
                cells.iter().map(|cell| cell.as_bytes()),
            ))
        };
        assert_eq!(mark(&["1,234", "2,5"]), Some(Comma));
        assert_eq!(mark(&["1,234", "2.5"]), Some(Point));
        assert_eq!(mark(&["1,234", "7", "word"]), None);
    }
}

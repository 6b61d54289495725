//! Dates and times as people write them.

use jiff::civil::{self, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use polydens::Meaning;

use self::DateOrder::{DayFirst, MonthFirst};

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
const LONGEST: usize = 64;

/// Ways to write a day, each with the order that it assumes if another is possible.
const DAYS: [(&str, Option<DateOrder>); 22] = [
    ("%Y-%m-%d", None),
    ("%d/%m/%Y", Some(DayFirst)),
    ("%m/%d/%Y", Some(MonthFirst)),
    ("%d.%m.%Y", None),
    ("%Y/%m/%d", None),
    ("%Y.%m.%d", None),
    ("%d-%m-%Y", Some(DayFirst)),
    ("%m-%d-%Y", Some(MonthFirst)),
    ("%d/%m/%y", Some(DayFirst)),
    ("%m/%d/%y", Some(MonthFirst)),
    ("%d.%m.%y", None),
    ("%d %b %Y", None),
    ("%d %B %Y", None),
    ("%d-%b-%Y", None),
    ("%d-%b-%y", None),
    ("%b %d, %Y", None),
    ("%B %d, %Y", None),
    ("%b %d %Y", None),
    ("%B %d %Y", None),
    ("%b %Y", None),
    ("%B %Y", None),
    ("%Y-%m", None),
];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// Which comes first in a date such as `03/04/2021`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// Whether `text` is a date in a style that has both orders.
    pub fn matters_to(text: &str) -> bool {
        let fits = |order| DateStyle::find(text, order).is_some();
        !fits(None) && (fits(Some(DayFirst)) || fits(Some(MonthFirst)))
    }

    /// The order of a date that can be read in only one.
    pub fn shown_by(text: &str) -> Option<Self> {
        let first = text.get(..3)?;
        if !first.contains(['/', '-']) || !first.starts_with(|digit: char| digit.is_ascii_digit()) {
            return None;
        }
        let fits = |order| DateStyle::find(text, Some(order)).is_some();
        match (fits(DayFirst), fits(MonthFirst)) {
            (true, false) => Some(DayFirst),
            (false, true) => Some(MonthFirst),
            _ => None,
        }
    }
}

/// A cell that was read as a date or a time.
#[derive(Clone, Debug, PartialEq)]
pub enum Dated {
    /// A value, in the units of what the cell shows.
    At(f64, Meaning),
    /// Such as `03/04/2021`, with no order to go by.
    Ambiguous,
}

impl Dated {
    /// Reads a cell, trying first the `usual` style of its column.
    pub fn read(text: &str, order: Option<DateOrder>, usual: Option<DateStyle>) -> Option<Self> {
        if text.len() > LONGEST || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        if polydens::starts_like_iso_date(text)
            && let Some((value, meaning)) = Meaning::of_iso(text)
        {
            return Some(Self::At(value, meaning));
        }
        let in_order = |order| Some(DateStyle::find(text, Some(order))?.1);
        let (value, meaning) = match (usual.and_then(|style| style.read(text)), order) {
            (Some(read), _) => read,
            (None, Some(order)) => in_order(order)?,
            (None, None) => match (in_order(DayFirst), in_order(MonthFirst)) {
                (Some(one), Some(other)) if one != other => return Some(Self::Ambiguous),
                (one, other) => one.or(other)?,
            },
        };
        Some(Self::At(value, meaning))
    }

    /// Reads `20210304`, or a spreadsheet's count of days, in a column that is known to hold dates.
    pub fn of_number(number: f64) -> Option<Self> {
        const EPOCH_SERIAL: f64 = 25_569.0;
        // Five digits are the years 1927 to 2173; fewer are more likely a year than a serial.
        if (10_000.0..100_000.0).contains(&number) {
            let milliseconds = ((number - EPOCH_SERIAL) * 86_400_000.0).round();
            return Some(Self::At(milliseconds / 1000.0, Meaning::DateTime));
        }
        let digits = if number < 10_000.0 { number * 10_000.0 + 101.0 } else { number };
        let (value, meaning) =
            Meaning::of_iso(&digits.to_string()).filter(|_| number.fract() == 0.0)?;
        Some(Self::At(value, meaning))
    }
}

/// One way to write a day, a time, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DateStyle {
    day: Option<&'static str>,
    time: Option<&'static str>,
}

impl DateStyle {
    /// The style of `text` among those that `order` allows, and its value in that style.
    pub fn find(text: &str, order: Option<DateOrder>) -> Option<(Self, (f64, Meaning))> {
        let allowed = DAYS.iter().filter(|(_, assumed)| assumed.is_none() || *assumed == order);
        let starts = |day: &&str| BrokenDownTime::parse_prefix(day, text).is_ok();
        let days = allowed.map(|&(day, _)| day).filter(starts).map(Some).chain([None]);
        let times = if text.contains(':') { &TIMES.map(Some)[..] } else { &[None] };
        let mut styles = days.flat_map(|day| times.iter().map(move |&time| Self { day, time }));
        styles.find_map(|style| Some((style, style.read(text)?)))
    }

    fn read(self, text: &str) -> Option<(f64, Meaning)> {
        let (date, rest) = match self.day {
            Some(day) => read_day(day, text).map(|(date, rest)| (Some(date), rest))?,
            None => (None, text),
        };
        let time = match self.time {
            Some(time) => {
                let rest = rest.trim_start_matches([' ', ',', 'T']);
                Some(BrokenDownTime::parse(time, rest).ok()?.to_time().ok()?)
            }
            None if rest.is_empty() => None,
            None => return None,
        };
        let moment = date.unwrap_or(EPOCH.date()).to_datetime(time.unwrap_or_default());
        let seconds = moment.duration_since(EPOCH).as_secs_f64();
        match (date, time) {
            (Some(_), Some(_)) => Some((seconds, Meaning::DateTime)),
            (Some(_), None) => Some((seconds / 86_400.0, Meaning::Date)),
            (None, Some(_)) => Some((seconds, Meaning::Time)),
            (None, None) => None,
        }
    }

    /// A value in this style, if the style can hold all of it.
    pub fn write(self, value: f64, meaning: &Meaning) -> Option<String> {
        let iso = meaning.show(value).to_string();
        let moment =
            iso.parse().or_else(|_| iso.parse().map(|time| EPOCH.date().to_datetime(time)));
        let pattern = self.day.into_iter().chain(self.time).collect::<Vec<_>>().join(" ");
        let text = jiff::fmt::strtime::format(pattern, moment.ok()?).ok()?;
        let (read, form) = self.read(&text)?;
        (form.convert(read, meaning) == meaning.parse(&iso)).then_some(text)
    }
}

/// The day at the start of `text`, and what follows it.
fn read_day<'t>(pattern: &str, text: &'t str) -> Option<(civil::Date, &'t str)> {
    let (fields, used) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
    let (day, rest) = text.split_at_checked(used)?;
    let year = fields.year()?;
    // The parser takes any number of digits, which would make dates of `1.2.3` and `1000-5`.
    let is_written_out = match fields.day() {
        _ if pattern.starts_with("%d.") && pattern.ends_with('y') => day.len() == 8,
        _ if pattern.ends_with('y') => day.bytes().rev().take(2).all(|byte| byte.is_ascii_digit()),
        Some(_) => year >= 1000,
        None => (1800..2200).contains(&year) && day.len() >= 7,
    };
    let date = civil::Date::new(year, fields.month()?, fields.day().unwrap_or(1)).ok()?;
    is_written_out.then_some((date, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn iso(text: &str, order: Option<DateOrder>) -> Option<String> {
        Some(match Dated::read(text, order, None)? {
            Dated::At(value, meaning) => meaning.show(value).to_string(),
            Dated::Ambiguous => "ambiguous".into(),
        })
    }

    #[test]
    fn reads_dates_as_people_write_them() {
        for text in [
            "2021-03-14",
            "2021-3-14",
            "2021/03/14",
            "14/03/2021",
            "3/14/2021",
            "3/14/21",
            "14.03.2021",
            "14.03.21",
            "14-03-2021",
            "14 Mar 2021",
            "14-mar-21",
            "March 14, 2021",
        ] {
            assert_eq!(iso(text, None).as_deref(), Some("2021-03-14"), "{text}");
        }
        for (text, expected) in [
            ("2021-03-14 15:09:26.535", "2021-03-14T15:09:26.535"),
            ("2021-03-14T15:09+02:00", "2021-03-14T13:09:00Z"),
            ("3/14/2021 3:09 PM", "2021-03-14T15:09:00"),
            ("1969-12-31 23:59:59.5", "1969-12-31T23:59:59.5"),
            ("9:05", "09:05:00"),
            ("2021-03", "2021-03-01"),
        ] {
            assert_eq!(iso(text, None).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn never_guesses_a_date() {
        assert_eq!(iso("03/04/2021", None).unwrap(), "ambiguous");
        assert_eq!(iso("03/04/2021", Some(DayFirst)).unwrap(), "2021-04-03");
        assert_eq!(iso("03/04/2021", Some(MonthFirst)).unwrap(), "2021-03-04");
        for text in ["1.2.3", "1.2.10", "18-25", "1000-5", "3/8", "2021-02-30", "25:00", "May", ""]
        {
            assert_eq!(iso(text, None), None, "{text}");
        }
    }

    #[test]
    fn reads_numbers_that_are_known_to_be_dates() {
        for number in [44_197.0, 20_210_101.0, 2021.0] {
            let Some(Dated::At(value, form)) = Dated::of_number(number) else { panic!("{number}") };
            assert_eq!(form.convert(value, &Meaning::Date), Some(18_628.0));
        }
        assert_eq!(Dated::of_number(7.5), None);
    }
}

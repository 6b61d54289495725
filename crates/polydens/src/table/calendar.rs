//! Dates and times as numbers, to and from ISO 8601.

use std::fmt::{self, Display};

use jiff::SignedDuration;
use jiff::civil::{self, DateTime, Time};
use jiff::fmt::temporal::Pieces;

use super::Meaning;

/// The seconds in a day.
pub(crate) const DAY: f64 = 86_400.0;

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
/// The years 1 to 9999, in days since the epoch.
const DAYS: (f64, f64) = (-719_162.0, 2_932_896.0);

/// Whether `text` starts in the form `YYYY-MM-DD`, whether or not there is such a day.
///
/// ISO 8601 also allows `20210314`, which in a table is more likely a number or a code.
///
/// ```
/// assert!(polydens::starts_like_iso_date("2021-03-14 15:09"));
/// assert!(!polydens::starts_like_iso_date("20210314"));
/// ```
pub fn starts_like_iso_date(text: &str) -> bool {
    matches!(text.as_bytes(), [a, b, c, d, b'-', e, f, b'-', g, h, ..]
        if [a, b, c, d, e, f, g, h].into_iter().all(u8::is_ascii_digit))
}

/// The value of a date, a time or both, and which it is.
pub(super) fn parse(text: &str) -> Option<(f64, Meaning)> {
    if text.as_bytes().get(2) == Some(&b':') {
        let time: Time = text.parse().ok()?;
        return Some((time.duration_since(Time::midnight()).as_secs_f64(), Meaning::Time));
    }
    let pieces = Pieces::parse(text).ok()?;
    let moment = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let seconds = moment.duration_since(EPOCH).as_secs_f64();
    Some(match (pieces.time(), pieces.to_numeric_offset()) {
        (None, _) => (seconds / DAY, Meaning::Date),
        (_, None) => (seconds, Meaning::DateTime),
        (_, Some(offset)) => (seconds - f64::from(offset.seconds()), Meaning::Instant),
    })
}

/// The nearest value that can be written.
pub(super) fn snap(value: f64, meaning: &Meaning) -> f64 {
    match meaning {
        Meaning::Date => value.round().clamp(DAYS.0, DAYS.1),
        Meaning::Time => value.clamp(0.0, DAY - 1e-6),
        _ => value.clamp(DAYS.0 * DAY, (DAYS.1 + 1.0) * DAY - 1.0),
    }
}

pub(super) fn write(f: &mut fmt::Formatter<'_>, value: f64, meaning: &Meaning) -> fmt::Result {
    let seconds = snap(value, meaning) * if *meaning == Meaning::Date { DAY } else { 1.0 };
    let micros = ((seconds - seconds.floor()) * 1e6).round() as i64;
    let since = SignedDuration::from_micros(seconds.floor() as i64 * 1_000_000 + micros);
    let moment = EPOCH.saturating_add(since);
    match meaning {
        Meaning::Date => moment.date().fmt(f),
        Meaning::Time => moment.time().fmt(f),
        Meaning::Instant => write!(f, "{moment}Z"),
        _ => moment.fmt(f),
    }
}

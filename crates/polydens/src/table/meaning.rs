//! What a column's numbers stand for, and how they are written as text.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::calendar;
use super::labels::Codes;

/// What the numbers in a [`Column`](crate::Column) stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// Themselves.
    #[default]
    Number,
    /// Whole numbers.
    Integer,
    /// Days since 1970-01-01.
    Date,
    /// Seconds since the start of 1970, on a clock with no time zone.
    DateTime,
    /// Seconds since the start of 1970 in UTC.
    Instant,
    /// Seconds since midnight.
    Time,
    /// Positions in this list.
    Labels(Arc<[String]>),
}

impl Meaning {
    /// The labels, if there are any.
    pub fn labels(&self) -> Option<&[String]> {
        if let Self::Labels(labels) = self { Some(labels) } else { None }
    }

    /// Where each of the `spellings` stands among the labels: `2008.0` is `2008`, and `TRUE` is `true`.
    pub fn positions(&self, spellings: &[String]) -> Vec<Option<usize>> {
        let codes = Codes::new(self.labels().unwrap_or_default());
        spellings.iter().map(|label| codes.get(label).map(|code| code as usize)).collect()
    }

    /// Whether this is a date, a time or both.
    pub fn is_temporal(&self) -> bool {
        matches!(self, Self::Date | Self::DateTime | Self::Instant | Self::Time)
    }

    /// `value` as text: a number that reads back exactly, a label, or ISO 8601 to the nearest day
    /// or microsecond. A gap is empty.
    ///
    /// ```
    /// use polydens::Meaning;
    ///
    /// assert_eq!(Meaning::Integer.show(2008.0).to_string(), "2008");
    /// assert_eq!(Meaning::Date.show(18_690.0).to_string(), "2021-03-04");
    /// ```
    pub fn show(&self, value: f64) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            _ if value.is_nan() => Ok(()),
            Self::Integer if value.fract() == 0.0 && value.abs() < 1e18 => {
                fmt::Display::fmt(&(value as i64), f)
            }
            Self::Number | Self::Integer => write!(f, "{value:?}"),
            Self::Labels(_) => f.write_str(&self.label(value)),
            _ => calendar::write(f, value, self),
        })
    }

    /// The value of a number, or of a date or time in ISO 8601. Labels have none of their own.
    pub fn parse(&self, text: &str) -> Option<f64> {
        match self {
            Self::Number | Self::Integer => text.trim().parse().ok(),
            Self::Labels(_) => None,
            _ => calendar::parse(text.trim()).and_then(|(value, own)| own.convert(value, self)),
        }
    }

    /// The value of a date, a time or both in ISO 8601, and which of them it is.
    pub fn of_iso(text: &str) -> Option<(f64, Self)> {
        calendar::parse(text)
    }

    /// The same value in the units of `target`, unless the two measure different things.
    pub fn convert(&self, value: f64, target: &Self) -> Option<f64> {
        use Meaning::{Date, DateTime, Instant, Integer, Labels, Number, Time};
        match (self, target) {
            (Labels(_), _) | (_, Labels(_)) => None,
            (Date, DateTime | Instant) => Some(value * calendar::DAY),
            (DateTime | Instant, Date) => Some(value / calendar::DAY),
            (Number | Integer, _)
            | (Date, Date)
            | (Time, Time)
            | (DateTime | Instant, DateTime | Instant) => Some(value),
            _ => None,
        }
    }

    /// The nearest value that such a column can hold.
    pub(crate) fn snap(&self, value: f64) -> f64 {
        match self {
            Self::Number => value,
            // Adding zero turns -0 into 0.
            Self::Integer => value.round() + 0.0,
            Self::Labels(labels) => value.round().clamp(0.0, labels.len().max(1) as f64 - 1.0),
            _ => calendar::snap(value, self),
        }
    }

    /// What such a column holds, for a message.
    pub(crate) fn plural(&self) -> &'static str {
        match self {
            Self::Number | Self::Integer => "numbers",
            Self::Date | Self::DateTime | Self::Instant => "dates",
            Self::Time => "times of day",
            Self::Labels(_) => "labels",
        }
    }

    /// The label of a code, or else the value as text.
    pub(crate) fn label(&self, value: f64) -> Cow<'_, str> {
        match self {
            Self::Labels(labels) => labels.get(value as usize).map_or("", String::as_str).into(),
            Self::Number => (value + 0.0).to_string().into(),
            _ => self.show(value).to_string().into(),
        }
    }
}

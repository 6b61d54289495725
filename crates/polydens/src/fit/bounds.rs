//! A column's known range, in numbers or in dates.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Meaning, Result};

/// A column's known support, ends included.
///
/// As text it is `LO:HI` or `LO/HI`, and either side may be empty. The ends are numbers, or dates
/// or times in ISO 8601.
///
/// ```
/// use polydens::Bounds;
///
/// assert_eq!("0:".parse::<Bounds>()?, Bounds::new(0.0, f64::INFINITY)?);
/// assert_eq!("09:00:17:30".parse::<Bounds>()?.to_string(), "09:00:00/17:30:00");
/// # Ok::<(), polydens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    low: f64,
    high: f64,
    meaning: Meaning,
}

impl Bounds {
    /// The bounds from `low` to `high`, in the column's own units; an infinite one is no bound.
    ///
    /// # Errors
    ///
    /// Unless `low` is below `high`.
    pub fn new(low: f64, high: f64) -> Result<Self> {
        Self { low, high, meaning: Meaning::Number }.checked()
    }

    /// The ends, for the column `name`.
    pub(super) fn in_units_of(&self, name: &str, meaning: &Meaning) -> Result<(f64, f64)> {
        let convert = |end| self.meaning.convert(end, meaning);
        convert(self.low).zip(convert(self.high)).ok_or_else(|| {
            let (held, given) = (meaning.plural(), self.meaning.plural());
            Error::Usage(format!("column {name:?} holds {held}, but its bounds are {given}"))
        })
    }

    fn checked(self) -> Result<Self> {
        if self.low < self.high {
            return Ok(self);
        }
        let [low, high] = [self.low, self.high].map(|end| self.meaning.label(end));
        Err(Error::Usage(format!("the lower bound {low} must be below the upper bound {high}")))
    }

    /// The bounds between two texts, if both are of one kind.
    fn between(low: &str, high: &str) -> Option<Self> {
        let ends = [low.trim(), high.trim()];
        // ISO 8601 would also take a number such as 20210314.
        let form = |text: &str| Meaning::of_iso(text).filter(|_| text.parse::<f64>().is_err());
        let meaning = match ends.map(|text| form(text).map(|(_, form)| form)) {
            [Some(Meaning::Date), Some(finer)] => finer,
            [low, high] => low.or(high).unwrap_or_default(),
        };
        let end = |text: &str, open| if text.is_empty() { Some(open) } else { meaning.parse(text) };
        let (low, high) = (end(ends[0], f64::NEG_INFINITY)?, end(ends[1], f64::INFINITY)?);
        Some(Self { low, high, meaning })
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |end: f64| if end.is_finite() { self.meaning.label(end) } else { "".into() };
        let separator = if self.meaning.is_temporal() { '/' } else { ':' };
        write!(f, "{}{separator}{}", show(self.low), show(self.high))
    }
}

impl FromStr for Bounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Times have colons of their own, so each is tried as the one between the ends.
        let split = |(at, _): (usize, &str)| Self::between(&text[..at], &text[at + 1..]);
        let mut readings = text.match_indices([':', '/']).filter_map(split);
        match (readings.next(), readings.next()) {
            (Some(bounds), None) => bounds.checked(),
            _ => Err(Error::Usage(format!(
                "the bounds are {text:?}, but must be LO:HI, LO: or :HI, in numbers or in ISO 8601; \
                 between times, / may stand for the colon"
            ))),
        }
    }
}

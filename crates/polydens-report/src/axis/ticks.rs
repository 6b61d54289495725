//! The ticks of an axis, for numbers, dates and labels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use polydens::Meaning;

use super::{Axis, Scale};
use crate::text;

/// The characters of all the ticks that fit along a panel, with a few between each two.
const ROOM: usize = 44;
const LONGEST_LABEL: usize = 12;
const DAY: f64 = 86_400.0;
const SECONDS: [f64; 9] = [1.0, 5.0, 15.0, 60.0, 300.0, 900.0, 3600.0, 10_800.0, 21_600.0];
const DAYS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 7.0, 14.0];
const MONTHS: [usize; 14] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 24_000];

type Ticks = Vec<(f64, String)>;

/// A range of places, and the text at some of them.
#[derive(Clone, Debug)]
pub struct Ruler {
    pub low: f64,
    pub high: f64,
    pub ticks: Ticks,
}

impl Ruler {
    /// A ruler of plain numbers, which is widened if the ends are not apart.
    pub fn numbers(low: f64, high: f64) -> Self {
        match high - low {
            span if span > 0.0 && span.is_finite() => {
                Self { low, high, ticks: numbers(low, high, 0.0) }
            }
            0.0 => Self::numbers(low - low.abs().max(1.0), high + high.abs().max(1.0)),
            _ => Self::numbers(0.0, 1.0),
        }
    }

    /// A ruler of whole numbers.
    pub fn counts(low: usize, high: usize) -> Self {
        let (low, high) = (low as f64, high.max(low + 1) as f64);
        Self { low, high, ticks: numbers(low, high, 1.0) }
    }

    /// A ruler of shares from 0 up to `high`.
    pub fn percentages(high: f64) -> Self {
        let Self { high, ticks, .. } = Self::numbers(0.0, 100.0 * high);
        let ticks = ticks.into_iter().map(|(percent, text)| (percent / 100.0, text + "%"));
        Self { low: 0.0, high: high / 100.0, ticks: ticks.collect() }
    }

    /// The same ruler with this share of its length added at each end.
    pub fn padded(self, share: f64) -> Self {
        let margin = share * (self.high - self.low);
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    /// The same ruler, running the other way.
    pub fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }
}

impl Axis {
    pub fn ruler(&self) -> Ruler {
        let Self { low, high, .. } = *self;
        let ticks = match self.scale {
            Scale::Slots(count) => (0..count).map(|slot| self.slot_tick(slot)).collect(),
            Scale::Log => powers(low, high),
            Scale::Linear if self.meaning.is_temporal() => times(low, high, &self.meaning),
            Scale::Linear => numbers(low, high, f64::from(self.meaning == Meaning::Integer)),
        };
        Ruler { low, high, ticks }
    }

    /// The ruler of a chart with dots, which need room at its ends.
    pub fn roomy_ruler(&self) -> Ruler {
        self.ruler().padded(if self.has_slots() { 0.0 } else { 0.02 })
    }

    fn slot_tick(&self, slot: usize) -> (f64, String) {
        let place = slot as f64 + 0.5;
        match self.meaning.labels().and_then(|labels| labels.get(slot)) {
            Some(label) => (place, text::shortened(label, LONGEST_LABEL)),
            None => (place, self.write(self.value(place))),
        }
    }
}

/// The first of the `choices`, from the finest on, that has room.
fn fitting(mut choices: impl Iterator<Item = Ticks>) -> Ticks {
    let width = |ticks: &Ticks| ticks.iter().map(|tick| tick.1.chars().count() + 3).max();
    choices.find(|ticks| width(ticks).unwrap_or(0) * ticks.len() <= ROOM).unwrap_or_default()
}

/// Round numbers, no closer than `least_gap`.
fn numbers(low: f64, high: f64, least_gap: f64) -> Ticks {
    // Plotters takes a range narrower than a float's epsilon for a point.
    let unit = 10f64.powf((high - low).log10().floor());
    let choice = |most: usize| {
        let round = RangedCoordf64::from(low / unit..high / unit).key_points(most);
        let gap = if let [a, b, ..] = round[..] { (b - a) * unit } else { unit };
        let tick = |x: f64| (x * unit, text::to_nearest(x * unit, gap / 10.0));
        (gap >= 0.99 * least_gap).then(|| round.into_iter().map(tick).collect())
    };
    fitting((1..=6).rev().filter_map(choice))
}

/// Round numbers between two powers of ten.
fn powers(low: f64, high: f64) -> Ticks {
    let choice = |(digits, stride): (&[f64], i32)| {
        let decades = (low.floor() as i32..=high.ceil() as i32).filter(|n| n % stride == 0);
        let values = decades.flat_map(|n| digits.iter().map(move |digit| digit * 10f64.powi(n)));
        let ticks = values.map(|value| (value.log10(), text::number(value, 1)));
        ticks.filter(|tick| (low..=high).contains(&tick.0)).collect()
    };
    let sparse = [1, 2, 3, 5, 10, 20, 50, 200].map(|stride| (&[1.0][..], stride));
    fitting([(&[1.0, 2.0, 5.0][..], 1), (&[1.0, 3.0], 1)].into_iter().chain(sparse).map(choice))
}

/// Whole minutes, hours, days, months or years, in as much of ISO 8601 as tells them apart.
fn times(low: f64, high: f64, meaning: &Meaning) -> Ticks {
    const MOST: f64 = 12.0;
    let unit = if *meaning == Meaning::Date { DAY } else { 1.0 };
    let (start, end) = (low * unit, high * unit);
    let iso = |seconds: f64| Meaning::DateTime.show(seconds).to_string();
    let even = |gap: f64| {
        let tick = |seconds: f64| {
            let shown = match gap {
                DAY.. => 0..10,
                _ if seconds % DAY == 0.0 && *meaning != Meaning::Time => 5..10,
                60.0.. => 11..16,
                _ => 11..19,
            };
            (seconds / unit, iso(seconds)[shown].to_owned())
        };
        let multiples = (start / gap).ceil() as i64..=(end / gap).floor() as i64;
        multiples.map(|k| tick(k as f64 * gap)).collect()
    };
    let gaps = SECONDS.into_iter().chain(DAYS.map(|days| days * DAY));
    let gaps = gaps.filter(|&gap| gap >= unit && end - start < MOST * gap);

    let year = |seconds: f64| iso(seconds)[..4].parse::<usize>().unwrap_or(0);
    let monthly = |stride: usize| {
        let months = (12 * year(start)..12 * (year(end) + 1)).filter(|month| month % stride == 0);
        let tick = |month: usize| {
            let date = format!("{:04}-{:02}-01", month / 12, month % 12 + 1);
            let place = Meaning::Date.parse(&date)? * DAY / unit;
            let shown = if stride < 12 { 7 } else { 4 };
            (low..=high).contains(&place).then(|| (place, date[..shown].to_owned()))
        };
        months.filter_map(tick).collect()
    };
    fitting(gaps.map(even).chain(MONTHS.into_iter().map(monthly)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(ticks: Ticks) -> Vec<String> {
        ticks.into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn numbers_are_round_in_any_units() {
        assert_eq!(texts(numbers(-0.25, 0.45, 0.0)), ["−0.2", "0", "0.2", "0.4"]);
        assert_eq!(texts(numbers(0.9e-30, 3.1e-30, 0.0)), ["1e−30", "2e−30", "3e−30"]);
        assert_eq!(texts(numbers(0.0, 2.0, 1.0)), ["0", "1", "2"]);
        assert_eq!(texts(powers(-0.1, 4.2)), ["1", "10", "100", "1000", "10000"]);
    }

    #[test]
    fn dates_fall_on_the_calendar() {
        let between = |meaning: Meaning, low, high| {
            texts(times(meaning.parse(low).unwrap(), meaning.parse(high).unwrap(), &meaning))
        };
        assert_eq!(between(Meaning::Date, "2019-06-01", "2022-06-01"), ["2020", "2021", "2022"]);
        let months = between(Meaning::Date, "2021-01-15", "2021-12-15");
        assert_eq!(months, ["2021-04", "2021-07", "2021-10"]);
        assert_eq!(between(Meaning::Time, "08:10", "17:30"), ["09:00", "12:00", "15:00"]);
    }
}

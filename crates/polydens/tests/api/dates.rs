//! Dates and times are the numbers that a count of days gives, in every unit.

use polydens::{Column, Meaning};

/// Each day from 1970 to 2100 in ISO 8601, by counting through the months.
fn days() -> impl Iterator<Item = (f64, String)> {
    let of_year = |year: u32| {
        let is_leap = year.is_multiple_of(4) && year != 2100;
        let lengths = [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        (1..).zip(lengths).flat_map(move |(month, length)| {
            (1..=length).map(move |day| format!("{year}-{month:02}-{day:02}"))
        })
    };
    (0..).map(f64::from).zip((1970..=2100).flat_map(of_year))
}

#[test]
fn a_date_is_its_count_of_days_or_of_seconds() {
    for (count, date) in days().step_by(13) {
        let seconds = count * 24.0 * 60.0 * 60.0;
        assert_eq!(Meaning::of_iso(&date), Some((count, Meaning::Date)));
        assert_eq!(Meaning::Date.show(count).to_string(), date);
        assert_eq!(Meaning::DateTime.parse(&date), Some(seconds));
        assert_eq!(Meaning::Date.parse(&format!("{date}T06:00")), Some(count + 0.25));

        let column = Column::new(vec![count], Meaning::Date).unwrap();
        assert_eq!(*column.values_as("day", &Meaning::Instant).unwrap(), [seconds]);
    }
}

#[test]
fn an_offset_is_taken_off_to_give_utc() {
    for (text, in_utc) in [
        ("2021-03-14T15:09:26+05:30", "2021-03-14T09:39:26Z"),
        ("2021-12-31T20:00:00.25-08:00", "2022-01-01T04:00:00.25Z"),
        ("1969-12-31T23:59:59.5Z", "1969-12-31T23:59:59.5Z"),
    ] {
        let (value, meaning) = Meaning::of_iso(text).unwrap();
        assert_eq!(meaning.show(value).to_string(), in_utc);
    }
}

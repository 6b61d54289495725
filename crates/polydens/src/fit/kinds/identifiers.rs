//! Telling the columns that name a row from those that measure it.

use std::collections::HashSet;

use crate::Reason;

/// A name that ends in one of these is an identifier's.
const IDENTIFYING: [&str; 8] = ["id", "uuid", "guid", "ssn", "email", "phone", "isbn", "iban"];
/// These are identifiers' names only if no value repeats.
const INDEXING: [&str; 10] =
    ["index", "idx", "row", "rowid", "rownames", "no", "nr", "key", "serial", "#"];
/// A name with one of these belongs to a real variable, even if its values count the rows.
const MEASURING: [&str; 22] = [
    "year", "yr", "quarter", "month", "week", "day", "hour", "minute", "second", "date", "time",
    "t", "x", "period", "step", "age", "dose", "depth", "distance", "rank", "size", "count",
];

/// Fewer values than this that count from 0 or 1 may do so by design, like months.
const SHORTEST_COUNT: usize = 20;
/// A run that starts elsewhere may be of years, or a sorted measurement, until it is this long.
const SHORTEST_RUN: usize = 500;
/// An identifier with no more values than this, each often repeated, is a useful grouping.
const MOST_GROUPS: usize = 100;
/// Labels longer than this, on average, are sentences.
const SENTENCE_BYTES: usize = 40;

/// Why whole numbers, in the order of their rows and without the gaps, are not a variable.
pub(super) fn among_numbers(name: &str, values: &[f64]) -> Option<Reason> {
    let words = words(name);
    let (low, high) = polydens_basis::lanes::range(values);
    let spans_the_rows = high - low + 1.0 == values.len() as f64;
    if !spans_the_rows && !is_identifying(&words) && !is_indexing(&words) {
        return None;
    }
    let distinct = values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len();
    let counts = spans_the_rows
        && distinct == values.len()
        && !words.iter().any(|word| MEASURING.contains(&word.trim_end_matches('s')))
        && ((low == 0.0 || low == 1.0) && distinct >= SHORTEST_COUNT
            || values.is_sorted() && distinct >= SHORTEST_RUN);
    if counts {
        Some(Reason::RowNumbers)
    } else {
        is_named_identifier(&words, distinct, values.len()).then_some(Reason::Identifiers)
    }
}

/// Why labels, each with its count, are not a variable.
pub(super) fn among_labels(name: &str, labels: &[(String, u64)]) -> Option<Reason> {
    let (distinct, cells) = (labels.len(), labels.iter().map(|(_, count)| *count as usize).sum());
    let unique = labels.iter().filter(|(_, count)| *count == 1).count();
    let wordy =
        labels.iter().map(|(label, _)| label.len()).sum::<usize>() > SENTENCE_BYTES * distinct;
    let many = distinct >= SHORTEST_COUNT;
    let varied = distinct == cells && cells > 2
        || many && (2 * distinct > cells || 5 * unique > cells || wordy && 2 * unique > distinct);
    if varied && wordy {
        Some(Reason::FreeText)
    } else {
        (varied || is_named_identifier(&words(name), distinct, cells))
            .then_some(Reason::Identifiers)
    }
}

fn is_named_identifier(words: &[String], distinct: usize, cells: usize) -> bool {
    is_identifying(words) && (distinct > MOST_GROUPS || 2 * distinct > cells)
        || is_indexing(words) && distinct == cells
}

fn is_identifying(words: &[String]) -> bool {
    words.last().is_some_and(|word| IDENTIFYING.contains(&word.as_str()))
}

fn is_indexing(words: &[String]) -> bool {
    matches!(words, [word] if INDEXING.contains(&word.as_str()))
}

/// The words of `customer_id`, `Customer ID` or `customerId`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() || letter == '#' { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

//! Counting the rows that a query answered in a way that the user should know of.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use polydens_basis::lanes;

use crate::Model;
use crate::text::counted;

/// Counts of rows that were answered, but not as they stood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Rows with a gap, which was integrated out.
    pub gaps: u64,
    /// Rows with a value outside its column's bounds.
    pub outside: u64,
    /// Rows where a signed series is negative.
    pub negative: u64,
    /// Rows with a label that the model does not have.
    pub unseen: u64,
}

impl Tally {
    /// Whether there is nothing to tell.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Counts the rows with gaps, and those with values out of bounds.
    pub(super) fn of_points(model: &Model, points: &[&[f64]]) -> Self {
        let supports = (0..points.len()).map(|column| model.support(column));
        let columns = || points.iter().zip(supports.clone());
        if columns().all(|(values, (low, high))| {
            lanes::count(values, |x| (x >= low) & (x <= high)) == values.len()
        }) {
            return Self::default();
        }
        let rows = points.iter().map(|values| values.len()).max().unwrap_or(0);
        let count = |test: fn(f64, (f64, f64)) -> bool| {
            let passes = |&row: &usize| {
                columns()
                    .any(|(values, support)| values.get(row).is_some_and(|&x| test(x, support)))
            };
            (0..rows).filter(passes).count() as u64
        };
        Self {
            gaps: count(|x, _| x.is_nan()),
            outside: count(|x, (low, high)| x < low || x > high),
            ..Self::default()
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (self.gaps, "had gaps, which were integrated out"),
            (
                self.outside,
                "had a value that is infinite or outside the bounds, where the density is 0; as a condition it counts as the nearest bound",
            ),
            (
                self.negative,
                "had a negative density under the signed series, and so a log density of -inf",
            ),
            (
                self.unseen,
                "had a label that the model does not have: it counts as the pooled label if there is one, and otherwise gets a small reserved probability, or as a condition is a gap",
            ),
        ];
        let line = |(count, what)| format!("{} {what}", counted(count as usize, "row"));
        let lines: Vec<_> = kinds.into_iter().filter(|&(count, _)| count > 0).map(line).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// A [`Tally`] that threads add to.
#[derive(Debug, Default)]
pub(super) struct Counters([AtomicU64; 4]);

impl Counters {
    pub fn add(&self, tally: Tally) {
        for (counter, count) in
            self.0.iter().zip([tally.gaps, tally.outside, tally.negative, tally.unseen])
        {
            if count > 0 {
                counter.fetch_add(count, Relaxed);
            }
        }
    }

    pub fn read(&self) -> Tally {
        let [gaps, outside, negative, unseen] =
            self.0.each_ref().map(|counter| counter.load(Relaxed));
        Tally { gaps, outside, negative, unseen }
    }
}

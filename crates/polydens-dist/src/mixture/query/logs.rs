//! Sums of numbers that are known by their logs.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use crate::mixture::integral::share;

/// Replaces logs by shares that sum to 1, and returns the log of their total.
pub fn normalise(logs: &mut [f64]) -> f64 {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    lanes::map(
        logs,
        #[inline(always)]
        move |log| share(log - top),
    );
    let total = logs.iter().sum::<f64>();
    let inverse = total.recip();
    lanes::map(logs, move |share| share * inverse);
    top + total.ln()
}

/// Writes the log of each row's sum of exponentials over some `columns` of finite `logs`.
pub fn log_sum(logs: &Block, columns: Range<usize>, out: &mut [f64]) {
    out.copy_from_slice(logs.column(columns.start));
    if columns.len() == 1 {
        return;
    }
    for k in columns.clone().skip(1) {
        lanes::update(out, logs.column(k), |top, log| if log > top { log } else { top });
    }
    let sums = &mut [0.0; Block::ROWS][..out.len()];
    for k in columns {
        lanes::combine(
            sums,
            logs.column(k),
            out,
            #[inline(always)]
            |sum, log, top| sum + share(log - top),
        );
    }
    lanes::update(
        out,
        sums,
        #[inline(always)]
        |top, sum| top + lanes::ln_normal(sum),
    );
}

//! The range of values that is worth plotting, when tails are long or a few values are wild.

use polydens::ColumnInfo;

use crate::summaries::{extent, quantile};

/// The share of the values that may lie beyond each end of any plot.
const TAIL: f64 = 0.001;
/// A plot ends within this many times the width of the middle 80% from that middle.
const REACH: f64 = 2.0;
/// Positive values get a log scale if their upper tail is this many times as long as the lower.
const LOG_SKEW: f64 = 6.0;
const MARGIN: f64 = 0.03;

/// The least and the greatest value to plot.
pub struct Window {
    pub low: f64,
    pub high: f64,
    pub is_log: bool,
}

impl Window {
    /// The window on two ascending lists of a column's values, which are a `step` apart if on a grid.
    pub fn around(draws: &[f64], data: &[f64], column: &ColumnInfo, step: f64) -> Self {
        // A series spills past zero where the data do not.
        let judged = if data.len() < 100 { draws } else { data };
        let [least, lower, median, upper] = [TAIL, 0.01, 0.5, 0.99].map(|p| quantile(judged, p));
        let is_log = !column.meaning.is_temporal()
            && least > 0.75 * step
            && median > lower
            && upper - median > LOG_SKEW * (median - lower)
            && upper > 10.0 * lower;

        let place = |x: f64| if is_log { x.log10() } else { x };
        let is_plotted = |x: &&f64| (!is_log || **x > 0.75 * step) && !column.heaps.contains(x);
        let ends = [draws, data].into_iter().flat_map(|values| {
            bulk(&values.iter().filter(is_plotted).copied().map(place).collect::<Vec<_>>())
        });
        let (low, high) = extent(ends.chain(column.heaps.iter().copied().map(place)));
        let value = |place: f64| if is_log { 10f64.powf(place) } else { place };
        if low < high || low == high && step > 0.0 {
            return Self { low: value(low), high: value(high), is_log };
        }
        let centre = if median.is_nan() { 0.0 } else { median };
        let radius = (0.01 * centre.abs()).max(1.0);
        Self { low: centre - radius, high: centre + radius, is_log: false }
    }
}

/// The ends of the bulk of some ascending places.
fn bulk(places: &[f64]) -> [f64; 2] {
    let [least, low, lower, upper, high, greatest] =
        [0.0, TAIL, 0.1, 0.9, 1.0 - TAIL, 1.0].map(|p| quantile(places, p));
    let reach = if upper > lower { REACH * (upper - lower) } else { f64::INFINITY };
    let (low, high) = (low.max(lower - reach), high.min(upper + reach));
    let margin = MARGIN * (high - low);
    [(low - margin).max(least), (high + margin).min(greatest)]
}

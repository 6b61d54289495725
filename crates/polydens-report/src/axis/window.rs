//! The range of values that is worth plotting, when tails are long or a few values are wild.

use polydens::Meaning;

use crate::summaries::{extent, quantile};

/// The share of the values that may lie beyond each end of any plot.
const TAIL: f64 = 0.001;
/// A plot ends within this many times the width of the middle 80% from that middle.
const REACH: f64 = 2.0;
/// A draw straggles if it is beyond the middle 98% by this share of their width.
const STRAGGLE: f64 = 0.25;
/// Positive values get a log scale if their upper tail is this many times as long as the lower.
const LOG_SKEW: f64 = 6.0;
const MARGIN: f64 = 0.03;
/// On a grid of more than so many values, one with this share of the draws is a heap.
const FINE_GRID: usize = 40;
const HEAP_SHARE: f64 = 0.2;

/// The least and the greatest value to plot.
pub struct Window {
    pub low: f64,
    pub high: f64,
    pub is_log: bool,
}

impl Window {
    /// The window on two ascending lists of a column's values, which are a `step` apart if on a grid.
    pub fn around(
        draws: &[f64],
        data: &[f64],
        heaps: &[f64],
        step: f64,
        meaning: &Meaning,
    ) -> Self {
        // A series spills past zero where the data do not.
        let judged = if data.len() < 100 { draws } else { data };
        let [least, lower, median, upper] = [TAIL, 0.01, 0.5, 0.99].map(|p| quantile(judged, p));
        let is_log = !meaning.is_temporal()
            && least > 0.75 * step
            && median > lower
            && upper - median > LOG_SKEW * (median - lower)
            && upper > 10.0 * lower;

        let place = |x: f64| if is_log { x.log10() } else { x };
        let is_plotted = |x: &&f64| (!is_log || **x > 0.75 * step) && !heaps.contains(x);
        let places =
            |values: &[f64]| values.iter().filter(is_plotted).copied().map(place).collect();
        let [drawn, seen]: [Vec<f64>; 2] = [draws, data].map(places);
        let ends = bulk(without_stragglers(&drawn)).into_iter().chain(bulk(&seen));
        let (low, high) = extent(ends.chain(heaps.iter().copied().map(place)));
        let value = |place: f64| if is_log { 10f64.powf(place) } else { place };
        if low < high || low == high && step > 0.0 {
            return Self { low: value(low), high: value(high), is_log };
        }
        let centre = if median.is_nan() { 0.0 } else { median };
        let radius = (0.01 * centre.abs()).max(1.0);
        Self { low: centre - radius, high: centre + radius, is_log: false }
    }
}

/// The values that stand out among ascending `draws`, as 0 does in a column of debts.
pub fn heaps_on_grid(draws: &[f64]) -> Vec<f64> {
    let runs = draws.chunk_by(|a, b| a == b);
    let is_fine = runs.clone().count() > FINE_GRID;
    let is_heap = |run: &&[f64]| is_fine && run.len() as f64 >= HEAP_SHARE * draws.len() as f64;
    runs.filter(is_heap).map(|run| run[0]).collect()
}

/// Ascending draws, without the thin far tails that keep a model's density above zero.
fn without_stragglers(places: &[f64]) -> &[f64] {
    let (low, high) = (quantile(places, 0.01), quantile(places, 0.99));
    let reach = if high > low { STRAGGLE * (high - low) } else { f64::INFINITY };
    let start = places.partition_point(|&place| place < low - reach);
    &places[start..places.partition_point(|&place| place <= high + reach).max(start)]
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

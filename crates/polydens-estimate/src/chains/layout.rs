//! What the rows show of one column's possible values: its grid, its heaps and its ends.

use polydens_dist::mixture::{Domain, Grid, Heaps, Labels, Recording};

use super::Measure;
use super::grid::find_grid;
use crate::{Error, Support};

/// The probability that is kept for labels never seen.
const UNSEEN: f64 = 1e-4;
/// The fewest rows that make a heap, and the most heaps.
const HEAP_ROWS: f64 = 5.0;
const MOST_HEAPS: usize = 250;
/// The values on each side that show how many rows a cell would have if it were no heap.
const NEIGHBOURS: usize = 4;
/// A grid with no more values than this is treated as all heaps.
const FEW_VALUES: usize = 16;
/// Heaps that hold less than this share of the rows can be left to a smooth warp.
const NOTICED_SHARE: f64 = 0.02;
/// The rows that show a cell's own share better than its neighbours can.
const SURE_ROWS: f64 = 50.0;
/// The rows at the end of a grid that show whether it stops short or thins out.
const EDGE_ROWS: f64 = 20.0;

/// One column's domain, and what its warps must respect.
#[derive(Clone)]
pub(super) struct Layout {
    pub domain: Domain,
    /// Where draws end: at the bounds, at 0 if no value is negative, or where the values stop short.
    pub ends: Support,
    /// The ascending values whose cells keep their own share under a warp to normal scores.
    pub pinned: Vec<f64>,
    /// Whether no other warp will do.
    pub is_heaped: bool,
}

/// A value, and the number of rows that have it.
type Tally = (f64, f64);

impl Layout {
    /// The layout of `values`, of which NaNs are gaps and some are not. No row is below `least`.
    pub fn new(
        values: &[f64],
        weights: &[f64],
        measure: Measure,
        support: Support,
        least: f64,
    ) -> Result<Self, Error> {
        let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let tallies: Vec<Tally> =
            sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)).collect();
        let plain = |domain| Self { domain, ends: support, pinned: Vec::new(), is_heaped: false };
        let grid = match (measure, tallies.as_slice()) {
            (Measure::Labels(count @ 2..), _) => return Ok(plain(labels(values, weights, count)?)),
            (_, &[(value, _)]) => return Ok(plain(Domain::Constant(value))),
            (Measure::Labels(_), _) => return Err(Error::Rows),
            (Measure::Integer, _) => Some(Grid::INTEGERS),
            (Measure::Continuous, _) => None,
            (Measure::Detected, _) => {
                find_grid(&tallies.iter().map(|tally| tally.0).collect::<Vec<_>>(), sorted.len())
            }
        };

        let step = grid.map_or(0.0, |grid| grid.step());
        let mut heaps = find_heaps(&tallies, step);
        let recording = match (grid, measure) {
            (Some(grid), _) => Recording::Grid(grid),
            (None, Measure::Continuous) => Recording::Continuous,
            (None, _) => {
                point_masses(&heaps, &tallies).map_or(Recording::Continuous, Recording::Heaps)
            }
        };
        if recording == Recording::Continuous {
            heaps.clear();
        }
        let heaped_rows: f64 = heaps.iter().map(|heap| heap.1).sum();
        let is_heaped =
            heaped_rows > if grid.is_some() { NOTICED_SHARE * sorted.len() as f64 } else { 0.0 };
        let is_pinned =
            |tally: &&Tally| (grid.is_some() && tally.1 >= SURE_ROWS) || heaps.contains(tally);
        let pinned = tallies.iter().filter(is_pinned).map(|tally| tally.0).collect();

        let domain = Domain::Range { low: support.0, high: support.1, recording };
        let mut ends = support;
        if least >= 0.0 && support.0.is_infinite() {
            ends.0 = if domain.snap(0.0) < 0.0 { domain.cell(0.0).1 } else { domain.cell(0.0).0 };
        }
        let (first, last) = (tallies[0], tallies[tallies.len() - 1]);
        let is_end_heap = |end: &Tally| grid.is_none() && heaps.contains(end);
        let is_indicator = grid.is_some() && tallies.len() == 2 && sorted.len() as f64 >= EDGE_ROWS;
        if is_indicator || is_end_heap(&first) || stops_short(tallies.iter(), step) {
            ends.0 = domain.cell(first.0).0;
        }
        if is_indicator || is_end_heap(&last) || stops_short(tallies.iter().rev(), step) {
            ends.1 = domain.cell(last.0).1;
        }
        Ok(Self { domain, ends, pinned, is_heaped })
    }
}

fn labels(codes: &[f64], weights: &[f64], count: usize) -> Result<Domain, Error> {
    // A label that the sample missed is still possible.
    let mut shares = vec![0.1; count];
    for (&code, weight) in codes.iter().zip(weights).filter(|pair| !pair.0.is_nan()) {
        let is_code = code >= 0.0 && code.fract() == 0.0;
        *shares.get_mut(code as usize).filter(|_| is_code).ok_or(Error::Rows)? += weight;
    }
    Ok(Domain::Labels(Labels::new(shares, UNSEEN)?))
}

/// The values with far more rows than their neighbours imply, on a grid of this `step` or, at 0, on none.
fn find_heaps(tallies: &[Tally], step: f64) -> Vec<Tally> {
    let rows: f64 = tallies.iter().map(|tally| tally.1).sum();
    let is_heap = |&k: &usize| {
        let near = &tallies[k.saturating_sub(NEIGHBOURS)..tallies.len().min(k + NEIGHBOURS + 1)];
        let mut counts: Vec<f64> = near.iter().map(|tally| tally.1).collect();
        counts.sort_unstable_by(f64::total_cmp);
        let occupied = step * near.len() as f64 / (near[near.len() - 1].0 - near[0].0 + step);
        let (own, expected) = (tallies[k].1, counts[counts.len() / 2] * occupied);
        // Where rows were rounded in two ways, the median is that of the finer cells alone.
        let mean = (counts.iter().sum::<f64>() - own) / (near.len() - 1) as f64 * occupied;
        let is_sure = own >= SURE_ROWS || own > mean + 5.0 * mean.sqrt();
        tallies.len() <= FEW_VALUES || is_sure && own > 2.0 * expected + 6.0 * expected.sqrt()
    };
    let common = (0..tallies.len()).filter(|&k| tallies[k].1 >= HEAP_ROWS.max(1e-3 * rows));
    let mut heaps: Vec<Tally> = common.filter(is_heap).map(|k| tallies[k]).collect();
    heaps.sort_by(|a, b| b.1.total_cmp(&a.1));
    heaps.truncate(MOST_HEAPS);
    heaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    heaps
}

/// Cells for the `heaps` of a continuous column, too narrow to hold any other value.
fn point_masses(heaps: &[Tally], tallies: &[Tally]) -> Option<Heaps> {
    let largest = heaps.iter().map(|heap| heap.0.abs()).reduce(f64::max)?;
    let gap = tallies.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min)?;
    let radius = (1e-4 * gap).max(64.0 * f64::EPSILON * largest);
    Heaps::new(heaps.iter().map(|heap| heap.0).collect(), radius).ok()
}

/// Whether a grid's values, from one end `inward`, are so dense that the next would have been seen.
fn stops_short<'a>(inward: impl Iterator<Item = &'a Tally> + Clone, step: f64) -> bool {
    let end = inward.clone().next().map_or(0.0, |tally| tally.0);
    let rows_within = |cells: f64| {
        let near = inward.clone().take_while(|tally| (tally.0 - end).abs() < (cells - 0.5) * step);
        near.map(|tally| tally.1).sum::<f64>()
    };
    let Some(cells) = (1..=8).map(f64::from).find(|&cells| rows_within(cells) >= EDGE_ROWS) else {
        return false;
    };
    let (outer, inner) = (rows_within(cells), rows_within(2.0 * cells) - rows_within(cells));
    outer * outer >= 0.5 * EDGE_ROWS * inner && rows_within(1.0) * cells * 2.0 >= outer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heap_stands_out_from_its_fuller_neighbours_too() {
        // Most rows are rounded to 50, and a few to 25.
        let heaps_with = |middle: f64| {
            let count = |k: u32| [7.0, 1.0][k as usize % 2];
            let mut tallies: Vec<Tally> =
                (0..40).map(|k| (25.0 * f64::from(k), count(k))).collect();
            (tallies[18].1, tallies[20].1) = (1.0, middle);
            find_heaps(&tallies, 25.0)
        };
        assert_eq!(heaps_with(10.0), []);
        assert_eq!(heaps_with(25.0), [(500.0, 25.0)]);
    }
}

//! What the rows show of one column's possible values: its grid, its heaps and its ends.

use polydens_dist::mixture::{Domain, Grid, Labels, Recording};

use super::Measure;
use super::grid::find_grid;
use super::heaps::{SURE_ROWS, Tally, find_heaps, point_masses};
use crate::{Error, Support};

/// The probability that is kept for labels never seen.
const UNSEEN: f64 = 1e-4;
/// Heaps that hold less than this share of the rows can be left to a smooth warp.
const NOTICED_SHARE: f64 = 0.02;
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

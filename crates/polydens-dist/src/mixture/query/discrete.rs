//! The summary of a column's recorded values, from the density of the numbers behind them.

use super::profile::Profile;
use super::support::Support;
use crate::Summary;
use crate::mixture::{Domain, Recording};

/// The mass in each tail that a sum over cells gives to its outermost cell.
const TAIL: f64 = 1e-9;
/// Rounding to more cells than this is too fine to move a moment.
const MOST_CELLS: f64 = 2000.0;

/// Writes the summary, with a highest-density region of the given `mass`.
pub fn summarise(
    profile: &Profile,
    domain: &Domain,
    support: &Support,
    mass: f64,
    summary: &mut Summary,
) {
    let record = |x: f64| support.record(domain, x);
    let [first, median, last] = [TAIL, 0.5, 1.0 - TAIL].map(|p| record(profile.quantile(p)));
    match domain {
        Domain::Range { recording: Recording::Grid(grid), .. }
            if (last - first) / grid.step() < MOST_CELLS =>
        {
            let (count, mut below) = (((last - first) / grid.step()).round() as usize, 0.0);
            let cell = |k: usize| {
                let value = record((k as f64).mul_add(grid.step(), first));
                let above = if k < count { profile.cdf(domain.cell(value).1) } else { 1.0 };
                (value, above - std::mem::replace(&mut below, above))
            };
            summarise_cells(&(0..=count).map(cell).collect::<Vec<_>>(), median, mass, summary);
        }
        _ => {
            profile.summarise(mass, summary);
            (summary.median, summary.mode) = (median, record(summary.mode));
            summary.region.iter_mut().for_each(|ends| *ends = (record(ends.0), record(ends.1)));
            summary.region.dedup_by(|next, kept| {
                let joined = next.0 <= kept.1;
                kept.1 = if joined { next.1 } else { kept.1 };
                joined
            });
        }
    }
}

/// From each of some neighbouring `cells`' value and probability.
fn summarise_cells(cells: &[(f64, f64)], median: f64, mass: f64, summary: &mut Summary) {
    let moment = |power| cells.iter().map(|(x, p)| p * (x - median).powi(power)).sum::<f64>();
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_by(|&a, &b| cells[b].1.total_cmp(&cells[a].1));
    (summary.median, summary.mode) = (median, cells[order[0]].0);
    summary.mean = median + moment(1);
    summary.sd = (moment(2) - moment(1).powi(2)).max(0.0).sqrt();

    let mut covered = 0.0;
    order.retain(|&k| {
        covered += cells[k].1;
        covered - cells[k].1 < mass
    });
    order.sort_unstable();
    let runs = order.chunk_by(|a, b| a + 1 == *b);
    summary.region.clear();
    summary.region.extend(runs.map(|run| (cells[run[0]].0, cells[run[run.len() - 1]].0)));
}

//! Finding the values that rows pile up on.

use polydens_dist::mixture::Heaps;

/// The fewest rows that make a heap.
const HEAP_ROWS: f64 = 5.0;
const MOST_HEAPS: usize = 250;
/// The values on each side that show how many rows a cell would have if it were no heap.
const NEIGHBOURS: usize = 4;
/// A grid with no more values than this is treated as all heaps.
const FEW_VALUES: usize = 16;
/// The rows that show a cell's own share better than its neighbours can.
pub(super) const SURE_ROWS: f64 = 50.0;

/// A value, and the number of rows that have it.
pub(super) type Tally = (f64, f64);

/// The values with far more rows than their neighbours imply. `step` is the grid's, or 0 with none.
pub(super) fn find_heaps(tallies: &[Tally], step: f64) -> Vec<Tally> {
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
pub(super) fn point_masses(heaps: &[Tally], tallies: &[Tally]) -> Option<Heaps> {
    let largest = heaps.iter().map(|heap| heap.0.abs()).reduce(f64::max)?;
    let gap = tallies.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min)?;
    let radius = (1e-4 * gap).max(64.0 * f64::EPSILON * largest);
    Heaps::new(heaps.iter().map(|heap| heap.0).collect(), radius).ok()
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

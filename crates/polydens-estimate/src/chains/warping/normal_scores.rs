//! The warp that takes a column all the way to normal scores.

use polydens_basis::lanes;
use polydens_dist::mixture::Spline;

use super::{Knots, Sorted, through};
use crate::chains::layout::Layout;
use crate::chains::observed::normal;

/// The fewest rows between two quantiles that are knots.
const ROWS_PER_KNOT: usize = 10;
/// The weight that a piece has besides its rows', so that an empty one still rises.
const EMPTY_WEIGHT: f64 = 0.2;
const PIECES: [usize; 14] = [2, 4, 6, 9, 13, 20, 30, 45, 67, 100, 150, 225, 340, 500];

/// The warp whose number of knots lets each half of the rows best predict the other.
pub(super) fn to_scores(sorted: &Sorted, layout: &Layout, range: (f64, f64)) -> Option<Spline> {
    let cells: Vec<(f64, f64)> =
        layout.pinned.iter().map(|&value| layout.domain.cell(value)).collect();
    // Halves that took turns would agree far better than chance, so they are drawn by a hash.
    let side = |row: usize| {
        let mixed = (row as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_right(29);
        mixed.wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 63
    };
    let halves: [Vec<(f64, f64)>; 2] = [0, 1].map(|half| {
        (0..sorted.len()).filter(|&row| side(row) == half).map(|row| sorted[row]).collect()
    });
    let tests: [(Vec<f64>, Vec<f64>); 2] = [1, 0].map(|half| halves[half].iter().copied().unzip());
    let predicts = |pieces: usize, half: usize| {
        let (spline, (values, weights)) =
            (through(knots(&halves[half], pieces, &cells), range).ok()?, &tests[half]);
        let (mut scores, mut logs, normal) = (values.clone(), values.clone(), normal());
        spline.apply(values, &mut scores, &mut logs);
        lanes::update(
            &mut logs,
            &scores,
            #[inline(always)]
            move |log, z| log + normal.log_pdf(lanes::clamp(z, -5.0, 5.0)),
        );
        Some(lanes::dot(&logs, weights))
    };
    let both_ways = |pieces| Some((pieces, predicts(pieces, 0)? + predicts(pieces, 1)?));
    let counts =
        PIECES[1..].iter().copied().take_while(|pieces| pieces * ROWS_PER_KNOT <= sorted.len());
    let best = counts.filter_map(both_ways).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0);
    let pieces = best.or(layout.is_heaped.then_some(PIECES[0]))?;
    through(knots(sorted, pieces, &cells), range).ok()
}

/// The normal scores of the edges of the `cells`, and of quantiles that are clear of them.
fn knots(sorted: &Sorted, pieces: usize, cells: &[(f64, f64)]) -> Knots {
    let mut below = vec![0.0];
    sorted.iter().for_each(|pair| below.push(below[below.len() - 1] + pair.1));
    let total = below[sorted.len()];
    let row_of = |x: f64| sorted.partition_point(|pair| pair.0 < x);
    let clearance = ROWS_PER_KNOT / 2;
    let taken: Vec<_> = cells
        .iter()
        .map(|&(low, high)| row_of(low).saturating_sub(clearance)..row_of(high) + clearance)
        .collect();

    // Quantiles lie closer together in probability towards the tails.
    let outermost = 1.0 - 4.0 / (sorted.len() as f64).max(8.0);
    let quantile = |k: usize| {
        let unit = outermost * (std::f64::consts::PI * (k as f64 / pieces as f64 - 0.5)).sin();
        below[1..].partition_point(|&weight| weight < total * (0.500_000_1 + 0.5 * unit))
    };
    let is_clear = |row: &usize| {
        let next = taken.partition_point(|rows| rows.end <= *row);
        *row < sorted.len() && taken.get(next).is_none_or(|rows| rows.start > *row)
    };
    let mut rows: Vec<usize> = (0..=pieces).map(quantile).filter(is_clear).collect();
    rows.dedup_by(|next, last| *next < *last + clearance);

    let edges = cells.iter().flat_map(|&(low, high)| [low, high]).map(|x| (x, below[row_of(x)]));
    let quantiles = rows.iter().map(|&row| (sorted[row].0, below[row].midpoint(below[row + 1])));
    let mut knots: Knots = edges.chain(quantiles).collect();
    knots.sort_by(|a, b| a.0.total_cmp(&b.0));
    knots.dedup_by_key(|knot| knot.0);
    let padded = total + EMPTY_WEIGHT * (knots.len() + 1) as f64;
    let unit = |(k, knot): (usize, &(f64, f64))| {
        2.0 * (knot.1 + EMPTY_WEIGHT * (k + 1) as f64) / padded - 1.0
    };
    let mut scores: Vec<f64> = knots.iter().enumerate().map(unit).collect();
    normal().from_unit(&mut scores);
    knots.iter_mut().zip(scores).for_each(|(knot, score)| knot.1 = score);
    guard(&knots, cells)
}

/// Adds a knot just outside each of the `cells`, lest its steep piece bend the next one.
fn guard(knots: &[(f64, f64)], cells: &[(f64, f64)]) -> Knots {
    let starts = |x: f64| cells.binary_search_by(|cell| cell.0.total_cmp(&x)).is_ok();
    let ends = |x: f64| cells.binary_search_by(|cell| cell.1.total_cmp(&x)).is_ok();
    let mut guarded: Knots = knots.first().copied().into_iter().collect();
    for (a, b) in knots.iter().zip(knots.iter().skip(1)).map(|(&a, &b)| (a, b)) {
        let along = |share: f64| ((b.0 - a.0).mul_add(share, a.0), (b.1 - a.1).mul_add(share, a.1));
        if !starts(a.0) {
            guarded.extend(ends(a.0).then(|| along(1.0 / 64.0)));
            guarded.extend(starts(b.0).then(|| along(63.0 / 64.0)));
        }
        guarded.push(b);
    }
    guarded.dedup_by_key(|knot| knot.0);
    guarded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, middles};

    #[test]
    fn scores_follow_the_weighted_cdf() {
        // The density is (1 + x)/2.
        let sorted: Vec<(f64, f64)> = middles(2000).into_iter().map(|x| (x, 1.0 + x)).collect();
        let knots = knots(&sorted, 20, &[]);
        assert!(knots.len() > 15);
        for (x, score) in knots {
            let mut unit = [score];
            normal().to_unit(&mut unit);
            assert_close(0.5 * (1.0 + unit[0]), 0.25 * (1.0 + x).powi(2), 0.002);
        }
    }
}

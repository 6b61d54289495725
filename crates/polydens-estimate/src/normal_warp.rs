//! Fitting the warp that makes a column most nearly normal.

use polydens_basis::{Warp, lanes};

use crate::Survey;
use crate::slices::position_of_least;

/// The number of quantiles that stand for the column.
const POINTS: usize = 256;
/// Values further out than this many spreads are wild, and do not shape the warp.
const WILD: f64 = 100.0;

/// The normal score of the outermost of those quantiles.
const OUTER_SCORE: f64 = 2.9;
/// Where the farthest rows should land: a series converges fastest if the density has died away
/// before the ends of its interval.
const FARTHEST_SCORE: f64 = 3.5;

/// The warp of a surveyed column that is not constant.
pub(crate) fn fit_warp(survey: &Survey, column: usize) -> Warp {
    let (low, high) = survey.extent.ranges[column];
    let mut warp = most_normal(&survey.sorted(column), (low, high));
    // Undoing extra width takes terms, and in four columns or more there are none to spare.
    if survey.extent.ranges.len() <= 3 {
        let farthest = warp.score(high).max(-warp.score(low));
        let expected = (2.0 * survey.effective_rows().ln()).sqrt();
        // A tail that the warp has already pulled in needs no room, and would magnify stray mass.
        warp.spread *= (expected.min(1.4 * farthest) / FARTHEST_SCORE).max(1.0);
    }
    Warp { spread: warp.spread.min(Warp::MAX_SPREAD), ..warp }
}

/// The likeliest of some dozens of warps.
///
/// `sample` holds `(value, weight)` pairs in ascending order; `range` is the whole column's.
pub(crate) fn most_normal(sample: &[(f64, f64)], range: (f64, f64)) -> Warp {
    let mut points = quantiles(sample);
    if points[0] == points[POINTS - 1] {
        (points[0], points[POINTS - 1]) = range;
    }
    let at = |points: &[f64], p: f64| points[(p * (POINTS - 1) as f64).round() as usize];
    let median = at(&points, 0.5);
    let sides = [median - at(&points, 0.1), at(&points, 0.9) - median];
    let positive_or = |value: f64, other: f64| if value > 0.0 { value } else { other };
    let spread = positive_or(0.4 * (sides[0] + sides[1]), 0.1 * (points[POINTS - 1] - points[0]));
    let narrow = positive_or(0.8 * sides[0].min(sides[1]), spread) / spread;
    let narrow = narrow.max(1e-12);
    lanes::map(&mut points, |x| ((x - median) / spread).clamp(-WILD, WILD));

    let (low, high) = (points[0], points[POINTS - 1]);
    let mut candidates = Vec::new();
    for p in [0.5, 0.3, 0.7, 0.1, 0.9] {
        candidates.extend([3.0, 1.0, 0.3].map(|width| (at(&points, p), width)));
    }
    for beyond in [0.0, 0.3, 1.0, 3.0] {
        for width in [1.0, 0.3 * narrow, 0.1 * narrow] {
            candidates.extend([(low - beyond * narrow, width), (high + beyond * narrow, width)]);
        }
    }
    let fits: Vec<(Warp, f64)> =
        candidates.into_iter().map(|(centre, width)| fit_normal(&points, centre, width)).collect();
    let best = fits[position_of_least(&fits.iter().map(|fit| fit.1).collect::<Vec<_>>())].0;
    Warp {
        centre: best.centre.mul_add(spread, median),
        width: best.width * spread,
        location: best.location,
        spread: best.spread,
    }
}

/// The normal that best fits the points after one `asinh`, and its mean negative log likelihood
/// less a constant.
fn fit_normal(points: &[f64], centre: f64, width: f64) -> (Warp, f64) {
    let [mut bent, mut roots] = [[0.0; POINTS]; 2];
    Warp::bend(centre, width, points, &mut bent, &mut roots);
    lanes::map(&mut roots, lanes::ln);
    let mean = |values: &[f64]| lanes::dot(values, &[1.0 / POINTS as f64; POINTS]);
    let location = mean(&bent);
    let spread = mean(&bent.map(|z| (z - location).powi(2))).sqrt();
    let warp = Warp { centre, width, location, spread };
    // A warp can gain by magnifying one of several clusters, at the price of absurdly long tails.
    let (low, high) = (points[0], points[POINTS - 1]);
    let reach = 3.0 * (high - low);
    let plausible = warp.score(high + reach).min(-warp.score(low - reach)) >= OUTER_SCORE;
    (warp, if plausible { (spread * width).ln() + mean(&roots) } else { f64::INFINITY })
}

/// Evenly spaced weighted quantiles, with ties spread out so that no warp gains by a spike on them.
fn quantiles(sample: &[(f64, f64)]) -> Vec<f64> {
    let tie = |run: &[(f64, f64)]| (run[0].0, run.iter().map(|pair| pair.1).sum());
    let cells: Vec<(f64, f64)> = sample.chunk_by(|a, b| a.0 == b.0).map(tie).collect();
    let total: f64 = cells.iter().map(|cell| cell.1).sum();
    let (mut cell, mut passed) = (0, cells[0].1);
    let quantile = |k: usize| {
        // The nudge settles a quantile that falls between two cells alike in any unit of weight.
        let wanted = total * (k as f64 + 0.500_001) / POINTS as f64;
        while passed < wanted && cell + 1 < cells.len() {
            cell += 1;
            passed += cells[cell].1;
        }
        let beside = cells[cell.saturating_sub(1)..cells.len().min(cell + 2)].windows(2);
        let step = beside.map(|pair| pair[1].0 - pair[0].0).reduce(f64::min).unwrap_or(0.0);
        cells[cell].0 + step * (0.5 - (passed - wanted) / cells[cell].1)
    };
    (0..POINTS).map(quantile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, middles};

    #[test]
    fn a_candidates_cost_counts_the_slope_of_its_scores() {
        let points: Vec<f64> = middles(POINTS).into_iter().map(f64::exp).collect();
        for (centre, width) in [(0.0, 0.3), (1.0, 3.0)] {
            let (warp, cost) = fit_normal(&points, centre, width);
            let surprise = |&x: &f64| {
                let slope = (warp.score(x + 1e-6) - warp.score(x - 1e-6)) / 2e-6;
                0.5 * (warp.score(x).powi(2) - 1.0) - slope.ln()
            };
            assert_close(cost, points.iter().map(surprise).sum::<f64>() / POINTS as f64, 1e-7);
        }
    }
}

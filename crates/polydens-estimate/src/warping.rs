//! Fitting the warp that makes a column most nearly normal.

use polydens_basis::{Warp, lanes};

use crate::selection::least;

/// The number of quantiles that stand for the column.
const POINTS: usize = 256;
/// Values further out than this many spreads are wild, and do not shape the warp.
const WILD: f64 = 100.0;

/// `sample` holds `(value, weight)` pairs in ascending order; `range` is the whole column's.
pub(crate) fn fit_warp(sample: &[(f64, f64)], range: (f64, f64), widening: f64) -> Warp {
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
    lanes::map(&mut points, |x| ((x - median) / spread).clamp(-WILD, WILD));

    let (low, high) = (points[0], points[POINTS - 1]);
    let mut candidates = Vec::new();
    for p in [0.5, 0.3, 0.7, 0.1, 0.9] {
        candidates.extend([3.0, 1.0, 0.3].map(|width| (at(&points, p), width)));
    }
    for beyond in [0.0, 0.3, 1.0, 3.0] {
        for width in [1.0, 0.3 * narrow, crate::knob("NARROW", 0.1) * narrow] {
            candidates.extend([(low - beyond * narrow, width), (high + beyond * narrow, width)]);
        }
    }
    let fits: Vec<(Warp, f64)> =
        candidates.into_iter().map(|(centre, width)| fit_normal(&points, centre, width)).collect();
    let best = fits[least(&fits.iter().map(|fit| fit.1).collect::<Vec<_>>())].0;
    Warp {
        centre: best.centre.mul_add(spread, median),
        width: best.width * spread,
        location: best.location,
        spread: best.spread * widening,
    }
}

/// The normal that best fits the points after one `asinh`, and its mean negative log likelihood.
fn fit_normal(points: &[f64], centre: f64, width: f64) -> (Warp, f64) {
    let [mut bent, mut log_slopes] = [[0.0; POINTS]; 2];
    lanes::update(
        &mut bent,
        points,
        #[inline(always)]
        |_, x| Warp::asinh((x - centre) / width).0,
    );
    lanes::update(
        &mut log_slopes,
        points,
        #[inline(always)]
        |_, x| -lanes::ln(width * Warp::asinh((x - centre) / width).1),
    );
    let mean = |values: &[f64]| lanes::dot(values, &[1.0 / POINTS as f64; POINTS]);
    let location = mean(&bent);
    let spread = mean(&bent.map(|z| (z - location).powi(2))).sqrt();
    (Warp { centre, width, location, spread }, spread.ln() - mean(&log_slopes))
}

/// Evenly spaced weighted quantiles.
fn quantiles(sample: &[(f64, f64)]) -> Vec<f64> {
    let total: f64 = sample.iter().map(|pair| pair.1).sum();
    let (mut row, mut passed) = (0, sample[0].1);
    let quantile = |k: usize| {
        // The nudge settles a quantile that falls between two rows alike in any unit of weight.
        while passed < total * (k as f64 + 0.500_001) / POINTS as f64 && row + 1 < sample.len() {
            row += 1;
            passed += sample[row].1;
        }
        sample[row].0
    };
    (0..POINTS).map(quantile).collect()
}

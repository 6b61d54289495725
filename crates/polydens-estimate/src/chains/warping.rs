//! Fitting one column's warp, in each of three kinds.

mod normal_scores;

use polydens_dist::mixture::Spline;

use self::normal_scores::to_scores;
use super::layout::Layout;
use crate::Error;
use crate::normal_warp::most_normal;

/// A column is straight within this many spreads of its median; values beyond are wild.
const STRAIGHT: f64 = 20.0;

/// How far a warp goes to make a column normal.
#[derive(Clone, Copy, Debug)]
pub(super) enum Warping {
    /// Not at all, which keeps linear relations between columns.
    Straight,
    /// By one smooth bend, which takes out skew and heavy tails.
    Bent,
    /// All the way, through as many quantiles as the rows can place, which takes out lumps too.
    Scores,
}

/// `(value, weight)` pairs in ascending order.
type Sorted = [(f64, f64)];
type Knots = Vec<(f64, f64)>;

impl Warping {
    pub const ALL: [Self; 3] = [Self::Straight, Self::Bent, Self::Scores];

    pub fn fit(self, values: &[f64], weights: &[f64], layout: &Layout) -> Result<Spline, Error> {
        let mut sorted: Vec<(f64, f64)> =
            values.iter().copied().zip(weights.iter().copied()).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let range = (sorted[0].0, sorted[sorted.len() - 1].0);
        let (first, last) =
            (sorted[sorted.len() / 100].0, sorted[sorted.len() - 1 - sorted.len() / 100].0);
        let (low, high) = layout.domain.bounds();
        let at_bound = range.0 - low < first - range.0 || high - range.1 < range.1 - last;
        let curved = match self {
            _ if range.0 == range.1 => None,
            _ if layout.is_heaped => to_scores(&sorted, layout, range),
            Self::Straight => None,
            Self::Bent => through(bent(&sorted, range), range).ok(),
            // Normal scores thin out at both ends, and would dent a density that meets its bound.
            Self::Scores if at_bound => None,
            Self::Scores => to_scores(&sorted, layout, range),
        };
        curved.map_or_else(|| through(straight(&sorted, range), range), Ok)
    }
}

/// Standardises by the median and the first positive of several spreads.
fn straight(sorted: &Sorted, (least, most): (f64, f64)) -> Knots {
    let at = |share: f64| sorted[(share * sorted.len() as f64) as usize].0;
    let spreads = [0.3 * (at(0.95) - at(0.05)), 0.2 * (most - least), least.abs(), 1.0];
    let spread = spreads.into_iter().find(|&spread| spread > 0.0).unwrap_or(1.0);
    // The knots just inside each end keep the middle exactly straight, whatever the tails do.
    let steps = [-STRAIGHT, 1.0 - STRAIGHT, STRAIGHT - 1.0, STRAIGHT];
    steps.map(|z| (spread.mul_add(z, at(0.5)), z)).to_vec()
}

/// Follows the most nearly normal `asinh` warp, at even steps of its score.
fn bent(sorted: &Sorted, range: (f64, f64)) -> Knots {
    let warp = most_normal(sorted, range);
    let (first, last) = (warp.score(range.0).max(-8.0), warp.score(range.1).min(8.0));
    let knot = |k: i32| {
        let z = first + (last - first) * f64::from(k) / 24.0;
        (warp.value_of_score(z), z)
    };
    (0..=24).map(knot).collect()
}

/// The spline through `knots`, with ever longer pieces added out to any wild end of `range`.
fn through(mut knots: Knots, range: (f64, f64)) -> Result<Spline, Error> {
    for (extreme, sign) in [(range.1, 1.0), (range.0, -1.0)] {
        if let &[.., before, mut last] = knots.as_slice() {
            let (mut run, rise, mut growth) = (last.0 - before.0, last.1 - before.1, 2.0);
            while sign * (extreme - last.0) > 4.0 * sign * run && run != 0.0 {
                run = sign * (sign * run * growth).min(sign * (extreme - last.0));
                (last, growth) = ((last.0 + run, last.1 + rise), 1.5 * growth);
                knots.push(last);
            }
        }
        knots.reverse();
    }
    let (inputs, outputs) = knots.into_iter().unzip();
    Ok(Spline::new(inputs, outputs)?)
}

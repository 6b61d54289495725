//! Fitting one column's warp, in each of three kinds.

use polydens_dist::mixture::{Domain, Spline, Student};

use crate::Error;
use crate::warping::{most_normal, score};

/// A column is straight within this many spreads of its median; values beyond are wild.
const STRAIGHT: f64 = 20.0;
/// The fewest rows between the knots of a warp to normal scores.
const ROWS_PER_KNOT: usize = 10;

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

    pub fn fit(self, values: &[f64], weights: &[f64], domain: &Domain) -> Result<Spline, Error> {
        let mut sorted: Vec<(f64, f64)> =
            values.iter().copied().zip(weights.iter().copied()).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let range = (sorted[0].0, sorted[sorted.len() - 1].0);
        let (first, last) =
            (sorted[sorted.len() / 100].0, sorted[sorted.len() - 1 - sorted.len() / 100].0);
        let at_bound = matches!(domain, Domain::Range { low, high, .. } if range.0 - low < first - range.0 || high - range.1 < range.1 - last);
        let curved = match self {
            _ if range.0 == range.1 => None,
            Self::Straight => None,
            Self::Bent => through(bent(&sorted, range), range).ok(),
            // Normal scores thin out at both ends, and would dent a density that meets its bound.
            Self::Scores if at_bound => None,
            Self::Scores => scores(&sorted, range),
        };
        curved.map_or_else(|| through(straight(&sorted, range), range), Ok)
    }
}

fn straight(sorted: &Sorted, (least, most): (f64, f64)) -> Knots {
    let at = |share: f64| sorted[(share * sorted.len() as f64) as usize].0;
    let spreads = [0.3 * (at(0.95) - at(0.05)), 0.2 * (most - least), least.abs(), 1.0];
    let spread = spreads.into_iter().find(|&spread| spread > 0.0).unwrap_or(1.0);
    // The knots just inside each end keep the middle exactly straight, whatever the tails do.
    let steps = [-STRAIGHT, 1.0 - STRAIGHT, STRAIGHT - 1.0, STRAIGHT];
    steps.map(|z| (spread.mul_add(z, at(0.5)), z)).to_vec()
}

fn bent(sorted: &Sorted, range: (f64, f64)) -> Knots {
    let warp = most_normal(sorted, range);
    let (first, last) = (score(&warp, range.0).max(-8.0), score(&warp, range.1).min(8.0));
    let knot = |k: i32| {
        let z = first + (last - first) * f64::from(k) / 24.0;
        (warp.centre + warp.width * (warp.location + warp.spread * z).sinh(), z)
    };
    (0..=24).map(knot).collect()
}

/// The warp to normal scores whose number of knots lets each half of the rows best predict the other.
fn scores(sorted: &Sorted, range: (f64, f64)) -> Option<Spline> {
    let normal = Student::new(64).ok()?;
    // Halves that took turns would agree far better than chance, so they are drawn by a hash.
    let side = |row: usize| {
        (row as u64 + 1)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_right(29)
            .wrapping_mul(0xBF58_476D_1CE4_E5B9)
            >> 63
    };
    let halves = [0, 1].map(|half| {
        (0..sorted.len())
            .filter(|&row| side(row) == half)
            .map(|row| sorted[row])
            .collect::<Vec<_>>()
    });
    let predicts = |pieces: usize, (fit, test): (&Sorted, &Sorted)| {
        let spline = through(normal_scores(fit, pieces, normal), range).ok()?;
        let log_pdf = |&(x, weight): &(f64, f64)| {
            let (z, slope) = spline.at(x);
            weight * (normal.log_pdf(z.clamp(-5.0, 5.0)) + slope.ln())
        };
        Some(test.iter().map(log_pdf).sum::<f64>())
    };
    let both_ways = |pieces| {
        Some((
            pieces,
            predicts(pieces, (&halves[0], &halves[1]))?
                + predicts(pieces, (&halves[1], &halves[0]))?,
        ))
    };
    let counts = [4, 6, 9, 13, 20, 30, 45, 67, 100, 150, 225, 340, 500]
        .into_iter()
        .take_while(|pieces| pieces * ROWS_PER_KNOT <= sorted.len());
    let (pieces, _) = counts.filter_map(both_ways).max_by(|a, b| a.1.total_cmp(&b.1))?;
    through(normal_scores(sorted, pieces, normal), range).ok()
}

/// Quantiles and their normal scores, closer together in probability towards the tails.
fn normal_scores(sorted: &Sorted, pieces: usize, normal: Student) -> Knots {
    let total: f64 = sorted.iter().map(|pair| pair.1).sum();
    let outermost = 1.0 - 4.0 / (sorted.len() as f64).max(8.0);
    let unit =
        |k: usize| outermost * (std::f64::consts::PI * (k as f64 / pieces as f64 - 0.5)).sin();
    let mut units: Vec<f64> = (0..=pieces).map(unit).collect();
    let (mut row, mut passed) = (0, 0.0);
    let mut quantile = |unit: &f64| {
        while passed + sorted[row].1 < total * (0.500_000_1 + 0.5 * unit) && row + 1 < sorted.len()
        {
            passed += sorted[row].1;
            row += 1;
        }
        (row, sorted[row].0)
    };
    let found: Vec<(usize, f64)> = units.iter().map(&mut quantile).collect();
    normal.from_unit(&mut units);
    let mut knots: Vec<_> = found.into_iter().zip(units).collect();
    knots.dedup_by(|(next, _), (last, _)| next.0 < last.0 + ROWS_PER_KNOT / 2 || next.1 <= last.1);
    knots.into_iter().map(|((_, x), z)| (x, z)).collect()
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

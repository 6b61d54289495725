//! Quantiles of one column along another.

use polydens::Result;

use super::relation::{BOX, draw_groups};
use crate::axis::Axis;
use crate::chart::{Chart, MODEL, curve};
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{middles, quantile, sorted};
use crate::view::Key;

/// The probabilities of a fan's curves, which pair off around the median.
const FAN: [f64; 7] = [0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975];
const EXACT_POINTS: usize = 48;

/// Places along x, and at each of them one place on y for each curve.
pub type Curves = Vec<(f64, Vec<f64>)>;

pub fn keys(subject: &Subject<'_>) -> Vec<Key> {
    let mut keys = vec![Key::new("line", "median"), Key::new("deep", "middle 50%")];
    keys.extend([Key::new("middling", "80%"), Key::new("pale", "95%")]);
    keys.extend(subject.data.as_ref().map(|_| Key::new("dot", "rows")));
    keys
}

/// The fan of `y` along `x` over the data's dots, in one of so many `panels`.
pub fn chart(subject: &Subject<'_>, x: usize, y: usize, panels: usize) -> Result<Chart> {
    let (across, up) = (&subject.axes[x], &subject.axes[y]);
    let is_exact =
        subject.is_bare() || subject.response.is_some() && subject.covariates().len() == 1;
    let curves = if is_exact { exact_fan(subject, x, y)? } else { counted_fan(subject, x, y) };
    let mut chart = Chart::new(across.roomy_ruler(), up.roomy_ruler()).turned(across.has_slots());
    draw_fan(&mut chart, across, &curves);
    chart.dots(subject.dots(x, y, panels));
    Ok(chart)
}

/// Shades between each pair of curves, and draws the middle one.
pub fn draw_fan(chart: &mut Chart, across: &Axis, curves: &Curves) {
    let boxed = |(x, ys): &(f64, Vec<f64>)| vec![(x - BOX, ys.clone()), (x + BOX, ys.clone())];
    let pieces =
        if across.has_slots() { curves.iter().map(boxed).collect() } else { vec![curves.clone()] };
    for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
        let (xs, count) = (piece.iter().map(|point| point.0).collect::<Vec<_>>(), piece[0].1.len());
        let nth = |k: usize| piece.iter().map(|point| point.1[k]).collect::<Vec<_>>();
        (0..count / 2).for_each(|k| chart.band(&xs, &nth(k), &nth(count - 1 - k)));
        chart.line(curve(&xs, &nth(count / 2)), MODEL);
    }
}

/// About so many `points` along `x`, and the typical row with `x` at each of them.
pub fn sweep(subject: &Subject<'_>, x: usize, points: usize) -> (Vec<f64>, Rows) {
    let axis = &subject.axes[x];
    let places = middles(&axis.edges(points));
    let values: Vec<f64> = places.iter().map(|&place| axis.value(place)).collect();
    (places, Rows::along(&subject.typical, x, &values))
}

/// The model's own quantiles, with any other covariates at their typical values.
fn exact_fan(subject: &Subject<'_>, x: usize, y: usize) -> Result<Curves> {
    let (places, rows) = sweep(subject, x, EXACT_POINTS);
    let quantiles = subject.model.query().quantiles(&rows.table(subject.model)?, &FAN)?;
    let at = |k: usize| quantiles.iter().map(|curve| subject.axes[y].place(curve[k])).collect();
    Ok(places.into_iter().enumerate().map(|(k, place)| (place, at(k))).collect())
}

/// The quantiles of the draws in each bin, in which the other columns vary.
fn counted_fan(subject: &Subject<'_>, x: usize, y: usize) -> Curves {
    let groups = draw_groups(subject, x);
    let fan = |(place, rows): (f64, Vec<usize>)| {
        let ys = sorted(rows.iter().map(|&row| subject.draws.places[y][row]));
        (place, FAN.map(|p| quantile(&ys, p)).to_vec())
    };
    groups.into_iter().map(fan).collect()
}

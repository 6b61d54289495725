//! One column against another: a fan of quantiles, or the shares of labels.

use polydens::Result;

use crate::axis::{Axis, Ruler};
use crate::chart::{CLASSES, Chart, MODEL, curve};
use crate::rows::Rows;
use crate::subject::{Cloud, Subject};
use crate::summaries::{bin, middles, quantile, shares, sorted};
use crate::view::{Key, Panel};

/// The probabilities of a fan's curves, which pair off around the median.
const FAN: [f64; 7] = [0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975];
const EXACT_POINTS: usize = 48;
const COUNTED_POINTS: usize = 28;
/// Fewer draws or rows than these in a bin would show only their own noise.
const LEAST_DRAWS: usize = 300;
const LEAST_ROWS: usize = 5;
const ROW_BINS: usize = 10;
/// Half the width of a slot's box.
const BOX: f64 = 0.38;

/// Places along x, and at each of them one place on y for each curve.
pub type Curves = Vec<(f64, Vec<f64>)>;

pub fn fan_keys(subject: &Subject<'_>) -> Vec<Key> {
    let mut keys = vec![Key::new("line", "median"), Key::new("deep", "middle 50%")];
    keys.extend([Key::new("middling", "80%"), Key::new("pale", "95%")]);
    keys.extend(subject.data.as_ref().map(|_| Key::new("dot", "rows")));
    keys
}

/// The panel of `y` against `x`, which is one of so many `panels`.
pub fn panel(subject: &Subject<'_>, x: usize, y: usize, panels: usize) -> Result<Panel> {
    let (across, up) = (&subject.axes[x], &subject.axes[y]);
    if up.has_slots() {
        let keys = up.slot_names().into_iter().zip(CLASSES);
        let keys = keys.map(|(name, colour)| Key::coloured(colour, name)).collect();
        let title = if across.has_slots() { subject.name(x) } else { subject.name(y) };
        let foot = if across.has_slots() {
            format!("share of each {}", subject.name(y))
        } else {
            subject.name(x)
        };
        return Ok(Panel { keys, ..Panel::new(title, &class_shares(subject, x, y))?.footed(foot) });
    }
    let curves =
        if is_exact(subject) { exact_fan(subject, x, y)? } else { counted_fan(subject, x, y) };
    let mut chart = Chart::new(across.ruler(), up.ruler()).turned(across.has_slots());
    draw_fan(&mut chart, across, &curves);
    chart.dots(subject.dots(x, y, panels));
    let (side, foot) = if across.has_slots() { (x, y) } else { (y, x) };
    Ok(Panel::new(subject.name(side), &chart)?.footed(subject.name(foot)))
}

/// Whether a fan is the model's own quantiles, with any other covariates held at typical values.
pub fn is_exact(subject: &Subject<'_>) -> bool {
    subject.is_bare() || subject.response.is_some() && subject.covariates().len() == 1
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

fn exact_fan(subject: &Subject<'_>, x: usize, y: usize) -> Result<Curves> {
    let (places, rows) = sweep(subject, x, EXACT_POINTS);
    let quantiles = subject.model.query().quantiles(&rows.table(subject.model)?, &FAN)?;
    let at = |k: usize| quantiles.iter().map(|curve| subject.axes[y].place(curve[k])).collect();
    Ok(places.into_iter().enumerate().map(|(k, place)| (place, at(k))).collect())
}

fn counted_fan(subject: &Subject<'_>, x: usize, y: usize) -> Curves {
    let groups = groups(subject, &subject.draws, x, COUNTED_POINTS, LEAST_DRAWS);
    let fan = |(place, rows): (f64, Vec<usize>)| {
        let ys = sorted(rows.iter().map(|&row| subject.draws.places[y][row]));
        (place, FAN.map(|p| quantile(&ys, p)).to_vec())
    };
    groups.into_iter().map(fan).collect()
}

/// The model's share of each of `y`'s slots as a line, and the rows' as markers.
fn class_shares(subject: &Subject<'_>, x: usize, y: usize) -> Chart {
    let (across, classes) = (&subject.axes[x], subject.axes[y].slot_names().len());
    let count = |cloud: &Cloud, bins, least| -> Curves {
        let at = |(place, rows): (f64, Vec<usize>)| {
            let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
            let (slots, weights) = (pick(&cloud.places[y]), pick(&cloud.rows.weights));
            (
                place,
                shares(&slots, &weights, classes, |slot| (slot >= 0.0).then_some(slot as usize)),
            )
        };
        groups(subject, cloud, x, bins, least).into_iter().map(at).collect()
    };
    let model = count(&subject.draws, COUNTED_POINTS, LEAST_DRAWS);
    let data = subject.data.iter().flat_map(|data| count(&data.cloud, ROW_BINS, LEAST_ROWS));
    let data: Curves = data.collect();

    let up = Ruler::shares(&[0.0, 0.5, 1.0]).padded(0.04);
    let mut chart = Chart::new(across.ruler(), up).turned(across.has_slots());
    for (class, colour) in CLASSES.into_iter().enumerate().take(classes) {
        // Within a slot each class has a lane of its own.
        let lane = if across.has_slots() {
            2.0 * BOX * ((class as f64 + 0.5) / classes as f64 - 0.5)
        } else {
            0.0
        };
        let point = |(x, shares): &(f64, Vec<f64>)| (x + lane, shares[class]);
        if across.has_slots() {
            model.iter().map(point).for_each(|(x, y)| chart.line([(x, 0.0), (x, y)], colour));
        } else {
            chart.line(model.iter().map(point), colour);
        }
        chart.markers(data.iter().map(point), colour);
    }
    chart
}

/// Each bin along `x` that has enough of the cloud's rows: their mean place, and the rows.
fn groups(
    subject: &Subject<'_>,
    cloud: &Cloud,
    x: usize,
    bins: usize,
    least: usize,
) -> Vec<(f64, Vec<usize>)> {
    let (axis, places) = (&subject.axes[x], &cloud.places[x]);
    let edges = axis.edges(bins);
    let mut members = vec![Vec::new(); edges.len() - 1];
    for (row, &place) in places.iter().enumerate() {
        bin(&edges, place).into_iter().for_each(|bin| members[bin].push(row));
    }
    let group = |(middle, rows): (f64, Vec<usize>)| {
        let offset = rows.iter().map(|&row| places[row] - middle).sum::<f64>() / rows.len() as f64;
        (if axis.has_slots() { middle } else { middle + offset }, rows)
    };
    middles(&edges)
        .into_iter()
        .zip(members)
        .filter(|(_, rows)| rows.len() >= least)
        .map(group)
        .collect()
}

//! The shares of one column's labels along another column.

use super::fan::Curves;
use super::relation::{BOX, Group, draw_groups, groups};
use crate::axis::Ruler;
use crate::chart::{CLASSES, Chart};
use crate::subject::{Cloud, Subject};
use crate::summaries::shares;

const ROW_BINS: usize = 10;
/// Fewer rows than this in a bin would show only their own noise.
const LEAST_ROWS: usize = 5;

/// The model's share of each of `y`'s slots as a line, and the rows' as markers.
pub fn chart(subject: &Subject<'_>, x: usize, y: usize) -> Chart {
    let (across, classes) = (&subject.axes[x], subject.axes[y].slot_names().len());
    let count = |cloud: &Cloud, groups: Vec<Group>| -> Curves {
        let at = |(place, rows): Group| {
            let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
            let (slots, weights) = (pick(&cloud.places[y]), pick(&cloud.rows.weights));
            (
                place,
                shares(&slots, &weights, classes, |slot| (slot >= 0.0).then_some(slot as usize)),
            )
        };
        groups.into_iter().map(at).collect()
    };
    let model = count(&subject.draws, draw_groups(subject, x));
    let data = subject
        .data
        .iter()
        .flat_map(|data| count(&data.cloud, groups(subject, &data.cloud, x, ROW_BINS, LEAST_ROWS)));
    let data: Curves = data.collect();

    let up = Ruler::percentages(1.0).padded(0.04);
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

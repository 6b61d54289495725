//! One column against another: a fan of quantiles, or the shares of labels.

use polydens::Result;

use super::{classes, fan};
use crate::chart::CLASSES;
use crate::subject::{Cloud, Subject};
use crate::summaries::{bin, middles};
use crate::text::count;
use crate::view::{Key, Panel};

/// Half the width of a slot's marks.
pub const BOX: f64 = 0.38;
const DRAW_BINS: usize = 28;
/// Fewer draws than these in a bin would show only their own noise. A label is worth more of it.
const LEAST_DRAWS: usize = 400;
const LEAST_SLOT_DRAWS: usize = 40;

/// A place, and the rows that lie around it.
pub type Group = (f64, Vec<usize>);

/// The panel of `y` against `x`, which is one of so many `panels`.
pub fn panel(subject: &Subject<'_>, x: usize, y: usize, panels: usize) -> Result<Panel> {
    let (up, across) = (subject.name(y), subject.name(x));
    let panel = if subject.axes[y].has_slots() {
        let keys = subject.axes[y].slot_names().into_iter().zip(CLASSES);
        let keys = keys.map(|(name, colour)| Key::coloured(colour, name)).collect();
        let chart = classes::chart(subject, x, y);
        Panel { keys, ..Panel::against(&format!("share of each {up}"), &across, &chart)? }
    } else {
        Panel::against(&up, &across, &fan::chart(subject, x, y, panels)?)?
    };
    let left_out = |column: usize| {
        let all = subject.model.meanings()[column].labels()?.len();
        let shown = subject.axes[column].slot_names().len();
        (shown < all).then(|| format!("the {shown} commonest of {} labels", count(all as u64)))
    };
    Ok(panel.noted([x, y].into_iter().filter_map(left_out).collect::<Vec<_>>().join(" · ")))
}

/// The model's draws, in bins along `x`.
pub fn draw_groups(subject: &Subject<'_>, x: usize) -> Vec<Group> {
    let least = if subject.axes[x].has_slots() { LEAST_SLOT_DRAWS } else { LEAST_DRAWS };
    groups(subject, &subject.draws, x, DRAW_BINS, least)
}

/// Each bin along `x` that has enough of the cloud's rows: their mean place, and the rows.
pub fn groups(
    subject: &Subject<'_>,
    cloud: &Cloud,
    x: usize,
    bins: usize,
    least: usize,
) -> Vec<Group> {
    let (axis, places) = (&subject.axes[x], &cloud.places[x]);
    let edges = axis.edges(bins);
    let mut members = vec![Vec::new(); edges.len() - 1];
    for (row, &place) in places.iter().enumerate() {
        bin(&edges, place).into_iter().for_each(|bin| members[bin].push(row));
    }
    let group = |(middle, rows): Group| {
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

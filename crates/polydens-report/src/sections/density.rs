//! One column's density over its histogram.

use polydens::Result;

use crate::axis::Ruler;
use crate::chart::{Chart, MODEL, curve};
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{bin, bins_for, blurred, even_edges, extent, middles, share, shares};

/// The points of a curve that is exact, and of one that counts draws.
const EXACT_POINTS: usize = 240;
const COUNTED_POINTS: usize = 100;
const BLURS: usize = 2;
/// A grid of up to this many values has a bar and a marker for each.
const FEW_CELLS: usize = 40;

pub fn chart(subject: &Subject<'_>, column: usize) -> Result<Chart> {
    let axis = &subject.axes[column];
    let (xs, model) = model_curve(subject, column)?;
    let histogram = subject.data.as_ref().map(|data| {
        let bins = bins_for(data.cloud.rows.len());
        let edges = axis.edges(if axis.cells() <= FEW_CELLS { FEW_CELLS } else { bins });
        (heights(subject, &data.cloud.rows, column, &edges), edges)
    });
    let bars = histogram.iter().flat_map(|(heights, _)| heights);
    let (least, most) = extent(model.iter().chain(bars).copied().chain([0.0]));

    let mut chart = Chart::new(axis.ruler(), Ruler::numbers(1.05 * least, 1.05 * most));
    match &histogram {
        Some((heights, edges)) => chart.histogram(edges, heights),
        None => chart.band(&xs, &vec![0.0; xs.len()], &model),
    }
    if xs.len() <= FEW_CELLS {
        chart.thin_line(curve(&xs, &model), MODEL);
        chart.markers(curve(&xs, &model), MODEL);
    } else {
        chart.line(curve(&xs, &model), MODEL);
    }
    let Rows { columns, weights } = &subject.draws.rows;
    let pin = |&heap: &f64| (axis.place(heap), share(&columns[column], weights, |x| x == heap));
    let pins: Vec<_> = axis.heaps.iter().map(pin).filter(|pin| axis.shows(pin.0)).collect();
    let (_, greatest) = extent(pins.iter().map(|pin| pin.1));
    for (place, share) in pins {
        let top = (place, most * share / greatest);
        chart.line([(place, 0.0), top], MODEL);
        chart.markers([top], MODEL);
    }
    Ok(chart)
}

/// Some places, and the model's density there.
fn model_curve(subject: &Subject<'_>, column: usize) -> Result<(Vec<f64>, Vec<f64>)> {
    let (model, axis) = (subject.model, &subject.axes[column]);
    if model.series().is_none() {
        let edges = axis.edges(COUNTED_POINTS);
        let heights = heights(subject, &subject.draws.rows, column, &edges);
        let is_fine = axis.cells() > FEW_CELLS;
        let blur = |heights: Vec<f64>, _| blurred(&heights, 1, heights.len());
        let heights = if is_fine { (0..BLURS).fold(heights, blur) } else { heights };
        return Ok((middles(&edges), heights));
    }
    let xs = middles(&even_edges(axis.low, axis.high, EXACT_POINTS));
    let values: Vec<f64> = xs.iter().map(|&x| axis.value(x)).collect();
    let name = &model.columns()[column];
    let pdf = model.query().of([name])?.pdf(&polydens::Table::new([(name, values)])?)?;
    let heights = curve(&xs, &pdf).map(|(x, pdf)| pdf * axis.stretch(x)).collect();
    Ok((xs, heights))
}

/// The density of the `rows` in each bin. Those on a heap are in none.
fn heights(subject: &Subject<'_>, rows: &Rows, column: usize, edges: &[f64]) -> Vec<f64> {
    let axis = &subject.axes[column];
    let sort = |x: f64| bin(edges, axis.place(x)).filter(|_| !axis.heaps.contains(&x));
    let shares = shares(&rows.columns[column], &rows.weights, edges.len() - 1, sort);
    shares.iter().zip(edges.windows(2)).map(|(share, ends)| share / (ends[1] - ends[0])).collect()
}

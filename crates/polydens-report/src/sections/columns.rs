//! Each column's density over its histogram.

use polydens::{Meaning, Result};

use crate::axis::{Ruler, Scale};
use crate::chart::{Chart, MODEL, curve};
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{bin, blurred, even_edges, extent, middles, share, shares};
use crate::text::{self, percent};
use crate::view::{Bar, Block, Key, Panel};

/// The points of a curve that is exact, and of one that counts draws.
const EXACT_POINTS: usize = 240;
const COUNTED_POINTS: usize = 100;
/// A grid of up to this many values has a bar and a marker for each.
const FEW_CELLS: usize = 40;
const MOST_HEAPS: usize = 3;

pub fn blocks(subject: &Subject<'_>) -> Result<Vec<Block>> {
    if subject.is_bare() {
        return Ok(Vec::new());
    }
    let has_bars =
        |column: usize| subject.axes[column].has_slots() || !subject.varying().any(|j| j == column);
    let mut columns: Vec<usize> = (0..subject.axes.len()).collect();
    columns.sort_by_key(|&column| has_bars(column));
    let panels = super::panels(&columns, |column| {
        let panel = if has_bars(column) {
            Panel { title: subject.name(column), bars: bars(subject, column), ..Panel::default() }
        } else {
            Panel::new(subject.name(column), &density(subject, column)?)?
        };
        Ok(panel.noted(note(subject, column)))
    })?;

    let mut keys = vec![Key::new("line", "model")];
    let mut reading = String::from("Each column on its own, whatever the others are.");
    if subject.data.is_some() {
        keys.push(Key::new("data", "rows"));
        reading += " The model should follow the rows' broad shape, but not every bump.";
    }
    if subject.axes.iter().any(|axis| axis.scale == Scale::Log) {
        reading += " On a log scale the density is per tenfold step.";
    }
    if subject.response.is_some() {
        reading += " The fit went into the response: the other columns have only a small model, \
            which stands in for their gaps.";
    }
    if subject.model.mixture().is_some() {
        let draws = text::counted(subject.draws.rows.len(), "draw");
        reading += &format!(" The model is plotted from {draws}.");
    }
    Ok(vec![Block { keys, panels, reading, ..Block::default() }])
}

fn density(subject: &Subject<'_>, column: usize) -> Result<Chart> {
    let axis = &subject.axes[column];
    let (xs, model) = model_curve(subject, column)?;
    let histogram = subject.data.as_ref().map(|data| {
        let bins = (3.0 * (data.cloud.rows.len() as f64).cbrt()).clamp(8.0, 60.0) as usize;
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
    let heaps = subject.info.columns[column].heaps.iter().map(|&heap| axis.place(heap));
    for place in heaps.filter(|&place| axis.shows(place)) {
        chart.line([(place, 0.0), (place, most)], MODEL);
        chart.markers([(place, most)], MODEL);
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
        let heights = if is_fine { blurred(&heights, 1, heights.len()) } else { heights };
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
    let (axis, heaps) = (&subject.axes[column], &subject.info.columns[column].heaps);
    let sort = |x: f64| bin(edges, axis.place(x)).filter(|_| !heaps.contains(&x));
    let shares = shares(&rows.columns[column], &rows.weights, edges.len() - 1, sort);
    shares.iter().zip(edges.windows(2)).map(|(share, ends)| share / (ends[1] - ends[0])).collect()
}

/// The share of each label or value, and then of all the rest.
fn bars(subject: &Subject<'_>, column: usize) -> Vec<Bar> {
    let (axis, only) = (&subject.axes[column], subject.draws.rows.columns[column][0]);
    let mut names = if axis.has_slots() { axis.slot_names() } else { vec![axis.write(only)] };
    let rest = names.len();
    let slot = |x: f64| match axis.place(x) {
        place if axis.has_slots() && axis.shows(place) => place as usize,
        _ if x == only && !axis.has_slots() => 0,
        _ => rest,
    };
    let count =
        |rows: &Rows| shares(&rows.columns[column], &rows.weights, rest + 1, |x| Some(slot(x)));
    let model = count(&subject.draws.rows);
    let data = subject.data.as_ref().map(|data| count(&data.cloud.rows));
    if model[rest] > 0.001 || data.as_ref().is_some_and(|data| data[rest] > 0.0) {
        names.push("all others".into());
    }

    let (_, most) = extent(model.iter().chain(data.iter().flatten()).copied());
    let bar = |(k, label): (usize, String)| {
        let own = data.as_ref().map(|data| data[k]);
        let value = both(model[k], own);
        Bar {
            label,
            value,
            model: 100.0 * model[k] / most,
            data: own.map(|own| 100.0 * own / most),
        }
    };
    names.into_iter().enumerate().map(bar).collect()
}

/// The column's kind, and whatever of it the plot leaves out.
fn note(subject: &Subject<'_>, column: usize) -> String {
    let (axis, info) = (&subject.axes[column], &subject.info.columns[column]);
    let (draws, data) = (&subject.draws.rows, subject.data.as_ref().map(|data| &data.cloud.rows));
    let of =
        |rows: &Rows, test: &dyn Fn(f64) -> bool| share(&rows.columns[column], &rows.weights, test);
    let mut parts = vec![match &info.meaning {
        Meaning::Labels(labels) => text::counted(labels.len(), "label"),
        Meaning::Time => "time of day".into(),
        Meaning::DateTime | Meaning::Instant => {
            format!("from {}", axis.write(axis.value(axis.low)))
        }
        _ => info.kind.to_owned(),
    }];
    parts.extend((axis.scale == Scale::Log).then(|| "log scale".into()));
    for &heap in info.heaps.iter().take(MOST_HEAPS) {
        let shares = both(of(draws, &|x| x == heap), data.map(|rows| of(rows, &|x| x == heap)));
        parts.push(format!("heap at {}: {shares}", axis.write(heap)));
    }
    let off = of(data.unwrap_or(draws), &|x| !axis.shows(axis.place(x)));
    if !axis.has_slots() && off > if data.is_some() { 0.0 } else { 0.005 } {
        parts.push(format!("{} off the plot", percent(off)));
    }
    if let Some(rows) = data {
        let gaps = rows.columns[column].iter().filter(|x| x.is_nan()).count() as f64;
        parts.extend((gaps > 0.0).then(|| format!("{} gaps", percent(gaps / rows.len() as f64))));
    }
    parts.join(" · ")
}

fn both(model: f64, data: Option<f64>) -> String {
    percent(model) + &data.map(|data| format!(" (rows {})", percent(data))).unwrap_or_default()
}

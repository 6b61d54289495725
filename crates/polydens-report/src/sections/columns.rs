//! A panel for each column.

use polydens::{Meaning, Result};

use super::density;
use crate::axis::Scale;
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{extent, share, shares};
use crate::text::{self, percent};
use crate::view::{Bar, Block, Key, Panel};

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
            Panel::new(subject.name(column), &density::chart(subject, column)?)?
        };
        Ok(panel.noted(note(subject, column)))
    })?;

    let mut keys = vec![Key::new("line", "model")];
    let mut reading = String::from(match columns.len() {
        1 => "The higher the model is over a value, the likelier that value.",
        _ => "Each column on its own, whatever the others are.",
    });
    if subject.data.is_some() {
        keys.push(Key::new("data", "rows"));
        reading += " The model should follow the rows' broad shape, but not every bump.";
    }
    if subject.axes.iter().any(|axis| axis.scale == Scale::Log) {
        reading += " On a log scale the density is per tenfold step.";
    }
    if subject.axes.iter().any(|axis| !axis.heaps.is_empty()) {
        reading += " A pin marks a heap: one value with a share of its own, left out of the curve.";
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
    for &heap in axis.heaps.iter().take(MOST_HEAPS) {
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

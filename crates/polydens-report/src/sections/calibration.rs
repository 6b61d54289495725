//! Where each row falls in the model's distribution of a column, given the row's other cells.

use polydens::{Query, Result};
use rand::RngExt;

use super::score::Scores;
use crate::axis::Ruler;
use crate::chart::{Chart, MODEL};
use crate::rows::Rows;
use crate::subject::{Stream, Subject, rng};
use crate::summaries::{bin, effective_size, even_edges, extent, share, shares};
use crate::text::{counted, percent};
use crate::view::{Block, Key, Panel};

const BINS: usize = 10;
const MOST_COLUMNS: usize = 8;
/// Each label costs a query, so a joint model's columns with more than this are passed over.
const MOST_LABELS: usize = 8;
const MOST_RESPONSE_LABELS: usize = 100;
/// The rows of all panels together. A joint mixture integrates for each, in milliseconds.
const INTEGRATED_ROWS: usize = 1600;
const CLOSED_FORM_ROWS: usize = 8000;
const LEAST_ROWS: usize = 20;
/// On a grid of more values than this, the probability of one is not worth a second query.
const COARSE_GRID: usize = 10_000;

pub fn block(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Option<Block>> {
    let most_labels = if subject.response.is_some() { MOST_RESPONSE_LABELS } else { MOST_LABELS };
    let seen =
        |j: usize| (0..scores.rows.len()).filter(move |&row| !scores.rows.columns[j][row].is_nan());
    let columns =
        subject.varying().filter(|&j| subject.response.is_none_or(|response| response == j));
    let all: Vec<usize> = columns
        .filter(|&j| {
            subject.model.meanings()[j].labels().is_none_or(|all| all.len() <= most_labels)
        })
        .filter(|&j| seen(j).count() >= LEAST_ROWS)
        .collect();
    if all.is_empty() {
        return Ok(None);
    }
    let count = all.len().min(MOST_COLUMNS);
    let columns: Vec<usize> = (0..count).map(|k| all[k * all.len() / count]).collect();
    let is_integrated = subject.response.is_none() && subject.model.mixture().is_some();
    let most_rows = if is_integrated { INTEGRATED_ROWS } else { CLOSED_FORM_ROWS } / count;
    let panels = super::panels(&columns, |column| {
        let rows = scores.rows.take(seen(column).take(most_rows));
        panel(subject, column, &ranks(subject, column, &rows)?, &rows.weights)
    })?;

    let mut reading = String::from(
        "Each row's place in the model's distribution of one column, given the row's other cells. \
         Level bars are right, and one in twenty leaves the band by chance. A U means that the \
         model's intervals are too narrow, a hump that they are too wide, and a slope that it is \
         biased. Ties are broken at random, and labels count from the likeliest.",
    );
    if count < all.len() {
        reading += &format!(" These are {count} of {} columns, evenly spaced.", all.len());
    }
    let keys = vec![Key::new("data", "rows"), Key::new("pale", "the range of chance")];
    Ok(Some(Block { heading: "Calibration", keys, panels, reading, ..Block::default() }))
}

fn panel(subject: &Subject<'_>, column: usize, ranks: &[f64], weights: &[f64]) -> Result<Panel> {
    let (edges, level) = (even_edges(0.0, 1.0, BINS), 1.0 / BINS as f64);
    let heights = shares(ranks, weights, BINS, |rank| bin(&edges, rank));
    let chance = 1.96 * (level * (1.0 - level) / effective_size(weights)).sqrt();
    let (_, most) = extent(heights.iter().map(|height| 1.05 * height).chain([2.0 * level]));

    let mut chart = Chart::new(Ruler::numbers(0.0, 1.0), Ruler::percentages(most));
    chart.histogram(&edges, &heights);
    chart.band(&[0.0, 1.0], &[level - chance; 2], &[level + chance; 2]);
    chart.thin_line([(0.0, level), (1.0, level)], MODEL);
    let (kind, inside) = match subject.model.meanings()[column].labels() {
        Some(_) => ("sets", 0.0..=0.9),
        None => ("intervals", 0.05..=0.95),
    };
    let held = percent(share(ranks, weights, |rank| inside.contains(&rank)));
    let note = format!("90% {kind} hold {held} of {}", counted(ranks.len(), "row"));
    Ok(Panel::new(subject.name(column), &chart)?.noted(note).footed("conditional CDF"))
}

/// Each row's conditional CDF, which is uniform if the model is right. A value that has a
/// probability of its own gets a random place within it.
fn ranks(subject: &Subject<'_>, column: usize, rows: &Rows) -> Result<Vec<f64>> {
    let model = subject.model;
    let mut query = model.query();
    if subject.response.is_none() {
        let others = model.columns().iter().enumerate().filter(|&(j, _)| j != column);
        query = query.given_columns(others.map(|(_, name)| name))?;
    }
    let spans = match model.meanings()[column].labels() {
        Some(labels) => label_spans(subject, &query, column, rows, labels.len())?,
        None => number_spans(subject, &query, column, rows)?,
    };
    let mut rng = rng(subject.seed, Stream::Ties, column);
    let rank = |(below, up_to): (f64, f64)| below + rng.random::<f64>() * (up_to - below);
    Ok(spans.into_iter().map(rank).map(|rank| rank.clamp(0.0, 1.0)).collect())
}

/// The probability of less than each row's value, and of no more than it.
fn number_spans(
    subject: &Subject<'_>,
    query: &Query,
    column: usize,
    rows: &Rows,
) -> Result<Vec<(f64, f64)>> {
    let (model, info) = (subject.model, &subject.info.columns[column]);
    let mut spans: Vec<_> = query.cdf(&rows.table(model)?)?.into_iter().map(|p| (p, p)).collect();
    let has_cells = info.step.is_some() && subject.axes[column].cells() <= COARSE_GRID;
    let tied =
        (0..rows.len()).filter(|&k| has_cells || info.heaps.contains(&rows.columns[column][k]));
    let densities = query.pdf(&rows.take(tied.clone()).table(model)?)?;
    for (row, density) in tied.zip(densities) {
        spans[row].0 -= density * info.step.unwrap_or(1.0);
    }
    Ok(spans)
}

/// The probability of the labels that are likelier than each row's, without and with its own.
fn label_spans(
    subject: &Subject<'_>,
    query: &Query,
    column: usize,
    rows: &Rows,
    labels: usize,
) -> Result<Vec<(f64, f64)>> {
    let of_label = |code: usize| {
        let rows = rows.clone().with(column, vec![code as f64; rows.len()]);
        query.pdf(&rows.table(subject.model)?)
    };
    let chances = (0..labels).map(of_label).collect::<Result<Vec<_>>>()?;
    let span = |(row, &code): (usize, &f64)| {
        let own = chances.get(code as usize).map_or(0.0, |chances| chances[row]);
        let all = chances.iter().map(|chances| chances[row]);
        (all.clone().filter(|&other| other > own).sum(), all.filter(|&other| other >= own).sum())
    };
    Ok(rows.columns[column].iter().enumerate().map(span).collect())
}

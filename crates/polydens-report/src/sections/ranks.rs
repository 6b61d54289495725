//! Where rows fall in the model's distribution of one column, given others.

use polydens::{Query, Result};
use rand::RngExt;

use crate::chart::curve;
use crate::rows::Rows;
use crate::subject::{Stream, Subject, rng};

/// The draws that a row is ranked among: enough for tenths, and a sliver of them all.
const NEIGHBOURS: usize = 200;

/// Each row's conditional CDF, which is uniform if the model is right. A value that has a
/// probability of its own gets a random place within it.
pub fn ranks(
    subject: &Subject<'_>,
    column: usize,
    given: &[usize],
    rows: &Rows,
) -> Result<Vec<f64>> {
    let model = subject.model;
    let mut query = model.query();
    if subject.response.is_none() {
        let names = model.columns();
        query = query.of([&names[column]])?.given_columns(given.iter().map(|&j| &names[j]))?;
    }
    let spans = match model.meanings()[column].labels() {
        Some(labels) => label_spans(subject, &query, column, rows, labels.len())?,
        None => number_spans(subject, &query, column, rows)?,
    };
    let mut rng = rng(subject.seed, Stream::Ties, column);
    let rank = |(below, up_to): (f64, f64)| below + rng.random::<f64>() * (up_to - below);
    Ok(spans.into_iter().map(rank).map(|rank| rank.clamp(0.0, 1.0)).collect())
}

/// As [`ranks`], but among the model's draws that are nearest to the row in one `given` column.
pub fn counted_ranks(subject: &Subject<'_>, column: usize, given: usize, rows: &Rows) -> Vec<f64> {
    let draws = &subject.draws.rows.columns;
    let mut draws: Vec<_> = curve(&draws[given], &draws[column]).collect();
    // A stable sort leaves equal conditions in their random order.
    draws.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rng = rng(subject.seed, Stream::Ties, column);
    let rank = |(condition, own): (f64, f64)| {
        let start = draws.partition_point(|draw| draw.0 < condition);
        let end = draws.partition_point(|draw| draw.0 <= condition);
        let first = match end - start {
            NEIGHBOURS.. => rng.random_range(start..=end - NEIGHBOURS),
            _ => start.midpoint(end).saturating_sub(NEIGHBOURS / 2),
        };
        let neighbours = &draws[first.min(draws.len() - NEIGHBOURS)..][..NEIGHBOURS];
        let below = neighbours.iter().filter(|draw| draw.1 < own).count();
        // The row ties with itself, which makes its rank uniform among any number of draws.
        let ties = 1 + neighbours.iter().filter(|draw| draw.1 == own).count();
        (below as f64 + rng.random::<f64>() * ties as f64) / (NEIGHBOURS + 1) as f64
    };
    curve(&rows.columns[given], &rows.columns[column]).map(rank).collect()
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

    let tied = (0..rows.len())
        .filter(|&k| info.step.is_some() || info.heaps.contains(&rows.columns[column][k]));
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

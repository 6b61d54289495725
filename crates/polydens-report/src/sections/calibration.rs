//! Whether the model's conditional distributions are as wide as they should be.

use polydens::Result;
use rayon::prelude::*;

use super::conditions::Conditions;
use super::ranks::{counted_ranks, ranks};
use super::score::Scores;
use crate::axis::Ruler;
use crate::chart::{Chart, MODEL};
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{bin, effective_size, even_edges, extent, share, shares};
use crate::text::{counted, percent};
use crate::view::{Block, Figure, Key, Panel};

const BINS: usize = 10;
const LEAST_ROWS: usize = 20;
/// Each label costs a query, so a column with more than this is passed over.
const MOST_LABELS: usize = 20;
const MOST_RESPONSE_LABELS: usize = 100;
const MOST_PANELS: usize = 32;
/// The rows of all panels together.
const MOST_ROWS: usize = 16_000;
/// Each gap in a condition takes an integral. This is for all panels, with a floor for each.
const ROWS_WITH_GAPS: usize = 500;
const LEAST_ROWS_WITH_GAPS: usize = 40;

/// A panel for each column that can be checked.
pub struct Calibration {
    pub block: Block,
    /// The mean over those columns of the share of rows inside the 90% intervals.
    coverage: f64,
}

impl Calibration {
    pub fn new(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Option<Self>> {
        let conditions = Conditions::of(subject);
        let all = conditions.columns(subject);
        let checkable: Vec<usize> =
            all.iter().copied().filter(|&j| can_check(subject, &scores.rows, j)).collect();
        let count = checkable.len().min(MOST_PANELS);
        let spread = (0..count).into_par_iter().map(|k| checkable[k * checkable.len() / count]);
        let checks = spread.map(|column| check(subject, &conditions, column, &scores.rows, count));
        let (panels, coverages): (Vec<_>, Vec<_>) =
            checks.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        if panels.is_empty() {
            return Ok(None);
        }

        let mut reading =
            String::from("Where each row falls in the model's distribution of a column");
        if all.len() > 1 {
            reading += &format!(", given {}", conditions.in_words());
        }
        reading += ". Level bars are right, and one in twenty leaves the band by chance. A U means \
            that the model's intervals are too narrow, a hump that they are too wide, and a slope \
            that it is biased. Ties are broken at random, and common labels come first.";
        if panels.len() < all.len() && subject.response.is_none() {
            reading += &format!(" This checks {} of {} columns.", panels.len(), all.len());
        }
        let keys = vec![Key::new("data", "rows"), Key::new("pale", "the range of chance")];
        let block = Block { heading: "Calibration", keys, panels, reading, ..Block::default() };
        Ok(Some(Self { block, coverage: coverages.iter().sum::<f64>() / coverages.len() as f64 }))
    }

    pub fn headline(&self) -> Figure {
        Figure::new(percent(self.coverage), "inside 90% intervals")
    }
}

fn can_check(subject: &Subject<'_>, rows: &Rows, column: usize) -> bool {
    let most_labels = if subject.response.is_some() { MOST_RESPONSE_LABELS } else { MOST_LABELS };
    subject.response.is_none_or(|response| response == column)
        && subject.model.meanings()[column].labels().is_none_or(|all| all.len() <= most_labels)
        && rows.columns[column].iter().filter(|x| !x.is_nan()).count() >= LEAST_ROWS
}

/// The panel of `column`, which is one of so many `panels`, and its coverage.
fn check(
    subject: &Subject<'_>,
    conditions: &Conditions,
    column: usize,
    rows: &Rows,
    panels: usize,
) -> Result<Option<(Panel, f64)>> {
    let given = conditions.given(subject, column);
    let (ranks, weights, foot) = if let (Conditions::Closest(_), &[other]) =
        (conditions, &given[..])
    {
        let has_both =
            |&row: &usize| [column, other].iter().all(|&j| !rows.columns[j][row].is_nan());
        let rows = rows.take((0..rows.len()).filter(has_both).take(MOST_ROWS / panels));
        let foot = format!("CDF given {}", subject.name(other));
        (counted_ranks(subject, column, other, &rows), rows.weights, foot)
    } else {
        let rows = affordable(rows, column, &given, MOST_ROWS / panels, ROWS_WITH_GAPS / panels);
        let foot = if given.is_empty() { "CDF" } else { "conditional CDF" };
        (ranks(subject, column, &given, &rows)?, rows.weights, foot.into())
    };
    if ranks.len() < LEAST_ROWS {
        return Ok(None);
    }
    let (kind, inside) = match subject.model.meanings()[column].labels() {
        Some(_) => ("sets", 0.0..=0.9),
        None => ("intervals", 0.05..=0.95),
    };
    let coverage = share(&ranks, &weights, |rank| inside.contains(&rank));
    let note = format!("90% {kind} hold {} of {}", percent(coverage), counted(ranks.len(), "row"));
    let panel = Panel::new(subject.name(column), &chart(&ranks, &weights))?;
    Ok(Some((panel.noted(note).footed(foot), coverage)))
}

/// The first rows that have `column`. Skipping those with gaps, and not stopping, would bias them.
fn affordable(rows: &Rows, column: usize, given: &[usize], most: usize, with_gaps: usize) -> Rows {
    let seen = (0..rows.len()).filter(|&row| !rows.columns[column][row].is_nan()).take(most);
    let has_gap = |&row: &usize| given.iter().any(|&j| rows.columns[j][row].is_nan());
    let end = seen.clone().filter(has_gap).nth(with_gaps.max(LEAST_ROWS_WITH_GAPS));
    rows.take(seen.take_while(move |&row| Some(row) != end))
}

fn chart(ranks: &[f64], weights: &[f64]) -> Chart {
    let (edges, level) = (even_edges(0.0, 1.0, BINS), 1.0 / BINS as f64);
    let heights = shares(ranks, weights, BINS, |rank| bin(&edges, rank));
    let chance = 1.96 * (level * (1.0 - level) / effective_size(weights)).sqrt();
    let (_, most) = extent(heights.iter().map(|height| 1.05 * height).chain([2.0 * level]));

    let mut chart = Chart::new(Ruler::numbers(0.0, 1.0), Ruler::percentages(most));
    chart.histogram(&edges, &heights);
    chart.band(&[0.0, 1.0], &[level - chance; 2], &[level + chance; 2]);
    chart.thin_line([(0.0, level), (1.0, level)], MODEL);
    chart
}

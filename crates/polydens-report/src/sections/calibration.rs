//! Whether the model's conditional distributions are as wide as they should be.

use polydens::Result;

use super::ranks::ranks;
use super::score::Scores;
use crate::axis::Ruler;
use crate::chart::{Chart, MODEL};
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{bin, effective_size, even_edges, extent, share, shares};
use crate::text::{counted, percent};
use crate::view::{Block, Key, Panel};

const BINS: usize = 10;
const LEAST_ROWS: usize = 20;
/// Each label costs a query, so a column with more than this is passed over.
const MOST_LABELS: usize = 20;
const MOST_RESPONSE_LABELS: usize = 100;
/// The most panels, and the rows of all of them together. An integral takes milliseconds.
const CLOSED_FORM_BUDGET: (usize, usize) = (32, 16_000);
const INTEGRATED_BUDGET: (usize, usize) = (8, 1200);
/// Each gap in a condition takes an integral too. This is for all panels, with a floor for each.
const ROWS_WITH_GAPS: usize = 500;
const LEAST_ROWS_WITH_GAPS: usize = 40;

pub fn block(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Option<Block>> {
    let (rows, order) = (&scores.rows, chain_order(subject));
    let all = order.clone().unwrap_or_else(|| subject.varying().collect());
    let checkable: Vec<usize> =
        all.iter().copied().filter(|&j| can_check(subject, rows, j)).collect();
    if checkable.is_empty() {
        return Ok(None);
    }
    let is_closed =
        order.is_some() || subject.response.is_some() || subject.model.mixture().is_none();
    let (most_panels, most_rows) = if is_closed { CLOSED_FORM_BUDGET } else { INTEGRATED_BUDGET };
    let count = checkable.len().min(most_panels);
    let columns: Vec<usize> = (0..count).map(|k| checkable[k * checkable.len() / count]).collect();

    let panels = super::panels(&columns, |column| {
        let earlier = all.iter().copied().take_while(|&j| order.is_none() || j != column);
        let given: Vec<usize> = earlier.filter(|&j| j != column).collect();
        let rows = affordable(rows, column, &given, most_rows / count, ROWS_WITH_GAPS / count);
        panel(subject, column, &ranks(subject, column, &given, &rows)?, &rows.weights)
    })?;

    let given = match order {
        _ if all.len() == 1 => "",
        Some(_) => ", given those before it in the model's own order, which the panels follow",
        None => ", given the row's other cells",
    };
    let mut reading = format!(
        "Each row's place in the model's distribution of one column{given}. Level bars are right, \
         and one in twenty leaves the band by chance. A U means that the model's intervals are too \
         narrow, a hump that they are too wide, and a slope that it is biased. Ties are broken at \
         random, and labels count from the likeliest."
    );
    if count < all.len() && subject.response.is_none() {
        reading += &format!(" This checks {count} of {} columns.", all.len());
    }
    let keys = vec![Key::new("data", "rows"), Key::new("pale", "the range of chance")];
    Ok(Some(Block { heading: "Calibration", keys, panels, reading, ..Block::default() }))
}

/// The order of the columns in a joint mixture whose chains all have the same. Along it, each
/// column given the earlier ones has a closed form, and together those make the whole model.
fn chain_order(subject: &Subject<'_>) -> Option<Vec<usize>> {
    let mixture = subject.model.mixture().filter(|_| subject.response.is_none())?;
    let chains = mixture.members().iter().flat_map(|member| &member.chains);
    let mut orders = chains.map(|chain| chain.steps().iter().map(|step| step.column()).collect());
    let first: Vec<usize> = orders.next()?;
    orders.all(|order| order == first).then_some(first)
}

fn can_check(subject: &Subject<'_>, rows: &Rows, column: usize) -> bool {
    let most_labels = if subject.response.is_some() { MOST_RESPONSE_LABELS } else { MOST_LABELS };
    subject.response.is_none_or(|response| response == column)
        && subject.model.meanings()[column].labels().is_none_or(|all| all.len() <= most_labels)
        && rows.columns[column].iter().filter(|x| !x.is_nan()).count() >= LEAST_ROWS
}

/// The first rows that have `column`. Skipping those with gaps, and not stopping, would bias them.
fn affordable(rows: &Rows, column: usize, given: &[usize], most: usize, with_gaps: usize) -> Rows {
    let seen = (0..rows.len()).filter(|&row| !rows.columns[column][row].is_nan()).take(most);
    let has_gap = |&row: &usize| given.iter().any(|&j| rows.columns[j][row].is_nan());
    let end = seen.clone().filter(has_gap).nth(with_gaps.max(LEAST_ROWS_WITH_GAPS));
    rows.take(seen.take_while(move |&row| Some(row) != end))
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

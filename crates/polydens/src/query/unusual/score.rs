//! Log densities that need only compare rows with the same gaps and conditions.

use crate::query::plans::filler;
use crate::query::points::Points;
use crate::query::tasks::{for_each_chunk, with_workspace};
use crate::query::{Query, Role};
use crate::{Model, Result};

/// A row with gaps costs as much as hundreds of whole ones, so tasks are short.
const TASK_ROWS: usize = 48;

/// Each row's log density, up to a constant of its gaps and its conditions.
///
/// A mixture integrates gaps out on the few points that fill them. Rows and draws are scored
/// alike, so ranks stay calibrated.
pub(super) fn scores(query: &Query, points: &Points<'_>) -> Result<Vec<f64>> {
    let model = &query.model;
    if model.mixture().is_none() || model.response().is_some() {
        return query.log_pdf_at(points);
    }
    let targets = query.targets();
    let cell = |column: usize, row: usize| match query.roles[column] {
        Role::Fixed(value) => value,
        Role::Free if !targets.contains(&column) => f64::NAN,
        _ => points.column(column)[row],
    };
    let columns = 0..query.roles.len();
    // The density of a lone column is read from a table.
    let is_integrated = |&row: &usize| {
        let seen = columns.clone().filter(|&column| !cell(column, row).is_nan());
        (2..columns.len()).contains(&seen.count())
    };
    let (rough, exact): (Vec<usize>, Vec<usize>) = (0..points.rows).partition(is_integrated);
    let Some(filler) = rough.first().and_then(|_| filler(model)) else {
        return query.log_pdf_at(points);
    };

    let mut logs = vec![0.0; rough.len()];
    for_each_chunk(&mut logs, TASK_ROWS, |(task, logs)| {
        let rows = &rough[task * TASK_ROWS..][..logs.len()];
        let gather = |column| rows.iter().map(|&row| cell(column, row)).collect();
        let cells: Vec<Vec<f64>> = columns.clone().map(gather).collect();
        Ok(with_workspace(|workspace| filler.log_evidence(&cells, logs, workspace))?)
    })?;
    logs.extend(query.log_pdf_at(&points.take(&exact))?);

    let mut scores = vec![0.0; points.rows];
    rough.iter().chain(&exact).zip(logs).for_each(|(&row, log)| scores[row] = log);
    for &row in &rough {
        if targets.iter().any(|&column| is_alien(model, column, cell(column, row))) {
            scores[row] = f64::NEG_INFINITY;
        }
    }
    Ok(scores)
}

/// Whether the model has no place for this `value`: it is out of bounds, or a label never seen.
pub(super) fn is_alien(model: &Model, column: usize, value: f64) -> bool {
    let (low, high) = model.support(column);
    value < low || value > high || value == high && model.meanings()[column].labels().is_some()
}

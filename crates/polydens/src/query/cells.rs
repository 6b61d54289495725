//! One cell of each row, given the row's other cells.

use super::points::Points;
use super::{Query, Role};
use crate::{Model, Result};

/// The value that fills `column` in each row: its median, or its likeliest label.
pub(super) fn expected(model: &Model, column: usize, points: &Points<'_>) -> Result<Vec<f64>> {
    let meaning = &model.meanings()[column];
    let Some(labels) = meaning.labels() else {
        let medians = quantiles(model, column, points, &[0.5])?;
        return Ok(medians.into_iter().map(|median| meaning.snap(median)).collect());
    };
    let mut best = vec![(0.0, f64::NEG_INFINITY); points.rows];
    for_each_label(model, column, points, 0..labels.len(), |code, logs| {
        for (best, &log) in best.iter_mut().zip(logs).filter(|(best, log)| **log > best.1) {
            *best = (code, log);
        }
    })?;
    Ok(best.into_iter().map(|(code, _)| code).collect())
}

/// Each row's quantiles of `column`, row after row.
pub(super) fn quantiles(
    model: &Model,
    column: usize,
    points: &Points<'_>,
    probabilities: &[f64],
) -> Result<Vec<f64>> {
    let mut others = points.clone();
    others.columns[column] = None;
    others.forget_unseen(model);
    Query::between(model, vec![column], others.present()).quantiles_at(&others, probabilities)
}

/// Shows `visit` each of the `codes` with its log probability in every row, up to a constant of
/// the row.
pub(super) fn for_each_label(
    model: &Model,
    column: usize,
    points: &Points<'_>,
    codes: impl Iterator<Item = usize>,
    mut visit: impl FnMut(f64, &[f64]),
) -> Result<()> {
    let mut trial = points.clone();
    trial.columns[column] = None;
    trial.forget_unseen(model);
    let others: Vec<usize> = trial.present().collect();
    // A joint density spares the sum over labels, but a response's is not in proportion to it.
    let query = if model.distribution().response() == Some(column) {
        Query::between(model, vec![column], others)
    } else {
        Query::between(model, others.into_iter().chain([column]).collect(), [])
    };
    for code in codes {
        trial.columns[column] = Some(vec![code as f64; points.rows].into());
        visit(code as f64, &query.log_pdf_at(&trial)?);
    }
    Ok(())
}

impl Query {
    /// The query about `of` given each row's `given`, whatever the model's response is.
    pub(super) fn between(
        model: &Model,
        mut of: Vec<usize>,
        given: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut roles = vec![Role::Free; model.columns().len()];
        given.into_iter().for_each(|column| roles[column] = Role::GivenByRow);
        of.sort_unstable();
        Self { named: Some(of), roles, ..Self::new(model.clone()) }
    }
}

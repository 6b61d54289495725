//! The expected value of each gap, given the other cells of its row.

use polydens_dist::mixture::Filler;

use super::Query;
use super::plans::filler;
use super::points::Points;
use super::tasks::{for_each_chunk, with_workspace};
use crate::{Model, Result};

/// A row costs as much as hundreds of densities, so tasks are short.
const TASK_ROWS: usize = 192;

/// `points` with the median or the likeliest label in each gap, and in place of each unseen label.
pub(super) fn expected<'p>(model: &Model, mut points: Points<'p>) -> Result<Points<'p>> {
    points.forget_unseen(model, 0..model.columns().len());
    let fills = match filler(model) {
        Some(filler) => by_filler(filler, &points)?,
        None => by_quantiles(model, &points)?,
    };
    for ((column, fills), meaning) in points.columns.iter_mut().zip(fills).zip(model.meanings()) {
        let cells = column.iter_mut().flat_map(|column| column.to_mut()).zip(fills);
        cells.filter(|(cell, _)| cell.is_nan()).for_each(|(cell, fill)| *cell = meaning.snap(fill));
    }
    Ok(points)
}

fn by_filler(filler: &Filler, points: &Points<'_>) -> Result<Vec<Vec<f64>>> {
    let task = |first: usize| -> Vec<Vec<f64>> {
        let rows = first..points.rows.min(first + TASK_ROWS);
        let cut = |column: Option<&[f64]>| match column {
            Some(values) => values[rows.clone()].to_vec(),
            None => vec![f64::NAN; rows.len()],
        };
        points.slices().into_iter().map(cut).collect()
    };
    let mut tasks: Vec<_> = (0..points.rows).step_by(TASK_ROWS).map(task).collect();
    for_each_chunk(&mut tasks, 1, |(_, task)| {
        Ok(with_workspace(|workspace| filler.fill(&mut task[0], workspace))?)
    })?;
    let column = |j: usize| tasks.iter().flat_map(|task| &task[j]).copied().collect();
    Ok((0..points.columns.len()).map(column).collect())
}

/// A series holds no labels, and its medians are exact.
fn by_quantiles(model: &Model, points: &Points<'_>) -> Result<Vec<Vec<f64>>> {
    let column = |j: usize| {
        let gaps = points.rows_where(j, f64::is_nan);
        let mut others = points.take(&gaps);
        others.columns[j] = None;
        let query = Query::between(model, vec![j], others.present());
        Ok(scatter(query.quantiles_at(&others, &[0.5])?, &gaps, points.rows))
    };
    (0..points.columns.len()).map(column).collect()
}

/// A column of `len` gaps, but for `values` in `rows`.
pub(super) fn scatter(values: Vec<f64>, rows: &[usize], len: usize) -> Vec<f64> {
    let mut column = vec![f64::NAN; len];
    rows.iter().zip(values).for_each(|(&row, value)| column[row] = value);
    column
}

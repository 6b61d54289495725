//! How surprising a cell is given the rest of its row.
//!
//! The measure is −ln of a tail probability, which unlike a density is comparable between columns
//! of any unit and kind.

use crate::query::cells;
use crate::query::points::Points;
use crate::{Model, Result};

/// One-sided tails at which quantiles are found. Between and past them, the log tail is a line.
const TAILS: [f64; 4] = [0.5, 0.1, 0.005, 1e-4];

/// The surprise of `column` in each of the rows, which all have a value there.
pub(super) fn of(model: &Model, column: usize, points: &Points<'_>) -> Result<Vec<f64>> {
    if let Some(labels) = model.meanings()[column].labels() {
        return of_labels(model, column, points, labels.len());
    }
    let above = TAILS[1..].iter().map(|tail| 1.0 - tail);
    let probabilities: Vec<f64> = TAILS.into_iter().rev().chain(above).collect();
    let quantiles = cells::quantiles(model, column, points, &probabilities)?;
    let surprise = |(&value, ladder): (&f64, &[f64])| {
        let middle = TAILS.len() - 1;
        let rung = |k: usize| ladder[if value < ladder[middle] { middle - k } else { middle + k }];
        let distance = |x: f64| (x - ladder[middle]).abs();
        along_ladder(distance(value), std::array::from_fn(|k| distance(rung(k))))
    };
    Ok(points
        .column(column)
        .iter()
        .zip(quantiles.chunks(probabilities.len()))
        .map(surprise)
        .collect())
}

/// The surprise at `distance` from the median, on a side where the [`TAILS`] begin at `rungs`.
fn along_ladder(distance: f64, rungs: [f64; TAILS.len()]) -> f64 {
    if distance == 0.0 {
        return 0.0;
    }
    let level = |k: usize| -(2.0 * TAILS[k]).ln();
    let outer = rungs.iter().position(|&rung| rung >= distance).unwrap_or(TAILS.len() - 1).max(1);
    // A heap or a coarse grid makes rungs coincide.
    match (0..outer).rfind(|&inner| rungs[inner] < rungs[outer]) {
        Some(inner) => {
            let share = (distance - rungs[inner]) / (rungs[outer] - rungs[inner]);
            level(inner) + share * (level(outer) - level(inner))
        }
        None => level(outer),
    }
}

/// A label's tail is the probability of all labels that are no likelier.
fn of_labels(model: &Model, column: usize, points: &Points<'_>, count: usize) -> Result<Vec<f64>> {
    /// Rows times labels that are held at a time.
    const MOST_CELLS: usize = 1 << 22;
    let rows: Vec<usize> = (0..points.rows).collect();
    let mut surprises = Vec::with_capacity(rows.len());
    for rows in rows.chunks(MOST_CELLS / (count + 1)) {
        let (points, mut logs) = (points.take(rows), Vec::new());
        // The code after the last is that of a label never seen.
        cells::for_each_label(model, column, &points, 0..=count, |_, new| logs.push(new.to_vec()))?;
        surprises.extend(points.column(column).iter().enumerate().map(|(row, &code)| {
            let (own, all) = (logs[code as usize][row], logs.iter().map(|label| label[row]));
            log_sum(all.clone()) - log_sum(all.filter(|&log| log <= own))
        }));
    }
    Ok(surprises)
}

pub(super) fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::MIN, f64::max);
    largest + logs.map(|log| (log - largest).exp()).sum::<f64>().ln()
}

//! A rough measure of a number's surprise, for rows in which nothing is very surprising.
//!
//! Given the rest of its row, a column's distribution is its marginal one, reweighted by how well
//! each value explains the rest. A few equally likely values, and the row's own, stand for the
//! marginal. That costs a few joint densities, where the exact quantiles cost hundreds.

use super::surprise::log_sum;
use crate::query::Query;
use crate::query::points::Points;
use crate::{Model, Result};

/// How many draws outline the marginal, and how many of those are tried in each row.
pub(super) const OUTLINE: usize = 128;
const TRIED: usize = 8;

/// One column's marginal distribution.
#[derive(Debug)]
pub(super) struct Marginal {
    column: usize,
    /// [`OUTLINE`] ascending values.
    values: Vec<f64>,
    log_densities: Vec<f64>,
}

impl Marginal {
    /// The marginal that has these [`OUTLINE`] draws.
    pub fn new(model: &Model, column: usize, mut values: Vec<f64>) -> Result<Self> {
        values.sort_unstable_by(f64::total_cmp);
        let mut points = Points { columns: vec![None; model.columns().len()], rows: values.len() };
        points.columns[column] = Some(values.as_slice().into());
        let log_densities = Query::between(model, vec![column], []).log_pdf_at(&points)?;
        Ok(Self { column, values, log_densities })
    }

    /// −ln of the two-sided tail of the column's value in each of the rows, which have no gaps.
    pub fn surprises(&self, model: &Model, points: &Points<'_>) -> Result<Vec<f64>> {
        let joint = Query::between(model, points.present().collect(), []);
        let (own, own_logs) = (points.column(self.column), joint.log_pdf_at(points)?);
        let (mut trial, mut tried) = (points.clone(), Vec::new());
        for k in (OUTLINE / TRIED / 2..OUTLINE).step_by(OUTLINE / TRIED) {
            trial.columns[self.column] = Some(vec![self.values[k]; points.rows].into());
            tried.push((self.values[k], self.log_densities[k], joint.log_pdf_at(&trial)?));
        }
        let surprise = |row: usize| {
            let own_weight = own_logs[row] - self.log_density_near(own[row]);
            let weights =
                tried.iter().map(|(value, marginal, logs)| (*value, logs[row] - marginal));
            let side = |is_on_side: fn(&f64, &f64) -> bool| {
                let beyond = weights.clone().filter(move |(value, _)| is_on_side(value, &own[row]));
                log_sum(beyond.map(|(_, weight)| weight).chain([own_weight]))
            };
            side(|_, _| true) - side(f64::le).min(side(f64::ge)) - std::f64::consts::LN_2
        };
        Ok((0..points.rows).map(surprise).collect())
    }

    /// Whether `value` lies well past all the draws.
    pub fn is_far(&self, value: f64) -> bool {
        let (low, high) = (self.values[0], self.values[OUTLINE - 1]);
        let margin = 0.25 * (high - low);
        value < low - margin || value > high + margin
    }

    /// Of two neighbours it takes the lower, since the higher may be a heap.
    fn log_density_near(&self, value: f64) -> f64 {
        let above = self.values.partition_point(|&other| other < value).min(OUTLINE - 1);
        let below = if self.values[above] == value { above } else { above.saturating_sub(1) };
        self.log_densities[below].min(self.log_densities[above])
    }
}

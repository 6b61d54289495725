//! Finding an order of the columns in which each is easy to model from those before it.

use polydens_basis::lanes;
use rayon::prelude::*;

use super::chain::fit_step;
use super::frame::Frame;
use super::parents::Parents;
use super::parts::Part;
use super::placing::Placing;
use super::sample::Sample;
use super::warping::Warping;
use crate::Error;

/// The most rows on which orders are compared.
const PROBE_ROWS: usize = 2000;
/// With more columns than this, the search would cost too much.
const MOST_COLUMNS: usize = 24;
/// What a term's gain on the rows that it was fitted to overstates.
const TERM_OPTIMISM: f64 = 2.0;

/// A few rows, on which links are fitted only to be compared.
struct Probe<'a> {
    frame: Frame<'a>,
    part: Part,
}

/// The varying columns in a good order, if there are few enough to search and enough to matter.
///
/// The column that gains most from the others comes last. Then neighbours swap while that pays.
pub(super) fn good_order(sample: &Sample) -> Result<Option<Vec<usize>>, Error> {
    if !(3..=MOST_COLUMNS).contains(&sample.varying.len()) {
        return Ok(None);
    }
    let part = Part::whole(&sample.weights[..sample.len().min(PROBE_ROWS)]);
    let probe = Probe { frame: Frame::new(&sample.take(&part.rows), Warping::Bent)?, part };
    let gain = |&column: &usize| {
        let others: Vec<usize> =
            sample.varying.iter().copied().filter(|&other| other != column).collect();
        Ok((probe.merit(column, &others)? - probe.merit(column, &[])?, column))
    };
    let mut gains = sample.varying.par_iter().map(gain).collect::<Result<Vec<_>, Error>>()?;
    gains.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut order: Vec<usize> = gains.into_iter().map(|gain| gain.1).collect();
    let mut merits = (0..order.len())
        .map(|k| probe.merit(order[k], &order[..k]))
        .collect::<Result<Vec<_>, _>>()?;
    for k in (0..order.len() - 1).chain((0..order.len() - 2).rev()) {
        order.swap(k, k + 1);
        let new = [probe.merit(order[k], &order[..k])?, probe.merit(order[k + 1], &order[..=k])?];
        if new[0] + new[1] > merits[k] + merits[k + 1] {
            merits[k..k + 2].copy_from_slice(&new)
        } else {
            order.swap(k, k + 1)
        }
    }
    Ok(Some(order))
}

impl Probe<'_> {
    /// The log likelihood that new rows would have under the link of `column` to the `others`.
    fn merit(&self, column: usize, others: &[usize]) -> Result<f64, Error> {
        let Self { frame, part } = self;
        let mut parents = Parents::new(part.rows.len(), frame.columns.len());
        for &other in others {
            parents.push(frame, other, frame.scaling(other, part), &part.rows);
        }
        let step = fit_step(frame, column, &parents, part)?;
        let (observed, mut logs) =
            (frame.columns[column].take(&part.rows, step.scaling()), vec![0.0; part.rows.len()]);
        Placing::default().add_log_density(&step, &observed, &parents.tables, &mut logs);
        Ok(lanes::dot(&logs, &part.weights) - TERM_OPTIMISM * step.terms() as f64)
    }
}

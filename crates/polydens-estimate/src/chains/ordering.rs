//! Finding the column that gains most from coming last in a chain.

use polydens_basis::lanes;
use rayon::prelude::*;

use super::chain::{Placing, fit_step};
use super::frame::Frame;
use super::parents::Parents;
use super::parts::Part;
use super::sample::Sample;
use super::warps::Warping;
use crate::Error;

/// The most rows, and the most columns, for which each column's predictability is measured.
const PROBE: (usize, usize) = (2000, 24);

/// The column whose link gains most from having all the others as parents.
pub(super) fn most_predictable(sample: &Sample) -> Result<Option<usize>, Error> {
    if !(3..=PROBE.1).contains(&sample.varying.len()) {
        return Ok(None);
    }
    let part = Part::whole(&sample.weights[..sample.len().min(PROBE.0)]);
    let frame = Frame::new(&sample.take(&part.rows), Warping::Bent)?;
    let log_likelihood = |column: usize, others: &[usize]| {
        let mut parents = Parents::new(part.rows.len(), frame.columns.len());
        for &other in others {
            parents.push(&frame, other, frame.scaling(other, &part), &part.rows);
        }
        let step = fit_step(&frame, column, &parents, &part)?;
        let (observed, mut logs) =
            (frame.columns[column].take(&part.rows, step.scaling()), vec![0.0; part.rows.len()]);
        Placing::default().add_log_density(&step, &observed, &parents.tables, &mut logs);
        Ok::<_, Error>(lanes::dot(&logs, &part.weights))
    };
    let gain = |&column: &usize| {
        let others: Vec<usize> =
            sample.varying.iter().copied().filter(|&other| other != column).collect();
        Ok((column, log_likelihood(column, &others)? - log_likelihood(column, &[])?))
    };
    let gains = sample.varying.par_iter().map(gain).collect::<Result<Vec<_>, Error>>()?;
    Ok(gains.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0))
}

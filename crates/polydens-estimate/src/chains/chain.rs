//! Fitting steps to the rows of a part.

use polydens_dist::mixture::{Chain, Domain, Step};

use super::frame::Frame;
use super::label_link::fit_label_link;
use super::link::fit_link;
use super::parents::Parents;
use super::parts::Part;
use crate::Error;

/// The chain of the columns in this `order`.
pub(super) fn fit_chain(frame: &Frame, order: &[usize], part: &Part) -> Result<Chain, Error> {
    let (mut parents, mut steps) = (Parents::new(part.rows.len(), frame.columns.len()), Vec::new());
    for &column in order {
        let step = fit_step(frame, column, &parents, part)?;
        if steps.len() + 1 < order.len() {
            parents.push(frame, column, step.scaling(), &part.rows);
        }
        steps.push(step);
    }
    Ok(Chain::new(part.size, steps)?)
}

/// The step of `column`, given `parents` that are tabulated on the part's rows.
pub(super) fn fit_step(
    frame: &Frame,
    column: usize,
    parents: &Parents,
    part: &Part,
) -> Result<Step, Error> {
    (frame.pulse)();
    let (scaling, (low, high)) = (frame.scaling(column, part), frame.ends[column]);
    let observed = frame.columns[column].take(&part.rows, scaling);
    Ok(match &frame.domains[column] {
        Domain::Labels(labels) => {
            Step::Label(fit_label_link(column, labels, parents, &observed.middles, &part.weights))
        }
        _ => {
            let ends = (scaling.apply(low), scaling.apply(high));
            Step::Number(fit_link(column, parents, observed, &part.weights, ends)?, scaling)
        }
    })
}

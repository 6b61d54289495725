//! Fitting steps to the rows of a part, and scoring rows by them.

use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Chain, Domain, LabelLink, Placed, Step};

use super::frame::Frame;
use super::label_link::fit_label_link;
use super::link::fit_link;
use super::observed::Observed;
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

/// The buffers in which steps are placed.
#[derive(Default)]
pub(super) struct Placing {
    pub placed: Placed,
    pub probabilities: Block,
}

impl Placing {
    pub fn place(&mut self, step: &Step, rows: usize, tables: &[Block]) {
        match step {
            Step::Number(link, _) => link.place(rows, tables, &mut self.placed),
            Step::Label(link) => link.place(rows, tables, &mut self.probabilities),
        }
    }

    /// Adds the log density of what is `observed`, standardised, to `sums`.
    pub fn add_log_density(
        &mut self,
        step: &Step,
        observed: &Observed,
        tables: &[Block],
        sums: &mut [f64],
    ) {
        self.place(step, sums.len(), tables);
        let Observed { middles, radii, .. } = observed;
        match step {
            Step::Label(_) => LabelLink::add_log_probability(&self.probabilities, middles, sums),
            Step::Number(link, _) if radii.is_empty() => {
                link.add_log_pdf(&mut self.placed, middles, sums)
            }
            Step::Number(link, _) => link.add_log_mean(&mut self.placed, middles, radii, sums),
        }
        let log_spread = step.scaling().spread.ln();
        lanes::map(sums, move |sum| sum - log_spread);
    }
}

//! Scoring rows by a step that has been fitted.

use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{LabelLink, Placed, Step};

use super::observed::Observed;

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

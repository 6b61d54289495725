//! Filling every gap of a row from one set of weighted points.
//!
//! Rows rarely share a pattern of gaps, so nothing is planned for one. Each lane follows a whole
//! chain, observing the cells that its row has and trying a value in the others. A Gauss–Newton fit
//! screens the chains and aims their points, which are shared out by each chain's evidence.

mod batch;
mod points;
mod poll;
mod search;

use polydens_basis::Block;

use self::points::Points;
use self::poll::Poll;
pub(super) use self::search::Search;
use super::Scratch;
use super::evidence::Rows;
use super::support::Support;
use crate::mixture::{Domain, Mixture};
use crate::workspace::blocks;
use crate::{Error, Workspace};

/// Rows that are filled together. Each keeps a fit for every chain, and all its points.
const ROWS: usize = Block::ROWS / 4;

/// Each gap's conditional median, or likeliest label, given the other cells of its row.
///
/// A median is typically within a few hundredths of the conditional spread. Nothing is random.
#[derive(Debug)]
pub struct Filler {
    mixture: Mixture,
    supports: Vec<Support>,
    points: Points,
}

impl Mixture {
    /// Plans the filling of gaps, in any pattern.
    pub fn filler(&self) -> Filler {
        let columns = self.domains().len();
        let supports = (0..columns).map(|column| self.support(column)).collect();
        Filler { mixture: self.clone(), supports, points: Points::new(columns) }
    }
}

impl Filler {
    /// Overwrites every NaN in the `columns`, and leaves the other cells as they are.
    ///
    /// # Errors
    ///
    /// Unless there is a slice for each column, and all are equally long.
    pub fn fill(
        &self,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let (mut unseen, mut rows) = (0..self.count_rows(columns)?, Vec::with_capacity(ROWS));
        let domains = self.mixture.domains();
        for (column, domain) in columns.iter_mut().zip(domains) {
            if let Domain::Constant(value) = *domain {
                column.as_mut().iter_mut().filter(|x| x.is_nan()).for_each(|x| *x = value);
            }
        }
        while !unseen.is_empty() {
            let has_gap = |&row: &usize| columns.iter().any(|column| column.as_ref()[row].is_nan());
            rows.clear();
            rows.extend(unseen.by_ref().filter(has_gap).take(ROWS));
            let polls = self.poll(columns, rows.iter().copied(), workspace);
            for (poll, &row) in polls.iter_mut().zip(&rows) {
                poll.decide(domains, |column, value| {
                    columns[column].as_mut()[row] = match &domains[column] {
                        Domain::Labels(_) => value,
                        domain => self.supports[column].record(domain, value),
                    };
                });
            }
        }
        Ok(())
    }

    /// Writes roughly the log density of each row's cells, up to a constant of its pattern of gaps.
    ///
    /// Each value is held to its column's domain.
    ///
    /// # Errors
    ///
    /// If the mixture has a response, or unless there is a slice as long as `out` for each column.
    pub fn log_evidence(
        &self,
        columns: &[impl AsRef<[f64]>],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        Error::unless(self.mixture.response().is_none(), "evidence needs a joint model")?;
        Error::unless_len("rows", out.len(), self.count_rows(columns)?)?;
        for span in blocks(out.len(), ROWS) {
            let polls = self.poll(columns, span.clone(), workspace);
            out[span].iter_mut().zip(polls).for_each(|(out, poll)| *out = poll.log_evidence);
        }
        Ok(())
    }

    fn count_rows(&self, columns: &[impl AsRef<[f64]>]) -> Result<usize, Error> {
        Error::unless_len("columns", self.mixture.domains().len(), columns.len())?;
        let len = columns[0].as_ref().len();
        let check = |column: &[f64]| Error::unless_len("rows", len, column.len());
        columns.iter().map(AsRef::as_ref).try_for_each(check).map(|()| len)
    }

    fn poll<'w>(
        &self,
        columns: &[impl AsRef<[f64]>],
        rows: impl ExactSizeIterator<Item = usize> + Clone,
        workspace: &'w mut Workspace,
    ) -> &'w mut [Poll] {
        let Scratch { rows: Rows { warped, .. }, search, .. } = &mut workspace.mixture;
        warped.begin(&self.mixture, rows.len());
        warped.add(&self.mixture, columns, &(0..columns.len()).collect::<Vec<_>>(), rows);
        search.run(&self.mixture, &self.points, warped)
    }
}

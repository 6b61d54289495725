//! The questions that have one answer for each row.

use std::ops::ControlFlow;

use polydens_dist::Workspace;

use super::points::Points;
use super::tasks::to_columns;
use super::{Query, Tally};
use crate::distribution::Density;
use crate::error::quoted;
use crate::table::require_columns;
use crate::{Error, Result, Source, Summary, Table};

/// The mass of a [`Summary`]'s region.
const REGION_MASS: f64 = 0.9;

/// A summary takes as long as hundreds of densities, so few rows are worth a thread.
const SUMMARY_TASK_ROWS: usize = 192;

type DensityKernel =
    fn(&Density, &[&[f64]], &mut [f64], &mut Workspace) -> Result<usize, polydens_dist::Error>;

impl Query {
    /// Each row's log density. It is −∞ outside the bounds, and where a signed series is negative.
    ///
    /// # Errors
    ///
    /// If `rows` lacks a column that the query is about or is given by row.
    pub fn log_pdf(&self, rows: &Table<'_>) -> Result<Vec<f64>> {
        self.check_subject()?;
        self.log_pdf_at(&self.read(rows, &self.targets())?)
    }

    /// Each row's density, which for a label is its probability.
    ///
    /// # Errors
    ///
    /// As [`log_pdf`](Self::log_pdf).
    pub fn pdf(&self, rows: &Table<'_>) -> Result<Vec<f64>> {
        self.check_subject()?;
        self.density(&self.read(rows, &self.targets())?, Density::pdf)
    }

    /// For each row, the probability that every column asked about is at or below its value.
    ///
    /// # Errors
    ///
    /// As [`log_pdf`](Self::log_pdf), or if a column asked about holds labels.
    pub fn cdf(&self, rows: &Table<'_>) -> Result<Vec<f64>> {
        self.check_subject()?;
        self.check_ordered()?;
        self.run(&self.read(rows, &self.targets())?, 1, |group, out, workspace| {
            let plan = group.question.cumulative(&self.model)?;
            Ok(plan.cdf(group.points, out, workspace)?)
        })
    }

    /// The mean log density of the rows.
    ///
    /// # Errors
    ///
    /// As [`log_pdf`](Self::log_pdf), or if there are no rows or reading them fails.
    pub fn score(&self, source: &impl Source) -> Result<f64> {
        let names = [self.target_columns(), self.point_columns()].concat();
        let names: Vec<String> = names.into_iter().map(String::from).collect();
        require_columns(source, &names)?;
        let (mut total, mut rows) = (0.0, 0);
        source.scan(&names, &mut |batch| {
            total += self.log_pdf(batch)?.iter().sum::<f64>();
            rows += batch.len();
            Ok(ControlFlow::Continue(()))
        })?;
        if rows == 0 {
            Err(Error::Data("there are no rows to score".into()))
        } else {
            Ok(total / rows as f64)
        }
    }

    /// For each of the `probabilities`, every row's quantile of the one column asked about.
    ///
    /// # Errors
    ///
    /// If the query is not about one column of numbers or dates, a probability is not strictly
    /// between 0 and 1, or `rows` lacks a column that is given by row.
    pub fn quantiles(&self, rows: &Table<'_>, probabilities: &[f64]) -> Result<Vec<Vec<f64>>> {
        self.check_one_column()?;
        let by_row = self.quantiles_at(&self.read(rows, &[])?, probabilities)?;
        Ok(to_columns(&by_row, probabilities.len()))
    }

    /// Each row's summary of the one column asked about, with its 90% highest-density region.
    ///
    /// # Errors
    ///
    /// If the query is not about one column of numbers or dates, or `rows` lacks a column that is
    /// given by row.
    pub fn summaries(&self, rows: &Table<'_>) -> Result<Vec<Summary>> {
        self.check_one_column()?;
        self.run_in_tasks(&self.read(rows, &[])?, 1, SUMMARY_TASK_ROWS, |group, out, workspace| {
            let plan = group.question.conditional(&self.model)?;
            Ok(plan.summaries(group.points, REGION_MASS, out, workspace)?)
        })
    }

    pub(super) fn log_pdf_at(&self, points: &Points<'_>) -> Result<Vec<f64>> {
        self.density(points, Density::log_pdf)
    }

    /// The quantiles of the one column asked about, row after row.
    pub(super) fn quantiles_at(
        &self,
        points: &Points<'_>,
        probabilities: &[f64],
    ) -> Result<Vec<f64>> {
        self.run(points, probabilities.len(), |group, out, workspace| {
            let plan = group.question.conditional(&self.model)?;
            Ok(plan.quantiles(group.points, probabilities, out, workspace)?)
        })
    }

    fn density(&self, points: &Points<'_>, kernel: DensityKernel) -> Result<Vec<f64>> {
        self.run(points, 1, |group, out, workspace| {
            let plan = group.question.density(&self.model)?;
            let negative = kernel(&plan, group.points, out, workspace)? as u64;
            self.counters.add(Tally { negative, ..Tally::default() });
            Ok(())
        })
    }

    pub(super) fn check_subject(&self) -> Result<()> {
        if self.targets().is_empty() {
            return Err(Error::usage(
                "the query is about no column: leave at least one that is not given",
            ));
        }
        Ok(())
    }

    fn check_one_column(&self) -> Result<()> {
        self.check_subject()?;
        let names: Vec<String> = self.target_columns().into_iter().map(String::from).collect();
        if names.len() > 1 {
            return Err(Error::Usage(format!(
                "this query is about one column: name one of {}",
                quoted(&names)
            )));
        }
        self.check_ordered()
    }

    fn check_ordered(&self) -> Result<()> {
        let has_labels = |&column: &usize| self.model.meanings()[column].labels().is_some();
        match self.targets().into_iter().find(has_labels) {
            Some(column) => Err(Error::Usage(format!(
                "column {:?} holds labels, which have no order, and so no CDF, quantiles or \
                 summary; ask about other columns, or for its pdf, which is each label's probability",
                self.model.columns()[column]
            ))),
            None => Ok(()),
        }
    }
}

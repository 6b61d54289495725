//! The values that a query reads, in the model's own units and codes.

use std::borrow::Cow;

use super::{Query, Role, Tally};
use crate::table::Encoded;
use crate::{Model, Result, Table};

/// Rows of some of a model's columns.
#[derive(Clone, Debug)]
pub(super) struct Points<'a> {
    /// One entry for each of the model's columns.
    pub columns: Vec<Option<Cow<'a, [f64]>>>,
    pub rows: usize,
}

impl Points<'_> {
    /// Rows of the `model` in which no column is read.
    pub fn blank(model: &Model, rows: usize) -> Self {
        Self { columns: vec![None; model.columns().len()], rows }
    }

    pub fn slices(&self) -> Vec<Option<&[f64]>> {
        self.columns.iter().map(Option::as_deref).collect()
    }

    /// The values of a column, or none if it is not read.
    pub fn column(&self, column: usize) -> &[f64] {
        self.columns[column].as_deref().unwrap_or_default()
    }

    /// The columns that are read.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].is_some())
    }

    /// The rows whose value in `column` passes the `test`.
    pub fn rows_where(&self, column: usize, test: impl Fn(f64) -> bool) -> Vec<usize> {
        let values = self.column(column).iter().enumerate();
        values.filter(|(_, value)| test(**value)).map(|(row, _)| row).collect()
    }

    /// These rows, in this order.
    pub fn take(&self, rows: &[usize]) -> Points<'static> {
        let take = |values: &[f64]| rows.iter().map(|&row| values[row]).collect();
        let columns = self.columns.iter().map(|column| column.as_deref().map(take)).collect();
        Points { columns, rows: rows.len() }
    }

    /// The same rows with other `values` in `column`.
    pub fn with(&self, column: usize, values: Vec<f64>) -> Points<'_> {
        let mut columns: Vec<_> = self.slices().into_iter().map(|own| own.map(Cow::from)).collect();
        columns[column] = Some(values.into());
        Points { columns, rows: self.rows }
    }

    /// In these `columns`, makes a gap of each label that the model has never seen, as a condition
    /// must.
    pub fn forget_unseen(&mut self, model: &Model, columns: impl IntoIterator<Item = usize>) {
        for j in columns {
            if let Some(codes) = &mut self.columns[j]
                && let Some(unseen) = model.meanings()[j].labels().map(|labels| labels.len() as f64)
                && codes.contains(&unseen)
            {
                let cells = codes.to_mut().iter_mut().filter(|code| **code == unseen);
                cells.for_each(|code| *code = f64::NAN);
            }
        }
    }
}

impl Query {
    /// The table's values for each column that is given by row or is in `asked`. Unusual rows are
    /// counted.
    pub(super) fn read<'t>(&self, table: &'t Table<'_>, asked: &[usize]) -> Result<Points<'t>> {
        let mut points = Points::blank(&self.model, table.len());
        let mut unseen_rows = Vec::new();
        let columns = self.model.columns().iter().zip(self.model.meanings());
        for (j, (name, meaning)) in columns.enumerate() {
            if self.roles[j] == Role::GivenByRow || asked.contains(&j) {
                let Encoded { values, unseen } = table.needed(name)?.encode(name, meaning)?;
                points.columns[j] = Some(values);
                unseen_rows.extend(unseen);
            }
        }
        unseen_rows.sort_unstable();
        unseen_rows.dedup();
        let unseen = if self.fixes_unseen { table.len() } else { unseen_rows.len() } as u64;
        let slices: Vec<_> = (0..self.roles.len()).map(|j| points.column(j)).collect();
        self.counters.add(Tally { unseen, ..Tally::of_points(&self.model, &slices) });
        points.forget_unseen(&self.model, self.given_by_row());
        Ok(points)
    }
}

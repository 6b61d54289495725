//! Rows in a model's own units and codes.

use polydens::{Column, Meaning, Model, Result, Table};

/// Stands for every label that a model does not have.
const UNSEEN: &str = "\0unseen";

/// One list of values for each of a model's columns, with NaN for a gap.
#[derive(Clone, Debug)]
pub struct Rows {
    pub columns: Vec<Vec<f64>>,
    pub weights: Vec<f64>,
}

impl Rows {
    pub fn unweighted(columns: Vec<Vec<f64>>) -> Self {
        Self { weights: vec![1.0; columns.first().map_or(0, Vec::len)], columns }
    }

    /// Copies of the row `cells`, which differ in having these `values` in `column`.
    pub fn along(cells: &[f64], column: usize, values: &[f64]) -> Self {
        let columns = cells.iter().map(|&cell| vec![cell; values.len()]).collect();
        Self::unweighted(columns).with(column, values.to_vec())
    }

    /// `per_row` draws for each of these rows, in which the model's response and any gaps are new.
    pub fn redrawn(&self, model: &Model, per_row: usize, seed: u64) -> Result<Self> {
        let mut columns = vec![Vec::new(); self.columns.len()];
        for batch in model.query().draws(&self.table(model)?, per_row, seed)? {
            columns.iter_mut().zip(batch.columns()).for_each(|(all, (_, new))| all.extend(new));
        }
        let weights = self.weights.iter().flat_map(|&weight| vec![weight; per_row]).collect();
        Ok(Self { columns, weights })
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn has_gap(&self, row: usize) -> bool {
        self.columns.iter().any(|column| column[row].is_nan())
    }

    pub fn take(&self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let take = |values: &Vec<f64>| rows.clone().map(|row| values[row]).collect();
        Self { columns: self.columns.iter().map(take).collect(), weights: take(&self.weights) }
    }

    /// The same rows with other `values` in `column`.
    pub fn with(mut self, column: usize, values: Vec<f64>) -> Self {
        self.columns[column] = values;
        self
    }

    /// The rows as a query takes them.
    pub fn table(&self, model: &Model) -> Result<Table<'_>> {
        let column = |(j, meaning): (usize, &Meaning)| {
            let meaning = match meaning.labels() {
                Some(labels) if self.columns[j].contains(&(labels.len() as f64)) => {
                    Meaning::Labels(labels.iter().cloned().chain([UNSEEN.into()]).collect())
                }
                _ => meaning.clone(),
            };
            Ok((&model.columns()[j], Column::new(&self.columns[j], meaning)?))
        };
        Table::new(model.meanings().iter().enumerate().map(column).collect::<Result<Vec<_>>>()?)
    }
}

//! What is kept of the data after one pass: a random sample, and each column's extremes.

use std::borrow::Cow;
use std::ops::ControlFlow;

use polydens::{Error, Model, Result, Source, Table};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::rows::Rows;

/// More rows than this would not change a plot.
const MOST_ROWS: usize = 20_000;

/// One row of the data.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its place in the data, from 1.
    pub number: u64,
    pub cells: Vec<f64>,
    weight: f64,
    /// The columns whose label the model does not have, and those labels.
    pub unseen: Vec<(usize, String)>,
}

/// The rows that a page is drawn from.
#[derive(Debug, Default)]
pub struct Sample {
    /// In random order, so that the first few are a sample too.
    pub records: Vec<Record>,
    /// The rows with a column's least or greatest value, which a sample would miss.
    pub extremes: Vec<Record>,
    /// How many rows the data has, not counting those of no weight.
    pub total: u64,
}

impl Sample {
    pub fn read(
        model: &Model,
        source: &dyn Source,
        weights: Option<&String>,
        mut rng: ChaCha8Rng,
    ) -> Result<Self> {
        if let Some(name) = weights.filter(|&name| model.meaning(name).is_some()) {
            return Err(Error::Usage(format!("{name:?} is modelled, so it is not the weights")));
        }
        let names: Vec<String> = model.columns().iter().chain(weights).cloned().collect();
        let (mut sample, mut rows_before) = (Self::default(), 0);
        let mut extremes = vec![[None, None]; model.columns().len()];
        source.scan(&names, &mut |table| {
            let batch = Batch::new(model, table, weights, rows_before)?;
            sample.admit(&batch, &mut rng);
            extremes.iter_mut().enumerate().for_each(|(column, ends)| batch.widen(column, ends));
            rows_before += table.len() as u64;
            Ok(ControlFlow::Continue(()))
        })?;
        if sample.records.is_empty() {
            return Err(Error::Data("there are no rows to show".into()));
        }
        sample.records.shuffle(&mut rng);
        sample.extremes = extremes.into_iter().flatten().flatten().collect();
        Ok(sample)
    }

    /// Vitter's algorithm R, which gives every row so far the same chance to be kept.
    fn admit(&mut self, batch: &Batch<'_>, rng: &mut ChaCha8Rng) {
        for row in batch.weighted_rows() {
            self.total += 1;
            if self.records.len() < MOST_ROWS {
                self.records.push(batch.record(row));
            } else if let slot @ ..MOST_ROWS = rng.random_range(0..self.total) as usize {
                self.records[slot] = batch.record(row);
            }
        }
    }
}

/// The `records` column by column, with the largest weight as 1 so that any can be squared.
pub fn rows_of(records: &[Record], width: usize) -> Rows {
    let column = |j: usize| records.iter().map(|record| record.cells[j]).collect();
    let largest = records.iter().map(|record| record.weight).fold(0.0, f64::max);
    let weights = records.iter().map(|record| record.weight / largest).collect();
    Rows { columns: (0..width).map(column).collect(), weights }
}

/// A batch of the data, in the model's terms.
struct Batch<'a> {
    model: &'a Model,
    table: &'a Table<'a>,
    columns: Vec<Cow<'a, [f64]>>,
    weights: Cow<'a, [f64]>,
    rows_before: u64,
}

impl<'a> Batch<'a> {
    fn new(
        model: &'a Model,
        table: &'a Table<'a>,
        weights_name: Option<&String>,
        rows_before: u64,
    ) -> Result<Self> {
        let read = |(name, meaning): (&String, &polydens::Meaning)| {
            let column = table.get(name).ok_or_else(|| Error::MissingColumn(name.clone()))?;
            column.values_as(name, meaning)
        };
        let columns = model.columns().iter().zip(model.meanings()).map(read);
        let mut weights = Cow::from(vec![1.0; table.len()]);
        if let Some(name) = weights_name {
            weights = read((name, &polydens::Meaning::Number))?;
            if let Some(row) = weights.iter().position(|w| !(0.0..f64::INFINITY).contains(w)) {
                return Err(Error::Cell {
                    row: rows_before + row as u64 + 1,
                    column: name.clone(),
                    value: weights[row],
                    cause: "is not a weight, which is finite and at least 0".into(),
                });
            }
        }
        Ok(Self { model, table, columns: columns.collect::<Result<_>>()?, weights, rows_before })
    }

    fn weighted_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.weights.len()).filter(|&row| self.weights[row] > 0.0)
    }

    fn record(&self, row: usize) -> Record {
        let cells: Vec<f64> = self.columns.iter().map(|column| column[row]).collect();
        let unseen = |j: usize| {
            self.model.meanings()[j].labels().filter(|labels| cells[j] == labels.len() as f64)?;
            Some((j, self.table.get(&self.model.columns()[j])?.text(row)?))
        };
        let unseen = (0..cells.len()).filter_map(unseen).collect();
        let (number, weight) = (self.rows_before + row as u64 + 1, self.weights[row]);
        Record { number, cells, weight, unseen }
    }

    /// Replaces the records of the least and the greatest value where this batch goes further.
    fn widen(&self, column: usize, ends: &mut [Option<Record>; 2]) {
        let values = &self.columns[column];
        for (end, sign) in ends.iter_mut().zip([-1.0, 1.0]) {
            let mut furthest = end.as_ref().map_or(f64::MIN, |record| sign * record.cells[column]);
            let mut found = None;
            for row in self.weighted_rows() {
                if sign * values[row] > furthest {
                    (furthest, found) = (sign * values[row], Some(row));
                }
            }
            *end = found.map(|row| self.record(row)).or(end.take());
        }
    }
}

//! A source's usable rows: bad cells are refused by name, and rows with gaps are left out.

use std::cell::Cell;

use polydens_basis::lanes;
use polydens_estimate::{Rows, Scan, Support, Survey};

use crate::{Error, Result, Source, Table};

/// The rows of a source that have every modelled value, and some weight.
pub(super) struct CompleteRows<'a, S> {
    source: &'a S,
    /// The modelled columns, and then the weights if there are any.
    names: Vec<String>,
    supports: Vec<Support>,
    /// The rows that the last scan left out for gaps.
    incomplete: Cell<u64>,
    /// The rows that the first scan saw.
    seen: Cell<Option<u64>>,
    /// What weights are divided by; with none yet, the first batch that has a weight sets it.
    weight_unit: Cell<Option<f64>>,
}

impl<'a, S: Source> CompleteRows<'a, S> {
    pub fn new(
        source: &'a S,
        modelled: &[String],
        supports: Vec<Support>,
        weights: Option<&str>,
    ) -> Result<Self> {
        let names: Vec<String> =
            modelled.iter().cloned().chain(weights.map(String::from)).collect();
        match names.iter().find(|name| !source.has_column(name)) {
            Some(name) => Err(Error::MissingColumn(name.clone())),
            None => Ok(Self {
                source,
                names,
                supports,
                incomplete: Cell::new(0),
                seen: Cell::new(None),
                weight_unit: Cell::new(Some(1.0)),
            }),
        }
    }

    /// Lets weights of any size be squared. Sketches cannot, since others must share their unit.
    pub fn with_any_weight_unit(self) -> Self {
        Self { weight_unit: Cell::new(None), ..self }
    }

    pub fn incomplete(&self) -> u64 {
        self.incomplete.get()
    }

    /// One pass, after which the rows are known to be enough.
    pub fn survey(&self, mut survey: Survey) -> Result<Survey> {
        self.scan(&mut |rows| survey.add(rows))?;
        let Err(cause) = survey.check() else { return Ok(survey) };
        let mut cause = cause.to_string();
        if self.incomplete() > 0 {
            cause += &format!(" ({} rows had a gap in a modelled column)", self.incomplete());
        }
        Err(match self.names.get(self.supports.len()) {
            Some(weights) => {
                Error::Data(format!("with the weights in column {weights:?}, {cause}"))
            }
            None => Error::Data(cause),
        })
    }

    /// The positions of the batch's usable rows. `passed` rows came before it.
    fn usable(&self, columns: &[&[f64]], passed: u64) -> Result<Vec<usize>> {
        let (modelled, weights) = columns.split_at(self.supports.len());
        let mut kept = Vec::new();
        for row in 0..columns[0].len() {
            let refuse = |j: usize, cause: String| {
                Err(Error::Cell {
                    row: passed + row as u64 + 1,
                    column: self.names[j].clone(),
                    value: columns[j][row],
                    cause,
                })
            };
            match weights.first().map_or(1.0, |weights| weights[row]) {
                0.0 => continue,
                0.0..f64::INFINITY => {}
                _ => {
                    return refuse(
                        modelled.len(),
                        "is no weight: each must be present, finite and not negative".into(),
                    );
                }
            }
            for (j, (column, &(low, high))) in modelled.iter().zip(&self.supports).enumerate() {
                if column[row].is_infinite() {
                    return refuse(j, "is not finite".into());
                } else if column[row] < low || column[row] > high {
                    return refuse(j, format!("is outside the bounds [{low}, {high}]"));
                }
            }
            if modelled.iter().any(|column| column[row].is_nan()) {
                self.incomplete.set(self.incomplete() + 1);
            } else {
                kept.push(row);
            }
        }
        Ok(kept)
    }

    fn rows<'r>(&self, columns: &'r [&'r [f64]]) -> Result<Rows<'r>, polydens_estimate::Error> {
        let (modelled, weights) = columns.split_at(self.supports.len());
        Rows::new(modelled, weights.first().copied())
    }

    fn weight_unit(&self, columns: &[&[f64]]) -> f64 {
        let Some(weights) = columns.get(self.supports.len()) else { return 1.0 };
        if self.weight_unit.get().is_none() {
            let largest = Some(lanes::range(weights).1).filter(|&largest| largest > 0.0);
            self.weight_unit.set(
                largest.map(|largest| if (1e-50..1e50).contains(&largest) { 1.0 } else { largest }),
            );
        }
        self.weight_unit.get().unwrap_or(1.0)
    }

    fn is_in_bounds(&self, columns: &[&[f64]]) -> bool {
        columns.iter().zip(&self.supports).all(|(values, &(low, high))| {
            (low.is_infinite() && high.is_infinite())
                || lanes::count(values, |x| (x < low) | (x > high)) == 0
        })
    }
}

impl<S: Source> Scan for CompleteRows<'_, S> {
    type Error = Error;

    fn scan(
        &self,
        visit: &mut dyn FnMut(Rows<'_>) -> Result<(), polydens_estimate::Error>,
    ) -> Result<()> {
        let mut passed = 0;
        self.incomplete.set(0);
        self.source.scan(&self.names, &mut |batch: &Table<'_>| {
            let columns =
                self.names.iter().map(|name| batch.needed(name)).collect::<Result<Vec<_>>>()?;
            let unit = self.weight_unit(&columns);
            match self.rows(&columns) {
                Ok(rows) if unit == 1.0 && self.is_in_bounds(&columns) => visit(rows)?,
                _ => {
                    let kept = self.usable(&columns, passed)?;
                    let take = |values: &&[f64]| kept.iter().map(|&row| values[row]).collect();
                    let mut taken: Vec<Vec<f64>> = columns.iter().map(take).collect();
                    if let Some(weights) = taken.get_mut(self.supports.len()) {
                        lanes::map(weights, |weight| (weight / unit).max(f64::MIN_POSITIVE));
                    }
                    visit(self.rows(&taken.iter().map(Vec::as_slice).collect::<Vec<_>>())?)?;
                }
            }
            passed += batch.len() as u64;
            Ok(())
        })?;
        match self.seen.replace(Some(passed)) {
            Some(first) if first != passed => Err(Error::Data(format!(
                "the data changed from {first} rows to {passed} while it was read"
            ))),
            _ => Ok(()),
        }
    }
}

//! A source's usable rows, in the estimator's numbers. Bad cells are refused by name.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use polydens_basis::lanes;
use polydens_estimate::{Rows, Scan, Support, Survey};
use rand::distr::Open01;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::table::require_columns;
use crate::{Error, Meaning, Method, Origin, Report, Result, Source, Table};

/// Weights of this size can be squared and summed as they are.
const ORDINARY_WEIGHTS: Range<f64> = 1e-50..1e50;

/// The rows of a source that have some weight, and no more gaps than the estimator can take.
pub(super) struct UsableRows<'a, S> {
    source: &'a S,
    /// The modelled columns, and then the weights if there are any.
    names: Vec<String>,
    meanings: &'a [Meaning],
    supports: Vec<Support>,
    /// Whether a row counts as long as it has one value.
    keeps_gaps: bool,
    /// The seed and the number of a bootstrap replicate.
    bootstrap: Option<(u64, u64)>,
    /// The rows that the last scan left out for gaps.
    incomplete: Cell<u64>,
    /// The rows that the last scan kept in spite of gaps.
    with_gaps: Cell<u64>,
    /// The rows that the first scan saw.
    seen: Cell<Option<u64>>,
    /// What weights are divided by; with none yet, the first batch that has a weight sets it.
    weight_unit: Cell<Option<f64>>,
}

impl<'a, S: Source> UsableRows<'a, S> {
    pub fn new(
        source: &'a S,
        modelled: &[String],
        meanings: &'a [Meaning],
        supports: Vec<Support>,
        weights: Option<&str>,
    ) -> Result<Self> {
        let names: Vec<String> =
            modelled.iter().cloned().chain(weights.map(String::from)).collect();
        require_columns(source, &names)?;
        Ok(Self {
            source,
            names,
            meanings,
            keeps_gaps: false,
            bootstrap: None,
            supports,
            incomplete: Cell::new(0),
            with_gaps: Cell::new(0),
            seen: Cell::new(None),
            weight_unit: Cell::new(Some(1.0)),
        })
    }

    /// Lets weights of any size be squared. Sketches cannot, since others must share their unit.
    pub fn with_any_weight_unit(self) -> Self {
        Self { weight_unit: Cell::new(None), ..self }
    }

    pub fn keeping_gaps(self) -> Self {
        Self { keeps_gaps: true, ..self }
    }

    /// Multiplies each row's weight by an exponential draw, as the Bayesian bootstrap does.
    pub fn bootstrapped(self, seed: u64, replicate: u64) -> Self {
        Self { bootstrap: Some((seed, replicate)), ..self }
    }

    pub fn is_bootstrapped(&self) -> bool {
        self.bootstrap.is_some()
    }

    /// What a model records of the rows behind a `survey`.
    pub fn origin(&self, survey: &Survey) -> Origin {
        let (rows, effective_rows) = (survey.rows(), survey.effective_rows());
        Origin::Rows { rows, effective_rows, incomplete_rows: self.incomplete() }
    }

    /// The report of a fit that `used` so many of the surveyed rows.
    pub fn report(&self, method: Method, survey: &Survey, used: usize) -> Report {
        Report {
            sampled_rows: Some(used as u64).filter(|&sampled| sampled < survey.rows()),
            rows_with_gaps: self.with_gaps.get(),
            ..Report::new(method.to_string(), self.origin(survey))
        }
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
                    return refuse(
                        j,
                        describe_outside(column[row], (low, high), &self.meanings[j]),
                    );
                }
            }
            let gaps = modelled.iter().filter(|column| column[row].is_nan()).count();
            if gaps == modelled.len() || gaps > 0 && !self.keeps_gaps {
                self.incomplete.update(|count| count + 1);
            } else {
                self.with_gaps.update(|count| count + u64::from(gaps > 0));
                kept.push(row);
            }
        }
        Ok(kept)
    }

    /// The modelled columns of a batch, and then its weights if there are any.
    fn encode<'t>(&self, batch: &'t Table<'_>) -> Result<Vec<Cow<'t, [f64]>>> {
        let meanings = self.meanings.iter().chain([&Meaning::Number]);
        let column = |(name, meaning): (&String, _)| batch.needed(name)?.values_as(name, meaning);
        self.names.iter().zip(meanings).map(column).collect()
    }

    fn weight_unit(&self, columns: &[&[f64]]) -> f64 {
        let Some(weights) = columns.get(self.supports.len()) else { return 1.0 };
        if self.weight_unit.get().is_none() {
            let largest = Some(lanes::range(weights).1).filter(|&largest| largest > 0.0);
            let unit = |largest| if ORDINARY_WEIGHTS.contains(&largest) { 1.0 } else { largest };
            self.weight_unit.set(largest.map(unit));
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

fn describe_outside(value: f64, (low, high): Support, meaning: &Meaning) -> String {
    if !meaning.is_temporal() {
        return format!("is outside the bounds [{low}, {high}]");
    }
    let (side, end) = if value < low { ("before", low) } else { ("after", high) };
    format!("is {}, which is {side} the bound {}", meaning.show(value), meaning.show(end))
}

impl<S: Source> Scan for UsableRows<'_, S> {
    type Error = Error;

    fn scan(
        &self,
        visit: &mut dyn FnMut(Rows<'_>) -> Result<(), polydens_estimate::Error>,
    ) -> Result<()> {
        let mut passed = 0;
        let mut bootstrap = self.bootstrap.map(|(seed, replicate)| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            // Draws of rows take their streams from 0 upwards.
            rng.set_stream(!replicate);
            rng
        });
        self.incomplete.set(0);
        self.with_gaps.set(0);
        self.source.scan(&self.names, &mut |batch: &Table<'_>| {
            let encoded = self.encode(batch)?;
            let columns: Vec<&[f64]> = encoded.iter().map(AsRef::as_ref).collect();
            let unit = self.weight_unit(&columns);
            let (modelled, weights) = columns.split_at(self.supports.len());
            match Rows::new(modelled, weights.first().copied()) {
                Ok(rows) if unit == 1.0 && bootstrap.is_none() && self.is_in_bounds(&columns) => {
                    visit(rows)?;
                }
                _ => {
                    let kept = self.usable(&columns, passed)?;
                    let take = |values: &&[f64]| kept.iter().map(|&row| values[row]).collect();
                    let taken: Vec<Vec<f64>> = modelled.iter().map(take).collect();
                    let mut weights: Option<Vec<f64>> = weights.first().map(take);
                    if let Some(weights) = &mut weights {
                        lanes::map(weights, |weight| (weight / unit).max(f64::MIN_POSITIVE));
                    }
                    if let Some(rng) = &mut bootstrap {
                        let weights = weights.get_or_insert_with(|| vec![1.0; kept.len()]);
                        for weight in weights {
                            let factor = -rng.sample::<f64, _>(Open01).ln();
                            *weight = (*weight * factor).max(f64::MIN_POSITIVE);
                        }
                    }
                    let taken: Vec<&[f64]> = taken.iter().map(Vec::as_slice).collect();
                    visit(Rows::with_gaps(&taken, weights.as_deref())?)?;
                }
            }
            passed += batch.len() as u64;
            Ok(ControlFlow::Continue(()))
        })?;
        match self.seen.replace(Some(passed)) {
            Some(first) if first != passed => Err(Error::Data(format!(
                "the data changed from {first} rows to {passed} while it was read"
            ))),
            _ => Ok(()),
        }
    }
}

//! The values that stand in for an ensemble's missing covariates, so that they can be averaged out.

use std::mem::take;

use crate::inversion::Precision;
use crate::workspace::Rows;
use crate::{Conditional, Error, Series};

/// The stand-ins are a Korobov lattice: this prime, and a primitive root that spreads it evenly.
const COUNT: usize = 61;
const ROOT: usize = 17;

/// For each row, equally likely values of the missing covariates given the others.
#[derive(Debug)]
pub(crate) struct StandIns {
    /// The covariates that are given, and then the missing ones.
    pub covariates: Vec<usize>,
    /// Each missing one given all before it. There is at least one.
    steps: Vec<Conditional>,
}

impl StandIns {
    /// Under the covariates' `model`, for all columns but the `response` and the `given`, if any.
    pub fn new(model: &Series, response: usize, given: &[usize]) -> Result<Option<Self>, Error> {
        let covariates = [given, &model.others(&[given, &[response]].concat())].concat();
        let step = |k: usize| model.conditional(covariates[k], &covariates[..k]);
        let steps: Vec<_> = (given.len()..covariates.len()).map(step).collect::<Result<_, _>>()?;
        Ok((!steps.is_empty()).then_some(Self { covariates, steps }))
    }

    /// Calls `visit` with each stand-in in the tables of `series`, or just once if there are none.
    pub fn for_each(
        stand_ins: Option<&Self>,
        series: &Series,
        rows: &mut Rows,
        mut visit: impl FnMut(&mut Rows),
    ) {
        let Some(stand_ins) = stand_ins else { return visit(rows) };
        for index in 0..COUNT {
            stand_ins.put(index, rows);
            stand_ins.covariates.iter().for_each(|&column| series.tabulate(column, rows));
            visit(rows);
        }
    }

    /// Writes the missing covariates' standardised values.
    fn put(&self, mut index: usize, rows: &mut Rows) {
        let (first, mut curves) = (&self.steps[0], take(&mut rows.stand_in_curves));
        first.given.iter().for_each(|&column| first.series.tabulate(column, rows));
        for step in &self.steps {
            let space = step.prepare(rows, &mut curves);
            let values = rows.standard.column_mut(step.column);
            values.fill((index as f64 + 0.5) / COUNT as f64);
            space.invert(&mut curves, values, Precision::Full);
            step.series.tabulate(step.column, rows);
            index = index * ROOT % COUNT;
        }
        rows.stand_in_curves = curves;
    }
}

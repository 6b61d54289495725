//! Drawing rows, one column at a time from its conditional on those before it.

use polydens_basis::Block;
use rand::distr::Open01;
use rand::{Rng, RngExt};

use crate::curve::Curve;
use crate::curves::{CurveSpace, Curves};
use crate::ensemble::Company;
use crate::inversion::{Brackets, Precision};
use crate::workspace::blocks;
use crate::{Conditional, Error, Form, Series, Workspace, checks};

/// Draws of some columns given others.
///
/// A signed series draws each column from the positive part of its conditional, renormalised.
#[derive(Debug)]
pub struct Sampler {
    series: Series,
    given: Vec<usize>,
    steps: Vec<Conditional>,
    /// Whether all steps are of one series. An ensemble's covariates have other orders.
    shares_tables: bool,
}

impl Series {
    /// Plans draws of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn sampler(&self, of: &[usize], given: &[usize]) -> Result<Sampler, Error> {
        self.sampler_with(Company::default(), of, given)
    }

    /// The same, where each conditional is averaged with that of its `company`.
    pub(crate) fn sampler_with(
        &self,
        company: Company,
        of: &[usize],
        given: &[usize],
    ) -> Result<Sampler, Error> {
        self.distinct(of, given)?;
        let step = |k: usize| {
            let given = [given, &of[..k]].concat();
            match company.model_of(of[k]) {
                Some(covariates) => covariates.conditional(of[k], &given),
                None => self.conditional_with(company, of[k], &given),
            }
        };
        let steps = (0..of.len()).map(step).collect::<Result<_, _>>()?;
        Ok(Sampler {
            series: self.clone(),
            given: given.to_vec(),
            steps,
            shares_tables: company.is_empty(),
        })
    }
}

impl Sampler {
    /// Overwrites the drawn columns of `columns`, reading the given ones.
    ///
    /// # Errors
    ///
    /// If a given column holds a NaN, or the lengths disagree.
    pub fn fill<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let drawn = self.steps.iter().map(|step| step.column);
        let len = checks::drawn_rows(self.series.axes().len(), columns, drawn, &self.given)?;

        let Workspace { rows, curves, curve, .. } = workspace;
        let mut uniform = || rng.sample(Open01);
        for span in blocks(len, Block::ROWS) {
            self.series.load(columns, &self.given, span.clone(), rows);
            for (k, step) in self.steps.iter().enumerate() {
                if !self.shares_tables {
                    step.given.iter().for_each(|&column| step.series.tabulate(column, rows));
                }
                let space = step.prepare_draw(rows, curves, &mut uniform);
                let drawn = rows.standard.column_mut(step.column);
                drawn.fill_with(&mut uniform);
                match self.series.form() {
                    Form::Squared { .. } => space.invert(curves, drawn, Precision::Draw),
                    Form::Signed => invert_positive_part(space, curves, curve, drawn),
                }
                let out = &mut columns[step.column].as_mut()[span.clone()];
                out.iter_mut().zip(drawn).for_each(|(x, u)| *x = space.axis.restore(*u));
                if k + 1 < self.steps.len() {
                    self.series.tabulate(step.column, rows);
                }
            }
        }
        Ok(())
    }
}

fn invert_positive_part(
    space: &CurveSpace,
    curves: &mut Curves,
    curve: &mut Curve,
    values: &mut [f64],
) {
    Curve::write_grid(space, &mut curve.grid);
    let (start, end) = space.axis.reference().extent();
    let mut brackets = Brackets::new(values.len(), Precision::Draw);
    for (row, &p) in values.iter().enumerate() {
        curve.load(space, curves, row);
        let mut wanted = p * curve.find_pieces(space, 0.0, |_| 1.0);
        brackets.set(row, p, (start, 0.0), (end, 1.0));
        for &[low, high] in &curve.pieces {
            brackets.set(row, (low.1 + wanted).min(high.1), low, high);
            wanted -= high.1 - low.1;
            if wanted <= 0.0 {
                break;
            }
        }
    }
    brackets.solve(space, curves, values);
}

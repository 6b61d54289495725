//! Joint, marginal and conditional densities.

use polydens_basis::{Block, lanes};

use crate::ensemble::Company;
use crate::factor::{Divisor, Factor};
use crate::stand_ins::StandIns;
use crate::workspace::{Rows, blocks};
use crate::{Error, Form, Series, Workspace};

/// The density of some columns given others.
#[derive(Debug)]
pub struct Density {
    series: Series,
    of: Vec<usize>,
    given: Vec<usize>,
    /// `None` for a series in one column, which Clenshaw's recurrence sums with no table.
    joint: Option<Factor>,
    divisor: Divisor,
    /// The same of each other series that it is averaged with.
    others: Vec<(Factor, Divisor)>,
    stand_ins: Option<StandIns>,
}

impl Series {
    /// Plans the density of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn density(&self, of: &[usize], given: &[usize]) -> Result<Density, Error> {
        self.density_with(Company::default(), of, given)
    }

    /// The same, averaged with its `company`.
    pub(crate) fn density_with(
        &self,
        company: Company,
        of: &[usize],
        given: &[usize],
    ) -> Result<Density, Error> {
        self.distinct(of, given)?;
        let (others, stand_ins) = (company.others(), company.stand_ins(of, given)?);
        let filled = stand_ins.as_ref().map_or(given, |stand_ins| &stand_ins.covariates);
        let read = self.distinct(of, filled)?;
        let alone = self.axes().len() == 1 && of.len() == 1 && others.is_empty();
        let (given, filled, others) =
            if of.is_empty() { Default::default() } else { (given, filled, others) };
        let other = |series| (Factor::new(series, &read), Divisor::new(series, filled));
        Ok(Density {
            series: self.clone(),
            of: of.to_vec(),
            given: given.to_vec(),
            joint: (!alone && !of.is_empty()).then(|| Factor::new(self, &read)),
            divisor: Divisor::new(self, filled),
            others: others.iter().map(other).collect(),
            stand_ins,
        })
    }
}

impl Density {
    /// Writes each row's log density, and returns how many rows have a negative density.
    ///
    /// Those rows, which only a signed series has, get −∞, as do rows outside the support.
    ///
    /// # Errors
    ///
    /// If a column that is read holds a NaN, or is not as long as `out`.
    pub fn log_pdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        let signed = self.series.form() == Form::Signed;
        self.evaluate(points, out, workspace, |logs, factors| {
            if signed {
                lanes::update(
                    logs,
                    factors,
                    #[inline(always)]
                    |log, h| log + lanes::ln(h.max(0.0)),
                );
            } else {
                lanes::update(
                    logs,
                    factors,
                    #[inline(always)]
                    |log, h| log + lanes::ln_normal(h),
                );
            }
        })
    }

    /// Writes each row's density, and returns how many are negative.
    ///
    /// # Errors
    ///
    /// As [`log_pdf`](Self::log_pdf).
    pub fn pdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        // In logs, because a huge factor can meet a reference that underflows.
        self.evaluate(points, out, workspace, |logs, factors| {
            lanes::update(
                logs,
                factors,
                #[inline(always)]
                |log, h| log + lanes::ln(h.abs()),
            );
            lanes::update(
                logs,
                factors,
                #[inline(always)]
                |log, h| lanes::exp(log).copysign(h) + 0.0,
            );
        })
    }

    /// `finish` joins a block's log reference densities with their polynomial factors.
    fn evaluate(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        Workspace { rows, values, .. }: &mut Workspace,
        finish: impl Fn(&mut [f64], &[f64]),
    ) -> Result<usize, Error> {
        let series = &self.series;
        series.check_points(points, &self.of, out.len())?;
        series.check_points(points, &self.given, out.len())?;
        let mut negative = 0;
        for span in blocks(out.len(), Block::ROWS) {
            series.load(points, &self.given, span.clone(), rows);
            let out = &mut out[span.clone()];
            out.fill(0.0);
            for &column in &self.of {
                let (x, u) = (&points[column][span.clone()], rows.standard.column_mut(column));
                series.axes()[column].standardise_and_score(x, u, out);
            }

            values.reshape(span.len(), 1);
            let factor = values.column_mut(0);
            if let Some(joint) = &self.joint {
                self.of.iter().for_each(|&column| series.tabulate(column, rows));
                self.average(joint, rows, factor);
            } else if self.of.is_empty() {
                factor.fill(1.0);
            } else {
                series.keep_in_reach(0, rows);
                series.basis(0).series_at(series.scaled(), rows.standard.column(0), factor);
                series.form().apply(factor);
            }
            if series.form() == Form::Signed {
                negative += lanes::count(factor, |factor| factor < 0.0);
            }
            finish(out, factor);
        }
        Ok(negative)
    }

    /// Writes the mean conditional factor over the series, and over any stand-ins.
    fn average(&self, joint: &Factor, rows: &mut Rows, factors: &mut [f64]) {
        let mut count = 0.0;
        StandIns::for_each(self.stand_ins.as_ref(), &self.series, rows, |rows| {
            let others = self.others.iter().map(|(joint, divisor)| (joint, divisor));
            for (joint, divisor) in std::iter::once((joint, &self.divisor)).chain(others) {
                count += 1.0;
                if count == 1.0 {
                    joint.evaluate(rows, factors);
                    divisor.divide(rows, factors);
                    continue;
                }
                let (own, share) = (&mut [0.0; Block::ROWS][..factors.len()], f64::recip(count));
                joint.evaluate(rows, own);
                divisor.divide(rows, own);
                lanes::update(factors, own, move |mean, own| (own - mean).mul_add(share, mean));
            }
        });
    }
}

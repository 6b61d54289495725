//! Joint, marginal and conditional densities.

use std::mem::swap;
use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::Scratch;
use super::evidence::{Evidence, log_sum};
use crate::mixture::{Domain, Mixture};
use crate::workspace::blocks;
use crate::{Error, Workspace, checks};

/// The log density of a constant column at any other value.
const LOG_SURPRISE: f64 = -25.0;

/// The density of some columns given others.
#[derive(Debug)]
pub struct Density {
    of: Vec<usize>,
    given: Evidence,
    /// Of all the columns read, but for the closed-form links that `given` has too.
    joint: Evidence,
}

impl Mixture {
    /// Plans the density of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn density(&self, of: &[usize], given: &[usize]) -> Result<Density, Error> {
        let read = checks::distinct(self.domains().len(), of, given)?;
        let (given, mut joint) =
            (Evidence::tabulated(self, given), Evidence::tabulated(self, &read));
        for (joint, given) in joint.parts.iter_mut().zip(&given.parts) {
            joint.route.direct.retain(|step| given.route.direct.binary_search(step).is_err());
        }
        Ok(Density { of: of.to_vec(), given, joint })
    }
}

impl Density {
    /// Writes each row's log density, which is −∞ only outside a column's domain.
    ///
    /// Returns how many rows have a negative density, which for a mixture is none.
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
        let domains = self.given.mixture.domains();
        checks::points(domains.len(), points, &self.joint.observed, out.len())?;
        for span in blocks(out.len(), Block::ROWS) {
            let out = &mut out[span.clone()];
            self.answer(points, span.clone(), &mut workspace.mixture, out);
            for &column in &self.of {
                add_domain(domains[column], &points[column][span.clone()], out);
            }
        }
        Ok(0)
    }

    /// Writes each row's density, and returns 0.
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
        let negative = self.log_pdf(points, out, workspace)?;
        lanes::map(out, lanes::exp);
        Ok(negative)
    }

    /// Writes the log density of one block, with every value held to its domain.
    pub(super) fn answer(
        &self,
        points: &[&[f64]],
        span: Range<usize>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        let (Self { of, given, joint }, Scratch { rows, logs: [joints, answers], .. }) =
            (self, scratch);
        if of.iter().all(|&column| matches!(given.mixture.domains()[column], Domain::Constant(_))) {
            return out.fill(0.0);
        }
        given.load(points, span.clone(), rows);
        rows.warped.log_slopes.fill(out.len(), given.mixture.frames().len(), 0.0);
        rows.warped.add(&given.mixture, points, of, span);
        joints.reshape(out.len(), joint.parts.len());
        for (k, part) in joint.parts.iter().enumerate() {
            given.score(k, rows);
            let slopes = rows.warped.log_slopes.column(part.frame);
            lanes::combine(joints.column_mut(k), rows.logs.column(k), slopes, |_, log, slope| {
                log + slope
            });
            let site = joint.site(k, &rows.warped, 0);
            rows.tools.walker.score(site.chain, site.route, site.warped, joints.column_mut(k));
        }
        for evidence in [given, joint] {
            evidence.integrate_block(rows);
            swap(&mut rows.logs, joints);
        }

        answers.reshape(out.len(), joint.pools.len());
        out.fill(0.0);
        for (index, pool) in joint.pools.iter().enumerate() {
            let (answer, log_weight) = (answers.column_mut(index), pool.weight.ln());
            log_sum(joints, pool.parts.clone(), answer);
            if !given.observed.is_empty() {
                log_sum(&rows.logs, pool.parts.clone(), out);
            }
            lanes::update(answer, out, move |joint, given| joint - given + log_weight);
        }
        log_sum(answers, 0..answers.columns(), out);
    }
}

/// Adds what a column's domain says of each value.
fn add_domain(domain: Domain, values: &[f64], logs: &mut [f64]) {
    let (low, high) = domain.bounds();
    let outside = if low == high { LOG_SURPRISE } else { f64::NEG_INFINITY };
    lanes::update(logs, values, move |log, x| {
        let log = if (x < low) | (x > high) { log + outside } else { log };
        if x.is_finite() { log } else { f64::NEG_INFINITY }
    });
}

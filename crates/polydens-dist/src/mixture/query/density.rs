//! Joint, marginal and conditional densities.

use std::mem::swap;
use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::Scratch;
use super::evidence::{Evidence, Rows};
use super::logs::{log_sum, normalise};
use crate::mixture::strand::Pool;
use crate::mixture::{Domain, Labels, Mixture};
use crate::workspace::blocks;
use crate::{Error, Workspace, checks};

/// The log density of a constant column at any other value.
const LOG_SURPRISE: f64 = -25.0;

/// The density of some columns given others.
///
/// A label or a heap counts by its probability, and a value on a grid by that over the step.
#[derive(Debug)]
pub struct Density {
    of: Vec<usize>,
    given: Evidence,
    /// Of all the columns read.
    joint: Evidence,
    method: Method,
}

/// How the joint density is divided by that of the given columns.
#[derive(Clone, Copy, Debug)]
enum Method {
    /// Their parts pair off, and the joint leaves out the closed-form links that both have.
    Paired,
    /// Each is evaluated on its own.
    Apart,
    /// The label in this column is all that is asked about. The joint density of each class is
    /// divided by their sum, so that integration cannot take the probabilities' sum off 1.
    Classes(usize),
}

impl Mixture {
    /// Plans the density of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn density(&self, of: &[usize], given: &[usize]) -> Result<Density, Error> {
        let read = checks::distinct(self.domains().len(), of, given)?;
        let (given, mut joint) = (Evidence::for_mass(self, given), Evidence::for_mass(self, &read));
        let paired = !given.has_cases() && !joint.has_cases();
        let closed = paired && given.is_closed() && joint.is_closed();
        let varying: Vec<usize> =
            of.iter().copied().filter(|&j| self.domains()[j].varies()).collect();
        let method = match varying[..] {
            [column] if !closed && matches!(self.domains()[column], Domain::Labels(_)) => {
                Method::Classes(column)
            }
            _ if paired => Method::Paired,
            _ => Method::Apart,
        };
        if let Method::Paired = method {
            for (joint, given) in joint.parts.iter_mut().zip(&given.parts) {
                joint.route.direct.retain(|step| given.route.direct.binary_search(step).is_err());
            }
        }
        Ok(Density { of: of.to_vec(), given, joint, method })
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
                add_domain(&domains[column], &points[column][span.clone()], out);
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
        let (Self { of, given, joint, method }, Scratch { rows, logs: [joints, answers], .. }) =
            (self, scratch);
        let mixture = &given.mixture;
        if !of.iter().any(|&column| mixture.domains()[column].varies()) {
            return out.fill(0.0);
        }
        given.load(points, span.clone(), &mut rows.warped);
        match *method {
            Method::Paired => {
                given.start(rows);
                rows.warped.log_stretches.fill(out.len(), mixture.frames().len(), 0.0);
                rows.warped.add(mixture, points, of, span);
                self.evaluate_in_pairs(rows, joints);
            }
            Method::Apart => {
                given.evaluate(rows);
                swap(&mut rows.logs, joints);
                rows.warped.add(mixture, points, of, span);
                joint.evaluate(rows);
                swap(&mut rows.logs, joints);
            }
            Method::Classes(column) => {
                if let Domain::Labels(labels) = &mixture.domains()[column] {
                    self.evaluate_classes(column, labels, rows, joints);
                    self.choose_classes(labels, &points[column][span], joints, out);
                }
                return;
            }
        }

        answers.reshape(out.len(), joint.pools.len());
        out.fill(0.0);
        for (index, (pool, given_pool)) in joint.pools.iter().zip(&given.pools).enumerate() {
            let (answer, log_weight) = (answers.column_mut(index), pool.weight.ln());
            log_sum(joints, pool.parts.clone(), answer);
            if !given.observed.is_empty() {
                log_sum(&rows.logs, given_pool.parts.clone(), out);
            }
            lanes::update(answer, out, move |joint, given| joint - given + log_weight);
        }
        log_sum(answers, 0..answers.columns(), out);
    }

    /// Completes the given columns' logs in `rows`, and writes those of the `joints`.
    fn evaluate_in_pairs(&self, rows: &mut Rows, joints: &mut Block) {
        let Self { given, joint, .. } = self;
        joints.reshape(rows.logs.rows(), joint.parts.len());
        for (k, part) in joint.parts.iter().enumerate() {
            given.score(k, rows);
            let stretches = rows.warped.log_stretches.column(part.frame);
            let shift = part.log_weight - given.parts[k].log_weight;
            lanes::combine(
                joints.column_mut(k),
                rows.logs.column(k),
                stretches,
                |_, log, stretch| log + stretch + shift,
            );
            rows.tools.walker.score(joint.site(k, &rows.warped, 0), joints.column_mut(k));
        }
        for evidence in [given, joint] {
            evidence.integrate_block(rows);
            swap(&mut rows.logs, joints);
        }
    }

    /// Writes the log of the joint density with each class, one pool's after another.
    fn evaluate_classes(&self, column: usize, labels: &Labels, rows: &mut Rows, logs: &mut Block) {
        let (pools, classes) = (&self.joint.pools, labels.classes());
        logs.reshape(rows.warped.log_stretches.rows(), pools.len() * classes);
        for class in 0..classes {
            rows.warped.assume(column, class as f64);
            self.joint.evaluate(rows);
            for (index, pool) in pools.iter().enumerate() {
                log_sum(&rows.logs, pool.parts.clone(), logs.column_mut(index * classes + class));
            }
        }
    }

    /// Writes the log probability of each row's code, from the `logs` of all classes.
    fn choose_classes(&self, labels: &Labels, codes: &[f64], logs: &Block, out: &mut [f64]) {
        let shares = &mut [0.0; Labels::MAX_CLASSES][..labels.classes()];
        for (row, (out, &code)) in out.iter_mut().zip(codes).enumerate() {
            let reading = labels.read(code);
            let share = |(index, pool): (usize, &Pool)| {
                let first = index * shares.len();
                (0..shares.len()).for_each(|class| shares[class] = logs.column(first + class)[row]);
                normalise(shares);
                pool.weight * shares[reading.middle as usize]
            };
            let is_seen = reading.middle != Labels::NO_CLASS;
            let share =
                if is_seen { self.joint.pools.iter().enumerate().map(share).sum() } else { 1.0 };
            *out = f64::ln(share) + reading.stretch.ln();
        }
    }
}

/// Adds what a column's domain says of each value.
fn add_domain(domain: &Domain, values: &[f64], logs: &mut [f64]) {
    let (low, high) = domain.bounds();
    let outside = if low == high { LOG_SURPRISE } else { f64::NEG_INFINITY };
    lanes::update(logs, values, move |log, x| {
        let log = if (x < low) | (x > high) { log + outside } else { log };
        if x.is_finite() { log } else { f64::NEG_INFINITY }
    });
}

//! Joint, marginal and conditional densities of a mixture.

use polydens_basis::{Block, lanes};

use super::pool::{Pool, log_sum};
use super::route::Route;
use super::{Domain, Mixture, Scratch};
use crate::workspace::blocks;
use crate::{Error, Workspace, checks};

/// The log density of a constant column at any other value.
const LOG_SURPRISE: f64 = -25.0;

/// The density of some columns given others.
#[derive(Debug)]
pub struct Density {
    mixture: Mixture,
    of: Vec<usize>,
    given: Vec<usize>,
    pools: Vec<Pool<[Route; 2]>>,
}

impl Mixture {
    /// Plans the density of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn density(&self, of: &[usize], given: &[usize]) -> Result<Density, Error> {
        let read = checks::distinct(self.domains().len(), of, given)?;
        let pools = self.pools(|chain| {
            let (first, mut second) = (Route::new(chain, given), Route::new(chain, &read));
            second.direct.retain(|step| !first.direct.contains(step));
            [first, second]
        });
        let closed = pools
            .iter()
            .flat_map(|pool| &pool.parts)
            .flat_map(|part| &part.plan)
            .all(|route| route.hidden.is_empty());
        Error::unless(closed, "this density needs integration")?;
        Ok(Density { mixture: self.clone(), of: of.to_vec(), given: given.to_vec(), pools })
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
        let domains = self.mixture.domains();
        checks::points(domains.len(), points, &self.of, out.len())?;
        checks::points(domains.len(), points, &self.given, out.len())?;
        for span in blocks(out.len(), Block::ROWS) {
            let scratch = &mut workspace.mixture;
            scratch.warped.load(&self.mixture, points, [&self.of, &self.given], span.clone());
            let out = &mut out[span.clone()];
            self.answer(scratch, out);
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

    fn answer(&self, scratch: &mut Scratch, out: &mut [f64]) {
        let Scratch { warped, walker, logs: [evidence, joint, answers] } = scratch;
        answers.reshape(out.len(), self.pools.len());
        for (index, pool) in self.pools.iter().enumerate() {
            evidence.reshape(out.len(), pool.parts.len());
            joint.reshape(out.len(), pool.parts.len());
            for (k, part) in pool.parts.iter().enumerate() {
                let (chain, log_weight) = (self.mixture.chain(part), part.log_weight);
                let (values, slopes) = (&warped.values[part.frame], &warped.log_slopes[part.frame]);
                let (evidence, joint) = (evidence.column_mut(k), joint.column_mut(k));
                lanes::update(evidence, slopes.column(1), move |_, slope| slope + log_weight);
                walker.observe(chain, &part.plan[0].direct, values, evidence);
                lanes::combine(joint, evidence, slopes.column(0), |_, log, slope| log + slope);
                walker.observe(chain, &part.plan[1].direct, values, joint);
            }
            let (answer, log_weight) = (answers.column_mut(index), pool.weight.ln());
            log_sum(joint, answer);
            if self.given.is_empty() {
                out.fill(0.0)
            } else {
                log_sum(evidence, out)
            }
            lanes::update(answer, out, move |joint, evidence| joint - evidence + log_weight);
        }
        log_sum(answers, out);
    }
}

/// Adds what a column's domain says of each value.
fn add_domain(domain: Domain, values: &[f64], logs: &mut [f64]) {
    let (low, high, outside) = match domain {
        Domain::Range { low, high } => (low, high, f64::NEG_INFINITY),
        Domain::Constant(value) => (value, value, LOG_SURPRISE),
    };
    lanes::update(logs, values, move |log, x| {
        let log = if (x < low) | (x > high) { log + outside } else { log };
        if x.is_finite() { log } else { f64::NEG_INFINITY }
    });
}

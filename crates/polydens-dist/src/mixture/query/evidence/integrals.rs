//! One row's integrals: read from margins where those will do, and else grown as clouds.

use super::{Evidence, Part, Rows};
use crate::mixture::integral::{Cloud, Estimate};
use crate::mixture::query::logs::normalise;
use crate::mixture::strand::Pool;

/// Margins answer for a row unless the variance of its log is above `variance`. Clouds of this
/// `grain` then take their place.
struct Tolerance {
    variance: f64,
    grain: f64,
}

/// What is known of each part's integral at one row.
#[derive(Debug, Default)]
pub struct Integrals {
    estimates: Vec<Estimate>,
    logs: Vec<f64>,
    /// The parts of one pool that need a cloud.
    open: Vec<usize>,
}

impl Evidence {
    /// Adds one row's integrals to its logs, and sets its shares.
    pub(super) fn integrate(&self, row: usize, rows: &mut Rows) {
        let count = self.parts.len();
        rows.clouds.resize_with(rows.clouds.len().max(count), Cloud::default);
        rows.shares.resize(count, 0.0);
        rows.integrals.estimates.resize(count, Estimate::default());
        rows.integrals.logs.resize(count, 0.0);
        for pool in &self.pools {
            self.look_up(pool, row, rows);
            self.grow(pool, row, rows);
            for k in pool.parts.clone() {
                rows.logs.column_mut(k)[row] += rows.integrals.logs[k];
                rows.shares[k] *= pool.weight;
            }
        }
    }

    /// Reads any margins, and lists the parts that are left open.
    fn look_up(&self, pool: &Pool, row: usize, rows: &mut Rows) {
        let Integrals { estimates, logs, open } = &mut rows.integrals;
        open.clear();
        for k in pool.parts.clone() {
            let part = &self.parts[k];
            estimates[k] = match &part.margin {
                Some(margin) => {
                    margin.estimate(self.site(k, &rows.warped, row), &mut rows.tools.walker)
                }
                None => Estimate::default(),
            };
            logs[k] = estimates[k].log;
            open.extend((part.margin.is_none() && !part.route.is_closed()).then_some(k));
        }
        if !open.is_empty() {
            return;
        }
        share_out(pool, row, rows);
        let (Integrals { estimates, open, .. }, shares) = (&mut rows.integrals, &rows.shares);
        let (mut variance, mut remote, mut most) = (0.0, 0.0, 0.0);
        for k in pool.parts.clone() {
            variance += shares[k] * shares[k] * estimates[k].variance;
            remote += if estimates[k].is_remote { shares[k] } else { 0.0 };
            most += shares[k] * Tolerance::of(&self.parts[k]).variance;
        }
        if (variance + remote * remote) * pool.weight.sqrt() > most {
            let is_sure = |own: Estimate| own.variance <= most && !own.is_remote;
            open.extend(pool.parts.clone().filter(|&k| !is_sure(estimates[k])));
        }
    }

    /// Grows the open parts' clouds, spending points where they matter.
    fn grow(&self, pool: &Pool, row: usize, rows: &mut Rows) {
        let open = std::mem::take(&mut rows.integrals.open);
        for &k in &open {
            rows.clouds[k].begin(self.site(k, &rows.warped, row), &mut rows.tools);
        }
        let mut growing = !open.is_empty();
        while std::mem::take(&mut growing) {
            for &k in &open {
                // A cloud can miss an explanation that the draws have found.
                let least =
                    self.parts[k].margin.as_ref().map(|_| rows.integrals.estimates[k].least());
                rows.integrals.logs[k] = rows.clouds[k].log_mass().max(least.unwrap_or(f64::MIN));
            }
            share_out(pool, row, rows);
            for &k in &open {
                let (part, site) = (&self.parts[k], self.site(k, &rows.warped, row));
                let grain = part.margin.as_ref().map_or(part.grain, |_| Tolerance::of(part).grain);
                // The pools' errors are averaged, so each may be coarser than the whole.
                let grain = grain / pool.weight.sqrt();
                growing |= rows.clouds[k].refine(site, &mut rows.tools, rows.shares[k], grain);
            }
        }
        rows.integrals.open = open;
    }
}

impl Tolerance {
    fn of(part: &Part) -> Self {
        match part.route.hidden.len() {
            ..=2 => Self { variance: 0.003, grain: 4e-3 },
            // Here a cloud is the rougher, and is kept for rows that the draws hardly reach.
            _ => Self { variance: 0.25, grain: 0.02 },
        }
    }
}

/// Sets each part's share of its pool.
fn share_out(pool: &Pool, row: usize, Rows { logs, shares, integrals, .. }: &mut Rows) {
    pool.parts.clone().for_each(|k| shares[k] = logs.column(k)[row] + integrals.logs[k]);
    normalise(&mut shares[pool.parts.clone()]);
}

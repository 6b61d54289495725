//! Where a column's draws and quantiles can lie.

use crate::mixture::rounding::Rounding;
use crate::mixture::{Domain, Mixture, Recording};

/// How far a round trip through a scaling can move an end, relative to the numbers involved.
const ROUNDING: f64 = 1e-12;

/// The finite part of a numeric column's domain that some chain's link reaches.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// The least and greatest number.
    pub numbers: (f64, f64),
    /// The least and greatest value that is recorded for one.
    pub values: (f64, f64),
}

impl Support {
    /// The value that is recorded for the number `x`.
    #[inline(always)]
    pub fn record(&self, domain: &Domain, x: f64) -> f64 {
        domain.snap(x).max(self.values.0).min(self.values.1)
    }
}

impl Mixture {
    pub(super) fn support(&self, column: usize) -> Support {
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for strand in self.strands() {
            for (index, step) in strand.chain.steps().iter().enumerate() {
                if let Some(link) = step.number().filter(|link| link.column == column) {
                    low = low.min(unwarp_end(link.ends.0, strand.rounding(index)));
                    high = high.max(unwarp_end(link.ends.1, strand.rounding(index)));
                }
            }
        }
        let domain = &self.domains()[column];
        // An end lies on a cell's edge, which rounding could put in either cell.
        let nudge = match domain {
            Domain::Range { recording: Recording::Grid(grid), .. } => 0.01 * grid.step(),
            Domain::Range { recording: Recording::Heaps(heaps), .. } => 0.5 * heaps.radius(),
            _ => 0.0,
        };
        let value = |end: f64, inward: f64| {
            let (start, stop) = domain.cell(end + inward);
            if start < stop { domain.snap(end + inward) } else { domain.hold(end) }
        };
        Support {
            numbers: (domain.hold(low), domain.hold(high)),
            values: (value(low, nudge), value(high, -nudge)),
        }
    }
}

/// An end in the column's own units; one that was made from 0 comes back as exactly 0.
fn unwarp_end(end: f64, Rounding { warp, scaling, .. }: Rounding) -> f64 {
    let (z, zero) = (scaling.invert(end), warp.at(0.0).0);
    let slack = ROUNDING * (zero.abs() + scaling.centre.abs() + scaling.spread);
    if (z - zero).abs() <= slack { 0.0 } else { warp.invert(z) }
}

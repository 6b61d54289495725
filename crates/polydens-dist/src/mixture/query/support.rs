//! Where a column's draws and quantiles can lie.

use crate::mixture::{Domain, Mixture, Scaling, Spline};

/// How far a round trip through a scaling can move an end, relative to the numbers involved.
const ROUNDING: f64 = 1e-12;

impl Domain {
    /// The least and the greatest value.
    pub(super) fn bounds(self) -> (f64, f64) {
        match self {
            Self::Range { low, high } => (low, high),
            Self::Constant(value) => (value, value),
        }
    }

    /// The nearest value to `x`.
    pub(super) fn hold(self, x: f64) -> f64 {
        let (low, high) = self.bounds();
        x.max(low).min(high)
    }
}

impl Mixture {
    /// The finite interval of a column's domain that some chain's link reaches.
    pub(super) fn support(&self, column: usize) -> (f64, f64) {
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for member in self.members() {
            let warp = &self.frames()[member.frame][column];
            let links =
                member.chains.iter().flat_map(|chain| chain.links().iter().zip(chain.scalings()));
            for (link, &scaling) in links.filter(|(link, _)| link.column == column) {
                low = low.min(unwarp_end(link.ends.0, scaling, warp));
                high = high.max(unwarp_end(link.ends.1, scaling, warp));
            }
        }
        let domain = self.domains()[column];
        (domain.hold(low), domain.hold(high))
    }
}

/// An end in the column's own units; one that was made from 0 comes back as exactly 0.
fn unwarp_end(end: f64, scaling: Scaling, warp: &Spline) -> f64 {
    let (z, zero) = (scaling.invert(end), warp.at(0.0).0);
    let slack = ROUNDING * (zero.abs() + scaling.centre.abs() + scaling.spread);
    if (z - zero).abs() <= slack { 0.0 } else { warp.invert(z) }
}

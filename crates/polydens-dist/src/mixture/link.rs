//! One number given earlier columns: a moving t density times a squared series in its own CDF.

mod density;
mod placed;
mod quantile;
mod series;

pub use self::placed::Placed;
pub(super) use self::series::legendre;
use super::{Factor, Polynomial, Student};
use crate::Error;

/// The density `g(r)/scale × ((1 − ε) q(v)²/‖q‖² + ε)` of a standardised column `y`.
///
/// Here `r = (y − location)/scale`, `g` is a t density cut to the link's ends, `v` is its CDF
/// stretched over \[−1, 1\], and `q = 1 + Σ bₖ Pₖ(v)` in Legendre's polynomials.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The column.
    pub column: usize,
    /// The location, in one output.
    pub location: Polynomial,
    /// The log of the scale, in one output.
    pub log_scale: Polynomial,
    /// The range that the log of the scale is held to.
    pub log_scale_limits: (f64, f64),
    /// The reference.
    pub student: Student,
    /// Output `k` is `bₖ₊₁`.
    pub series: Polynomial,
    /// The least and greatest `y` that is drawn; either may be infinite.
    pub ends: (f64, f64),
}

impl Link {
    /// The highest degree of `q`.
    pub const MAX_DEGREE: usize = 24;
    /// `ε`.
    pub const FLOOR: f64 = 1e-3;
    /// The share of mass that lies past the ends, so that densities stay finite there: `e⁻²⁵`.
    pub(super) const LEAK: f64 = 1.388_794_386_496_402e-11;

    pub(super) fn check(&self) -> Result<(), Error> {
        let (low, high) = self.log_scale_limits;
        Error::unless(
            -50.0 <= low && low <= high && high <= 50.0,
            "a link's log-scale must stay within ±50",
        )?;
        Error::unless(self.ends.0 < self.ends.1, "a link's ends must ascend")?;
        self.location.check(1, 1)?;
        self.log_scale.check(1, 0)?;
        self.series.check(Self::MAX_DEGREE, 0)
    }

    /// Every factor that the link reads.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        self.location.factors().chain(self.log_scale.factors()).chain(self.series.factors())
    }

    fn is_cut(&self) -> bool {
        self.ends.0.is_finite() || self.ends.1.is_finite()
    }
}

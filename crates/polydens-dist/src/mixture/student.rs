//! The reference of a link: Student's t with even degrees of freedom, whose CDF is a finite sum.

mod interval;
mod quantile;

use polydens_basis::lanes::{self, Tiled};

pub(super) use self::interval::Intervals;
use crate::Error;

/// Half of the most degrees of freedom, and so the most terms of a CDF.
const MOST_TERMS: usize = 32;

/// With `tan θ = r/√(ν − 1)`, `2G − 1` is `sin θ` times the first `ν/2` of these powers of `cos² θ`.
const CENTRAL_TERMS: [f64; MOST_TERMS] = {
    let (mut terms, mut j) = ([1.0; MOST_TERMS], 1);
    while j < MOST_TERMS {
        terms[j] = terms[j - 1] * (1.0 - 0.5 / j as f64);
        j += 1;
    }
    terms
};

/// A t density, scaled by `√(1 − 1/ν)` so that changing `ν` barely moves the best scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Student {
    freedom: usize,
    log_constant: f64,
}

impl Student {
    /// The t with `ν = freedom`.
    ///
    /// # Errors
    ///
    /// Unless `freedom` is even, and from 4 to 64.
    pub fn new(freedom: usize) -> Result<Self, Error> {
        let allowed = freedom.is_multiple_of(2) && (4..=64).contains(&freedom);
        Error::unless(allowed, "a link's degrees of freedom must be even, and from 4 to 64")?;
        let ratio: f64 = (1..freedom / 2).map(|j| 1.0 + 0.5 / j as f64).product();
        Ok(Self { freedom, log_constant: (0.5 * ratio / (freedom as f64 - 1.0).sqrt()).ln() })
    }

    /// The degrees of freedom.
    pub fn freedom(self) -> usize {
        self.freedom
    }

    /// The log density, for use in [`lanes`] loops. `r`'s square must be finite.
    #[inline(always)]
    pub fn log_pdf(self, r: f64) -> f64 {
        let freedom = self.freedom as f64;
        let log = lanes::ln_normal((r * r).mul_add((freedom - 1.0).recip(), 1.0));
        log.mul_add(-0.5 * (freedom + 1.0), self.log_constant)
    }

    /// How fast the log density falls at `r`.
    #[inline(always)]
    pub fn score(self, r: f64) -> f64 {
        let freedom = self.freedom as f64;
        (freedom + 1.0) * r / r.mul_add(r, freedom - 1.0)
    }

    /// Replaces each `r` by `2G(r) − 1`, where `G` is the CDF.
    pub fn to_unit(self, values: &mut [f64]) {
        lanes::tiled(values.len(), ToUnit { freedom: self.freedom, values });
    }
}

struct ToUnit<'a> {
    freedom: usize,
    values: &'a mut [f64],
}

impl Tiled for ToUnit<'_> {
    #[inline(always)]
    fn tile<const WIDTH: usize>(&mut self, first: usize) {
        let (values, spread) = (&mut self.values[first..][..WIDTH], self.freedom as f64 - 1.0);
        let (mut squares, mut sums) = ([0.0; WIDTH], [0.0_f64; WIDTH]);
        for lane in 0..WIDTH {
            let r = lanes::clamp(values[lane], -1e100, 1e100);
            let sine = r / r.mul_add(r, spread).sqrt();
            (values[lane], squares[lane]) = (sine, sine.mul_add(-sine, 1.0));
        }
        for &term in CENTRAL_TERMS[..self.freedom / 2].iter().rev() {
            for lane in 0..WIDTH {
                sums[lane] = sums[lane].mul_add(squares[lane], term);
            }
        }
        for lane in 0..WIDTH {
            values[lane] = lanes::clamp(values[lane] * sums[lane], -1.0, 1.0);
        }
    }
}

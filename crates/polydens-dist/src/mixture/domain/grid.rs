//! Evenly spaced values, held as fractions so that they come back as people write them.

use crate::Error;

/// Whole numbers up to this, and their halves, are exact in `f64`.
const EXACT: u64 = 1 << 51;

/// The values `(origin + k·step)/denominator`, for every whole `k`.
///
/// ```
/// use polydens_dist::mixture::{Domain, Grid, Recording};
///
/// let tenths = Recording::Grid(Grid::new(0, 1, 10)?);
/// let heights = Domain::Range { low: 0.0, high: f64::INFINITY, recording: tenths };
/// assert_eq!(heights.snap(170.12), 170.1);
/// assert_eq!(heights.cell(0.0), (0.0, 0.05));
/// # Ok::<(), polydens_dist::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    origin: f64,
    step: f64,
    denominator: f64,
}

impl Grid {
    /// The whole numbers.
    pub const INTEGERS: Self = Self { origin: 0.0, step: 1.0, denominator: 1.0 };

    /// The grid through `origin/denominator`, in steps of `step/denominator`.
    ///
    /// # Errors
    ///
    /// If `step` or `denominator` is 0, or `origin` or `step` is beyond 2⁵¹.
    pub fn new(origin: i64, step: u64, denominator: u64) -> Result<Self, Error> {
        let sound = origin.unsigned_abs() <= EXACT && (1..=EXACT).contains(&step);
        Error::unless(
            sound && denominator > 0,
            "a grid needs a positive step and denominator, and numerators within 2^51",
        )?;
        Ok(Self { origin: origin as f64, step: step as f64, denominator: denominator as f64 })
    }

    /// The arguments of [`new`](Self::new).
    pub fn parts(&self) -> (i64, u64, u64) {
        (self.origin as i64, self.step as u64, self.denominator as u64)
    }

    /// The distance between neighbouring values.
    #[inline(always)]
    pub fn step(&self) -> f64 {
        self.step / self.denominator
    }

    /// The numerator of the value nearest to `x` within the bounds, unless `x` is too far out for
    /// floats to tell the values apart.
    #[inline(always)]
    fn numerator(&self, x: f64, (low, high): (f64, f64)) -> Option<f64> {
        let steps = ((x * self.denominator - self.origin) / self.step + 0.5).floor();
        let nearest = steps * self.step + self.origin;
        let value = nearest / self.denominator;
        let inward = f64::from(value < low) - f64::from(value > high);
        (nearest.abs() <= 2.0 * EXACT as f64).then_some(nearest + inward * self.step)
    }

    #[inline(always)]
    pub(super) fn snap(&self, x: f64, bounds: (f64, f64)) -> f64 {
        self.numerator(x, bounds).map_or(x, |numerator| numerator / self.denominator)
    }

    #[inline(always)]
    pub(super) fn cell(&self, x: f64, (low, high): (f64, f64)) -> (f64, f64) {
        let Some(numerator) = self.numerator(x, (low, high)) else { return (x, x) };
        let at = |steps: f64| (numerator + steps * self.step) / self.denominator;
        (if at(-1.0) < low { low } else { at(-0.5) }, if at(1.0) > high { high } else { at(0.5) })
    }
}

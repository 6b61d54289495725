//! What a column's values can be, and what each one says about the number behind it.

mod grid;
mod heaps;
mod labels;

pub use self::grid::Grid;
pub use self::heaps::Heaps;
pub use self::labels::Labels;
use super::Spline;
use crate::Error;

/// Warped edges that are closer than this, relative to their size, have lost their difference.
const RESOLVED: f64 = 1e-9;

/// What a column's values can be.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// Numbers between two declared bounds, which may be infinite.
    Range {
        /// The least value.
        low: f64,
        /// The greatest value.
        high: f64,
        /// How the numbers are written down.
        recording: Recording,
    },
    /// The codes of some labels.
    Labels(Labels),
    /// One value, which no chain needs a link for.
    Constant(f64),
}

/// How a continuous number becomes a value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Recording {
    /// As it is.
    Continuous,
    /// Rounded to a grid. The density of a value is its cell's probability over the step.
    Grid(Grid),
    /// As it is, unless it falls on a heap. The density at a heap is its probability.
    Heaps(Heaps),
}

/// A value as the links of one frame see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The midpoint of its cell's warped edges, which later links read; or a label's class.
    pub middle: f64,
    /// Half the distance between those edges, and 0 for a point.
    pub radius: f64,
    /// What turns a link's mean density over the cell into the density of the value.
    pub stretch: f64,
}

impl Domain {
    /// Any number between two bounds, recorded as it is.
    pub const fn continuous(low: f64, high: f64) -> Self {
        Self::Range { low, high, recording: Recording::Continuous }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let sound = match self {
            Self::Range { low, high, recording } => {
                let inside = |x: &f64| (low..=high).contains(&x);
                low < high
                    && match recording {
                        Recording::Continuous => true,
                        Recording::Grid(_) => inside(&self.snap(0.0)),
                        Recording::Heaps(heaps) => heaps.values().iter().all(inside),
                    }
            }
            Self::Labels(_) => true,
            Self::Constant(value) => value.is_finite(),
        };
        Error::unless(
            sound,
            "a column's bounds must ascend, and hold its heaps or some of its grid",
        )
    }

    /// Whether chains need a link for the column.
    pub fn varies(&self) -> bool {
        !matches!(self, Self::Constant(_))
    }

    /// Whether some numbers stand for cells.
    pub fn has_cells(&self) -> bool {
        matches!(self, Self::Range { recording: Recording::Grid(_) | Recording::Heaps(_), .. })
    }

    /// The least and the greatest value. Labels have none: any other code is a label never seen.
    #[inline(always)]
    pub fn bounds(&self) -> (f64, f64) {
        match *self {
            Self::Range { low, high, .. } => (low, high),
            Self::Labels(_) => (f64::NEG_INFINITY, f64::INFINITY),
            Self::Constant(value) => (value, value),
        }
    }

    /// The nearest number to `x` within the bounds.
    #[inline(always)]
    pub(super) fn hold(&self, x: f64) -> f64 {
        let (low, high) = self.bounds();
        x.max(low).min(high)
    }

    /// The value that is recorded for the number `x`, which is first held to the bounds.
    #[inline(always)]
    pub fn snap(&self, x: f64) -> f64 {
        let x = self.hold(x);
        match self {
            Self::Range { recording: Recording::Grid(grid), .. } => grid.snap(x, self.bounds()),
            Self::Range { recording: Recording::Heaps(heaps), .. } => heaps.find(x).unwrap_or(x),
            _ => x,
        }
    }

    /// The greatest value at or below `x` that is recorded, or a number below the bounds if none is.
    /// A number that misses a value only by rounding counts as that value.
    #[inline(always)]
    pub(super) fn floor(&self, x: f64) -> f64 {
        let (value, low) = (self.snap(x), self.bounds().0);
        match self {
            _ if x < low => x,
            Self::Range { recording: Recording::Grid(grid), .. }
                if value - x > 1e-3 * grid.step() =>
            {
                let below = value - grid.step();
                if below < low - 1e-3 * grid.step() { below } else { self.snap(below) }
            }
            _ => value,
        }
    }

    /// The ends of the interval of numbers that are recorded as `x` is; they are equal for a point.
    ///
    /// Cells tile the bounds: the first and last cell of a grid end exactly on them.
    #[inline(always)]
    pub fn cell(&self, x: f64) -> (f64, f64) {
        let x = self.hold(x);
        match self {
            Self::Range { recording: Recording::Grid(grid), .. } => grid.cell(x, self.bounds()),
            Self::Range { recording: Recording::Heaps(heaps), .. } => match heaps.find(x) {
                Some(heap) => (self.hold(heap - heaps.radius()), self.hold(heap + heaps.radius())),
                None => (x, x),
            },
            _ => (x, x),
        }
    }

    /// What links see of the value `x` through `warp`.
    #[inline(always)]
    pub fn read(&self, warp: &Spline, x: f64) -> Reading {
        match self {
            Self::Labels(labels) => labels.read(x),
            _ => self.read_cell(warp, self.cell(x)),
        }
    }

    #[inline(always)]
    pub(super) fn read_cell(&self, warp: &Spline, (low, high): (f64, f64)) -> Reading {
        let (start, slope) = warp.at(low);
        if low >= high {
            return Reading { middle: start, radius: 0.0, stretch: slope };
        }
        let rise = warp.at(high).0 - start;
        let width = if rise > RESOLVED * start.abs() { rise } else { slope * (high - low) };
        let stretch = match self {
            Self::Range { recording: Recording::Grid(grid), .. } => width / grid.step(),
            _ => width,
        };
        let stretch = stretch.clamp(f64::MIN_POSITIVE, f64::MAX);
        Reading { middle: start + 0.5 * rise, radius: 0.5 * rise.max(0.0), stretch }
    }
}

//! A smooth increasing map from the whole line onto [−1, 1].

use std::f64::consts::LN_2;

use crate::{Error, lanes};

/// `tanh(LINEAR·z + CUBIC·z³)` is within 0.002 of `2Φ(z) − 1`, and cheap in both directions.
const LINEAR: f64 = 0.8;
const CUBIC: f64 = LINEAR / 24.0;
/// Keeps a distance's square finite.
const FARTHEST: f64 = 1e150;

/// The CDF of a skewed, roughly lognormal-tailed density, stretched over \[−1, 1\].
///
/// With `z = (asinh((x − centre)/width) − location)/spread`, it is `tanh(0.8 (z + z³/24))`.
/// Polynomials of it are bounded, so no far value can swamp a sum or overflow a density.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    /// The middle of the stretch where `z` is nearly linear in `x`.
    pub centre: f64,
    /// That stretch's half length; `z` is logarithmic beyond.
    pub width: f64,
    /// The middle of the density, after `asinh`.
    pub location: f64,
    /// Its standard deviation, after `asinh`.
    pub spread: f64,
}

impl Warp {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless_finite("warp's centre", self.centre)?;
        Error::unless_scale("warp's width", self.width)?;
        let Self { location, spread, .. } = *self;
        Error::unless(location.abs() <= 100.0, "warp's location", location, "within ±100")?;
        Error::unless((1e-6..=10.0).contains(&spread), "warp's spread", spread, "1e-6 to 10")
    }

    /// `asinh(y)`, and its inverse slope `√(1 + y²)`, for use in [`lanes`] loops.
    #[inline(always)]
    pub fn asinh(y: f64) -> (f64, f64) {
        let size = y.abs().min(FARTHEST);
        let root = size.mul_add(size, 1.0).sqrt();
        (lanes::ln_normal(size + root).copysign(y), root)
    }

    /// The map at `x`, and the log of its slope less [`log_constant`](Self::log_constant).
    #[inline(always)]
    pub(crate) fn apply(&self, x: f64) -> (f64, f64) {
        let (bent, root) = Self::asinh((x - self.centre) * self.width.recip());
        let z = (bent - self.location) * self.spread.recip();
        let t = z * (z * z).mul_add(CUBIC, LINEAR);
        // Past this cut the map is ±1 to the last bit, and subnormals are slow.
        let decay = lanes::exp((-2.0 * t.abs()).max(-100.0));
        let inverse = (1.0 + decay).recip();
        let rest = (z * z).mul_add(3.0 * CUBIC, LINEAR) * inverse * inverse / root;
        (((1.0 - decay) * inverse).copysign(t), lanes::ln_normal(rest) - 2.0 * t.abs())
    }

    pub(crate) fn log_constant(&self) -> f64 {
        2.0 * LN_2 - self.width.ln() - self.spread.ln()
    }

    /// The finite `x` that the map sends to `value`.
    pub(crate) fn invert(&self, value: f64) -> f64 {
        self.at_score(Self::score(value))
    }

    /// The `z` of a value of the map: the cubic's one real root.
    pub(crate) fn score(value: f64) -> f64 {
        let inside = 1.0 - f64::EPSILON / 2.0;
        let t = value.clamp(-inside, inside).atanh();
        let unit = (LINEAR / (3.0 * CUBIC)).sqrt();
        2.0 * unit * ((1.5 * t / (LINEAR * unit)).asinh() / 3.0).sinh()
    }

    pub(crate) fn at_score(&self, z: f64) -> f64 {
        let x = self.centre + self.width * (self.location + self.spread * z).sinh();
        x.clamp(f64::MIN, f64::MAX)
    }

    /// The map as a function of `z`, and its slope.
    pub(crate) fn squash(z: f64) -> (f64, f64) {
        let t = z * (LINEAR + CUBIC * z * z);
        (t.tanh(), (LINEAR + 3.0 * CUBIC * z * z) / t.cosh().powi(2))
    }
}

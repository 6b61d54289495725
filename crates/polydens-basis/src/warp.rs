//! A smooth increasing map from the whole line onto [−1, 1].

use crate::{Block, Error, lanes};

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
    /// The greatest spread, at which the density's variance is still finite in `f64`.
    pub const MAX_SPREAD: f64 = 10.0;

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless_finite("warp's centre", self.centre)?;
        Error::unless_scale("warp's width", self.width)?;
        let Self { location, spread, .. } = *self;
        Error::unless(location.abs() <= 100.0, "warp's location", location, "within ±100")?;
        Error::unless(
            (1e-6..=Self::MAX_SPREAD).contains(&spread),
            "warp's spread",
            spread,
            "1e-6 to 10",
        )
    }

    /// The `z` of `x`, which is nearly standard normal under the warp's density.
    pub fn score(&self, x: f64) -> f64 {
        (((x - self.centre) / self.width).asinh() - self.location) / self.spread
    }

    /// The `x` whose [`score`](Self::score) is `z`.
    pub fn value_of_score(&self, z: f64) -> f64 {
        self.centre + self.width * (self.location + self.spread * z).sinh()
    }

    /// Writes `asinh(y)` for `y = (x − centre)/width`, and its inverse slope `√(1 + y²)`.
    pub fn bend(centre: f64, width: f64, values: &[f64], bent: &mut [f64], roots: &mut [f64]) {
        let inverse = width.recip();
        lanes::update(bent, values, move |_, x| {
            ((x - centre) * inverse).clamp(-FARTHEST, FARTHEST)
        });
        lanes::update(roots, bent, |_, y| y.mul_add(y, 1.0).sqrt());
        lanes::update(
            bent,
            roots,
            #[inline(always)]
            |y, root| lanes::ln_normal(y.abs() + root).copysign(y),
        );
    }

    /// Writes the map at each value, and adds the log of its slope to `sums` if there are any.
    ///
    /// It is several short loops because the processor can overlap their rows, as it cannot one long
    /// chain of roots, divisions and polynomials.
    pub(crate) fn apply(&self, values: &[f64], out: &mut [f64], mut sums: Option<&mut [f64]>) {
        let (location, inverse) = (self.location, self.spread.recip());
        let constant = sums.as_ref().map_or(0.0, |_| (4.0 * inverse).ln() - self.width.ln());
        let [roots, decays] = &mut [[0.0; Block::ROWS]; 2];
        let tiles = values.chunks(Block::ROWS).zip(out.chunks_mut(Block::ROWS));
        for (tile, (values, scores)) in tiles.enumerate() {
            let (roots, decays) = (&mut roots[..values.len()], &mut decays[..values.len()]);
            Self::bend(self.centre, self.width, values, scores, roots);
            lanes::map(scores, move |bent| (bent - location) * inverse);
            // Past this cut the map is ±1 to the last bit, and subnormals are slow.
            lanes::update(decays, scores, |_, z| exponent(z).max(-100.0));
            lanes::map(decays, lanes::exp);
            if let Some(sums) = &mut sums {
                lanes::combine(roots, scores, decays, |root, z, decay| {
                    cubic_slope(z) / (root * (1.0 + decay) * (1.0 + decay))
                });
                lanes::combine(
                    &mut sums[tile * Block::ROWS..],
                    roots,
                    scores,
                    #[inline(always)]
                    move |sum, rest, z| sum + constant + exponent(z) + lanes::ln_normal(rest),
                );
            }
            lanes::update(scores, decays, |z, decay| ((1.0 - decay) / (1.0 + decay)).copysign(z));
        }
    }

    /// The map at one value.
    pub(crate) fn at(&self, x: f64) -> f64 {
        let mut value = [0.0];
        self.apply(&[x], &mut value, None);
        value[0]
    }

    /// The finite `x` that the map sends to `value`.
    pub(crate) fn invert(&self, value: f64) -> f64 {
        self.finite_value_of_score(Self::unsquash(value))
    }

    /// The `z` of a value of the map: the cubic's one real root.
    pub(crate) fn unsquash(value: f64) -> f64 {
        let inside = 1.0 - f64::EPSILON / 2.0;
        let t = value.clamp(-inside, inside).atanh();
        let unit = (LINEAR / (3.0 * CUBIC)).sqrt();
        2.0 * unit * ((1.5 * t / (LINEAR * unit)).asinh() / 3.0).sinh()
    }

    /// [`value_of_score`](Self::value_of_score), kept finite.
    pub(crate) fn finite_value_of_score(&self, z: f64) -> f64 {
        self.value_of_score(z).clamp(f64::MIN, f64::MAX)
    }

    /// The map as a function of `z`, and its slope.
    pub(crate) fn squash(z: f64) -> (f64, f64) {
        (cubic(z).tanh(), cubic_slope(z) / cubic(z).cosh().powi(2))
    }
}

#[inline(always)]
fn cubic(z: f64) -> f64 {
    z * (z * z).mul_add(CUBIC, LINEAR)
}

#[inline(always)]
fn cubic_slope(z: f64) -> f64 {
    (z * z).mul_add(3.0 * CUBIC, LINEAR)
}

/// With `e` its exponential, the map's size is `(1 − e)/(1 + e)`.
#[inline(always)]
fn exponent(z: f64) -> f64 {
    -2.0 * cubic(z).abs()
}

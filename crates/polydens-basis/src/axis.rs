//! The one place that maps a column's values to a standard interval, and owns the Jacobian.

use std::fmt;

use crate::{Error, GaussRule, Reference, Warp, lanes};

/// Keeps the square of a standardised value finite.
const FARTHEST: f64 = 1e150;

/// A reference density in a column's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the laws' usual parameters")]
pub enum Law {
    /// Uniform on \[`low`, `high`\].
    Uniform { low: f64, high: f64 },
    /// Beta(`p`, `q`) on \[`low`, `high`\].
    Beta { p: f64, q: f64, low: f64, high: f64 },
    /// Gamma, starting at `origin`.
    Gamma { shape: f64, scale: f64, origin: f64 },
    /// Normal.
    Normal { mean: f64, sd: f64 },
    /// Uniform after `warp`, and cut to \[`low`, `high`\], whose ends may be infinite.
    Warped { warp: Warp, low: f64, high: f64 },
}

impl fmt::Display for Law {
    /// A precision, as in `{:.4}`, counts significant digits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision();
        let show = |x: f64| {
            let rounded = digits.and_then(|n| format!("{x:.*e}", n.max(1) - 1).parse().ok());
            format!("{:?}", rounded.unwrap_or(x)).trim_end_matches(".0").to_owned()
        };
        let span = |low, high| format!("[{}, {}]", show(low), show(high));
        match *self {
            Self::Uniform { low, high } => write!(f, "uniform on {}", span(low, high)),
            Self::Beta { p, q, low, high } => {
                write!(f, "beta({}, {}) on {}", show(p), show(q), span(low, high))
            }
            Self::Gamma { shape, scale, origin } => {
                write!(f, "gamma({}, {}) from {}", show(shape), show(scale), show(origin))
            }
            Self::Normal { mean, sd } => write!(f, "normal({}, {})", show(mean), show(sd)),
            Self::Warped { warp, low, high } => {
                let [a, b, c] = [-0.5, 0.0, 0.5].map(|value| show(warp.invert(value)));
                write!(f, "warp with quartiles {a}, {b}, {c}")?;
                if low.is_finite() || high.is_finite() {
                    write!(f, " cut to {}", span(low, high))?;
                }
                Ok(())
            }
        }
    }
}

/// A checked [`Law`]: a standard [`Reference`], and the increasing map from `x` to its `u`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    law: Law,
    reference: Reference,
    /// `u = (x − shift)/scale`, with `x` first warped if the law says so.
    shift: f64,
    scale: f64,
}

impl Axis {
    /// Checks `law`.
    ///
    /// # Errors
    ///
    /// If a parameter is not finite, a scale or shape is out of range, or an interval is empty.
    pub fn new(law: Law) -> Result<Self, Error> {
        let interval = |low: f64, high: f64| {
            Error::unless_finite("lower end", low)?;
            Error::unless_scale("interval's length", high - low)?;
            Ok::<_, Error>((0.5 * low + 0.5 * high, 0.5 * (high - low)))
        };
        let (reference, (shift, scale)) = match law {
            Law::Uniform { low, high } => (Reference::UNIFORM, interval(low, high)?),
            Law::Beta { p, q, low, high } => (Reference::beta(p, q)?, interval(low, high)?),
            Law::Gamma { shape, scale, origin } => {
                Error::unless_finite("origin", origin).and(Error::unless_scale("scale", scale))?;
                (Reference::gamma(shape)?, (origin, scale))
            }
            Law::Normal { mean, sd } => {
                Error::unless_finite("mean", mean)?;
                Error::unless_scale("standard deviation", sd)?;
                (Reference::NORMAL, (mean, sd))
            }
            Law::Warped { warp, low, high } => {
                warp.check()?;
                Error::unless(low < high, "upper end", high, "above the lower end")?;
                let [low, high] = [low, high].map(|end| warp.at(end));
                let share = 0.5 * (high - low);
                Error::unless(share >= 1e-6, "warp's mass in bounds", share, "at least 1e-6")?;
                (Reference::UNIFORM, interval(low, high)?)
            }
        };
        Ok(Self { law, reference, shift, scale })
    }

    /// The law that this axis was made from.
    pub fn law(&self) -> Law {
        self.law
    }

    /// The density of `u`.
    pub fn reference(&self) -> Reference {
        self.reference
    }

    /// `(shift, scale)` with `x = shift + scale·u`, unless the axis is warped.
    pub fn affine(&self) -> Option<(f64, f64)> {
        (!matches!(self.law, Law::Warped { .. })).then_some((self.shift, self.scale))
    }

    /// The least and greatest `x`. An end is included if it is finite.
    pub fn support(&self) -> (f64, f64) {
        match self.law {
            Law::Uniform { low, high } | Law::Beta { low, high, .. } => (low, high),
            Law::Warped { low, high, .. } => (low, high),
            Law::Gamma { origin, .. } => (origin, f64::INFINITY),
            Law::Normal { .. } => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// The least and greatest `f64` in the support.
    pub fn finite_support(&self) -> (f64, f64) {
        let (low, high) = self.support();
        (low.max(f64::MIN), high.min(f64::MAX))
    }

    /// Writes each value's `u`. A value outside the support goes to its nearest end.
    pub fn standardise(&self, values: &[f64], out: &mut [f64]) {
        self.standardise_with_slopes(values, out, None);
    }

    /// Adds the log of a warp's slope to `log_slopes`, but not that of the affine part.
    fn standardise_with_slopes(
        &self,
        values: &[f64],
        out: &mut [f64],
        log_slopes: Option<&mut [f64]>,
    ) {
        let affine_part = self.affine_part();
        if let Law::Warped { warp, .. } = self.law {
            warp.apply(values, out, log_slopes);
            lanes::map(out, affine_part);
        } else {
            lanes::update(out, values, move |_, x| affine_part(x));
        }
    }

    /// Does [`standardise`](Self::standardise), and adds the law's log density to `sums`.
    pub fn standardise_and_score(&self, values: &[f64], out: &mut [f64], sums: &mut [f64]) {
        let log_slope = -self.scale.ln();
        self.standardise_with_slopes(values, out, Some(sums));
        self.reference.add_log_density(out, sums);
        let (low, high) = self.finite_support();
        lanes::update(sums, values, move |sum, x| {
            if x < low || x > high { f64::NEG_INFINITY } else { sum + log_slope }
        });
    }

    /// The `x` of `u`.
    pub fn restore(&self, u: f64) -> f64 {
        let (low, high) = self.support();
        let x = u.mul_add(self.scale, self.shift);
        let x = if let Law::Warped { warp, .. } = self.law { warp.invert(x) } else { x };
        x.clamp(low, high)
    }

    /// Triples `(u, x, weight)` that give the law's mean of `x²` times a polynomial in `u`.
    ///
    /// The rule is exact up to `degree` on an affine axis, and good to about 1e-10 on a warped one.
    pub fn moment_rule(&self, degree: usize) -> Vec<(f64, f64, f64)> {
        let Law::Warped { warp, low, high } = self.law else {
            let rule = GaussRule::new(self.reference, degree / 2 + 2);
            let triple = |(&u, &weight)| (u, self.restore(u), weight);
            return rule.nodes().iter().zip(rule.weights()).map(triple).collect();
        };
        let reach = 8.0 + 2.0 * warp.spread;
        let end = |x: f64| {
            let value = warp.at(x);
            if value.abs() < 1.0 { Warp::unsquash(value) } else { reach * value }
        };
        let (start, panels) = (end(low), degree + 16);
        let half = 0.5 * (end(high) - start) / panels as f64;
        let rule = GaussRule::new(Reference::UNIFORM, 12);
        let mut triples = Vec::with_capacity(12 * panels);
        for panel in 0..panels {
            for (node, weight) in rule.nodes().iter().zip(rule.weights()) {
                let z = start + half * ((2 * panel + 1) as f64 + node);
                let (value, slope) = Warp::squash(z);
                let weight = weight * half * slope / self.scale;
                triples.push((self.affine_part()(value), warp.finite_value_of_score(z), weight));
            }
        }
        triples
    }

    /// The affine part of the map, kept inside the standard support.
    fn affine_part(&self) -> impl Fn(f64) -> f64 + Copy + use<> {
        let (low, high) = match self.law {
            Law::Gamma { .. } => (0.0, FARTHEST),
            Law::Normal { .. } => (-FARTHEST, FARTHEST),
            _ => (-1.0, 1.0),
        };
        let (shift, inverse) = (self.shift, self.scale.recip());
        #[inline(always)]
        move |x| lanes::clamp((x - shift) * inverse, low, high)
    }
}

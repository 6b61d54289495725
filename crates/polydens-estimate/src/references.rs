//! Choosing a column's reference, and fitting the parameters that were left out.

use polydens_basis::{Axis, Law};
use polydens_exact::Moments;

use crate::normal_warp::fit_warp;
use crate::{Error, Survey};

/// Fitted shapes stay in this range, where the reference is a safe base for a series.
const FITTED_SHAPES: (f64, f64) = (0.05, 200.0);

/// The known ends of a column, both included; an unknown end is infinite.
pub type Support = (f64, f64);

/// A family of reference, with its parameters if they are not to be fitted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// Uniform between the bounds, or over the rows' range where a bound is missing.
    Uniform,
    /// Beta with shapes `(p, q)`, on the same interval.
    Beta(Option<(f64, f64)>),
    /// Gamma with `(shape, scale)`, from the lower bound or else from 0.
    Gamma(Option<(f64, f64)>),
    /// Normal with `(mean, sd)`.
    Normal(Option<(f64, f64)>),
    /// Uniform after a fitted [`Warp`](polydens_basis::Warp).
    Warped,
}

/// What is known of a column, for fitting parameters.
struct Evidence {
    /// The mean and standard deviation.
    spread: Option<(f64, f64)>,
    /// An interval a little wider than the rows.
    cover: Option<(f64, f64)>,
}

impl Choice {
    /// The default for a `support`: uniform between two bounds, and otherwise a warp if `warp` is
    /// allowed, gamma above a lower bound, and normal.
    pub fn default_for(support: Support, warp: bool) -> Self {
        match (support.0.is_finite(), support.1.is_finite()) {
            (true, true) => Self::Uniform,
            _ if warp => Self::Warped,
            (true, false) => Self::Gamma(None),
            (false, true) => Self::Uniform,
            (false, false) => Self::Normal(None),
        }
    }

    /// The axis, if it needs nothing from the data.
    ///
    /// # Errors
    ///
    /// If the family cannot have this `support`, or a parameter is out of range.
    pub fn given(self, support: Support) -> Result<Option<Axis>, Error> {
        self.resolve(support, &Evidence { spread: None, cover: None })
    }

    /// The axis, with what is missing taken from the known `moments` of `column`.
    ///
    /// # Errors
    ///
    /// As [`given`](Self::given), or if the moments cannot supply what is missing.
    pub fn fit_to_moments(
        self,
        support: Support,
        moments: &Moments,
        column: usize,
    ) -> Result<Axis, Error> {
        let spread = moments.mean_and_variance(column).filter(|known| known.1 > 0.0);
        let evidence = Evidence {
            spread: spread.map(|(mean, variance)| (mean, variance.sqrt())),
            cover: None,
        };
        self.resolve(support, &evidence)?.ok_or(Error::Unsuitable(match self {
            Self::Uniform | Self::Beta(_) if (support.1 - support.0).is_infinite() => {
                "with known moments, this reference needs both bounds"
            }
            _ => "fitting its reference needs the first two moments, and a positive variance",
        }))
    }

    /// The axis, with what is missing taken from `column` of the surveyed rows.
    ///
    /// # Errors
    ///
    /// As [`given`](Self::given), or if something is missing and the column is constant or short.
    pub fn fit_to_rows(
        self,
        support: Support,
        survey: &Survey,
        column: usize,
    ) -> Result<Axis, Error> {
        if let Some(axis) = self.given(support)? {
            return Ok(axis);
        }
        survey.check()?;
        let (columns, weights) = survey.sample();
        let (values, &(low, high)) =
            columns.get(column).zip(survey.extent.ranges.get(column)).ok_or(Error::Rows)?;
        if low == high {
            return Err(Error::Constant(low));
        }
        if (high - low).is_infinite() {
            return Err(Error::Unsuitable("the span of its values is too large for a float"));
        }
        if self == Self::Warped {
            let warp = fit_warp(survey, column);
            return Ok(Axis::new(Law::Warped { warp, low: support.0, high: support.1 })?);
        }
        // In units of the range, so that no square overflows.
        let (range, total) = (high - low, weights.iter().sum::<f64>());
        let mean_of = |f: &dyn Fn(f64) -> f64| {
            values
                .iter()
                .zip(weights)
                .map(|(x, weight)| f((x - low) / range) * weight / total)
                .sum::<f64>()
        };
        let mean = mean_of(&|x| x);
        let sd = mean_of(&|x| (x - mean).powi(2))
            .sqrt()
            .max((survey.rows() as f64).sqrt().recip() / 2.0);
        let margin = range / (survey.rows() - 1) as f64;
        let evidence = Evidence {
            spread: Some((low + mean * range, sd * range)),
            cover: Some((low - margin, high + margin)),
        };
        self.resolve(support, &evidence)?.ok_or(Error::Rows)
    }

    fn resolve(self, (low, high): Support, evidence: &Evidence) -> Result<Option<Axis>, Error> {
        let end =
            |bound: f64, seen: Option<f64>| Some(bound).filter(|end| end.is_finite()).or(seen);
        let interval =
            end(low, evidence.cover.map(|c| c.0)).zip(end(high, evidence.cover.map(|c| c.1)));
        let shape = |shape: f64| shape.clamp(FITTED_SHAPES.0, FITTED_SHAPES.1);
        let law = match self {
            Self::Uniform => interval.map(|(low, high)| Law::Uniform { low, high }),
            Self::Beta(shapes) => interval.and_then(|(low, high)| {
                let (p, q) = shapes.or(evidence.spread.map(|(mean, sd)| {
                    let (mean, sd) = ((mean - low) / (high - low), sd / (high - low));
                    let most = FITTED_SHAPES.1 / mean.max(1.0 - mean);
                    let total = (mean * (1.0 - mean) / (sd * sd) - 1.0).min(most);
                    (shape(total * mean), shape(total * (1.0 - mean)))
                }))?;
                Some(Law::Beta { p, q, low, high })
            }),
            Self::Gamma(_) if high.is_finite() => {
                return Err(Error::Unsuitable("a gamma reference has no upper bound"));
            }
            Self::Gamma(parameters) => {
                let origin = if low.is_finite() { low } else { 0.0 };
                if evidence.spread.is_some_and(|(mean, _)| mean <= origin) {
                    return Err(Error::Unsuitable(
                        "a gamma reference needs a lower bound below the values",
                    ));
                }
                let fitted = evidence.spread.map(|(mean, sd)| {
                    let shape = shape(((mean - origin) / sd).powi(2));
                    (shape, (mean - origin) / shape)
                });
                parameters.or(fitted).map(|(shape, scale)| Law::Gamma { shape, scale, origin })
            }
            Self::Normal(_) if low.is_finite() || high.is_finite() => {
                return Err(Error::Unsuitable("a normal reference has no bounds"));
            }
            Self::Normal(parameters) => {
                parameters.or(evidence.spread).map(|(mean, sd)| Law::Normal { mean, sd })
            }
            Self::Warped => None,
        };
        Ok(law.map(Axis::new).transpose()?)
    }
}

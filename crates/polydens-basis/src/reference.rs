//! The reference densities, each on its standard interval.

use std::f64::consts::FRAC_1_SQRT_2;

use polydens_exact::Pearson;

use crate::density::{Density, Form};
use crate::wide::Wide;
use crate::{Block, Error, lanes};

/// A reference density `w` in standard form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference(Density);

impl Reference {
    /// The uniform density on \[−1, 1\], whose polynomials are Legendre's.
    pub const UNIFORM: Self = Self(Density::UNIFORM);

    /// The standard normal density, whose polynomials are Hermite's.
    pub const NORMAL: Self = Self(Density::NORMAL);

    /// The beta density on \[−1, 1\], whose polynomials are Jacobi(`q` − 1, `p` − 1).
    ///
    /// # Errors
    ///
    /// Unless both shapes are between 0.001 and 1000.
    pub fn beta(p: f64, q: f64) -> Result<Self, Error> {
        check_shape(p).and(check_shape(q))?;
        Ok(Self(Density::beta(Wide::new(p), Wide::new(q))))
    }

    /// The gamma density of scale 1, whose polynomials are Laguerre(`shape` − 1).
    ///
    /// # Errors
    ///
    /// Unless the shape is between 0.001 and 1000.
    pub fn gamma(shape: f64) -> Result<Self, Error> {
        check_shape(shape)?;
        Ok(Self(Density::gamma(Wide::new(shape))))
    }

    /// The pair `(σ, τ)` with `(σw)′ = τw`.
    pub fn pearson(&self) -> Pearson<f64> {
        match self.0.form {
            Form::Uniform => Pearson::beta(1.0, 1.0, -1.0, 1.0),
            Form::Beta { p, q } => Pearson::beta(p.high, q.high, -1.0, 1.0),
            Form::Gamma { shape } => Pearson::gamma(shape.high, 1.0, 0.0),
            Form::Normal { .. } => Pearson::normal(0.0, 1.0),
        }
    }

    /// Whether the support is finite, and with it every polynomial's range.
    pub fn is_bounded(&self) -> bool {
        matches!(self.0.form, Form::Uniform | Form::Beta { .. })
    }

    /// The support, with each infinite end brought in to where the density underflows.
    pub fn extent(&self) -> (f64, f64) {
        match self.0.form {
            Form::Uniform | Form::Beta { .. } => (-1.0, 1.0),
            Form::Gamma { shape } => (0.0, shape.high + 40.0 * shape.high.sqrt() + 750.0),
            Form::Normal { .. } => (-40.0, 40.0),
        }
    }

    /// `ln w(u)`, for `u` in the support. It is finite even at an end where `w` is 0 or infinite.
    pub fn log_density(&self, u: f64) -> f64 {
        let mut sum = [0.0];
        self.add_log_density(&[u], &mut sum);
        sum[0]
    }

    /// Adds [`log_density`](Self::log_density) of each point to its sum.
    pub fn add_log_density(&self, points: &[f64], sums: &mut [f64]) {
        // An end stands for the nearest point inside that `f64` can tell from it.
        #[inline(always)]
        fn ln_gap(gap: f64, least: f64) -> f64 {
            lanes::ln_normal(gap.max(least))
        }
        let constant = self.0.log_constant.high;
        match self.0.form {
            Form::Uniform => lanes::map(sums, |sum| sum + constant),
            Form::Beta { p, q } => lanes::update(
                sums,
                points,
                #[inline(always)]
                |sum, u| {
                    let left = (p.high - 1.0) * ln_gap(0.5 + 0.5 * u, f64::EPSILON / 8.0);
                    sum + constant
                        + left
                        + (q.high - 1.0) * ln_gap(0.5 - 0.5 * u, f64::EPSILON / 8.0)
                },
            ),
            Form::Gamma { shape } => lanes::update(
                sums,
                points,
                #[inline(always)]
                |sum, u| sum + constant + (shape.high - 1.0) * ln_gap(u, f64::MIN_POSITIVE) - u,
            ),
            Form::Normal { .. } => {
                lanes::update(sums, points, |sum, u| sum + constant - 0.5 * u * u)
            }
        }
    }

    /// The mass below `u`.
    pub fn cdf(&self, u: f64) -> f64 {
        let (low, high) = self.extent();
        match self.0.form {
            _ if u <= low => 0.0,
            _ if u >= high => 1.0,
            Form::Uniform => 0.5 + 0.5 * u,
            Form::Beta { .. } | Form::Gamma { .. } => lanes::vectorized(
                #[inline(always)]
                || self.0.cdf(Wide::new(u)),
            ),
            Form::Normal { .. } => 0.5 * pxfm::f_erfc(-u * FRAC_1_SQRT_2),
        }
    }

    /// Writes the density `w`, the CDF, and `σw`, of which every partial integral is a multiple.
    pub fn tabulate(&self, points: &[f64], out: &mut Block) {
        out.fill(points.len(), 3, 0.0);
        if self.0.form == Form::Uniform {
            out.column_mut(0).fill(0.5);
            lanes::update(out.column_mut(1), points, |_, u| 0.5 + 0.5 * u);
        } else {
            self.add_log_density(points, out.column_mut(0));
            lanes::map(out.column_mut(0), lanes::exp);
            out.column_mut(1).iter_mut().zip(points).for_each(|(mass, &u)| *mass = self.cdf(u));
        }
        let (flux, [density]) = out.column_from(2, [0]);
        match self.0.form {
            Form::Gamma { .. } => lanes::combine(flux, density, points, |_, w, u| w * u),
            Form::Normal { .. } => flux.copy_from_slice(density),
            _ => lanes::combine(flux, density, points, |_, w, u| w * (1.0 - u) * (1.0 + u)),
        }
    }
}

fn check_shape(shape: f64) -> Result<(), Error> {
    Error::unless((1e-3..=1e3).contains(&shape), "shape", shape, "between 0.001 and 1000")
}

//! Evaluating one function for each degree: all of them, or a series.

use num_traits::{One, Zero};

use crate::walk::{RUN, TILE, Walk};
use crate::wide::{Scaled, Wide, halves_of_power};
use crate::{Error, Grid, Polynomials, lanes};

/// One function `fₙ` for each degree: the values, derivatives, partial integrals or weighted
/// values of some [`Polynomials`].
///
/// A point's result is the same alone and in a batch. One too large for an `f64` is infinite, but
/// may be NaN at a point more than 1e18 intervals away. NaN gives NaN.
///
/// ```
/// use polydens_basis::{Family, Normalisation, Polynomials};
///
/// let legendre = Polynomials::new(Family::Legendre, Normalisation::Textbook, 2)?;
/// let (points, mut table, mut sums) = ([0.0, 1.0], [0.0; 6], [0.0; 2]);
///
/// legendre.values().fill(&points, &mut table)?;
/// assert_eq!(table, [1.0, 1.0, 0.0, 1.0, -0.5, 1.0]);
///
/// legendre.values().fill_series(&[1.0, 0.0, 4.0], &points, &mut sums)?;
/// assert_eq!(sums, [-1.0, 5.0]);
///
/// let error = legendre.values().fill(&points, &mut sums).unwrap_err();
/// assert_eq!(error.to_string(), "the output has length 2, but must have length 6");
/// # Ok::<(), polydens_basis::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Functions<'a> {
    polynomials: &'a Polynomials,
    quantity: Quantity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Value,
    Derivative,
    Integral,
    Weighted,
}

impl<'a> Functions<'a> {
    pub(crate) fn new(polynomials: &'a Polynomials, quantity: Quantity) -> Self {
        Self { polynomials, quantity }
    }

    /// `f₀(x), …, f_degree(x)`.
    pub fn at(self, x: f64) -> Vec<f64> {
        let mut values = vec![0.0; self.len()];
        self.evaluate(&[x], Output::Table(&mut values));
        values
    }

    /// Writes `f₀` at all the points, then `f₁`, and so on: `out[n * points.len() + i]` is
    /// `fₙ(points[i])`.
    ///
    /// # Errors
    ///
    /// [`Error::OutputLength`] unless `out` has `degree + 1` places for each point.
    pub fn fill(self, points: &[f64], out: &mut [f64]) -> Result<(), Error> {
        Error::unless_length(out, points.len().saturating_mul(self.len()))?;
        self.evaluate(points, Output::Table(out));
        Ok(())
    }

    /// As [`fill`](Self::fill), into new memory.
    ///
    /// On Linux a large grid asks for huge pages, and so is much faster than filling a new `Vec`.
    ///
    /// ```
    /// use polydens_basis::{Family, Normalisation, Polynomials};
    ///
    /// let legendre = Polynomials::new(Family::Legendre, Normalisation::Textbook, 2)?;
    /// assert_eq!(legendre.values().grid(&[0.0, 1.0])?.row(2), Some(&[-0.5, 1.0][..]));
    /// # Ok::<(), polydens_basis::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`] if the system refuses the memory.
    pub fn grid(self, points: &[f64]) -> Result<Grid, Error> {
        let mut grid = Grid::zeros(self.len(), points.len())?;
        self.fill(points, grid.as_mut_slice())?;
        Ok(grid)
    }

    /// `Σ coefficients[n] fₙ(x)`.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyCoefficients`] if there are more than `degree + 1`.
    pub fn series_at(self, coefficients: &[f64], x: f64) -> Result<f64, Error> {
        let mut sum = [0.0];
        self.fill_series(coefficients, &[x], &mut sum)?;
        Ok(sum[0])
    }

    /// Writes [`series_at`](Self::series_at) of each point.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyCoefficients`] if there are more than `degree + 1`, and
    /// [`Error::OutputLength`] unless `out` is as long as `points`.
    pub fn fill_series(
        self,
        coefficients: &[f64],
        points: &[f64],
        out: &mut [f64],
    ) -> Result<(), Error> {
        self.polynomials.check_series(coefficients)?;
        Error::unless_length(out, points.len())?;
        self.evaluate(points, Output::Series(coefficients, out));
        Ok(())
    }

    fn len(self) -> usize {
        self.polynomials.degree() + 1
    }

    fn evaluate(self, points: &[f64], output: Output<'_>) {
        let needs_slopes = matches!(self.quantity, Quantity::Derivative | Quantity::Integral);
        match (points.len(), needs_slopes) {
            (1, false) => self.evaluate_tiles::<1, 1>(points, output),
            (1, true) => self.evaluate_tiles::<1, 2>(points, output),
            (_, false) => self.evaluate_tiles::<TILE, 1>(points, output),
            (_, true) => self.evaluate_tiles::<TILE, 2>(points, output),
        }
    }

    fn evaluate_tiles<const WIDTH: usize, const ORDERS: usize>(
        self,
        points: &[f64],
        mut output: Output<'_>,
    ) {
        lanes::vectorized(
            #[inline(always)]
            || {
                let mut walk = Walk::<WIDTH, ORDERS>::new();
                for (first, tile) in (0..).step_by(WIDTH).zip(points.chunks(WIDTH)) {
                    match &mut output {
                        Output::Table(table) => {
                            let row = |n| n * points.len() + first;
                            self.climb(
                                &mut walk,
                                tile,
                                self.len(),
                                table,
                                |n| (row(n), ()),
                                |_, (), value, power| value * power,
                            );
                        }
                        Output::Series(coefficients, sums) => {
                            sums[first..][..tile.len()].fill(0.0);
                            // A term can be in range, or zero, where its function overflows.
                            let add = |sum, coefficient: f64, value: f64, power: f64| {
                                let total = value.mul_add(coefficient * power, sum);
                                if coefficient == 0.0 { sum } else { total }
                            };
                            self.climb(
                                &mut walk,
                                tile,
                                coefficients.len(),
                                sums,
                                |n| (first, coefficients[n]),
                                add,
                            );
                        }
                    }
                }
            },
        );
    }

    /// Merges the first `count` functions at the points into `out`.
    ///
    /// `place(n)` says where in `out` degree `n` begins, and what `merge` needs to know of it.
    /// `merge` gets each function as a value and a power of two, whose product may overflow.
    #[inline(always)]
    fn climb<const WIDTH: usize, const ORDERS: usize, T: Copy>(
        self,
        walk: &mut Walk<WIDTH, ORDERS>,
        points: &[f64],
        count: usize,
        out: &mut [f64],
        place: impl Fn(usize) -> (usize, T),
        merge: impl Fn(f64, T, f64, f64) -> f64,
    ) {
        let Polynomials { placed, pair, density, steps, leading } = self.polynomials;
        let is_integral = ORDERS == 2 && self.quantity == Quantity::Integral;
        self.start(walk, points);
        let mut halves = [[1.0; WIDTH]; 2];
        for n in 0..count {
            if n % RUN == 0 || leading[n].exponent != leading[n - 1].exponent {
                walk.rescale();
                for lane in walk.lanes() {
                    [halves[0][lane], halves[1][lane]] =
                        halves_of_power(walk.exponent(lane) + leading[n].exponent);
                }
            }
            let (first, detail) = place(n);
            let out = &mut out[first..][walk.lanes()];
            if is_integral && n == 0 {
                for (out, &x) in out.iter_mut().zip(points) {
                    let (u, _) = placed.standardise_within(x, density.reach());
                    *out = merge(*out, detail, density.cdf(u), 1.0);
                }
                walk.advance(steps[n], |_, _| {});
                continue;
            }
            let factor = leading[n].mantissa;
            let factor = if is_integral { factor / pair.eigenvalue(n) } else { factor };
            walk.advance(
                steps[n],
                #[inline(always)]
                |lane, monic| {
                    let value = monic.rounded_mul(factor) * halves[0][lane];
                    out[lane] = merge(out[lane], detail, value, halves[1][lane]);
                },
            );
        }
    }

    /// Has the walk carry the factor of `fₙ` that is the same for every degree.
    #[inline(always)]
    fn start<const WIDTH: usize, const ORDERS: usize>(
        self,
        walk: &mut Walk<WIDTH, ORDERS>,
        points: &[f64],
    ) {
        let Polynomials { placed, density, .. } = self.polynomials;
        match self.quantity {
            Quantity::Value | Quantity::Derivative => {
                let multiple = if ORDERS == 1 { Wide::one() } else { Wide::one() / placed.scale };
                let multiple = Scaled::new(multiple);
                walk.start(
                    points,
                    #[inline(always)]
                    |x| (placed.standardise(x), multiple),
                );
            }
            // ∫Pₙw = σwPₙ′/λₙ.
            Quantity::Integral => walk.start(
                points,
                #[inline(always)]
                |x| {
                    let (u, _) = placed.standardise_within(x, density.reach());
                    (u, density.log_flux(u).exp())
                },
            ),
            Quantity::Weighted => {
                let stretch = Wide::one() / placed.scale.sqrt();
                walk.start(
                    points,
                    #[inline(always)]
                    |x| {
                        let (u, is_inside) = placed.standardise_within(x, density.reach());
                        let root = density.log_density(u).scaled(0.5).exp();
                        (u, root.times(if is_inside { stretch } else { Wide::zero() }))
                    },
                );
            }
        }
    }
}

enum Output<'a> {
    Table(&'a mut [f64]),
    /// The coefficients, and the sums.
    Series(&'a [f64], &'a mut [f64]),
}

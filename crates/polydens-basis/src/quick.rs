//! A series by Clenshaw's plain recurrence, for when speed matters more than the last digits.

use num_traits::One;

use crate::wide::{Scaled, Wide};
use crate::{Basis, Error, Polynomials, lanes};

/// Points that are moved to the standard interval at a time.
const CHUNK: usize = 512;

/// `Σ cₙPₙ(x)`, several times as fast as [`Functions::fill_series`](crate::Functions::fill_series).
///
/// Its error is that of any plain recurrence, such as numpy's: it grows with the degree, and most
/// near the ends of the interval. Where a term overflows, the sum may be NaN.
///
/// ```
/// use polydens_basis::{Family, Normalisation, Polynomials};
///
/// let chebyshev = Polynomials::new(Family::ChebyshevT, Normalisation::Textbook, 2)?;
/// let square = chebyshev.quick_series(&[0.5, 0.0, 0.5])?;
/// assert!((square.at(0.3) - 0.09).abs() < 1e-15);
/// assert!(chebyshev.quick_series(&[0.0; 4]).is_err());
/// # Ok::<(), polydens_basis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct QuickSeries {
    basis: Basis,
    /// Of the orthonormal polynomials.
    coefficients: Vec<f64>,
    shift: f64,
    inverse_scale: f64,
}

impl Polynomials {
    /// The series with these coefficients, constant first.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyCoefficients`] if there are more than `degree + 1`.
    pub fn quick_series(&self, coefficients: &[f64]) -> Result<QuickSeries, Error> {
        self.check_series(coefficients)?;
        let mut monic_norm = Scaled::new(Wide::one());
        let orthonormal = |(n, &coefficient): (usize, &f64)| {
            monic_norm = monic_norm.times(self.steps[n].beta.sqrt()).balanced();
            let Scaled { mantissa, exponent } = self.leading[n];
            let mantissa = Wide::new(coefficient * mantissa.rounded_mul(monic_norm.mantissa));
            Scaled { mantissa, exponent: exponent + monic_norm.exponent }.to_f64()
        };
        let steps = &self.steps[..=coefficients.len().max(1)];
        Ok(QuickSeries {
            basis: Basis::of_monic(steps.iter().map(|step| (step.alpha.high, step.beta.high))),
            coefficients: coefficients.iter().enumerate().map(orthonormal).collect(),
            shift: self.placed.shift.high,
            inverse_scale: self.placed.scale.high.recip(),
        })
    }
}

impl QuickSeries {
    /// The sum at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.basis.series(&self.coefficients, self.standardise(x))
    }

    /// Writes the sum at each point.
    ///
    /// # Errors
    ///
    /// [`Error::OutputLength`] unless `out` is as long as `points`.
    pub fn fill(&self, points: &[f64], out: &mut [f64]) -> Result<(), Error> {
        Error::unless_length(out, points.len())?;
        let mut standard = [0.0; CHUNK];
        for (points, out) in points.chunks(CHUNK).zip(out.chunks_mut(CHUNK)) {
            lanes::update(&mut standard, points, |_, x| self.standardise(x));
            self.basis.series_at(&self.coefficients, &standard[..points.len()], out);
        }
        Ok(())
    }

    #[inline(always)]
    fn standardise(&self, x: f64) -> f64 {
        (x - self.shift) * self.inverse_scale
    }
}

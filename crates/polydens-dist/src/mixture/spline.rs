//! A smooth increasing map of one column.

use polydens_basis::lanes;

use crate::Error;

/// Keeps the square of any warped value finite.
const FARTHEST: f64 = 1e100;
/// A piece that ends at this share of its mean slope is seven times as steep as its neighbour.
const CLIFF: f64 = 0.25;

/// A rational-quadratic spline through increasing knots, which goes on straight past both ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    inputs: Vec<f64>,
    outputs: Vec<f64>,
    slopes: Vec<f64>,
}

impl Spline {
    /// The spline through each `(inputs[k], outputs[k])`.
    ///
    /// # Errors
    ///
    /// Unless there are two knots or more, finite and increasing in both coordinates.
    pub fn new(inputs: Vec<f64>, outputs: Vec<f64>) -> Result<Self, Error> {
        Error::unless_len("knots", inputs.len(), outputs.len())?;
        let secant = |(x, z): (&[f64], &[f64])| (z[1] - z[0]) / (x[1] - x[0]);
        let secants: Vec<f64> = inputs.windows(2).zip(outputs.windows(2)).map(secant).collect();
        let rising =
            inputs.is_sorted() && secants.iter().all(|secant| (1e-305..1e305).contains(secant));
        Error::unless(
            rising && !secants.is_empty(),
            "a warp needs two or more finite, increasing knots",
        )?;
        // The harmonic mean is at most twice the lesser secant, so no piece overshoots.
        let slope = |k: usize| {
            2.0 / (secants[k.saturating_sub(1)].recip() + secants[k.min(secants.len() - 1)].recip())
        };
        Ok(Self { slopes: (0..inputs.len()).map(slope).collect(), inputs, outputs })
    }

    /// The map that changes nothing.
    pub fn identity() -> Self {
        Self { inputs: vec![0.0, 1.0], outputs: vec![0.0, 1.0], slopes: vec![1.0; 2] }
    }

    /// The knots' inputs and outputs.
    pub fn knots(&self) -> (&[f64], &[f64]) {
        (&self.inputs, &self.outputs)
    }

    /// The inputs of each piece that is far steeper than a neighbour, where a density has a spike.
    pub(super) fn cliffs(&self) -> impl Iterator<Item = (f64, f64)> {
        let is_cliff = |&k: &usize| {
            let (_, _, start, end) = self.piece(k);
            start.min(end) < CLIFF
        };
        (0..self.inputs.len() - 1).filter(is_cliff).map(|k| (self.inputs[k], self.inputs[k + 1]))
    }

    /// The map at `x`, and its slope there.
    #[inline(always)]
    pub fn at(&self, x: f64) -> (f64, f64) {
        let Self { inputs, outputs, slopes } = self;
        let above = inputs.partition_point(|&knot| knot < x);
        if above == 0 || above == inputs.len() {
            let end = above.saturating_sub(1);
            let z = (x - inputs[end]).mul_add(slopes[end], outputs[end]);
            return (lanes::clamp(z, -FARTHEST, FARTHEST), slopes[end]);
        }
        let (run, rise, start, end) = self.piece(above - 1);
        let t = (x - inputs[above - 1]) / run;
        let (middle, rest) = (t * (1.0 - t), 1.0 - t);
        let inverse = (1.0 + (start + end - 2.0) * middle).recip();
        let z = outputs[above - 1] + rise * (t * t + start * middle) * inverse;
        (z, rise / run * (end * t * t + 2.0 * middle + start * rest * rest) * inverse * inverse)
    }

    /// Writes the map at each value, and the log of its slope.
    pub fn apply(&self, values: &[f64], out: &mut [f64], log_slopes: &mut [f64]) {
        for ((z, slope), &x) in out.iter_mut().zip(log_slopes.iter_mut()).zip(values) {
            (*z, *slope) = self.at(x);
        }
        lanes::map(log_slopes, lanes::ln);
    }

    /// The `x` that maps to `z`.
    #[inline(always)]
    pub fn invert(&self, z: f64) -> f64 {
        let Self { inputs, outputs, slopes } = self;
        let above = outputs.partition_point(|&knot| knot < z);
        if above == 0 || above == outputs.len() {
            let end = above.saturating_sub(1);
            return (inputs[end] + (z - outputs[end]) / slopes[end]).clamp(f64::MIN, f64::MAX);
        }
        let (run, rise, start, end) = self.piece(above - 1);
        let share = (z - outputs[above - 1]) / rise;
        let linear = start - share * (start + end - 2.0);
        let root = (linear * linear + 4.0 * (1.0 - linear) * share).max(0.0).sqrt();
        inputs[above - 1] + run * 2.0 * share / (linear + root)
    }

    /// A piece's extent in input and output, and its end slopes in units of its secant.
    #[inline(always)]
    fn piece(&self, k: usize) -> (f64, f64, f64, f64) {
        let (run, rise) =
            (self.inputs[k + 1] - self.inputs[k], self.outputs[k + 1] - self.outputs[k]);
        let inverse_secant = run / rise;
        (run, rise, self.slopes[k] * inverse_secant, self.slopes[k + 1] * inverse_secant)
    }
}

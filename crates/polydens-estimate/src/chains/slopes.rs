//! A log likelihood to second order in a polynomial's outputs, as a least-squares problem.

use std::ops::Range;

use polydens_basis::lanes;

use super::panel::Panel;

/// For each output and row, the root of the expected curvature, and the derivative by it.
#[derive(Default)]
pub(super) struct Slopes {
    roots: Panel,
    gradients: Panel,
    outputs: usize,
    /// Whether the outputs share one curvature.
    shared: bool,
}

impl Slopes {
    /// Starts with the weighted curvature that all `outputs` share.
    pub fn share_information(&mut self, outputs: usize, information: &[f64]) {
        self.reshape(information.len(), outputs, true);
        self.set_information(0, information);
    }

    pub fn reshape(&mut self, rows: usize, outputs: usize, shared: bool) {
        self.roots.reshape(rows, if shared { 1 } else { outputs });
        self.gradients.reshape(rows, outputs);
        (self.outputs, self.shared) = (outputs, shared);
    }

    pub fn set_information(&mut self, output: usize, information: &[f64]) {
        self.roots.set(output, information, information, |value, _| (value as f32).sqrt());
    }

    /// Sets one output's weighted derivative to `f(a[i], b[i])`.
    pub fn set_gradient(
        &mut self,
        output: usize,
        a: &[f64],
        b: &[f64],
        f: impl Fn(f64, f64) -> f64,
    ) {
        self.gradients.set(output, a, b, move |a, b| f(a, b) as f32);
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    pub fn roots(&self, output: usize) -> &[f32] {
        self.roots.column(if self.shared { 0 } else { output })
    }

    pub fn gradient(&self, output: usize) -> &[f32] {
        self.gradients.column(output)
    }

    /// Writes what the terms, times the [`roots`](Self::roots), are to be regressed on.
    pub fn write_residuals(&self, output: usize, run: Range<usize>, out: &mut [f32]) {
        let (roots, gradient) = (&self.roots(output)[run.clone()], &self.gradient(output)[run]);
        lanes::vectorized(
            #[inline(always)]
            || {
                for ((out, root), slope) in out.iter_mut().zip(roots).zip(gradient) {
                    *out = slope / (root + 1e-20);
                }
            },
        );
    }
}

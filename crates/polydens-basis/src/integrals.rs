//! Partial integrals of the polynomials and of their products, in closed form.

use crate::{Basis, Block, Reference, lanes};

/// Integrals against the reference density from the lower end of its support up to a point.
#[derive(Clone, Debug)]
pub struct Integrals {
    reference: Reference,
    /// Two degrees higher than asked, for the squares' recurrence.
    basis: Basis,
    eigenvalues: Vec<f64>,
}

impl Integrals {
    /// The integrals of `reference`'s polynomials up to `degree`.
    pub fn new(reference: Reference, degree: usize) -> Self {
        let pair = reference.pearson();
        let eigenvalues = (0..degree + 3).map(|n| pair.eigenvalue(n)).collect();
        Self { reference, basis: Basis::new(reference, degree + 2), eigenvalues }
    }

    /// The highest degree.
    pub fn degree(&self) -> usize {
        self.basis.degree() - 2
    }

    /// Writes `∫ Pₙ w` as column `n` of `out`. Points lie within [`Reference::extent`].
    pub fn tabulate(&self, points: &[f64], out: &mut Block, scratch: &mut [Block; 3]) {
        let [weight, _, flows] = self.prepare(points, scratch);
        out.reshape(points.len(), self.degree() + 1);
        out.column_mut(0).copy_from_slice(weight.column(1));
        for (n, eigenvalue) in self.eigenvalues[..=self.degree()].iter().enumerate().skip(1) {
            let inverse = eigenvalue.recip();
            lanes::update(out.column_mut(n), flows.column(n), |_, flow| flow * inverse);
        }
    }

    /// Where [`tabulate_products`](Self::tabulate_products) puts `∫ Pₘ Pₙ w`, for `m ≥ n`.
    pub fn product_column(m: usize, n: usize) -> usize {
        m * (m + 1) / 2 + n
    }

    /// Writes `∫ Pₘ Pₙ w` for every `m ≥ n`. Points lie within [`Reference::extent`].
    pub fn tabulate_products(&self, points: &[f64], out: &mut Block, scratch: &mut [Block; 3]) {
        let [weight, values, flows] = self.prepare(points, scratch);
        let add_cross = |sums: &mut [f64], m: usize, n: usize, factor: f64| {
            let factor = factor / (self.eigenvalues[m] - self.eigenvalues[n]);
            for (a, b, factor) in [(m, n, factor), (n, m, -factor)] {
                lanes::combine(sums, flows.column(a), values.column(b), |sum, flow, value| {
                    (flow * value).mul_add(factor, sum)
                });
            }
        };
        let at = Self::product_column;
        let recurrence = self.basis.recurrence();
        out.fill(points.len(), at(self.degree() + 1, 0), 0.0);
        out.column_mut(0).copy_from_slice(weight.column(1));
        for m in 1..=self.degree() {
            for n in 0..m {
                add_cross(out.column_mut(at(m, n)), m, n, 1.0);
            }
            // Expanding x·Pₘ₋₁·Pₘ by either factor's recurrence ties each square to the last.
            let (square, [last_square]) = out.column_from(at(m, m), [at(m - 1, m - 1)]);
            let (before, this, after) = (recurrence[m - 1], recurrence[m], recurrence[m + 1]);
            square.copy_from_slice(last_square);
            add_cross(square, m - 1, m, (this.0 - before.0) / this.1);
            add_cross(square, m - 1, m + 1, after.1 / this.1);
            if m > 1 {
                add_cross(square, m - 2, m, -before.1 / this.1);
            }
        }
    }

    /// The reference's table, then `Pₙ`, then `σw Pₙ′`.
    fn prepare<'s>(&self, points: &[f64], scratch: &'s mut [Block; 3]) -> &'s [Block; 3] {
        let [weight, values, flows] = scratch;
        self.reference.tabulate(points, weight);
        self.basis.tabulate(points, values);
        self.basis.tabulate_derivatives(points, values, flows);
        for n in 0..flows.columns() {
            lanes::update(flows.column_mut(n), weight.column(2), |slope, flux| slope * flux);
        }
        scratch
    }
}

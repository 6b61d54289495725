//! A link's factor `(1 − ε) q(v)²/‖q‖² + ε`, at points and averaged over intervals.

use std::sync::{LazyLock, OnceLock};

use polydens_basis::{Basis, Block, GaussRule, Reference, lanes};

use super::Link;
use crate::mixture::Polynomial;
use crate::mixture::buffer::Buffer;

/// The relative error that an average may have.
const TOLERANCE: f64 = 5e-5;
/// The rules that are tried before the exact one have 2, 4 and 8 nodes.
const MOST_DOUBLINGS: u32 = 3;
/// The mean of a row that no rule has settled yet.
const PENDING: f64 = -1.0;

pub fn legendre() -> &'static Basis {
    static BASIS: LazyLock<Basis> =
        LazyLock::new(|| Basis::new(Reference::UNIFORM, Link::MAX_DEGREE));
    &BASIS
}

/// Each row's `q`.
#[derive(Debug, Default)]
pub struct Series {
    /// The degree of `q`; at 0 the rest is unspecified.
    pub degree: usize,
    pub coefficients: Block,
    /// Whether there are several rows, and all have the same.
    pub is_shared: bool,
    /// `‖q‖²`.
    pub norms: Buffer,
    nodes: Buffer,
    values: Buffer,
    squares: Buffer,
    means: Buffer,
}

/// A Gauss rule, and its error on a wave of unit height and phase.
struct Rule {
    gauss: GaussRule,
    error: f64,
}

impl Series {
    /// Makes `q = 1`.
    pub fn clear(&mut self) {
        self.degree = 0;
    }

    pub fn place(&mut self, polynomial: &Polynomial, rows: usize, tables: &[Block]) {
        self.degree = polynomial.outputs();
        if self.degree > 0 {
            self.is_shared = rows > 1 && polynomial.factors().next().is_none();
            self.coefficients.reshape(rows, 1 + self.degree);
            polynomial.write_after(1.0, &mut self.coefficients, tables);
            self.coefficients.row_dots(&self.coefficients, self.norms.resize(rows));
        }
    }

    /// Writes the factor at each row's `v`.
    pub fn at(&self, units: &[f64], factors: &mut [f64]) {
        legendre().series_by_row(&self.coefficients, units, factors);
        lanes::update(factors, &self.norms, |q, norm| floored(q * q, norm));
    }

    /// Multiplies the `factors` by the mean over each row's interval of `v`.
    ///
    /// A difference of CDFs would cancel. Each row takes the first Gauss rule that is fine enough
    /// for it, and the last is exact.
    pub fn scale_by_means(&mut self, units: &[f64], radii: &[f64], factors: &mut [f64]) {
        let (rows, degree) = (units.len(), self.degree);
        lanes::fill(self.means.resize(rows), PENDING);
        let mut size = 2;
        loop {
            let rule = Rule::of(size);
            self.average_squares(&rule.gauss, units, radii);
            let error = if size > degree { 0.0 } else { rule.error / TOLERANCE };
            // Legendre's polynomials are waves in acos v, whose pace levels off at the ends.
            let pace = (2.0 * degree as f64 + 1.0).powi(2);
            let doublings = size.ilog2();
            lanes::zip(
                [&mut self.means],
                [&self.squares, &self.norms, units, radii],
                #[inline(always)]
                move |[settled], [square, norm, v, radius]| {
                    let mean = floored(square, norm);
                    let phase = pace * radius * radius / v.mul_add(-v, 1.0 + 8.0 / pace);
                    let mut power = lanes::clamp(phase, 1e-12, 1e12);
                    for doubling in 0..MOST_DOUBLINGS {
                        power *= if doubling < doublings { power } else { 1.0 };
                    }
                    let fine = error * power * (norm - 1.0) <= mean * norm;
                    [if (settled == PENDING) & fine { mean } else { settled }]
                },
            );
            if size > degree || lanes::count(&self.means, |mean| mean == PENDING) == 0 {
                break;
            }
            size = if doublings < MOST_DOUBLINGS { (2 * size).min(degree + 1) } else { degree + 1 };
        }
        lanes::update(factors, &self.means, |factor, mean| factor * mean);
    }

    fn average_squares(&mut self, rule: &GaussRule, units: &[f64], radii: &[f64]) {
        let Self { coefficients, nodes, values, squares, .. } = self;
        let (nodes, values) = (nodes.resize(units.len()), values.resize(units.len()));
        lanes::fill(squares.resize(units.len()), 0.0);
        for (&node, &weight) in rule.nodes().iter().zip(rule.weights()) {
            lanes::combine(nodes, units, radii, move |_, v, radius| {
                lanes::clamp(radius.mul_add(node, v), -1.0, 1.0)
            });
            legendre().series_by_row(coefficients, nodes, values);
            lanes::update(squares, values, move |sum, q| (q * q).mul_add(weight, sum));
        }
    }
}

impl Rule {
    fn of(size: usize) -> &'static Self {
        static RULES: [OnceLock<Rule>; Link::MAX_DEGREE + 2] =
            [const { OnceLock::new() }; Link::MAX_DEGREE + 2];
        RULES[size].get_or_init(|| {
            let factorial = |n: usize| (1..=n).map(|k| k as f64).product::<f64>();
            let error = 4f64.powi(size as i32) * factorial(size).powi(4)
                / ((2 * size + 1) as f64 * factorial(2 * size).powi(3));
            Self { gauss: GaussRule::new(Reference::UNIFORM, size), error }
        })
    }
}

/// The factor, from `q²` and `‖q‖²`.
#[inline(always)]
pub fn floored(square: f64, norm: f64) -> f64 {
    (square / norm).mul_add(1.0 - Link::FLOOR, Link::FLOOR)
}

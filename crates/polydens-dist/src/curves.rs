//! One distribution in one column for each row, with density and CDF each a single series.
//!
//! A density `w·h` with `h` a polynomial has the CDF `G₀ + σw·R`, where `h − 1 = τR + σR′`. Both
//! polynomials are kept in the basis that is orthonormal under `(σw)²`. There the coefficients are
//! no larger than the functions that they describe, whereas in `w`'s own basis a square's grow
//! exponentially when the support is unbounded; and `R` follows from `h` by a three-term recurrence.

use std::sync::OnceLock;

use faer::Mat;
use polydens_basis::{Axis, Basis, Block, GaussRule, Pearson, lanes};

use crate::Form;
use crate::summary::Survey;

/// Even a constant factor needs some knots to start an inversion from.
const FEWEST_NODES: usize = 16;

/// What all the curves in one column of one series share.
#[derive(Debug)]
pub(crate) struct CurveSpace {
    pub axis: Axis,
    /// The basis of `h` and `R`.
    pub basis: Basis,
    /// Where `h` is sampled, ascending.
    pub nodes: Vec<f64>,
    /// The series' own polynomials at the nodes, a row for each degree.
    pub synthesis: Mat<f64>,
    /// From values at the nodes to coefficients.
    analysis: Mat<f64>,
    /// The coefficients of degree `n − 1`, `n` and `n + 1` in `τQₙ + σQₙ′`.
    bands: Vec<[f64; 3]>,
    /// From `R` to `σw·R` at the nodes, and `G₀` there.
    pub node_flows: Mat<f64>,
    pub node_masses: Vec<f64>,
    pub survey: OnceLock<Survey>,
}

/// A block of curves, and the buffers that make and use them.
#[derive(Debug, Default)]
pub(crate) struct Curves {
    /// `h` at the nodes, up to scale: the input of [`CurveSpace::fit`].
    pub samples: Block,
    /// The coefficients of `h`.
    pub factor: Block,
    /// The coefficients of `R`.
    pub primitive: Block,
    /// The reference's density, CDF and `σw` at the last points asked about.
    pub reference: Block,
    pub fibre: Block,
    pub spare: Block,
}

impl Curves {
    /// Becomes so many copies of the first curve.
    pub fn repeat(&mut self, rows: usize) {
        for block in [&mut self.factor, &mut self.primitive] {
            self.spare.broadcast(1, block);
            block.broadcast(rows, &self.spare);
        }
    }
}

impl CurveSpace {
    pub fn new(axis: Axis, series_basis: &Basis, form: Form) -> Self {
        let degree = series_basis.degree() * if form == Form::Signed { 1 } else { 2 };
        let Pearson { sigma, tau } = axis.reference().pearson();
        let squared = Pearson { sigma, tau: [sigma[1] + 2.0 * tau[0], 2.0 * (sigma[2] + tau[1])] };
        let basis = Basis::of_pair(&squared, degree);
        let rule = GaussRule::of_pair(&squared, FEWEST_NODES.max(degree + 1));
        let (nodes, weights) = (rule.nodes(), rule.weights());

        let [own, values, reference] = &mut <[Block; 3]>::default();
        series_basis.tabulate(nodes, own);
        basis.tabulate(nodes, values);
        axis.reference().tabulate(nodes, reference);
        let recurrence = basis.recurrence();
        let lead = |n: usize| tau[1] + n as f64 * sigma[2];
        let band = |n: usize| {
            let below = if n == 0 { 0.0 } else { -lead(n + 1) * recurrence[n].1 };
            [below, -0.5 * sigma[1] - sigma[2] * recurrence[n].0, lead(n) * recurrence[n + 1].1]
        };
        Self {
            axis,
            nodes: nodes.to_vec(),
            synthesis: own.matrix().transpose().to_owned(),
            analysis: Mat::from_fn(nodes.len(), degree + 1, |i, n| {
                weights[i] * values.column(n)[i]
            }),
            bands: (0..=degree).map(band).collect(),
            node_flows: Mat::from_fn(degree, nodes.len(), |n, i| {
                reference.column(2)[i] * values.column(n)[i]
            }),
            node_masses: reference.column(1).to_vec(),
            survey: OnceLock::new(),
            basis,
        }
    }

    /// Turns `curves.samples` into curves of mass 1.
    pub fn fit(&self, curves: &mut Curves) {
        let Curves { samples, factor, primitive, spare, .. } = curves;
        let degree = self.basis.degree();
        factor.set_product(samples, self.analysis.as_ref());
        // Column `n + 1` is `R`'s coefficient of degree `n`, and column 0 the mass.
        spare.fill(samples.rows(), degree + 3, 0.0);
        for n in (0..=degree).rev() {
            let from_same = self.bands[n][1];
            let from_above = self.bands.get(n + 1).map_or(0.0, |band| band[0]);
            let inverse = n.checked_sub(1).map_or(1.0, |below| self.bands[below][2].recip());
            let (unknown, [same, above]) = spare.column_from(n, [n + 1, n + 2]);
            lanes::combine(unknown, same, above, |_, same, above| {
                same.mul_add(from_same, above * from_above)
            });
            lanes::update(unknown, factor.column(n), |known, h| (h - known) * inverse);
        }
        // A signed marginal can be zero; its curve falls back on the reference.
        lanes::map(spare.column_mut(0), |mass| if mass == 0.0 { 0.0 } else { mass.recip() });
        let scale = spare.column(0);
        primitive.reshape(samples.rows(), degree);
        for n in 0..degree {
            lanes::combine(primitive.column_mut(n), spare.column(n + 1), scale, |_, r, by| r * by);
            lanes::update(factor.column_mut(n + 1), scale, |h, by| h * by);
        }
        lanes::update(factor.column_mut(0), scale, |h, by| if by == 0.0 { 1.0 } else { h * by });
    }

    /// Writes each curve's CDF at its own point, and leaves `curves.reference` at those points.
    pub fn cdf(&self, curves: &mut Curves, points: &[f64], out: &mut [f64]) {
        self.basis.series_by_row(&curves.primitive, points, out);
        self.finish_cdf(points, &mut curves.reference, out);
    }

    /// Turns values of `R` into values of the CDF.
    pub fn finish_cdf(&self, points: &[f64], reference: &mut Block, values: &mut [f64]) {
        self.axis.reference().tabulate(points, reference);
        lanes::combine(values, reference.column(2), reference.column(1), f64::mul_add);
    }
}

//! A link's CDF and its inverse.

use std::sync::OnceLock;

use polydens_basis::{Axis, Basis, Block, Law, Reference, lanes};

use super::series::floored;
use super::{Link, Placed};
use crate::Form;
use crate::curves::CurveSpace;
use crate::inversion::Precision;

impl Link {
    /// Writes each row's mass at or below its value. At most [`Block::ROWS`] rows are placed.
    pub fn cdf(&self, placed: &mut Placed, values: &[f64], out: &mut [f64]) {
        let units = &mut [0.0; Block::ROWS][..values.len()];
        self.to_unit(placed, values, units);
        match placed.prepare_curves() {
            Some(space) => space.cdf(&mut placed.curves, units, out),
            None => lanes::update(out, units, |_, v| 0.5 + 0.5 * v),
        }
        lanes::map(out, |mass| lanes::clamp(mass, 0.0, 1.0));
    }

    /// Replaces each row's probability by its quantile. At most [`Block::ROWS`] rows are placed.
    pub fn invert(&self, placed: &mut Placed, values: &mut [f64]) {
        self.invert_to(Precision::Full, placed, values);
    }

    pub(crate) fn invert_to(&self, precision: Precision, placed: &mut Placed, values: &mut [f64]) {
        match placed.prepare_curves() {
            Some(space) => space.invert(&mut placed.curves, values, precision),
            None => lanes::map(values, |p| 2.0 * p - 1.0),
        }
        self.leave_unit(placed, values);
    }

    /// Replaces each row's `v` by its value.
    fn leave_unit(&self, placed: &Placed, values: &mut [f64]) {
        let (low, high) = self.ends;
        if self.is_cut() {
            lanes::combine(values, &placed.starts, &placed.masses, |v, start, mass| {
                (v + 1.0).mul_add(mass, start)
            });
        }
        self.student.from_unit(values);
        placed.restore(values);
        lanes::map(values, move |y| lanes::clamp(y, low, high));
    }
}

impl Placed {
    /// Makes each row's distribution of `v`, unless it is uniform.
    fn prepare_curves(&mut self) -> Option<&'static CurveSpace> {
        static SPACES: [OnceLock<CurveSpace>; Link::MAX_DEGREE] =
            [const { OnceLock::new() }; Link::MAX_DEGREE];
        let Self { series, curves, has_curves, .. } = self;
        let space = SPACES[series.degree.checked_sub(1)?].get_or_init(|| {
            let axis = Axis::new(Law::Uniform { low: -1.0, high: 1.0 })
                .expect("the interval is not empty");
            let basis = Basis::new(Reference::UNIFORM, series.degree);
            CurveSpace::new(axis, &basis, Form::Squared { floor: Link::FLOOR })
        });
        if !std::mem::replace(has_curves, true) {
            let mut coefficients = &series.coefficients;
            if series.is_shared {
                curves.fibre.broadcast(1, coefficients);
                coefficients = &curves.fibre;
            }
            curves.samples.set_product(coefficients, space.synthesis.as_ref());
            for node in 0..space.nodes.len() {
                let samples = curves.samples.column_mut(node);
                lanes::update(samples, &series.norms, |q, norm| floored(q * q, norm));
            }
            space.fit(curves);
            if series.is_shared {
                curves.repeat(series.coefficients.rows());
            }
        }
        Some(space)
    }
}

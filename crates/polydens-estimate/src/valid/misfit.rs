//! The distance from a squared series to wanted coefficients, and its minimum.

use std::cell::RefCell;
use std::convert::Infallible;

use basin::{CostFunction, Executor, FirstOrderState, Gradient, Lbfgs};
use polydens_basis::lanes;

use super::Multiplier;

const MOST_ITERATIONS: u64 = 400;

/// `Σ (emphasis·(coefficient − target))² + Σ penalty·a²`, for `a` of unit length.
pub(super) struct Misfit<'a> {
    pub target: &'a [f64],
    /// What each term's miss is multiplied by: 0 if it has no target.
    pub emphases: &'a [f64],
    pub penalties: &'a [f64],
    pub floor: f64,
}

/// The misfit in variables that are scaled to give it roughly equal curvatures.
struct Problem<'a> {
    misfit: &'a Misfit<'a>,
    scales: &'a [f64],
    multiplier: RefCell<&'a mut Multiplier>,
}

impl Misfit<'_> {
    /// Descends from `start` until a step gains less than `tolerance`, and returns `a`.
    pub fn minimise(&self, multiplier: &mut Multiplier, start: &[f64], tolerance: f64) -> Vec<f64> {
        let size = lanes::dot(self.target, self.target);
        let scales: Vec<f64> =
            self.penalties.iter().map(|p| (4.0 * size + p).sqrt().recip()).collect();
        let scaled: Vec<f64> =
            unit(start.to_vec()).iter().zip(&scales).map(|(a, scale)| a / scale).collect();
        let problem =
            Problem { misfit: self, scales: &scales, multiplier: RefCell::new(multiplier) };
        let solver = Lbfgs::new().with_absolute_cost_change_tolerance(tolerance.max(1e-30));
        let Ok(result) = Executor::new(problem, solver, FirstOrderState::new(scaled))
            .max_iter(MOST_ITERATIONS)
            .run();
        unit(result.param().iter().zip(&scales).map(|(b, scale)| b * scale).collect())
    }

    /// The misfit at `a`, of any length, and its gradient.
    fn evaluate(&self, multiplier: &mut Multiplier, a: &[f64]) -> (f64, Vec<f64>) {
        let (mut square, mut gradient) = (vec![0.0; a.len()], vec![0.0; a.len()]);
        multiplier.set(a, &mut square);
        let inverse = lanes::dot(a, a).recip();
        let share = (1.0 - self.floor) * inverse;
        let mut misses = self.emphases.to_vec();
        lanes::combine(&mut misses, &square, self.target, |emphasis, square, target| {
            emphasis * (share * square - target)
        });
        // Both masses are 1 whatever `a` is.
        misses[0] = 0.0;
        let miss = lanes::dot(&misses, &misses);
        lanes::update(&mut misses, self.emphases, |miss, emphasis| miss * emphasis);
        multiplier.times(&misses, &mut gradient);

        let mut pulls = self.penalties.to_vec();
        lanes::update(&mut pulls, a, |penalty, a| penalty * a);
        let penalty = inverse * lanes::dot(&pulls, a);
        let radial = inverse * (4.0 * share * lanes::dot(&misses, &square) + 2.0 * penalty);
        lanes::combine(&mut gradient, &pulls, a, |product, pull, a| {
            4.0 * share * product + 2.0 * inverse * pull - radial * a
        });
        (miss + penalty, gradient)
    }
}

fn unit(mut a: Vec<f64>) -> Vec<f64> {
    let length = lanes::dot(&a, &a).sqrt();
    lanes::map(&mut a, |a| a / length);
    a
}

impl CostFunction for Problem<'_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Infallible;

    fn cost(&self, scaled: &Vec<f64>) -> Result<f64, Infallible> {
        Ok(self.cost_and_gradient(scaled)?.0)
    }
}

impl Gradient for Problem<'_> {
    type Gradient = Vec<f64>;

    fn gradient(&self, scaled: &Vec<f64>) -> Result<Vec<f64>, Infallible> {
        Ok(self.cost_and_gradient(scaled)?.1)
    }

    fn cost_and_gradient(&self, scaled: &Vec<f64>) -> Result<(f64, Vec<f64>), Infallible> {
        let a: Vec<f64> = scaled.iter().zip(self.scales).map(|(b, scale)| b * scale).collect();
        let (cost, mut gradient) = self.misfit.evaluate(&mut self.multiplier.borrow_mut(), &a);
        lanes::update(&mut gradient, self.scales, |slope, scale| slope * scale);
        Ok((cost, gradient))
    }
}

#[cfg(test)]
mod tests {
    use polydens_basis::{Axis, Degree, IndexSet, Law};

    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let laws = [Law::Uniform { low: 0.0, high: 1.0 }, Law::Normal { mean: 0.0, sd: 1.0 }];
        let terms = IndexSet::new(Degree::Total, &[4, 3]).unwrap();
        let mut multiplier =
            Multiplier::new(&laws.map(|law| Axis::new(law).unwrap()), &terms).unwrap();
        let wave =
            |rate: f64| -> Vec<f64> { (0..terms.len()).map(|n| (rate * n as f64).cos()).collect() };
        let emphases: Vec<f64> = wave(2.0).iter().map(|&x| (x + 0.5).max(0.0)).collect();
        let misfit =
            Misfit { target: &wave(1.3), emphases: &emphases, penalties: &wave(0.1), floor: 0.1 };
        let a = wave(0.7);
        for (n, slope) in misfit.evaluate(&mut multiplier, &a).1.into_iter().enumerate() {
            let mut at = |step: f64| {
                let mut moved = a.clone();
                moved[n] += step;
                misfit.evaluate(&mut multiplier, &moved).0
            };
            assert!((slope - (at(1e-6) - at(-1e-6)) / 2e-6).abs() < 1e-6);
        }
    }
}

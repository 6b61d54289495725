//! Gauss quadrature under a classical weight.

mod search;

use num_traits::{One, Zero};
use polydens_exact::Pearson;

use crate::family::Placed;
use crate::walk::{self, RUN, Step, TILE, Walk};
use crate::wide::{Scaled, Wide};
use crate::{Error, Family, MAX_DEGREE, Reference, lanes};

/// Nodes and weights that integrate every polynomial of degree below twice their number.
///
/// The time grows as the square of the number of nodes, and the memory linearly.
///
/// ```
/// use polydens_basis::{Family, GaussRule};
///
/// let rule = GaussRule::of_family(Family::Legendre, 3)?;
/// assert_eq!(rule.weights(), [5.0 / 18.0, 4.0 / 9.0, 5.0 / 18.0]);
///
/// let rule = GaussRule::of_family_on(Family::Legendre, [0.0, 1.0], 10)?;
/// assert!((rule.mean(f64::exp) - 1f64.exp_m1()).abs() < 1e-15);
///
/// let error = GaussRule::of_family(Family::Hermite, 0).unwrap_err();
/// assert_eq!(error.to_string(), "a Gauss rule takes 1 to 100000 nodes, not 0");
/// # Ok::<(), polydens_basis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GaussRule {
    nodes: Vec<f64>,
    weights: Vec<f64>,
}

impl GaussRule {
    /// The rule of `count` nodes for a family's weight.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] if a parameter is outside the range that [`Family`] gives, and
    /// [`Error::NodeCount`] unless `count` is from 1 to [`MAX_DEGREE`].
    pub fn of_family(family: Family, count: usize) -> Result<Self, Error> {
        Self::of_family_on(family, family.standard_interval(), count)
    }

    /// The rule for a family that is moved as in [`Polynomials::on`](crate::Polynomials::on).
    ///
    /// # Errors
    ///
    /// As [`of_family`](Self::of_family), and [`Error::Parameter`] unless the interval's length is
    /// between 1e-300 and 1e300.
    pub fn of_family_on(family: Family, interval: [f64; 2], count: usize) -> Result<Self, Error> {
        let Placed { family, shift, scale } = Placed::new(family, interval)?;
        if !(1..=MAX_DEGREE).contains(&count) {
            return Err(Error::NodeCount { count, limit: MAX_DEGREE });
        }
        Ok(Self::solve(&family.pair(), count, |u| (shift + scale * u).high))
    }

    /// The rule of `count` nodes, at least one, for `reference`.
    pub fn new(reference: Reference, count: usize) -> Self {
        Self::of_pair(&reference.pearson(), count)
    }

    /// The rule for the density that `pair` describes, with `σ` positive on the support.
    ///
    /// The pair is not checked, and an invalid one gives a meaningless rule.
    pub fn of_pair(pair: &Pearson<f64>, count: usize) -> Self {
        Self::solve(&pair.clone().map(Wide::new), count.max(1), |u| u.high)
    }

    fn solve(pair: &Pearson<Wide>, count: usize, place: impl Fn(Wide) -> f64) -> Self {
        let is_symmetric = pair.sigma[1].is_zero() && pair.tau[0].is_zero();
        let mirrored = if is_symmetric { count / 2 } else { 0 };
        let steps = walk::steps(pair, count);
        let mut estimates = search::zeros(&pair.clone().map(|c| c.high), &steps, mirrored);
        if is_symmetric && count % 2 == 1 {
            estimates[0] = 0.0;
        }
        let solved = polish(pair, &steps, &estimates);
        let images = solved.iter().rev().take(mirrored).map(|&(node, weight)| (-node, weight));
        let (nodes, weights) = images
            .chain(solved.iter().copied())
            .map(|(node, weight)| (place(node), weight))
            .unzip();
        Self { nodes, weights }
    }

    /// The nodes, ascending.
    pub fn nodes(&self) -> &[f64] {
        &self.nodes
    }

    /// The weights, which sum to 1. Those too small for an `f64` are zero.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The rule's estimate of the mean of `f` under the density.
    pub fn mean(&self, f: impl Fn(f64) -> f64) -> f64 {
        self.nodes.iter().zip(&self.weights).map(|(&x, weight)| weight * f(x)).sum()
    }
}

/// Each node and its weight, from one compensated walk at estimates that have half the digits.
fn polish(pair: &Pearson<Wide>, steps: &[Step], estimates: &[f64]) -> Vec<(Wide, f64)> {
    let [constant, linear, back] = pair.derivative_relation(steps.len());
    let eigenvalue = pair.eigenvalue(steps.len()).high;
    let mut solved = vec![(Wide::zero(), 0.0); estimates.len()];
    lanes::vectorized(
        #[inline(always)]
        || {
            // A weight is back·‖pₙ₋₁‖²/(σpₙ′²) at its node.
            let mut numerator = Scaled::new(back);
            for step in steps {
                numerator = numerator.times(step.beta).balanced();
            }
            let mut walk = Walk::<TILE, 1>::new();
            for (points, solved) in estimates.chunks(TILE).zip(solved.chunks_mut(TILE)) {
                walk.start(points, |x| (Wide::new(x), Scaled::new(Wide::one())));
                for run in steps.chunks(RUN) {
                    for &step in run {
                        walk.advance(step, |_, _| {});
                    }
                    walk.rescale();
                }
                for ((lane, &x), solved) in walk.lanes().zip(points).zip(solved) {
                    let (x, value) = (Wide::new(x), walk.current(lane).tight());
                    let sigma = pair.sigma_at(x);
                    let slope = ((constant + linear * x) * value
                        + back * walk.previous(lane).tight())
                        / sigma;
                    // The differential equation gives the higher derivatives over pₙ′.
                    let newton = -value.high / slope.high;
                    let bend = -(eigenvalue * newton + pair.tau_at(x).high) / sigma.high;
                    let halley = newton / (1.0 + 0.5 * newton * bend);
                    // Near an end the weight changes too fast to be taken at the rounded node.
                    let drift = (pair.sigma_slope_at(x) + pair.tau_at(x)).high;
                    let third = (eigenvalue - pair.tau[1].high - drift * bend) / sigma.high;
                    let slope = slope * Wide::sum(1.0, halley * (bend + 0.5 * halley * third));
                    let node = x + Wide::new(halley);
                    let weight = Scaled {
                        mantissa: numerator.mantissa / (pair.sigma_at(node) * slope * slope),
                        exponent: numerator.exponent - 2 * walk.exponent(lane),
                    };
                    *solved = (node, weight.to_f64());
                }
            }
        },
    );
    solved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_with_half_the_digits_are_polished_to_the_last() {
        let pair = Pearson::beta(0.5, 0.5, -1.0, 1.0).map(Wide::new);
        let nodes: Vec<f64> =
            (0..32).map(|i| -pxfm::f_cospi((f64::from(i) + 0.5) / 32.0)).collect();
        let estimates: Vec<f64> = nodes.iter().map(|node| node + 3e-9).collect();
        let solved = polish(&pair, &walk::steps(&pair, 32), &estimates);
        for ((node, weight), expected) in solved.into_iter().zip(nodes) {
            assert!((node.high / expected - 1.0).abs() <= f64::EPSILON, "at {expected}");
            assert!((32.0 * weight - 1.0).abs() <= f64::EPSILON, "{weight} at {expected}");
        }
    }
}

//! Gauss rules whose every digit is proved.

mod zeros;

use std::array;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::arithmetic::IntegerPolynomial;
use crate::arithmetic::fraction::{product, whole};
use crate::basis::three_term;
use crate::{Error, MAX_DEGREE, Measure, Rational, Recurrence, nearest_f64};
use zeros::{Bracket, Cell};

/// A weight whose bounds agree to this many bits and still round apart is taken to be a tie.
const TIE_BITS: usize = 256;

/// The rule of `n` nodes that gives the mean of every polynomial of degree below `2n`.
#[derive(Clone, Debug, PartialEq)]
pub struct GaussRule {
    /// The nodes, ascending.
    pub nodes: Vec<f64>,
    /// The weights, which sum to 1 before they are rounded.
    pub weights: Vec<f64>,
}

impl Measure {
    /// The Gauss rule, with each node and weight rounded to the nearest `f64`.
    ///
    /// Both are enclosed in exact arithmetic until the bounds round alike. The one exception is a
    /// weight within a relative 2⁻²⁵⁶ of half way between two floats, which is rounded as a tie.
    /// The time grows as the cube of `nodes`, so this suits reference values and rules from
    /// moments. `polydens-basis` has the fast rules.
    ///
    /// ```
    /// use polydens_exact::{Family, Measure};
    ///
    /// let rule = Measure::family(Family::HermiteE)?.gauss_rule(3)?;
    /// assert_eq!(rule.nodes, [-3f64.sqrt(), 0.0, 3f64.sqrt()]);
    /// assert_eq!(rule.weights, [1.0 / 6.0, 2.0 / 3.0, 1.0 / 6.0]);
    /// # Ok::<(), polydens_exact::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Measure::recurrence`] for as many terms as nodes.
    pub fn gauss_rule(&self, nodes: usize) -> Result<GaussRule, Error> {
        Error::unless_within("the number of nodes", nodes, 1..=MAX_DEGREE)?;
        let problem = Problem::new(&self.recurrence(nodes)?);
        let solve = |(index, cell): (usize, _)| {
            let zeros_above = nodes - 1 - index;
            let sign = if zeros_above.is_multiple_of(2) { Sign::Plus } else { Sign::Minus };
            problem.node_and_weight(cell, sign)
        };
        let cells = zeros::isolate(&problem.recurrence);
        let (nodes, weights) = cells.into_iter().enumerate().map(solve).unzip();
        Ok(GaussRule { nodes, weights })
    }
}

/// The rule in units that put all nodes inside (−1, 1).
///
/// The nodes are the zeros of `pₙ`, and the weights are `E[pₙ₋₁²] / (pₙ₋₁ pₙ′)` there.
struct Problem {
    unit: Rational,
    recurrence: Recurrence,
    last: IntegerPolynomial,
    /// Multiples of `pₙ₋₁` and `pₙ′`.
    factors: [IntegerPolynomial; 2],
    /// A weight times the product of `factors`.
    numerator: Rational,
}

impl Problem {
    fn new(recurrence: &Recurrence) -> Self {
        // Gershgorin: no node is beyond max |α| + 2 max √β.
        let log_bound = |r: &Rational| r.numer().bits() as i32 - r.denom().bits() as i32 + 1;
        let alphas = recurrence.alphas.iter().filter(|alpha| !alpha.is_zero()).map(log_bound);
        let betas = recurrence.betas[1..].iter().map(|beta| (log_bound(beta) + 1) >> 1);
        let unit = whole(2).pow(alphas.chain(betas).max().unwrap_or(0) + 2);

        let mut recurrence = recurrence.clone();
        let (inverse, inverse_square) = (unit.recip(), unit.pow(-2));
        recurrence.alphas.iter_mut().for_each(|alpha| *alpha = product(alpha, &inverse));
        recurrence.betas[1..].iter_mut().for_each(|beta| *beta = product(beta, &inverse_square));

        let [before, last] =
            three_term(&recurrence).fold(Default::default(), |[_, latest]: [_; 2], p| [latest, p]);
        let norm = recurrence.squared_norms().pop().unwrap_or_else(Rational::one);
        let numerator = product(&norm, &whole(before.leading() * last.leading()));
        Self { unit, recurrence, factors: [before, last.derivative()], last, numerator }
    }

    /// `sign` is that of both factors at the node in `cell`.
    fn node_and_weight(&self, cell: Cell, sign: Sign) -> (f64, f64) {
        let mut bracket = Bracket::new(&self.last, cell);
        loop {
            let (points, bits) = bracket.ends_and_middle();
            let [low, _, high] = points.each_ref().map(|point| {
                nearest_f64(&Rational::new_raw(
                    point * self.unit.numer(),
                    self.unit.denom() << bits,
                ))
            });
            if low == high
                && let Some(weight) = self.weight(&points, bits, sign)
            {
                return (high, weight);
            }
            bracket.narrow();
        }
    }

    /// The weight, if these points over `2^bits` are close enough around the node to settle it.
    fn weight(&self, points: &[BigInt; 3], bits: usize, sign: Sign) -> Option<f64> {
        let values = self.factors.each_ref().map(|factor| {
            points.each_ref().map(|point| factor.scaled_value_at_dyadic(point, bits))
        });
        if values.as_flattened().iter().any(|value| value.sign() != sign) {
            return None;
        }
        // Both factors' zeros interlace the nodes, so those signs show that none lies between the
        // points. Nor has either a complex zero, so the logarithm of their product is concave
        // there: the product is at least that at one end, and at most middle² over it.
        let [low, middle, high] = array::from_fn(|k| &values[0][k] * &values[1][k]);
        let least = low.min(high);
        let scaled = self.numerator.numer() << (bits * 2 * (self.recurrence.alphas.len() - 1));
        let most = (&middle * &middle).div_ceil(&least);
        let weight = |product: &BigInt| {
            nearest_f64(&Rational::new_raw(scaled.clone(), self.numerator.denom() * product))
        };
        let (lower, upper) = (weight(&most), weight(&least));
        let is_tie = ((most - &least).abs() << TIE_BITS) < least;
        let even = if lower.to_bits() % 2 == 0 { lower } else { upper };
        (lower == upper || is_tie).then_some(even)
    }
}

//! Enclosing the zeros of an orthogonal polynomial between dyadic fractions.

use num_bigint::{BigInt, Sign};
use num_traits::{One, Signed, Zero};

use crate::Recurrence;
use crate::arithmetic::IntegerPolynomial;

/// Longer steps would overshoot the hundred or so bits that settle a node and its weight.
const MAX_STEP_BITS: usize = 32;

/// The interval `(index, index + 1] / 2^bits`.
#[derive(Clone)]
pub(super) struct Cell {
    index: BigInt,
    bits: usize,
}

impl Cell {
    /// One of the `2^bits` equal parts.
    fn part(&self, part: impl Into<BigInt>, bits: usize) -> Self {
        Self { index: (&self.index << bits) + part.into(), bits: self.bits + bits }
    }
}

/// A cell for each zero of the recurrence's last polynomial, ascending. All must be in (−1, 1).
pub(super) fn isolate(recurrence: &Recurrence) -> Vec<Cell> {
    let positive = zeros_above(recurrence, &BigInt::zero(), 0);
    let unit_cell = |index: i8| Cell { index: index.into(), bits: 0 };
    // Each cell comes with the number of zeros above its two ends.
    let mut pending =
        vec![(unit_cell(0), positive, 0), (unit_cell(-1), recurrence.alphas.len(), positive)];
    let mut isolated = Vec::new();
    while let Some((cell, above_low, above_high)) = pending.pop() {
        match above_low - above_high {
            0 => {}
            1 => isolated.push(cell),
            _ => {
                let upper = cell.part(1, 1);
                let above_middle = zeros_above(recurrence, &upper.index, upper.bits);
                pending.push((upper, above_middle, above_high));
                pending.push((cell.part(0, 1), above_low, above_middle));
            }
        }
    }
    isolated
}

/// Sturm's count: the changes of sign along `p₀, p₁, …` at `numerator / 2^bits`.
fn zeros_above(recurrence: &Recurrence, numerator: &BigInt, bits: usize) -> usize {
    // Two neighbouring values, times whatever positive number clears their denominators.
    let (mut earlier, mut current) = (BigInt::zero(), BigInt::one());
    let (mut sign, mut changes) = (Sign::Plus, 0);
    for (alpha, beta) in recurrence.alphas.iter().zip(&recurrence.betas) {
        let unit = alpha.denom() << bits;
        let offset = numerator * alpha.denom() - (alpha.numer() << bits);
        let next = &current * (offset * beta.denom()) - earlier * (&unit * beta.numer());
        (earlier, current) = (current * (unit * beta.denom()), next);
        if current.sign() == -sign {
            (sign, changes) = (-sign, changes + 1);
        }
    }
    changes
}

/// A cell that holds exactly one zero of a polynomial, and can be narrowed around it.
pub(super) struct Bracket<'a> {
    polynomial: &'a IntegerPolynomial,
    cell: Cell,
    /// A positive multiple of the values at the cell's ends.
    values: [BigInt; 2],
    step_bits: usize,
}

impl<'a> Bracket<'a> {
    pub fn new(polynomial: &'a IntegerPolynomial, cell: Cell) -> Self {
        let values =
            [0, 1].map(|end| polynomial.scaled_value_at_dyadic(&(&cell.index + end), cell.bits));
        Self { polynomial, cell, values, step_bits: 2 }
    }

    /// Three numerators over `2^bits`. They are equal if the zero is known exactly.
    pub fn ends_and_middle(&self) -> ([BigInt; 3], usize) {
        let offsets = if self.values[1].is_zero() { [2, 2, 2] } else { [0, 1, 2] };
        (offsets.map(|offset| self.cell.part(offset, 1).index), self.cell.bits + 1)
    }

    /// Abbott's quadratic interval refinement: try the small part that the secant points to, and
    /// be bolder next time if the zero is there. Otherwise bisect.
    pub fn narrow(&mut self) {
        let [low, high] = self.values.each_ref().map(BigInt::abs);
        if high.is_zero() {
            return;
        }
        let secant = (&low << self.step_bits) / (&low + high);
        let guess = Self::new(self.polynomial, self.cell.part(secant.clone(), self.step_bits));
        let sign_above = self.values[1].sign();
        let starts_below = secant.is_zero() || guess.values[0].sign() == -sign_above;
        *self = if starts_below && guess.values[1].sign() != -sign_above {
            Self { step_bits: (2 * self.step_bits).min(MAX_STEP_BITS), ..guess }
        } else {
            let mut half = Self::new(self.polynomial, self.cell.part(0, 1));
            if half.values[1].sign() == -sign_above {
                half = Self::new(self.polynomial, self.cell.part(1, 1));
            }
            Self { step_bits: (self.step_bits / 2).max(2), ..half }
        };
    }
}

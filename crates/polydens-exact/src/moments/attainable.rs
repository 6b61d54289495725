//! Whether any distribution on a given support can have the moments.
//!
//! If `g` is never negative on the support, then `E[g q²] ≥ 0` for every polynomial `q`: the
//! localising matrix `E[g xᵃ xᵇ]` is positive semidefinite. `g = 1` gives the moment matrix.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::semidefinite::Matrix;
use super::{Moment, Moments};
use crate::arithmetic::fraction::over_one_denominator;
use crate::measure::Weight;
use crate::{Error, Pearson, Rational};

const MAX_ROWS: usize = 64;
/// Elimination takes time in proportion to `rows⁵ · bits²`. This much is about 10 ms.
const MAX_WORK: f64 = 2e12;

/// A polynomial in one column, constant first, that is never negative on the support.
struct Localiser {
    column: usize,
    coefficients: Vec<BigInt>,
}

impl Localiser {
    fn one() -> Self {
        Self { column: 0, coefficients: vec![BigInt::one()] }
    }

    fn degree(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The coefficients and powers of `g xᵃ xᵇ`.
    fn times(&self, a: &[usize], b: &[usize]) -> impl Iterator<Item = (&BigInt, Vec<usize>)> {
        let terms = self.coefficients.iter().enumerate().filter(|(_, c)| !c.is_zero());
        terms.map(move |(power, coefficient)| {
            let mut powers: Vec<_> = a.iter().zip(b).map(|(a, b)| a + b).collect();
            powers[self.column] += power;
            (coefficient, powers)
        })
    }
}

impl Moments {
    /// Refuses moments that no distribution on the references' supports has.
    ///
    /// A refusal is a proof, and allows for the uncertainty of decimals. Passing is necessary but
    /// not sufficient: only the moment and localising matrices that the known moments fill are
    /// tested, up to 64 rows, and fewer where the numbers are very long.
    ///
    /// # Errors
    ///
    /// [`Error::Unattainable`] with the lowest degree that fails, for the first column that fails
    /// alone or else for all together. [`Error::ColumnCount`] or [`Error::Pair`] unless each column
    /// has one valid reference.
    pub fn check_attainable(&self, references: &[Pearson<Rational>]) -> Result<(), Error> {
        let mut localisers = Vec::new();
        for (column, measure) in self.measures(references)?.iter().enumerate() {
            let boundaries = measure.weight().into_iter().flat_map(Weight::boundaries);
            localisers.extend(boundaries.map(|coefficients| Localiser { column, coefficients }));
        }
        let check = |column: Option<usize>, monomials: &[Vec<usize>]| {
            let relevant = localisers.iter().filter(|g| column.is_none_or(|j| j == g.column));
            let one = Localiser::one();
            let failures = relevant.chain([&one]).filter_map(|g| self.failing_degree(g, monomials));
            failures.min().map_or(Ok(()), |degree| Err(Error::Unattainable { column, degree }))
        };

        for column in 0..self.columns {
            let monomials: Vec<_> = (0..MAX_ROWS).map(|k| self.powers_of(column, k)).collect();
            check(Some(column), &monomials)?;
        }
        if self.columns == 1 {
            return Ok(());
        }
        let mut monomials = self.complete_terms();
        monomials.sort_by_key(|powers| powers.iter().sum::<usize>());
        check(None, &monomials)
    }

    /// The lowest degree of moments that make `g`'s matrix indefinite, whatever their rounding.
    fn failing_degree(&self, g: &Localiser, monomials: &[Vec<usize>]) -> Option<usize> {
        let basis = self.filled_basis(g, monomials);
        // Small blocks first: the rounding of high moments would hide a failure of low ones.
        let mut rows = 0;
        while rows < basis.len() {
            rows = (rows + 1 + rows / 4).min(basis.len());
            let matrix = self.localising_matrix(g, &basis[..rows]);
            if (rows as f64).powi(5) * (matrix.bits() as f64).powi(2) > MAX_WORK {
                return None;
            }
            if let Some(row) = matrix.first_indefinite_row() {
                return Some(2 * basis[row].iter().sum::<usize>() + g.degree());
            }
        }
        None
    }

    /// Takes each monomial in turn if the known moments fill its row of `g`'s matrix.
    fn filled_basis<'a>(&self, g: &Localiser, monomials: &'a [Vec<usize>]) -> Vec<&'a [usize]> {
        let mut basis = Vec::new();
        for a in monomials {
            let is_known = |b: &[usize]| g.times(a, b).all(|(_, i)| self.known.contains_key(&i));
            if basis.len() < MAX_ROWS && is_known(a) && basis.iter().copied().all(is_known) {
                basis.push(a.as_slice());
            }
        }
        basis
    }

    /// A matrix that is semidefinite if that of any moments within the uncertainty is.
    fn localising_matrix(&self, g: &Localiser, basis: &[&[usize]]) -> Matrix {
        let pairs = || (0..basis.len()).flat_map(|i| (0..=i).map(move |j| (basis[i], basis[j])));
        let moments: Vec<&Moment> =
            pairs().flat_map(|(a, b)| g.times(a, b)).map(|(_, i)| &self.known[&i]).collect();
        let (integers, _) =
            over_one_denominator(moments.iter().flat_map(|m| [&m.value, &m.uncertainty]));

        let factors: Vec<_> = g.coefficients.iter().filter(|c| !c.is_zero()).collect();
        let entries = integers.chunks(2 * factors.len()).map(|entry| {
            let terms = || entry.chunks(2).zip(&factors);
            let value: BigInt = terms().map(|(moment, &factor)| &moment[0] * factor).sum();
            let bound: BigInt = terms().map(|(moment, factor)| &moment[1] * factor.abs()).sum();
            (value, bound)
        });
        let (values, bounds): (Vec<_>, Vec<_>) = entries.unzip();
        Matrix::from_lower(basis.len(), values).widened(&Matrix::from_lower(basis.len(), bounds))
    }
}

//! From raw moments to the coefficients of a series in orthonormal polynomials.

use std::collections::btree_map::{BTreeMap, Entry};

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Moment, Moments, one_lower};
use crate::arithmetic::fraction::over_one_denominator;
use crate::{Error, Normalisation, Pearson, Rational, Surd};

/// One coefficient `Cₙ = E[Pₙ(X)]` of a density's series.
#[derive(Clone, Debug, PartialEq)]
pub struct Coefficient {
    value: Surd,
    uncertainty: f64,
}

impl Coefficient {
    /// The exact value, for the moments as given.
    pub fn value(&self) -> &Surd {
        &self.value
    }

    /// The exact square, with the sign of the coefficient.
    pub fn signed_square(&self) -> Rational {
        self.value.signed_square()
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.value.to_f64()
    }

    /// The most that the rounding of decimal moments can have moved the value.
    pub fn uncertainty(&self) -> f64 {
        self.uncertainty
    }
}

impl Moments {
    /// `E[∏ Pₙⱼ(Xⱼ)]` for each multi-index `n` of `terms`, where column `j` has the orthonormal
    /// polynomials of `references[j]`.
    ///
    /// # Errors
    ///
    /// [`Error::MissingMoment`] unless all moments up to each term are known,
    /// [`Error::ColumnCount`] unless `references` and each term have one entry for each column,
    /// [`Error::Pair`] for an invalid reference, and [`Error::OutOfRange`] above
    /// [`MAX_DEGREE`](crate::MAX_DEGREE).
    pub fn expand(
        &self,
        references: &[Pearson<Rational>],
        terms: &[Vec<usize>],
    ) -> Result<Vec<Coefficient>, Error> {
        let measures = self.measures(references)?;
        let needed = self.up_to(terms)?;
        let mut values = Tensor::new(&needed, |moment| &moment.value);
        let mut bounds = Tensor::new(&needed, |moment| &moment.uncertainty);

        let mut scales = Vec::new();
        for (column, measure) in measures.iter().enumerate() {
            let degree = terms.iter().map(|term| term[column]).max().unwrap_or(0);
            let polynomials = measure.basis(Normalisation::Orthonormal, degree)?.polynomials();
            let integer = |n: usize, i: usize| &polynomials[n].integers.coefficients()[i];
            values.transform(column, |n, i, entry| integer(n, i) * entry);
            bounds.transform(column, |n, i, entry| (integer(n, i) * entry).abs());
            scales.push(polynomials.into_iter().map(|p| p.scale).collect::<Vec<_>>());
        }

        let coefficient = |term: &Vec<usize>| {
            let factors = term.iter().zip(&scales).map(|(&n, scales)| &scales[n]);
            let scale = factors.fold(Surd::one(), |scale, factor| &scale * factor);
            Coefficient {
                value: &scale * &values.get(term),
                uncertainty: (&scale * &bounds.get(term)).to_f64().abs(),
            }
        };
        Ok(terms.iter().map(coefficient).collect())
    }

    /// The moments `i ≤ n` for any `n` of `terms`.
    fn up_to(&self, terms: &[Vec<usize>]) -> Result<BTreeMap<Vec<usize>, &Moment>, Error> {
        let mut needed = BTreeMap::new();
        let mut pending: Vec<_> = terms.iter().rev().cloned().collect();
        while let Some(powers) = pending.pop() {
            self.expect_one_per_column("degrees in a term", powers.len())?;
            if let Entry::Vacant(entry) = needed.entry(powers) {
                let moment = self.get(entry.key())?;
                pending.extend(one_lower(entry.key()));
                entry.insert(moment);
            }
        }
        Ok(needed)
    }
}

/// Rationals on a downward closed set of multi-indices, as integers over one denominator.
struct Tensor<'a> {
    numerators: BTreeMap<&'a [usize], BigInt>,
    denominator: BigInt,
}

impl<'a> Tensor<'a> {
    fn new(moments: &'a BTreeMap<Vec<usize>, &Moment>, part: fn(&Moment) -> &Rational) -> Self {
        let (numerators, denominator) =
            over_one_denominator(moments.values().map(|moment| part(moment)));
        Self {
            numerators: moments.keys().map(Vec::as_slice).zip(numerators).collect(),
            denominator,
        }
    }

    /// Along one column, replaces entry `n` by the sum over `i ≤ n` of `term(n, i, entry i)`.
    fn transform(&mut self, column: usize, term: impl Fn(usize, usize, &BigInt) -> BigInt) {
        let transformed = self.numerators.keys().map(|&index| {
            let mut source = index.to_vec();
            let terms = (0..=index[column]).map(|i| {
                source[column] = i;
                term(index[column], i, &self.numerators[source.as_slice()])
            });
            (index, terms.sum())
        });
        self.numerators = transformed.collect();
    }

    /// An entry, not in lowest terms.
    fn get(&self, index: &[usize]) -> Rational {
        Rational::new_raw(self.numerators[index].clone(), self.denominator.clone())
    }
}

//! Known raw moments of a distribution, in any number of columns.

mod attainable;
mod expand;
mod rounding;
mod semidefinite;

use std::collections::{BTreeMap, BTreeSet};

use num_traits::{One, Zero};

pub use expand::Coefficient;

use crate::arithmetic::text;
use crate::{Error, MAX_POWER, Measure, Pearson, Rational, RowError, nearest_f64};
use rounding::Precision;

const MAX_COLUMNS: usize = 1_000;

/// Raw moments `E[∏ Xⱼ^iⱼ]`, each with the uncertainty of the form it was given in.
///
/// ```
/// use polydens_exact::{Moments, Pearson};
///
/// // The density 2x on (0, 1), as a series in the uniform density's polynomials.
/// let moments = Moments::parse(1, [(vec![1], "2/3"), (vec![2], "1/2")])?;
/// let uniform = [Pearson::beta(1.0, 1.0, 0.0, 1.0).to_exact(0.0, 1.0)?];
/// moments.check_attainable(&uniform)?;
/// let series = moments.expand(&uniform, &moments.complete_terms())?;
/// let exact: Vec<_> = series.iter().map(|c| c.value().to_string()).collect();
/// assert_eq!(exact, ["1", "sqrt(1/3)", "0"]);
/// # Ok::<(), polydens_exact::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    columns: usize,
    known: BTreeMap<Vec<usize>, Moment>,
}

#[derive(Clone, Debug, PartialEq)]
struct Moment {
    value: Rational,
    /// The most by which `value` can differ from the true moment.
    uncertainty: Rational,
}

impl Moment {
    fn exact(value: Rational) -> Self {
        Self { value, uncertainty: Rational::zero() }
    }
}

impl Moments {
    /// Exact moments, from rows of each column's power and the value.
    ///
    /// The zeroth moment may be left out.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] unless there are 1 to 1,000 columns. [`Error::Row`] if a row repeats
    /// another's powers, has the wrong number of them or one above 4,001, or gives a zeroth moment
    /// other than 1.
    pub fn new(
        columns: usize,
        rows: impl IntoIterator<Item = (Vec<usize>, Rational)>,
    ) -> Result<Self, Error> {
        Self::collect(
            columns,
            rows.into_iter().map(|(powers, value)| (powers, Moment::exact(value))),
        )
    }

    /// Moments as typed: integers, fractions such as `3/8`, or decimals such as `1.5e-3`.
    ///
    /// Integers and fractions are exact. A decimal is uncertain by half a unit at the list's
    /// greatest number of significant digits, or at its greatest number of decimal places if that
    /// is more, so trimmed trailing zeros do no harm. Lists of up to 3 significant digits are
    /// taken as exact. Lists of 16 to 19 are taken as printed from `f64`, and trusted no further
    /// than its precision.
    ///
    /// # Errors
    ///
    /// As [`Moments::new`], and [`Error::Row`] for a value that
    /// [`parse_rational`](crate::parse_rational) refuses.
    pub fn parse(
        columns: usize,
        rows: impl IntoIterator<Item = (Vec<usize>, impl AsRef<str>)>,
    ) -> Result<Self, Error> {
        let parse_row = |(row, (powers, value)): (usize, (Vec<usize>, _))| {
            let typed = text::parse(AsRef::as_ref(&value));
            Ok((powers, typed.map_err(|cause| Error::Row { row, cause: cause.into() })?))
        };
        let rows: Vec<_> =
            rows.into_iter().enumerate().map(parse_row).collect::<Result<_, Error>>()?;
        let precision = Precision::of(
            rows.iter()
                .filter(|(powers, _)| !is_zeroth(powers))
                .filter_map(|(_, typed)| typed.digits),
        );
        let moments = rows.into_iter().map(|(powers, typed)| {
            (powers, Moment { uncertainty: precision.uncertainty(&typed), value: typed.value })
        });
        Self::collect(columns, moments)
    }

    fn collect(
        columns: usize,
        rows: impl Iterator<Item = (Vec<usize>, Moment)>,
    ) -> Result<Self, Error> {
        Error::unless_within("the number of columns", columns, 1..=MAX_COLUMNS)?;
        let mut moments = Self { columns, known: BTreeMap::new() };
        for (row, (powers, moment)) in rows.enumerate() {
            moments.insert(powers, moment).map_err(|cause| Error::Row { row, cause })?;
        }
        moments.known.insert(vec![0; columns], Moment::exact(Rational::one()));
        Ok(moments)
    }

    fn insert(&mut self, powers: Vec<usize>, moment: Moment) -> Result<(), RowError> {
        if powers.len() != self.columns {
            return Err(RowError::PowerCount { expected: self.columns, found: powers.len() });
        }
        if let Some(&power) = powers.iter().find(|&&power| power > MAX_POWER) {
            return Err(RowError::PowerTooHigh { power, limit: MAX_POWER });
        }
        if self.known.contains_key(&powers) {
            return Err(RowError::Duplicate { powers });
        }
        if is_zeroth(&powers) && !moment.value.is_one() {
            return Err(RowError::Mass { value: moment.value.to_string() });
        }
        self.known.insert(powers, moment);
        Ok(())
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether any moment was given as a rounded decimal.
    pub fn is_rounded(&self) -> bool {
        self.known.values().any(|moment| !moment.uncertainty.is_zero())
    }

    /// Every multi-index `n` for which all moments `i ≤ n` are known, in lexicographic order.
    pub fn complete_terms(&self) -> Vec<Vec<usize>> {
        let mut complete = BTreeSet::new();
        for powers in self.known.keys() {
            if one_lower(powers).all(|lower| complete.contains(&lower)) {
                complete.insert(powers.clone());
            }
        }
        complete.into_iter().collect()
    }

    /// A column's mean and variance, each computed exactly and rounded once.
    ///
    /// `None` if there is no such column, or its first two moments are not both known.
    pub fn mean_and_variance(&self, column: usize) -> Option<(f64, f64)> {
        if column >= self.columns {
            return None;
        }
        let mean = &self.known.get(&self.powers_of(column, 1))?.value;
        let square = &self.known.get(&self.powers_of(column, 2))?.value;
        Some((nearest_f64(mean), nearest_f64(&(square - mean * mean))))
    }

    /// One column's distribution, as far as its own moments go without a gap.
    ///
    /// Decimals are taken at their word. Polynomials and Gauss rules magnify their rounding
    /// quickly, so give fractions or many digits.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if there is no such column.
    pub fn marginal(&self, column: usize) -> Result<Measure, Error> {
        Error::unless_within("the column", column, 0..=self.columns - 1)?;
        let moments = (0..).map_while(|power| self.known.get(&self.powers_of(column, power)));
        Measure::from_moments(moments.map(|moment| moment.value.clone()).collect())
    }

    /// The powers of a moment of one column alone.
    fn powers_of(&self, column: usize, power: usize) -> Vec<usize> {
        (0..self.columns).map(|j| if j == column { power } else { 0 }).collect()
    }

    fn get(&self, powers: &[usize]) -> Result<&Moment, Error> {
        self.known.get(powers).ok_or_else(|| Error::MissingMoment { powers: powers.to_vec() })
    }

    fn measures(&self, references: &[Pearson<Rational>]) -> Result<Vec<Measure>, Error> {
        self.expect_one_per_column("references", references.len())?;
        references.iter().cloned().map(Measure::from_pair).collect()
    }

    fn expect_one_per_column(&self, what: &'static str, found: usize) -> Result<(), Error> {
        if found == self.columns {
            return Ok(());
        }
        Err(Error::ColumnCount { what, expected: self.columns, found })
    }
}

fn is_zeroth(powers: &[usize]) -> bool {
    powers.iter().all(|&power| power == 0)
}

/// The multi-indices that are one lower in one column.
fn one_lower(powers: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..powers.len()).filter(|&column| powers[column] > 0).map(|column| {
        let mut lower = powers.to_vec();
        lower[column] -= 1;
        lower
    })
}

//! A basis written out in full.

#[cfg(feature = "json")]
mod json;
mod proof;

use crate::{Basis, Polynomial, Rational};

/// Every polynomial of a [`Basis`], with its recurrence and norm.
///
/// ```
/// use polydens_exact::{Measure, Normalisation, Table};
///
/// let measure = Measure::family("jacobi:1/2,7/3".parse()?)?;
/// let table = Table::new(measure.basis(Normalisation::Monic, 20)?);
/// table.prove()?;
/// assert_eq!(table.rows()[1].polynomial.to_string(), "1/29 (29 x - 11)");
/// # Ok::<(), polydens_exact::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    basis: Basis,
    rows: Vec<Row>,
}

/// What a [`Table`] holds for one degree `n`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// `Pₙ`.
    pub polynomial: Polynomial,
    /// `E[Pₙ²]`.
    pub squared_norm: Rational,
    /// `αₙ` of the monic [recurrence](crate::Recurrence), unless the known moments end at `2n`.
    pub alpha: Option<Rational>,
    /// `βₙ` of the monic recurrence.
    pub beta: Rational,
}

impl Table {
    /// Computes every row, by the fastest route.
    pub fn new(basis: Basis) -> Self {
        let recurrence = basis.recurrence();
        let columns = basis.polynomials().into_iter().zip(basis.squared_norms()).enumerate();
        let row = |(n, (polynomial, squared_norm)): (usize, _)| Row {
            polynomial,
            squared_norm,
            alpha: recurrence.alphas.get(n).cloned(),
            beta: recurrence.betas[n].clone(),
        };
        Self { rows: columns.map(row).collect(), basis }
    }

    /// The basis that is tabulated.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// One row for each degree, from 0.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

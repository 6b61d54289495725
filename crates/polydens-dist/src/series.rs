//! The distribution itself: its parts, and the checks that make it one.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use polydens_basis::{Axis, Basis, IndexSet, lanes};

use crate::curves::CurveSpace;
use crate::workspace::Rows;
use crate::{Error, checks};

/// How a series `s` of polynomials makes a density from the reference `w`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// `w·s`, scaled to mass 1. It can be negative.
    Signed,
    /// `w·((1 − floor)·s²/‖s‖² + floor)`: a true density, with no zeros inside its support.
    Squared {
        /// The share of the reference that is mixed in.
        floor: f64,
    },
}

/// A product of reference densities times a series in their polynomials. Clones share their parts.
#[derive(Clone, Debug)]
pub struct Series(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    axes: Vec<Axis>,
    terms: IndexSet,
    coefficients: Vec<f64>,
    form: Form,
    /// The coefficients, scaled so that the density needs no further division.
    scaled: Vec<f64>,
    bases: Vec<Basis>,
    /// For each unbounded column, the `u` beyond which the series is held constant.
    reaches: Vec<Option<(f64, f64)>>,
    curve_spaces: Vec<OnceLock<CurveSpace>>,
}

impl Series {
    /// The highest order on a gamma or normal reference, whose polynomials grow without bound.
    pub const MAX_UNBOUNDED_ORDER: usize = 64;

    /// The [signed](Form::Signed) series with one coefficient for each term.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn signed(axes: Vec<Axis>, terms: IndexSet, coefficients: Vec<f64>) -> Result<Self, Error> {
        Self::new(axes, terms, coefficients, Form::Signed)
    }

    /// The [squared](Form::Squared) series with one coefficient for each term.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn squared(
        axes: Vec<Axis>,
        terms: IndexSet,
        coefficients: Vec<f64>,
        floor: f64,
    ) -> Result<Self, Error> {
        Self::new(axes, terms, coefficients, Form::Squared { floor })
    }

    /// A series of either form. Terms missing below a listed one are added, with coefficient 0.
    ///
    /// # Errors
    ///
    /// If the lengths disagree, an order is too high for its axis, the floor is out of range, or
    /// the coefficients are not finite or give no mass.
    pub fn new(
        axes: Vec<Axis>,
        terms: IndexSet,
        coefficients: Vec<f64>,
        form: Form,
    ) -> Result<Self, Error> {
        Self::check_terms(&axes, &terms)?;
        Error::unless_len("coefficients", terms.len(), coefficients.len())?;
        let closed = terms.closure()?;
        let (coefficients, terms) = (closed.gather(&terms, &coefficients), closed);
        let size = match form {
            Form::Signed => coefficients[0],
            Form::Squared { floor } if (1e-12..1.0).contains(&floor) => {
                (lanes::dot(&coefficients, &coefficients) / (1.0 - floor)).sqrt()
            }
            Form::Squared { floor } => return Err(Error::Floor(floor)),
        };
        let scaled: Vec<f64> = coefficients.iter().map(|value| value / size).collect();
        if !((1e-100..1e100).contains(&size) && scaled.iter().all(|value| value.abs() < 1e100)) {
            return Err(Error::Coefficients);
        }
        let basis = |(axis, &order): (&Axis, _)| Basis::new(axis.reference(), order);
        let bases: Vec<Basis> = axes.iter().zip(terms.orders()).map(basis).collect();
        let reaches = reaches(&axes, &bases, &terms);
        let curve_spaces = axes.iter().map(|_| OnceLock::new()).collect();
        let parts = Parts { axes, terms, coefficients, form, scaled, bases, reaches, curve_spaces };
        Ok(Self(Arc::new(parts)))
    }

    /// The highest order that a series can have on `axis`.
    pub fn max_order(axis: &Axis) -> usize {
        if axis.reference().is_bounded() { IndexSet::MAX_ORDER } else { Self::MAX_UNBOUNDED_ORDER }
    }

    /// Checks that a series on `axes` can have these `terms`.
    ///
    /// # Errors
    ///
    /// If their columns differ in number, or an order is above [`max_order`](Self::max_order).
    pub fn check_terms(axes: &[Axis], terms: &IndexSet) -> Result<(), Error> {
        Error::unless_len("axes", terms.columns(), axes.len())?;
        for (limit, &order) in axes.iter().map(Self::max_order).zip(terms.orders()) {
            if order > limit {
                return Err(polydens_basis::Error::OrderTooHigh { order, limit }.into());
            }
        }
        Ok(())
    }

    /// Each column's reference.
    pub fn axes(&self) -> &[Axis] {
        &self.0.axes
    }

    /// The terms.
    pub fn terms(&self) -> &IndexSet {
        &self.0.terms
    }

    /// The coefficients as they were given, one for each term.
    pub fn coefficients(&self) -> &[f64] {
        &self.0.coefficients
    }

    /// Whether the series is signed or squared.
    pub fn form(&self) -> Form {
        self.0.form
    }

    pub(crate) fn scaled(&self) -> &[f64] {
        &self.0.scaled
    }

    pub(crate) fn basis(&self, column: usize) -> &Basis {
        &self.0.bases[column]
    }

    pub(crate) fn curve_space(&self, column: usize) -> &CurveSpace {
        let build = || CurveSpace::new(self.axes()[column], self.basis(column), self.form());
        self.0.curve_spaces[column].get_or_init(build)
    }

    /// The columns that are not in `columns`.
    pub(crate) fn others(&self, columns: &[usize]) -> Vec<usize> {
        (0..self.axes().len()).filter(|column| !columns.contains(column)).collect()
    }

    /// The terms and scaled coefficients of a signed series' marginal on `columns`.
    pub(crate) fn signed_marginal(&self, columns: &[usize]) -> (IndexSet, Vec<f64>) {
        let dropped = self.others(columns);
        let terms = self.terms().filter(|_, term| dropped.iter().all(|&column| term[column] == 0));
        let coefficients = terms.gather(self.terms(), self.scaled());
        (terms, coefficients)
    }

    /// `of` and `given` together in ascending order, once each is known to be a column of its own.
    pub(crate) fn distinct(&self, of: &[usize], given: &[usize]) -> Result<Vec<usize>, Error> {
        checks::distinct(self.axes().len(), of, given)
    }

    pub(crate) fn check_points(
        &self,
        points: &[impl AsRef<[f64]>],
        read: &[usize],
        rows: usize,
    ) -> Result<(), Error> {
        checks::points(self.axes().len(), points, read, rows)
    }

    /// Starts a block with the `span` of `points`, and tabulates its `columns`.
    pub(crate) fn load(
        &self,
        points: &[impl AsRef<[f64]>],
        columns: &[usize],
        span: Range<usize>,
        rows: &mut Rows,
    ) {
        rows.begin(span.len(), self.axes().len());
        for &column in columns {
            let values = &points[column].as_ref()[span.clone()];
            self.axes()[column].standardise(values, rows.standard.column_mut(column));
            self.tabulate(column, rows);
        }
    }

    /// Fills a column's table from its standardised values.
    pub(crate) fn tabulate(&self, column: usize, rows: &mut Rows) {
        self.keep_in_reach(column, rows);
        self.basis(column).tabulate(rows.standard.column(column), &mut rows.tables[column]);
    }

    pub(crate) fn keep_in_reach(&self, column: usize, rows: &mut Rows) {
        if let Some((low, high)) = self.0.reaches[column] {
            lanes::map(rows.standard.column_mut(column), |u| u.max(low).min(high));
        }
    }
}

/// How far out the unbounded columns can all go before a term's square could overflow.
///
/// The reference has long underflowed there, so holding the series constant moves no mass.
fn reaches(axes: &[Axis], bases: &[Basis], terms: &IndexSet) -> Vec<Option<(f64, f64)>> {
    const LARGEST_TERM: f64 = 1e140;
    let at = |deviations: f64| -> Vec<Option<(f64, f64)>> {
        let reach = |(axis, basis): (&Axis, &Basis)| {
            let (mean, sd) = (basis.recurrence()[0].0, basis.recurrence()[1].1);
            let ends = (mean - deviations * sd, mean + deviations * sd);
            (!axis.reference().is_bounded()).then_some(ends)
        };
        axes.iter().zip(bases).map(reach).collect()
    };
    let fits = |reaches: &Vec<Option<(f64, f64)>>| {
        let top = |(reach, basis): (&Option<(f64, f64)>, &Basis)| reach.map(|r| basis.values(r.1));
        let tops: Vec<_> = reaches.iter().zip(bases).map(top).collect();
        let factor = |(top, &n): (&Option<Vec<f64>>, &usize)| top.as_ref().map_or(1.0, |p| p[n]);
        let size = |term: &[usize]| tops.iter().zip(term).map(factor).product::<f64>().abs();
        tops.iter().all(Option::is_none) || terms.iter().all(|term| size(term) < LARGEST_TERM)
    };
    (4..=40).rev().map(|power| at(2f64.powi(power))).find(fits).unwrap_or_else(|| at(8.0))
}

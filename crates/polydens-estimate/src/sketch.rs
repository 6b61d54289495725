//! The sums that stand in for the rows.

use polydens_basis::{Axis, IndexSet, lanes};
use polydens_dist::Series;

use crate::sums::Summer;
use crate::weights::effective_rows;
use crate::{Error, Estimates, Rows};

/// Each term's sum and sum of squares over some rows. Its size does not grow with them.
#[derive(Clone, Debug)]
pub struct Sketch {
    axes: Vec<Axis>,
    terms: IndexSet,
    totals: Totals,
    summer: Summer,
}

/// What a [`Sketch`] has added up.
#[derive(Clone, Debug, PartialEq)]
pub struct Totals {
    /// The number of rows.
    pub rows: u64,
    /// `Σω²`.
    pub squared_weight: f64,
    /// `Σω Pₙ` for each term; the first is the total weight.
    pub sums: Vec<f64>,
    /// `Σω Pₙ²` for each term.
    pub squares: Vec<f64>,
}

impl Totals {
    /// The number of equally weighted rows that would be as informative.
    pub fn effective_rows(&self) -> f64 {
        effective_rows(self.sums.first().copied().unwrap_or(0.0), self.squared_weight)
    }
}

impl Sketch {
    /// A sketch of no rows.
    ///
    /// # Errors
    ///
    /// If no series on `axes` can have these `terms`.
    pub fn new(axes: Vec<Axis>, terms: IndexSet) -> Result<Self, Error> {
        let zeros = vec![0.0; terms.len()];
        let totals = Totals { rows: 0, squared_weight: 0.0, sums: zeros.clone(), squares: zeros };
        Self::from_totals(axes, terms, totals)
    }

    /// A sketch with the [`totals`](Self::totals) of an earlier one.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or if no rows could have given the totals.
    pub fn from_totals(axes: Vec<Axis>, terms: IndexSet, totals: Totals) -> Result<Self, Error> {
        Series::check_terms(&axes, &terms)?;
        let sketch = Self { summer: Summer::new(&axes, &terms), axes, terms, totals };
        sketch.check().map(|()| sketch)
    }

    /// Each column's reference.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The terms that are summed.
    pub fn terms(&self) -> &IndexSet {
        &self.terms
    }

    /// The sums.
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// Adds rows, on all of rayon's threads. A value outside its support counts as the nearest end.
    ///
    /// # Errors
    ///
    /// If the rows have other columns, or make a sum overflow. The sketch is then unchanged.
    pub fn add(&mut self, rows: Rows<'_>) -> Result<(), Error> {
        rows.check_columns(self.axes.len())?;
        let zeros = vec![0.0; self.terms.len()];
        let squared_weight = rows.weights.map_or(rows.len() as f64, |w| lanes::dot(w, w));
        let mut new =
            Totals { rows: rows.len() as u64, squared_weight, sums: zeros.clone(), squares: zeros };
        self.summer.add(rows, &mut [&mut new.sums, &mut new.squares]);
        self.absorb(new)
    }

    /// Adds another sketch's rows.
    ///
    /// # Errors
    ///
    /// If its axes or terms differ, or a sum overflows. The sketch is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if (&self.axes, &self.terms) != (&other.axes, &other.terms) {
            return Err(Error::UnlikeSketches);
        }
        self.absorb(other.totals.clone())
    }

    /// Each term's coefficient, and its variance.
    ///
    /// # Errors
    ///
    /// If the rows are worth fewer than two.
    pub fn estimates(&self) -> Result<Estimates, Error> {
        let Totals { rows, sums, squares, .. } = &self.totals;
        let size = self.totals.effective_rows();
        Error::unless_enough_rows(*rows, size)?;
        let means: Vec<f64> = sums.iter().map(|sum| sum / sums[0]).collect();
        let variance =
            |(square, mean): (&f64, &f64)| (square / sums[0] - mean * mean).max(0.0) / (size - 1.0);
        let variances = squares.iter().zip(&means).map(variance).collect();
        Ok(Estimates { axes: self.axes.clone(), terms: self.terms.clone(), means, variances, size })
    }

    fn absorb(&mut self, mut new: Totals) -> Result<(), Error> {
        new.rows = new.rows.checked_add(self.totals.rows).ok_or(Error::Sums)?;
        new.squared_weight += self.totals.squared_weight;
        lanes::update(&mut new.sums, &self.totals.sums, |a, b| a + b);
        lanes::update(&mut new.squares, &self.totals.squares, |a, b| a + b);
        let old = std::mem::replace(&mut self.totals, new);
        self.check().inspect_err(|_| self.totals = old)
    }

    fn check(&self) -> Result<(), Error> {
        let Totals { rows, squared_weight, sums, squares } = &self.totals;
        if sums.len() != self.terms.len() || squares.len() != sums.len() {
            return Err(Error::Sums);
        }
        // Cauchy and Schwarz bound each sum by its squares, and the effective rows by the rows.
        let slack = 1.0 + 1e-6;
        let bounded = |(sum, square): (&f64, &f64)| {
            square.is_finite() && sum.abs() <= slack * square.sqrt() * sums[0].sqrt()
        };
        let consistent = sums.iter().zip(squares).all(bounded)
            && (0.0..f64::INFINITY).contains(squared_weight)
            && self.totals.effective_rows() <= slack * *rows as f64;
        if consistent { Ok(()) } else { Err(Error::Sums) }
    }
}

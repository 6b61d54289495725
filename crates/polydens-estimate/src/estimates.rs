//! From estimated coefficients to a fitted series.

use polydens_basis::{Axis, Degree, IndexSet};
use polydens_dist::Series;

use crate::selection::select;
use crate::valid::{self, Multiplier};
use crate::{Error, Terms};

/// Averaged over all splits in halves, the moment paper's loss charges each variance three times.
const VARIANCE_CHARGE: f64 = 3.0;

/// Each term's mean over the rows, with that mean's variance.
#[derive(Clone, Debug)]
pub struct Estimates {
    pub(crate) axes: Vec<Axis>,
    pub(crate) terms: IndexSet,
    pub(crate) means: Vec<f64>,
    pub(crate) variances: Vec<f64>,
    /// The effective number of rows.
    pub(crate) size: f64,
}

/// A fitted series, and the choices that led to it.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The distribution.
    pub series: Series,
    /// If orders were chosen: for each column, the estimated loss at each of its orders, with the
    /// other columns' as chosen. The loss is `∫(f̂ − f)²/w`, less a constant.
    pub profiles: Vec<Vec<f64>>,
    /// For a squared series from rows, `λ` in the penalty `λ Σ (Σⱼ nⱼ²)² aₙ² / M`.
    pub penalty: Option<f64>,
}

impl Estimates {
    /// Each term's share of the loss, `−c² + 3s²/M`: the mean of the split estimate over all splits.
    pub fn losses(&self) -> Vec<f64> {
        let loss = |(mean, variance): (&f64, &f64)| VARIANCE_CHARGE * variance - mean * mean;
        self.means.iter().zip(&self.variances).map(loss).collect()
    }

    /// The `signed` series on `terms`, or else the nearest true density.
    ///
    /// # Errors
    ///
    /// If `terms` holds one that was not estimated, or too many to square.
    pub fn fit(&self, terms: &Terms, signed: bool) -> Result<Fit, Error> {
        self.fit_by_losses(terms, signed, &self.losses())
    }

    pub(crate) fn fit_by_losses(
        &self,
        terms: &Terms,
        signed: bool,
        losses: &[f64],
    ) -> Result<Fit, Error> {
        let all = self.on(terms.index_set(self.axes.len())?)?;
        let (mut kept, profiles) = match *terms {
            Terms::Select { degree, .. } => {
                let selection = select(&all.terms, degree, &all.terms.gather(&self.terms, losses));
                (self.on(IndexSet::new(degree, &selection.orders)?)?, selection.profiles)
            }
            _ => (all.clone(), Vec::new()),
        };
        if signed {
            let series = Series::signed(kept.axes, kept.terms, kept.means)?;
            return Ok(Fit { series, profiles, penalty: None });
        }
        if let Terms::Select { degree, .. } = *terms {
            kept = all.on(IndexSet::new(degree, &root_orders(kept.terms.orders()))?)?;
        }
        let (mut series, mut penalty) = valid::nearest(&kept)?;
        while let Terms::Select { degree, .. } = *terms
            && let Some(wider) = all.missed_by(&series, degree)
        {
            kept = wider;
            (series, penalty) = valid::nearest(&kept)?;
        }
        Ok(Fit { series, profiles, penalty: Some(penalty) })
    }

    /// The estimates of `terms` alone.
    pub(crate) fn on(&self, terms: IndexSet) -> Result<Self, Error> {
        let found = terms.gather(&self.terms, &vec![1.0; self.terms.len()]);
        if let Some(missing) = found.iter().position(|&found| found == 0.0) {
            return Err(Error::NotSketched(terms.term(missing).to_vec()));
        }
        let [means, variances] =
            [&self.means, &self.variances].map(|all| terms.gather(&self.terms, all));
        Ok(Self { axes: self.axes.clone(), terms, means, variances, size: self.size })
    }

    /// A slightly wider set, if its extra terms show the squared `series` to be wrong there.
    ///
    /// A square root can need a higher order than the density does, as a polynomial's does. The
    /// test is that of order selection, applied to what the square leaves unexplained.
    fn missed_by(&self, series: &Series, degree: Degree) -> Option<Self> {
        let own = series.terms();
        let raise = |(&order, &ceiling): (&usize, &usize)| (order + 1 + order / 5).min(ceiling);
        let orders: Vec<usize> = own.orders().iter().zip(self.terms.orders()).map(raise).collect();
        let wider = self.on(IndexSet::new(degree, &orders).ok()?).ok()?;
        let mut square = vec![0.0; wider.terms.len()];
        let mut multiplier = Multiplier::new(&wider.axes, &wider.terms).ok()?;
        multiplier.set(&wider.terms.gather(own, series.coefficients()), &mut square);

        let extra = (0..square.len()).filter(|&n| own.position(wider.terms.term(n)).is_none());
        let gain = |n: usize| {
            (wider.means[n] - square[n] / square[0]).powi(2) - VARIANCE_CHARGE * wider.variances[n]
        };
        (extra.map(gain).sum::<f64>() > 0.0).then_some(wider)
    }
}

/// Where the search for `q`'s orders starts, given the signed series' own.
///
/// Squaring adds detail, so a smooth density's root needs about two thirds of its order. In one
/// column that saves too few terms to risk a narrow peak, and in four or more the orders are short
/// of what the data would bear already.
fn root_orders(orders: &[usize]) -> Vec<usize> {
    let spare =
        |order: usize| if matches!(orders.len(), 2 | 3) { order.saturating_sub(6) / 3 } else { 0 };
    orders.iter().map(|&order| order - spare(order)).collect()
}

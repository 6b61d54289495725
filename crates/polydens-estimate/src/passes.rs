//! A whole fit from rows that can be read more than once.

use polydens_basis::{Axis, Degree, IndexSet};

use crate::diagnostics::{self, OrderCheck};
use crate::selection::select;
use crate::sums::Summer;
use crate::{Error, Estimates, Fit, Rows, Sketch, Survey, Terms};

/// With this many rows for each sampled one, looking at the sample first saves time.
const PILOT_RATIO: u64 = 4;

/// Rows that can be read from the start any number of times, in batches.
pub trait Scan {
    /// Why reading can fail.
    type Error: From<Error>;

    /// Hands every batch to `visit`, the same ones on each call.
    ///
    /// # Errors
    ///
    /// If reading fails, or `visit` does.
    fn scan(&self, visit: &mut dyn FnMut(Rows<'_>) -> Result<(), Error>)
    -> Result<(), Self::Error>;
}

/// What to fit to surveyed rows.
#[derive(Clone, Copy, Debug)]
pub struct RowFit<'a> {
    /// The survey of the very rows that will be scanned.
    pub survey: &'a Survey,
    /// Each column's reference.
    pub axes: &'a [Axis],
    /// The terms, or the ceiling of the choice.
    pub terms: &'a Terms,
    /// Whether to keep the signed series.
    pub signed: bool,
}

impl RowFit<'_> {
    /// Fits, choosing orders by the closed form.
    ///
    /// # Errors
    ///
    /// If reading fails, the rows are too few, or the terms too many.
    pub fn run<S: Scan>(&self, source: &S) -> Result<Fit, S::Error> {
        self.survey.check()?;
        if let Terms::Select { degree, ceiling } = self.terms
            && let Some(pilot) = self.pilot()?
        {
            let estimates = self.means_as_needed(source, &pilot, *degree, ceiling)?;
            let summed =
                Terms::Select { degree: *degree, ceiling: estimates.terms.orders().to_vec() };
            return Ok(estimates.fit(&summed, self.signed)?);
        }
        Ok(self.estimates(source)?.fit(self.terms, self.signed)?)
    }

    /// Fits, choosing orders by the mean of random `splits` in halves, and checks each common order.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or with fewer than two splits.
    pub fn run_with_splits<S: Scan>(
        &self,
        source: &S,
        splits: usize,
        seed: u64,
    ) -> Result<(Fit, Vec<OrderCheck>), S::Error> {
        self.survey.check()?;
        let estimates = self.estimates(source)?;
        let degree = self.terms.degree().unwrap_or(Degree::Tensor);
        let (losses, checks) =
            diagnostics::check_orders(source, self.survey, &estimates, degree, splits, seed)?;
        Ok((estimates.fit_by_losses(self.terms, self.signed, &losses)?, checks))
    }

    fn empty_sketch(&self) -> Result<Sketch, Error> {
        Sketch::new(self.axes.to_vec(), self.terms.index_set(self.axes.len())?)
    }

    fn estimates<S: Scan>(&self, source: &S) -> Result<Estimates, S::Error> {
        let mut sketch = self.empty_sketch()?;
        source.scan(&mut |rows| sketch.add(rows))?;
        Ok(sketch.estimates()?)
    }

    /// The sample's estimates, if the rows are many and it tells their variances well.
    fn pilot(&self) -> Result<Option<Estimates>, Error> {
        let (columns, weights) = self.survey.sample();
        let count = weights.len() as u64;
        // An unbounded polynomial's variance comes from the far rows that a sample misses.
        let bounded = self.axes.iter().all(|axis| axis.reference().is_bounded());
        let even = self.survey.effective_rows() >= 0.25 * self.survey.rows() as f64;
        if self.survey.rows() < PILOT_RATIO * count || !bounded || !even {
            return Ok(None);
        }
        let mut sketch = self.empty_sketch()?;
        sketch.add(Rows::new(&columns, Some(weights))?)?;
        sketch.estimates().map(Some)
    }

    /// Sums all rows, but only to somewhat past the orders that the pilot needs, and without squares.
    /// Where the terms beyond would still gain more than the noise, it sums again and further.
    fn means_as_needed<S: Scan>(
        &self,
        source: &S,
        pilot: &Estimates,
        degree: Degree,
        ceiling: &[usize],
    ) -> Result<Estimates, S::Error> {
        let size = self.survey.effective_rows();
        let chosen = |estimates: &Estimates| select(&estimates.terms, degree, &estimates.losses());
        // In one column a term costs next to nothing beside another pass.
        let margin = if ceiling.len() == 1 { 12 } else { 4 };
        let raise = |j: usize, order: usize| (order + margin + order / 3).min(ceiling[j]);
        let mut orders: Vec<usize> = chosen(pilot)
            .orders
            .into_iter()
            .enumerate()
            .map(|(j, order)| raise(j, order))
            .collect();
        loop {
            let mut estimates = pilot.on(IndexSet::new(degree, &orders).map_err(Error::from)?)?;
            // So near the ceiling, the rest costs less than the risk of another pass.
            if 4 * estimates.terms.len() > 3 * pilot.terms.len() {
                (estimates, orders) = (pilot.clone(), ceiling.to_vec());
            }
            let summer = Summer::new(self.axes, &estimates.terms);
            let mut sums = vec![0.0; estimates.terms.len()];
            source.scan(&mut |rows| {
                rows.check_columns(orders.len()).map(|()| summer.add(rows, &mut [&mut sums]))
            })?;
            estimates.means = sums.iter().map(|sum| sum / sums[0]).collect();
            estimates.variances.iter_mut().for_each(|variance| *variance *= pilot.size / size);
            estimates.size = size;

            let noise: f64 = estimates.variances.iter().sum();
            let further = |(j, profile): (usize, &Vec<f64>)| {
                if gain_beyond(profile, noise) > noise { raise(j, orders[j]) } else { orders[j] }
            };
            let wanted: Vec<usize> =
                chosen(&estimates).profiles.iter().enumerate().map(further).collect();
            if wanted == orders {
                return Ok(estimates);
            }
            orders = wanted;
        }
    }
}

/// What the orders past the end of a loss `profile` would gain, if its gains go on shrinking alike.
///
/// Orders are taken in pairs, because symmetric data leaves every other coefficient empty.
fn gain_beyond(profile: &[f64], noise: f64) -> f64 {
    let &[.., early, _, middle, _, late] = profile else { return f64::INFINITY };
    let (before, last) = (early - middle, middle - late);
    match before - last {
        _ if last < 0.5 * noise => 0.0,
        slowing if slowing > 0.0 => last * last / slowing,
        _ => f64::INFINITY,
    }
}

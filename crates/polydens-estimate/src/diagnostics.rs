//! The moment paper's own checks of the order: literal splits, and Kolmogorov-Smirnov distances.

use polydens_basis::{Degree, lanes};
use polydens_dist::{Series, Workspace};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::selection::{by_common_order, cumulate, entry_orders};
use crate::slices::take;
use crate::sums::Summer;
use crate::{Error, Estimates, Rows, Scan, Survey};

/// The most rows at which the two CDFs are compared.
const COMPARED_ROWS: usize = 2000;
const SPLITS: std::ops::RangeInclusive<usize> = 2..=1000;

/// How the signed series of one common order fares. Losses are `∫(f̂ − f)²/w`, less a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrderCheck {
    /// The order of every column.
    pub order: usize,
    /// The loss as the closed form estimates it.
    pub closed_form: f64,
    /// The loss, averaged over the random splits.
    pub splits: f64,
    /// The standard error of that average.
    pub standard_error: f64,
    /// The largest distance between the series' CDF and the rows' own, over a sample of the rows.
    pub kolmogorov_smirnov: f64,
}

/// Each term's loss averaged over the splits, and the check of each common order.
pub(crate) fn check_orders<S: Scan>(
    source: &S,
    survey: &Survey,
    estimates: &Estimates,
    degree: Degree,
    splits: usize,
    seed: u64,
) -> Result<(Vec<f64>, Vec<OrderCheck>), S::Error> {
    if !SPLITS.contains(&splits) {
        return Err(Error::Splits(splits).into());
    }
    let summer = Summer::new(&estimates.axes, &estimates.terms);
    let mut halves: Vec<Half> =
        (0..splits).map(|split| Half::new(survey, estimates, seed, split)).collect();
    let mut empirical = EmpiricalCdf::new(survey);
    source.scan(&mut |rows| {
        rows.check_columns(estimates.axes.len())?;
        halves.par_iter_mut().for_each(|half| half.add(&summer, rows));
        empirical.add(rows);
        Ok(())
    })?;

    let count = splits as f64;
    let losses: Vec<Vec<f64>> =
        halves.iter().map(|half| half.losses(estimates, survey.extent.weight)).collect();
    let entries = entry_orders(&estimates.terms, degree);
    let closed_form = by_common_order(&estimates.terms, degree, &estimates.losses());
    let curve =
        |losses: &Vec<f64>| cumulate(entries.iter().copied().zip(losses), closed_form.len() - 1);
    let curves: Vec<Vec<f64>> = losses.iter().map(curve).collect();
    let check = |(order, &closed_form): (usize, &f64)| {
        let mean = curves.iter().map(|curve| curve[order]).sum::<f64>() / count;
        let squares: f64 = curves.iter().map(|curve| (curve[order] - mean).powi(2)).sum();
        let kept = estimates.on(estimates.terms.filter(|n, _| entries[n] <= order))?;
        let series = Series::signed(kept.axes, kept.terms, kept.means)?;
        Ok(OrderCheck {
            order,
            closed_form,
            splits: mean,
            standard_error: (squares / (count - 1.0) / count).sqrt(),
            kolmogorov_smirnov: empirical.distance(&series, survey.extent.weight)?,
        })
    };
    let checks = closed_form.par_iter().enumerate().map(check).collect::<Result<_, Error>>()?;
    let mean_loss = |n: usize| losses.iter().map(|losses| losses[n]).sum::<f64>() / count;
    Ok(((0..entries.len()).map(mean_loss).collect(), checks))
}

/// The sums over a random half of the rows, picked as they stream by.
struct Half {
    rng: ChaCha8Rng,
    wanted: u64,
    unseen: u64,
    sums: Vec<f64>,
}

impl Half {
    fn new(survey: &Survey, estimates: &Estimates, seed: u64, split: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(1 + split as u64);
        Self {
            rng,
            wanted: survey.rows() / 2,
            unseen: survey.rows(),
            sums: vec![0.0; estimates.terms.len()],
        }
    }

    fn add(&mut self, summer: &Summer, rows: Rows<'_>) {
        let mut pick = |_: &usize| {
            let picked = self.rng.random_range(0..self.unseen.max(1)) < self.wanted;
            self.wanted -= u64::from(picked);
            self.unseen = self.unseen.saturating_sub(1);
            picked
        };
        let picked: Vec<usize> = (0..rows.len()).filter(&mut pick).collect();
        let columns: Vec<_> = rows.columns.iter().map(|column| take(column, &picked)).collect();
        let weights = rows.weights.map(|weights| take(weights, &picked));
        let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        summer.add(Rows { columns: &columns, weights: weights.as_deref() }, &mut [&mut self.sums]);
    }

    /// `c(A)² − 2c(A)c(B)` for each term, where `A` is this half and `B` the other.
    fn losses(&self, all: &Estimates, weight: f64) -> Vec<f64> {
        // The other half's weight is a difference, and can be lost in rounding.
        let (own_weight, other_weight) = (self.sums[0], (weight - self.sums[0]).max(1e-9 * weight));
        let loss = |(sum, mean): (&f64, &f64)| {
            let (own, other) = (sum / own_weight, (mean * weight - sum) / other_weight);
            own * (own - 2.0 * other)
        };
        self.sums.iter().zip(&all.means).map(loss).collect()
    }
}

/// The weight of all rows at or below, and strictly below, each of some sampled rows.
struct EmpiricalCdf {
    corners: Vec<Vec<f64>>,
    masses: Vec<[f64; 2]>,
}

impl EmpiricalCdf {
    fn new(survey: &Survey) -> Self {
        let thin = |column: &[f64]| survey.thinned(COMPARED_ROWS).map(|row| column[row]).collect();
        let corners: Vec<Vec<f64>> = survey.sample().0.into_iter().map(thin).collect();
        Self { masses: vec![[0.0; 2]; corners[0].len()], corners }
    }

    fn add(&mut self, rows: Rows<'_>) {
        const RUN: usize = 2048;
        self.masses.par_iter_mut().enumerate().for_each(|(corner, masses)| {
            for start in (0..rows.len()).step_by(RUN) {
                // A row is below the corner if its greatest excess over it is.
                let excess = &mut [f64::NEG_INFINITY; RUN][..RUN.min(rows.len() - start)];
                for (column, corners) in rows.columns.iter().zip(&self.corners) {
                    let limit = corners[corner];
                    lanes::update(excess, &column[start..], |most, x| most.max(x - limit));
                }
                let weights = rows.weights.map_or(&[1.0; RUN][..], |weights| &weights[start..]);
                let below = &mut [0.0; RUN][..excess.len()];
                for (mass, most) in masses.iter_mut().zip([0.0, 0f64.next_down()]) {
                    lanes::update(
                        below,
                        excess,
                        |_, excess| if excess <= most { 1.0 } else { 0.0 },
                    );
                    *mass += lanes::dot(below, weights);
                }
            }
        });
    }

    fn distance(&self, series: &Series, weight: f64) -> Result<f64, Error> {
        let points: Vec<&[f64]> = self.corners.iter().map(Vec::as_slice).collect();
        let mut fitted = vec![0.0; self.masses.len()];
        let all: Vec<usize> = (0..points.len()).collect();
        series.cumulative(&all, &[])?.cdf(&points, &mut fitted, &mut Workspace::default())?;
        let gaps = fitted
            .iter()
            .zip(&self.masses)
            .flat_map(|(f, masses)| masses.map(|mass| (f - mass / weight).abs()));
        Ok(gaps.fold(0.0, f64::max))
    }
}

//! The rows after one warp of each column.

use polydens_dist::mixture::{Domain, Scaling, Spline};
use rayon::prelude::*;

use super::observed::Observed;
use super::parts::Part;
use super::sample::{Pulse, Sample};
use super::warping::Warping;
use crate::slices::take;
use crate::weights::mean_and_sd;
use crate::{Error, Support};

/// A warp for each column of a sample, and the rows after it.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub domains: Vec<Domain>,
    pub warps: Vec<Spline>,
    pub columns: Vec<Observed>,
    pub ends: Vec<Support>,
    pub pulse: Pulse<'a>,
}

impl<'a> Frame<'a> {
    /// `sample` has no gaps.
    pub fn new(sample: &Sample<'a>, warping: Warping) -> Result<Self, Error> {
        let fit = |j: usize| {
            let (layout, recorded, places) =
                (&sample.layouts[j], &sample.columns[j], &sample.places[j]);
            let warp = match layout.domain {
                Domain::Range { .. } => {
                    let spread = Observed::unwarped(&layout.domain, recorded, places);
                    warping.fit(&spread, &sample.weights, layout).or(Err(Error::Unwarpable(j)))?
                }
                _ => Spline::identity(),
            };
            let end = |x: f64| if x.is_finite() { warp.at(x).0 } else { x };
            let ends = (end(layout.ends.0), end(layout.ends.1));
            Ok((Observed::new(&layout.domain, &warp, recorded, places), (warp, ends)))
        };
        let fitted = (0..sample.columns.len()).into_par_iter().map(fit);
        let (columns, (warps, ends)) = fitted.collect::<Result<_, Error>>()?;
        Ok(Self { domains: sample.domains(), warps, columns, ends, pulse: sample.pulse })
    }

    /// The same warps, on another `sample` of the same columns.
    pub fn with_rows(&self, sample: &Sample) -> Self {
        Self {
            domains: self.domains.clone(),
            warps: self.warps.clone(),
            columns: (0..self.columns.len()).map(|column| self.read(column, sample)).collect(),
            ends: self.ends.clone(),
            pulse: self.pulse,
        }
    }

    /// A `column` of a `sample`, under this frame's warp.
    pub fn read(&self, column: usize, sample: &Sample) -> Observed {
        let (recorded, places) = (&sample.columns[column], &sample.places[column]);
        Observed::new(&self.domains[column], &self.warps[column], recorded, places)
    }

    /// What standardises `column` on the rows of a `part`.
    pub fn scaling(&self, column: usize, part: &Part) -> Scaling {
        if let Domain::Labels(_) = self.domains[column] {
            return Scaling::IDENTITY;
        }
        let (centre, sd) =
            mean_and_sd(&take(&self.columns[column].values, &part.rows), &part.weights);
        Scaling { centre, spread: sd.max(1e-6) }
    }
}

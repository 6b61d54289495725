//! Geweke's joint distribution test of the sampler.
//!
//! Drawing responses from the coefficients, and then sweeping the coefficients given those
//! responses, leaves the prior as it is only if the sweep is exact.

use polydens_basis::{Axis, Degree, IndexSet, Law};
use polydens_dist::Workspace;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::chain::Chain;
use crate::{Convergence, Draw, Error, Posterior, SeriesModel, Spread};

/// So few rows let the coefficients cross their prior in a few sweeps.
const COVARIATE: [f64; 5] = [-0.8, -0.3, 0.2, 0.6, 0.7];
const ORDER: usize = 2;
const PENALTY: f64 = 0.5;

/// The sampler under test, on a series of total degree 2 in two columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    /// Whether terms come and go.
    pub varies: bool,
    /// Whether the acceptance ratio is made wrong, to show that the test can tell: by a factor of
    /// `e^0.3` for a birth if terms vary, and otherwise by counting the likelihood twice.
    pub is_spoilt: bool,
    /// The number of simulations.
    pub simulations: usize,
    /// The seed of everything random.
    pub seed: u64,
}

impl Test {
    /// How many standard errors each of several means is from its value under the prior.
    ///
    /// They are of each coefficient, its square and its presence, of the number of terms, and of
    /// the first row's gain in log density over that of a response drawn afresh.
    ///
    /// # Errors
    ///
    /// If the likelihood overflows.
    pub fn scores(self) -> Result<Vec<f64>, Error> {
        let slip = if self.is_spoilt && self.varies { 0.3 } else { 0.0 };
        let weights = COVARIATE.map(|_| if self.is_spoilt && !self.varies { 2.0 } else { 1.0 });
        let model = model(self.varies.then_some(PENALTY - slip))?;
        let (pool, mut rng) = (model.terms().len(), ChaCha8Rng::seed_from_u64(self.seed));
        let odds = |size: usize| (-PENALTY * size as f64).exp();
        let mean_size = (0..=pool).map(|size| size as f64 * odds(size)).sum::<f64>()
            / (0..=pool).map(odds).sum::<f64>();
        let presence = if self.varies { mean_size / pool as f64 } else { 1.0 };

        let mut draw =
            Draw { terms: (0..pool).collect(), coefficients: vec![0.5; pool], reference: 0 };
        let (mut traces, mut workspace) = (vec![Vec::new(); 3 * pool + 2], Workspace::default());
        let mut respond = |draw: &Draw, rng: &mut ChaCha8Rng| {
            let (mut rows, series) = ([COVARIATE; 2], model.series(&[draw])?.remove(0));
            series.sampler(&[1], &[0])?.fill(rng, &mut rows, &mut workspace)?;
            Ok::<_, Error>((rows[1], series))
        };
        let (mut responses, _) = respond(&draw, &mut rng)?;
        for _ in 0..self.simulations {
            draw = sweep(&model.posterior(&[&COVARIATE, &responses], &weights)?, draw, &mut rng)?;
            let (fresh, series) = respond(&draw, &mut rng)?;
            let (points, mut logs) =
                ([&[COVARIATE[0]; 2][..], &[responses[0], fresh[0]]], [0.0; 2]);
            series.density(&[1], &[0])?.log_pdf(&points, &mut logs, &mut Workspace::default())?;
            responses = fresh;

            let misses = (0..pool).flat_map(|term| {
                let found = draw.terms.binary_search(&term);
                let value = found.map_or(0.0, |position| draw.coefficients[position]);
                [value, value * value - presence, f64::from(found.is_ok()) - presence]
            });
            let size = draw.terms.len() as f64 - presence * pool as f64;
            let misses = misses.chain([size, logs[0] - logs[1]]);
            traces.iter_mut().zip(misses).for_each(|(trace, miss)| trace.push(miss));
        }
        Ok(traces.iter().filter_map(|trace| z_score(trace)).collect())
    }
}

fn model(penalty: Option<f64>) -> Result<SeriesModel, Error> {
    let axis = Axis::new(Law::Uniform { low: -1.0, high: 1.0 }).expect("the interval is sound");
    let terms = IndexSet::new(Degree::Total, &[ORDER; 2]).expect("the set is small");
    SeriesModel::new(vec![axis; 2], 1, terms, Spread::Unit, penalty)
}

/// One sweep from `draw`, tuned by nothing that depends on it.
fn sweep(posterior: &Posterior, draw: Draw, rng: &mut ChaCha8Rng) -> Result<Draw, Error> {
    let mut chain = Chain::new(posterior, draw, &posterior.start, ChaCha8Rng::from_rng(rng))?;
    chain.sweep(false)?;
    Ok(chain.draw)
}

/// The mean in its own standard errors, unless the trace is constant.
fn z_score(trace: &[f64]) -> Option<f64> {
    let (size, count) = (Convergence::of(&[trace])?.bulk_size, trace.len() as f64);
    let mean = trace.iter().sum::<f64>() / count;
    let variance = trace.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    Some(mean * (size / variance).sqrt())
}

//! The posterior of fixed terms, beside what nuts-rs draws from the same log density.

use std::collections::HashMap;

use nuts_rs::{
    Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings,
};
use polydens_bayes::{Convergence, Draw, Posterior};

use crate::cases::{UNIFORM, leaning, rng, sample, series_model, slices};

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Refusal(polydens_bayes::Error);

impl LogpError for Refusal {
    fn is_recoverable(&self) -> bool {
        true
    }
}

struct Target<'a>(&'a Posterior);

impl HasDims for Target<'_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.dim() as u64)])
    }
}

impl CpuLogpFunc for Target<'_> {
    type LogpError = Refusal;
    type ExpandedVector = Vec<f64>;
    type FlowParameters = ();

    fn dim(&self) -> usize {
        self.0.terms()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, Refusal> {
        let draw = Draw {
            terms: (0..self.dim()).collect(),
            coefficients: position.to_vec(),
            reference: 0,
        };
        let (log, slopes) = self.0.log_density(&draw).map_err(Refusal)?;
        gradient.copy_from_slice(&slopes);
        Ok(log)
    }

    fn expand_vector<R: rand::Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}

/// The mean, the standard deviation and the effective size.
fn describe(trace: Vec<f64>) -> [f64; 3] {
    let mean = trace.iter().sum::<f64>() / trace.len() as f64;
    let variance = trace.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / trace.len() as f64;
    [mean, variance.sqrt(), Convergence::of(&[&trace]).unwrap().bulk_size]
}

#[test]
fn the_coefficients_have_the_means_and_spreads_that_nuts_rs_finds() {
    let model = series_model(&[UNIFORM; 2], 3, None);
    let posterior = model.posterior(&slices(&leaning(300)), &[1.0; 300]).unwrap();
    let ours = sample(&posterior, 10_000).chains.concat();

    let settings = DiagNutsSettings { num_tune: 500, num_draws: 40_000, ..Default::default() };
    let mut chain = settings.new_chain(0, CpuMath::new(Target(&posterior)), &mut rng(0)).unwrap();
    chain.set_position(&posterior.mode().unwrap().coefficients).unwrap();
    let theirs: Vec<_> = (0..40_500).map(|_| chain.draw().unwrap().0).skip(500).collect();

    for k in 0..posterior.terms() {
        let [mean, sd, size] = describe(ours.iter().map(|draw| draw.coefficients[k]).collect());
        let other = describe(theirs.iter().map(|draw| draw[k]).collect());
        let error = (size.recip() + other[2].recip()).sqrt();
        assert!(error < 0.05, "{k}: {size} and {} effective draws are too few to tell", other[2]);
        assert!((mean - other[0]).abs() < 4.0 * error * sd, "{k}: {mean} and {}", other[0]);
        assert!((sd / other[1] - 1.0).abs() < 0.07, "{k}: {sd} and {}", other[1]);
    }
}

//! Sparse least squares: each term is shrunk by its own evidence, and dropped if it has too little.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef, Side};

const SWEEPS: usize = 8;

/// Each term's coefficient and ridge. A lone term with z-score `z` shrinks by `1 − threshold/z²`.
pub(super) fn shrink(
    gram: MatRef<'_, f64>,
    target: &[f64],
    thresholds: &[f64],
) -> (Vec<f64>, Vec<f64>) {
    let norms: Vec<f64> = (0..target.len()).map(|k| gram[(k, k)].sqrt() + 1e-9).collect();
    let mut ridges: Vec<f64> = thresholds.iter().map(|threshold| 1e-3 * threshold).collect();
    let mut kept: Vec<usize> = (0..target.len()).collect();
    let mut coefficients = vec![0.0; target.len()];
    for sweep in 0..=SWEEPS {
        let entry = |a: usize, b: usize| {
            let (i, j) = (kept[a], kept[b]);
            gram[(i, j)] / (norms[i] * norms[j]) + if i == j { ridges[i] } else { 0.0 }
        };
        let Ok(factor) = Mat::from_fn(kept.len(), kept.len(), entry).llt(Side::Lower) else {
            break;
        };
        let covariance = factor.inverse();
        let mean = |a: usize| {
            kept.iter()
                .enumerate()
                .map(|(b, &j)| covariance[(b, a)] * target[j] / norms[j])
                .sum::<f64>()
        };
        let means: Vec<f64> = (0..kept.len()).map(mean).collect();
        coefficients.fill(0.0);
        kept.iter().zip(&means).for_each(|(&i, mean)| coefficients[i] = mean / norms[i]);
        if sweep == SWEEPS {
            break;
        }
        // The bar rises over the sweeps, so that of several alike terms one can survive.
        let strictness = (sweep as f64 / 6.0).min(1.0);
        let mut survives = |&(a, &i): &(usize, &usize)| {
            let (square, variance) = (means[a] * means[a], covariance[(a, a)]);
            let used = (1.0 - ridges[i] * variance).max(1e-12);
            ridges[i] = (thresholds[i] * used / (square + 1e-12)).max(1e-10);
            square > variance * used * thresholds[i] * strictness
        };
        kept = kept.iter().enumerate().filter(&mut survives).map(|(_, &i)| i).collect();
    }
    (coefficients, ridges.iter().zip(norms).map(|(ridge, norm)| ridge * norm * norm).collect())
}

//! The roughness penalty, and its weight as the data choose it.

use polydens_basis::IndexSet;

use crate::Estimates;
use crate::slices::position_of_least;

/// Near `q = 1` a coefficient of `q²` is twice that of `q`, so the same shrinkage takes four times
/// the penalty. It is doubled again because a root is smoother than its square.
const SQUARE_TO_ROOT: f64 = 8.0;

/// Each term's roughness, `(Σⱼ nⱼ²)²`: about its squared second derivative.
pub(super) fn roughness(terms: &IndexSet) -> Vec<f64> {
    terms.iter().map(|term| (term.iter().map(|n| n * n).sum::<usize>() as f64).powi(2)).collect()
}

/// The weight of the penalty `Σ roughness·a²`.
///
/// On the signed series such a penalty multiplies each coefficient by a known factor, so the sketch
/// gives an unbiased estimate of the loss at every weight. The best weight is carried over to `q`.
pub(super) fn choose(estimates: &Estimates, roughness: &[f64]) -> f64 {
    let risk = |log_weight: f64| {
        let weight = log_weight.exp2();
        let terms = estimates.means.iter().zip(&estimates.variances).zip(roughness);
        let risks = terms.map(|((mean, variance), rough)| {
            let lost = weight * rough / (1.0 + weight * rough);
            lost * (lost * mean * mean - 2.0 * variance)
        });
        risks.sum::<f64>()
    };
    let best = |centre: f64, step: f64, reach: i32| {
        let grid: Vec<f64> = (-reach..=reach).map(|i| centre + step * f64::from(i)).collect();
        grid[position_of_least(&grid.iter().map(|&point| risk(point)).collect::<Vec<_>>())]
    };
    SQUARE_TO_ROOT * best(best(-28.0, 2.0, 14), 0.25, 7).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_lone_term_loses_the_share_of_its_square_that_is_noise() {
        let terms = IndexSet::explicit(1, [[3]]).unwrap();
        let (means, variances) = (vec![1.0, 0.5], vec![0.0, 0.05]);
        let estimates = Estimates { axes: Vec::new(), terms, means, variances, size: 20.0 };
        let roughness = roughness(&estimates.terms);
        assert_eq!(roughness, [0.0, 81.0]);
        let shrinkage = 81.0 * choose(&estimates, &roughness) / SQUARE_TO_ROOT;
        assert_close(shrinkage / (1.0 + shrinkage), 0.05 / 0.25, 0.02);
    }
}

//! What relative weights are worth, and averages under them.

use polydens_basis::lanes;

/// The number of equally weighted rows that would be as informative as these sums of weights.
pub(crate) fn effective_rows(weight: f64, squared_weight: f64) -> f64 {
    if weight == 0.0 { 0.0 } else { weight / squared_weight * weight }
}

/// Relative `weights`, scaled so that they sum to the number of rows that they are worth.
pub(crate) fn scaled_to_effective(mut weights: Vec<f64>) -> Vec<f64> {
    let top = lanes::range(&weights).1;
    lanes::map(&mut weights, |weight| weight / top);
    let unit = weights.iter().sum::<f64>() / lanes::dot(&weights, &weights);
    lanes::map(&mut weights, |weight| weight * unit);
    weights
}

/// The weighted mean and standard deviation.
pub(crate) fn mean_and_sd(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let mean = lanes::dot(values, weights) / total;
    let squares: Vec<f64> = values.iter().map(|value| (value - mean).powi(2)).collect();
    (mean, (lanes::dot(&squares, weights) / total).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn weights_of_any_size_are_scaled_to_kishs_number_of_rows() {
        for unit in [1e-200, 1.0, 1e200] {
            let scaled = scaled_to_effective(vec![unit, unit, 2.0 * unit]);
            assert_close(scaled.iter().sum(), 16.0 / 6.0, 1e-15);
            assert_eq!(scaled[2], 2.0 * scaled[0]);
        }
    }
}

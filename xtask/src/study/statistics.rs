//! The summaries that several studies take.

use polydens::Model;

/// The mean and standard deviation of `values`.
pub fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0)).sqrt())
}

/// The sample covariance.
pub fn covariance(x: &[f64], y: &[f64]) -> f64 {
    let count = x.len() as f64;
    let [x_mean, y_mean] = [x, y].map(|values| values.iter().sum::<f64>() / count);
    x.iter().zip(y).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum::<f64>() / (count - 1.0)
}

/// The sum of the squares of a series' coefficients.
pub fn sum_of_squares(model: &Model) -> f64 {
    model.series().into_iter().flat_map(|series| series.coefficients()).map(|c| c * c).sum()
}

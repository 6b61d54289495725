//! The Gaussian kernel estimate with Scott's rule, which is the default of SciPy's `gaussian_kde`.

use std::f64::consts::TAU;

use polydens::Table;

use super::statistics::covariance;

/// Past this squared distance, a kernel is below 1e-8 of its peak.
const REACH: f64 = 37.0;

/// The estimate from `rows`, of one or two columns, at each of the `points`.
pub fn density(rows: &Table<'_>, points: &[Vec<f64>]) -> Vec<f64> {
    let columns: Vec<&[f64]> = rows.columns().map(|(_, values)| values).collect();
    let count = rows.len() as f64;
    let factor = count.powf(-1.0 / (columns.len() as f64 + 4.0));

    // The kernel has the rows' covariance, so it is round in `x` and in the residual of `y` on `x`.
    let (x, y) = (columns[0], columns.get(1).copied());
    let x_width = factor * covariance(x, x).sqrt();
    let slope = y.map_or(0.0, |y| covariance(x, y) / covariance(x, x));
    let y_width = y.map(|y| factor * (covariance(y, y) - slope * covariance(x, y)).sqrt());
    let whiten = |x: f64, y: Option<f64>| {
        (x / x_width, y.zip(y_width).map_or(0.0, |(y, w)| (y - slope * x) / w))
    };
    let area: f64 = y_width.iter().chain([&x_width]).map(|width| width * TAU.sqrt()).product();

    let centres: Vec<_> = (0..x.len()).map(|row| whiten(x[row], y.map(|y| y[row]))).collect();
    let at = |point: &Vec<f64>| {
        let (u, v) = whiten(point[0], point.get(1).copied());
        let distances = centres.iter().map(|(a, b)| (u - a).powi(2) + (v - b).powi(2));
        distances.filter(|&d| d < REACH).map(|d| (-0.5 * d).exp()).sum::<f64>() / (count * area)
    };
    points.iter().map(at).collect()
}

//! Weights count as they are given: in every batch, at any size, and under the bootstrap.

use polydens::{BATCH_ROWS, Model, Options, fit, fit_bootstrap};
use rand_distr::StandardUniform;

use crate::cases::{by_weight, column, draw, options, weighted};
use crate::checks::{assert_close, mean_and_sd, moments};

/// A signed series of order 1 has exactly the weighted mean of its rows.
fn linear() -> Options {
    by_weight(Options { signed: true, order: Some(vec![1]), ..options(&[("x", "0:1")], &[]) })
}

fn mean_of(model: polydens::Result<Model>) -> f64 {
    moments(&model.unwrap(), &[vec![1]])[0]
}

fn weighted_mean(values: &[f64], weight: impl Fn(usize) -> f64) -> f64 {
    let total: f64 = (0..values.len()).map(&weight).sum();
    values.iter().enumerate().map(|(row, x)| x * weight(row) / total).sum()
}

#[test]
fn every_batch_has_the_same_unit_of_weight() {
    let values = [vec![0.4; BATCH_ROWS], vec![0.6; 100]].concat();
    let weight = |row: usize| if row < BATCH_ROWS { 1.0 } else { 1000.0 };
    for unit in [1e-200, 1e200] {
        let rows = weighted(&column(&values), |row| unit * weight(row));
        assert_close(&[mean_of(fit(&rows, &linear()))], &[weighted_mean(&values, weight)], 1e-9);
    }
}

#[test]
fn bootstrap_fits_centre_on_the_weighted_mean() {
    let values = draw(StandardUniform, 400, 0);
    let weight = |row: usize| 0.5 + values[row];
    let rows = weighted(&column(&values), weight);
    let means: Vec<f64> = (0..25).map(|k| mean_of(fit_bootstrap(&rows, &linear(), k))).collect();
    let (mean, sd) = mean_and_sd(&means);
    assert_close(&[mean], &[weighted_mean(&values, weight)], 4.0 * sd / 5.0);
}

#[test]
fn the_bootstrap_takes_weights_of_any_size() {
    let values = draw(StandardUniform, 400, 0);
    let mean = |unit| mean_of(fit_bootstrap(&weighted(&column(&values), |_| unit), &linear(), 1));
    assert_close(&[mean(f64::MAX), mean(5e-324)], &[mean(1.0); 2], 1e-12);
}

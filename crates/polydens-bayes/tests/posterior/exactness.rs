//! The sampler leaves the posterior as it is.

use std::f64::consts::PI;

use polydens_basis::{Axis, Degree, IndexSet};
use polydens_bayes::geweke::Test;
use polydens_bayes::{Draw, LinkModel, SeriesModel, Spread, Terms};
use polydens_dist::Workspace;
use polydens_dist::mixture::{Grid, Recording};

use crate::cases::{OPEN, UNIFORM, labelled, mean, sample, slices, start, start_alone};

fn worst_score(varies: bool, is_spoilt: bool) -> f64 {
    let scores = Test { varies, is_spoilt, simulations: 20_000, seed: 0 }.scores().unwrap();
    assert!(scores.len() >= 11);
    scores.into_iter().map(f64::abs).fold(0.0, f64::max)
}

#[test]
fn both_samplers_pass_gewekes_test() {
    let worst = [false, true].map(|varies| worst_score(varies, false));
    assert!(worst.iter().all(|&score| score < 3.5), "{worst:?}");
}

#[test]
fn a_wrong_acceptance_ratio_fails_gewekes_test() {
    let worst = [false, true].map(|varies| worst_score(varies, true));
    assert!(worst.iter().all(|&score| score > 5.0), "{worst:?}");
}

/// At one value of a covariate, its polynomials are copies of each other, so swaps abound.
#[test]
fn terms_that_replace_each_other_get_the_probabilities_of_quadrature() {
    let terms = IndexSet::explicit(2, [[0, 1], [1, 1], [2, 1]]).unwrap();
    let axes = vec![Axis::new(UNIFORM).unwrap(); 2];
    let model = SeriesModel::new(axes, 1, terms, Spread::Decay, Some(3.0)).unwrap();
    let y: Vec<f64> = (0..40).map(|row| 0.95 - 1.2 * (f64::from(row) / 40.0).powi(2)).collect();
    let run = sample(&model.posterior(&[&[0.8; 40], &y], &[1.0; 40]).unwrap(), 10_000);
    assert!(run.swaps.accepted > 500, "{:?}", run.swaps);

    // The likelihood sees only b₁, which is normal with the sum of the terms' variances.
    let features = [1.0, 3f64.sqrt() * 0.8, 5f64.sqrt() * 0.46];
    let likelihood = |b: f64| -> f64 {
        y.iter().map(|y| (0.5 + b * 3f64.sqrt() * y).powi(2) / (0.25 + b * b)).product()
    };
    let has = |set: usize, term: usize| set >> term & 1 == 1;
    let evidence = |set: usize| {
        let spreads = (0..3).filter(|&k| has(set, k)).map(|k| features[k] * 0.5 / (k + 1) as f64);
        let (variance, size) = (spreads.map(|sd| sd * sd).sum::<f64>(), set.count_ones());
        let at = |z: f64| likelihood(z * variance.sqrt()) * (-0.5 * z * z).exp();
        let sets = if size.is_multiple_of(3) { 1.0 } else { 3.0 };
        (-800..=800).map(|k| at(f64::from(k) / 100.0)).sum::<f64>() * (-3.0 * f64::from(size)).exp()
            / sets
    };
    let total: f64 = (0..8).map(evidence).sum();
    for (term, found) in run.term_probabilities(3).into_iter().enumerate() {
        let exact = (0..8).filter(|&set| has(set, term)).map(evidence).sum::<f64>() / total;
        assert!((found - exact).abs() < 0.025, "term {term}: {found}, not {exact}");
    }
}

/// The reference is quadrature, on the cells' probabilities as queries give them.
#[test]
fn a_response_on_a_coarse_grid_has_the_posterior_of_its_cells() {
    let (mut rows, weights) = (labelled(60), [1.0; 60]);
    rows[2].iter_mut().for_each(|y| *y = (1.5 * *y).round());
    let terms = Terms::Fixed { degree: Degree::Total, orders: vec![0; 3] };
    let model = LinkModel::new(&start(OPEN, Recording::Grid(Grid::INTEGERS)), &terms).unwrap();
    let run = sample(&model.posterior(&slices(&rows), &weights).unwrap(), 3000);

    let prior = model.posterior(&slices(&rows), &[0.0; 60]).unwrap();
    let (mut sums, mut logs, mut workspace) = ([0.0; 3], [0.0; 60], Workspace::default());
    let steps = |centre: f64, step: f64| (-8..=8).map(move |k| centre + step * f64::from(k));
    for (shift, slope) in steps(0.0, 0.04).flat_map(|a| steps(0.15, 0.04).map(move |b| (a, b))) {
        for log_scale in steps(-0.9, 0.08) {
            let draw = Draw {
                terms: vec![0, 1, 2],
                coefficients: vec![shift, slope, log_scale],
                reference: 0,
            };
            let density = model.mixture(&[&draw]).unwrap().density(&[2], &[0, 1]).unwrap();
            density.log_pdf(&slices(&rows), &mut logs, &mut workspace).unwrap();
            let moved = rows[1].iter().map(|x| shift + (slope - 0.1) * (x - 0.1) / 0.6);
            let gaps = moved.map(|by| by * by * 1.6f64.exp() + 2.0 * (log_scale + 0.8f64).powi(2));
            let tether = -0.5 * 0.03 * gaps.sum::<f64>();
            let weight =
                (logs.iter().sum::<f64>() + tether + prior.log_density(&draw).unwrap().0).exp();
            sums = [
                sums[0] + weight,
                sums[1] + weight * log_scale,
                sums[2] + weight * log_scale * log_scale,
            ];
        }
    }
    let (exact, found) = (sums[1] / sums[0], mean(&run, |draw| draw.coefficients[2]));
    let sd = (sums[2] / sums[0] - exact * exact).sqrt();
    let spread = mean(&run, |draw| (draw.coefficients[2] - found).powi(2)).sqrt();
    assert!((found - exact).abs() < 0.12 * sd, "{found}, not {exact} ± {sd}");
    assert!((spread / sd - 1.0).abs() < 0.08, "{spread}, not {sd}");
}

/// A location, a log-scale, one term of the series that comes and goes, and five references.
#[test]
fn a_links_term_and_references_get_the_probabilities_of_quadrature() {
    let (mut rows, weights) = (labelled(30), [1.0; 30]);
    rows[2].iter_mut().for_each(|y| *y = y.exp() - 1.0);
    let model =
        LinkModel::new(&start_alone(), &Terms::Varying { degree: 1, penalty: 0.0 }).unwrap();
    let posterior = model.posterior(&[&rows[2]], &weights).unwrap();
    let run = sample(&posterior, 10_000);

    let steps = |centre: f64, step: f64| (-12..=12).map(move |k| centre + step * f64::from(k));
    let (mut by_reference, mut with_term) = ([0.0; 5], 0.0);
    for (location, log_scale) in
        steps(0.0, 0.06).flat_map(|a| steps(-0.8, 0.08).map(move |b| (a, b)))
    {
        for (reference, mass) in by_reference.iter_mut().enumerate() {
            let density = |coefficients: Vec<f64>| {
                let draw =
                    Draw { terms: (0..coefficients.len()).collect(), coefficients, reference };
                posterior.log_density(&draw).unwrap().0.exp()
            };
            // The term's prior is t with 3 degrees of freedom and scale 0.2, at even odds.
            let peak = 2.0 / (PI * 3f64.sqrt() * 0.2);
            let with =
                steps(0.0, 0.08).map(|b| density(vec![location, log_scale, b]) * peak * 0.08);
            let with: f64 = with.sum();
            *mass += with + density(vec![location, log_scale]);
            with_term += with;
        }
    }
    let total: f64 = by_reference.iter().sum();
    let (found, exact) = (run.term_probabilities(3)[2], with_term / total);
    assert!((found - exact).abs() < 0.02, "{found}, not {exact}");
    for (reference, mass) in by_reference.into_iter().enumerate() {
        let (found, exact) =
            (mean(&run, |draw| f64::from(draw.reference == reference)), mass / total);
        assert!((found - exact).abs() < 0.02, "reference {reference}: {found}, not {exact}");
    }
}

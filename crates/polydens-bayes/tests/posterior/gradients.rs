//! The log posterior is that of the distributions that queries use, and its gradient is its slope.

use polydens_basis::{Degree, Law};
use polydens_bayes::{Draw, LinkModel, Part, Posterior, Terms};
use polydens_dist::Workspace;
use polydens_dist::mixture::Recording;

use crate::cases::{OPEN, UNIFORM, labelled, leaning, random_draw, series_model, slices, start};

/// More than two chunks, with a ragged end.
const ROWS: usize = 301;
const LAWS: [Law; 4] = [
    UNIFORM,
    Law::Beta { p: 0.5, q: 0.5, low: -1.0, high: 1.0 },
    Law::Gamma { shape: 3.0, scale: 0.4, origin: -1.0 },
    Law::Normal { mean: 0.0, sd: 0.5 },
];

fn weights() -> Vec<f64> {
    (0..ROWS).map(|row| 0.5 + (row % 4) as f64 / 3.0).collect()
}

#[track_caller]
fn assert_gradient(posterior: &Posterior, draw: &Draw) {
    let (_, gradient) = posterior.log_density(draw).unwrap();
    for (k, slope) in gradient.into_iter().enumerate() {
        let at = |step: f64| {
            let mut moved = draw.clone();
            moved.coefficients[k] += step;
            posterior.log_density(&moved).unwrap().0
        };
        let difference = (at(1e-7) - at(-1e-7)) / 2e-7;
        assert!(
            (slope - difference).abs() < 1e-4 * (1.0 + slope.abs()),
            "{k}: {slope} or {difference}"
        );
    }
}

fn link_model(ends: (f64, f64)) -> LinkModel {
    let terms = Terms::Varying { degree: 4, penalty: 0.0 };
    LinkModel::new(&start(ends, Recording::Continuous), &terms).unwrap()
}

#[test]
fn a_series_has_the_gradient_of_finite_differences() {
    for law in LAWS {
        let model = series_model(&[UNIFORM, law], 4, None);
        let posterior = model.posterior(&slices(&leaning(ROWS)), &weights()).unwrap();
        assert_gradient(&posterior, &random_draw(posterior.terms(), 0.05, 2));
    }
}

#[test]
fn a_link_has_the_gradient_of_finite_differences_even_where_it_is_held() {
    for ends in [OPEN, (-1.0, OPEN.1), (OPEN.0, 1.0), (-1.0, 1.0)] {
        let model = link_model(ends);
        let posterior = model.posterior(&slices(&labelled(ROWS)), &weights()).unwrap();
        let constant = |part| model.terms().position(|term| term == (part, &[])).unwrap();
        for (location, log_scale) in [(0.0, -0.7), (2.4, -0.7), (-2.4, -0.7), (0.0, 0.7)] {
            let mut draw = random_draw(posterior.terms(), 0.05, 3);
            draw.coefficients[constant(Part::Location)] = location;
            draw.coefficients[constant(Part::LogScale)] = log_scale;
            assert_gradient(&posterior, &draw);
        }
    }
}

#[test]
fn a_series_posterior_is_its_distribution_times_unit_normals() {
    let (rows, weights) = (leaning(ROWS), weights());
    for law in LAWS {
        let model = series_model(&[law, law], 3, None);
        let posterior = model.posterior(&slices(&rows), &weights).unwrap();
        let [first, second] = [4, 5].map(|seed| {
            let (draw, mut logs) = (random_draw(posterior.terms(), 0.03, seed), vec![0.0; ROWS]);
            let density = model.series(&[&draw]).unwrap()[0].density(&[1], &[0]).unwrap();
            density.log_pdf(&slices(&rows), &mut logs, &mut Workspace::default()).unwrap();
            let likelihood: f64 = logs.iter().zip(&weights).map(|(log, weight)| log * weight).sum();
            let prior: f64 = draw.coefficients.iter().map(|value| -0.5 * value * value).sum();
            posterior.log_density(&draw).unwrap().0 - likelihood - prior
        });
        assert!((first - second).abs() < 1e-6, "{law}: {first} and {second}");
    }
}

/// Only the series changes, on which rows of no weight leave the whole of the prior.
#[test]
fn a_links_likelihood_is_its_distribution() {
    let (rows, weights) = (labelled(ROWS), weights());
    let terms = Terms::Fixed { degree: Degree::Total, orders: vec![3; 3] };
    let model = LinkModel::new(&start((-1.0, 1.0), Recording::Continuous), &terms).unwrap();
    let [posterior, prior] = [&weights, &vec![0.0; ROWS]]
        .map(|weights| model.posterior(&slices(&rows), weights).unwrap());
    let placing = model.terms().filter(|term| term.0 < Part::Series(1)).count();
    let [first, second] = [6, 7].map(|seed| {
        let (mut draw, mut logs) = (random_draw(posterior.terms(), 0.1, seed), vec![0.0; ROWS]);
        draw.coefficients[..placing].fill(0.1);
        let density = model.mixture(&[&draw]).unwrap().density(&[2], &[0, 1]).unwrap();
        density.log_pdf(&slices(&rows), &mut logs, &mut Workspace::default()).unwrap();
        let likelihood: f64 = logs.iter().zip(&weights).map(|(log, weight)| log * weight).sum();
        posterior.log_density(&draw).unwrap().0 - prior.log_density(&draw).unwrap().0 - likelihood
    });
    assert!((first - second).abs() < 1e-9, "{first} and {second}");
}

#[test]
fn the_mode_is_flat() {
    let model = series_model(&[UNIFORM; 2], 4, None);
    let posterior = model.posterior(&slices(&leaning(ROWS)), &weights()).unwrap();
    let steepest = |draw: &Draw| {
        posterior.log_density(draw).unwrap().1.into_iter().map(f64::abs).fold(0.0, f64::max)
    };
    assert!(steepest(&posterior.mode().unwrap()) < 0.01 * steepest(&random_draw(14, 1e-9, 0)));
}

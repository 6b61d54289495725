//! Quantiles and summaries.

use polydens_basis::{Degree, Law};
use polydens_dist::{Ensemble, Series, Summary, Workspace};

use crate::cases::{FORMS, LAWS, assert_close, cdf, grid, integrate, pdf, random, several};

fn quantile(series: &Series, given: &[usize], point: &[f64], p: f64) -> f64 {
    let (points, mut out) = (point.chunks(1).collect::<Vec<_>>(), [0.0]);
    let conditional = series.conditional(0, given).unwrap();
    conditional.quantiles(&points, &[p], &mut out, &mut Workspace::default()).unwrap();
    out[0]
}

fn summary(series: &Series, given: &[usize], point: &[f64]) -> Summary {
    let (points, mut out) = (point.chunks(1).collect::<Vec<_>>(), [Summary::default()]);
    let conditional = series.conditional(0, given).unwrap();
    conditional.summaries(&points, 0.9, &mut out, &mut Workspace::default()).unwrap();
    out[0].clone()
}

#[test]
fn quantiles_invert_the_cdf() {
    for series in [0, 3, 14].into_iter().flat_map(|order| several(3, order)) {
        for given in [&[][..], &[2], &[1, 2]] {
            for p in [1e-7, 0.01, 0.3, 0.5, 0.95, 1.0 - 1e-7] {
                let x = quantile(&series, given, &[0.0, 1.4, 0.8], p);
                assert_close(cdf(&series, &[0], given, &[x, 1.4, 0.8]), p, 2e-12, &series);
            }
        }
    }
}

#[test]
fn a_quantile_beside_an_infinite_density_keeps_its_digits() {
    let series =
        random(&[Law::Gamma { shape: 0.5, scale: 1.0, origin: 0.0 }], Degree::Tensor, 0, FORMS[0]);
    assert_close(quantile(&series, &[], &[0.0], 0.01), 7.854e-5, 1e-8, &series);
    // Near 0 the CDF is 2√(x/π).
    assert_close(
        quantile(&series, &[], &[0.0], 1e-9) / 1e-18,
        std::f64::consts::FRAC_PI_4,
        1e-6,
        &series,
    );
}

#[test]
fn summaries_match_quadrature() {
    for series in several(2, 5) {
        let found = summary(&series, &[1], &[0.0, 1.3]);
        let density = |x: f64| pdf(&series, &[0], &[1], &[x, 1.3]);
        let mass = |x: f64| cdf(&series, &[0], &[1], &[x, 1.3]);
        let nodes = grid(&series, 0, f64::INFINITY, 30);
        assert_close(found.mean, integrate(&nodes, |x| x * density(x)), 1e-9, &series);
        assert_close(
            found.sd.powi(2),
            integrate(&nodes, |x| (x - found.mean).powi(2) * density(x)),
            1e-8,
            &series,
        );
        assert_close(mass(found.median), 0.5, 1e-12, &series);
        assert_close(
            found.region.iter().map(|&(low, high)| mass(high) - mass(low)).sum(),
            0.9,
            1e-9,
            &series,
        );

        let inside = |x: f64| found.region.iter().any(|&(low, high)| (low..=high).contains(&x));
        let heights =
            |side: bool| nodes.iter().filter(move |n| inside(n.0) == side).map(|n| density(n.0));
        assert!(heights(true).fold(f64::MAX, f64::min) >= heights(false).fold(0.0, f64::max));
        assert!(heights(true).all(|height| height <= density(found.mode) + 1e-12));
    }
}

#[test]
fn bare_references_have_their_textbook_summaries() {
    let series = random(&LAWS[1..2], Degree::Tensor, 0, FORMS[0]);
    let normal = summary(&series, &[], &[0.0]);
    let found = [normal.mean, normal.sd, normal.mode, normal.region[0].1];
    for (found, expected) in
        found.into_iter().zip([1.5, 0.8, 1.5, 1.5 + 0.8 * 1.644_853_626_951_472])
    {
        assert_close(found, expected, 1e-9, &series);
    }

    let series = random(&LAWS[..1], Degree::Tensor, 0, FORMS[0]);
    let flat = summary(&series, &[], &[0.0]);
    assert_close(flat.region[0].1 - flat.region[0].0, 4.5, 1e-12, &series);
}

#[test]
fn an_ensemble_gives_each_draw_an_equal_say_in_its_quantiles() {
    let first = random(&LAWS[..2], Degree::Total, 3, FORMS[0]);
    let reversed = first.coefficients().iter().rev().copied().collect();
    let second = Series::new(first.axes().to_vec(), first.terms().clone(), reversed, FORMS[0]);
    let draws = vec![first, second.unwrap()];
    let plan = Ensemble::new(draws.clone(), 0).unwrap().conditional(0, &[1]).unwrap();
    for (given, p) in [(0.2, 0.1), (1.4, 0.5), (3.5, 0.8)] {
        let mut x = [0.0];
        plan.quantiles(&[&[0.0], &[given]], &[p], &mut x, &mut Workspace::default()).unwrap();
        let masses = draws.iter().map(|draw| cdf(draw, &[0], &[1], &[x[0], given]));
        assert_close(masses.sum::<f64>() / 2.0, p, 1e-9, &draws[0]);
    }
}

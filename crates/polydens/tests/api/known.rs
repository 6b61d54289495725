//! Densities from known moments.

use polydens::{KnownMoments, Options, Origin, Table, fit_moments};

use crate::cases::{by_moments, column, options};
use crate::checks::{assert_close, assert_draws_follow, moments};

/// The moments of `x`, from the first on.
fn known(values: &[impl AsRef<str>]) -> KnownMoments {
    let rows = values.iter().enumerate().map(|(k, value)| (vec![k + 1], value));
    KnownMoments::parse(vec!["x".into()], rows).unwrap()
}

fn rising(from: u128, count: usize) -> u128 {
    (from..).take(count).product()
}

/// The moments of beta(2, 5), as numerators and denominators.
fn beta(count: usize) -> Vec<(u128, u128)> {
    (1..=count).map(|k| (rising(2, k), rising(7, k))).collect()
}

fn fractions(values: &[(u128, u128)]) -> KnownMoments {
    known(&values.iter().map(|(above, below)| format!("{above}/{below}")).collect::<Vec<_>>())
}

fn floats(values: &[(u128, u128)]) -> Vec<f64> {
    values.iter().map(|&(above, below)| above as f64 / below as f64).collect()
}

fn powers(count: usize) -> Vec<Vec<usize>> {
    (1..=count).map(|k| vec![k]).collect()
}

fn unit() -> Options {
    options(&[("x", "0:1")], &[])
}

#[test]
fn the_signed_series_of_a_polynomial_density_is_that_density() {
    let model = fit_moments(&fractions(&beta(25)), &Options { signed: true, ..unit() }).unwrap();
    let x: Vec<f64> = (0..=20).map(|k| f64::from(k) / 20.0).collect();
    let expected: Vec<f64> = x.iter().map(|x| 30.0 * x * (1.0 - x).powi(4)).collect();
    assert_close(&model.query().pdf(&column(&x)).unwrap(), &expected, 1e-13);
}

#[test]
fn the_valid_density_has_the_moments_on_every_reference() {
    let gamma: Vec<_> = (1..=5).map(|k| (rising(3, k), 1)).collect();
    // An even mixture of normals of variance 1, about 0 and 2.
    let two_normals = vec![(1, 1), (3, 1), (7, 1), (23, 1), (71, 1), (257, 1)];
    let cases = [
        (beta(2), unit()),
        (beta(8), unit()),
        (beta(6), options(&[("x", "0:1")], &[("x", "beta:1.5,3")])),
        (gamma.clone(), options(&[("x", "0:")], &[])),
        (gamma.clone(), options(&[], &[("x", "gamma:2,1.5")])),
        (gamma[..4].to_vec(), options(&[], &[("x", "normal")])),
        (two_normals.clone(), by_moments()),
        (two_normals, options(&[], &[("x", "normal:0.5,1.5")])),
    ];
    for (values, options) in cases {
        println!("{values:?} on {:?}", options.references);
        let model = fit_moments(&fractions(&values), &options).unwrap();
        assert_close(&moments(&model, &powers(values.len())), &floats(&values), 1e-7);
        assert_draws_follow(&model);
    }
}

#[test]
fn the_valid_density_has_mixed_moments() {
    let powers: Vec<_> = (0..9).map(|k| vec![k / 3, k % 3]).collect();
    let dirichlet = |p: &Vec<usize>| (rising(3, p[0]) * rising(3, p[1]), rising(8, p[0] + p[1]));
    let values: Vec<_> = powers.iter().map(dirichlet).collect();
    let rows = powers.iter().cloned().zip(values.iter().map(|(a, b)| format!("{a}/{b}")));
    let known = KnownMoments::parse(vec!["x".into(), "y".into()], rows).unwrap();
    let square = options(&[("x", "0:1"), ("y", "0:1")], &[]);

    let model = fit_moments(&known, &square).unwrap();
    assert_close(&moments(&model, &powers), &floats(&values), 1e-8);
    assert_draws_follow(&model);

    // The moment paper's Example 3.1.
    let signed = fit_moments(&known, &Options { signed: true, ..square }).unwrap();
    let points = Table::new([("x", vec![0.0, 0.5]), ("y", vec![0.0, 0.5])]).unwrap();
    let (pdf, cdf) = (signed.query().pdf(&points).unwrap(), signed.query().cdf(&points).unwrap());
    assert_close(&[pdf[0], cdf[1]], &[-18.0 / 11.0, 7.0 / 16.0], 1e-14);
}

#[test]
fn rounded_decimals_are_used_as_far_as_their_digits_go() {
    let values = floats(&beta(14));
    let rounded =
        |digits: usize| known(&values.iter().map(|x| format!("{x:.digits$}")).collect::<Vec<_>>());
    let used = [5, 8, 12].map(|digits| {
        let model = fit_moments(&rounded(digits), &unit()).unwrap();
        let Origin::Moments { moments: used, lost_to_rounding, .. } = model.info().report.origin
        else {
            panic!("the model is not from moments");
        };
        assert_eq!(used + lost_to_rounding, 14);
        assert_close(&moments(&model, &powers(used)), &values[..used], 1e-4);
        used
    });
    assert!(used.is_sorted_by(|a, b| a < b), "{used:?}");

    let refusal = fit_moments(&rounded(5), &Options { order: Some(vec![14]), ..unit() });
    assert!(refusal.unwrap_err().to_string().contains("give more digits or exact fractions"));
}

#[test]
fn moments_that_no_distribution_has_are_refused() {
    let cases = [
        (&["3/2"][..], unit(), 1),
        (&["1/2", "1/5"], unit(), 2),
        (&["1/2", "3/5"], unit(), 2),
        (&["-1"], options(&[], &[("x", "gamma:2,1")]), 1),
        (&["1", "2", "3"], options(&[], &[("x", "gamma")]), 3),
        (&["0", "1", "0", "1/2"], options(&[], &[("x", "normal")]), 4),
    ];
    for (values, options, degree) in cases {
        for signed in [false, true] {
            let refusal = fit_moments(&known(values), &Options { signed, ..options.clone() });
            let cause = "no distribution on its support has its moments up to degree";
            assert_eq!(refusal.unwrap_err().to_string(), format!("column \"x\": {cause} {degree}"));
        }
    }
}

#[test]
fn a_correlation_above_one_is_refused() {
    let rows = [([1, 0], "0"), ([0, 1], "0"), ([2, 0], "1"), ([0, 2], "1"), ([1, 1], "6/5")];
    let rows = rows.map(|(powers, value)| (powers.to_vec(), value));
    let known = KnownMoments::parse(vec!["x".into(), "y".into()], rows).unwrap();
    let refusal = fit_moments(&known, &by_moments()).unwrap_err().to_string();
    assert!(refusal.contains("no distribution"), "{refusal}");
}

//! Every reference and index set gives a true distribution, near the one that the rows came from.

use std::f64::consts::TAU;

use polydens::{Degree, Options, Table, fit};
use polydens_basis::Law;
use rand_distr::StandardNormal;

use crate::cases::{by_moments, by_weight, column, draw, options, shops, weighted};
use crate::checks::{assert_close, assert_draws_follow, assert_mass_is_one};

/// Pairs of references, given and fitted; an empty one is the default.
const PAIRS: [[(&str, &str); 2]; 8] = [
    [("share", ""), ("score", "")],
    [("size", ""), ("score", "normal")],
    [("share", "uniform"), ("size", "gamma")],
    [("share", "beta"), ("size", "gamma:4,1.8")],
    [("share", "beta:1.5,3"), ("score", "normal:-0.5,1.4")],
    [("size", "gamma"), ("score", "uniform")],
    [("size", "beta"), ("score", "")],
    [("share", "beta:0.8,1"), ("size", "")],
];

#[test]
fn mixed_references_give_mass_one_and_rows_that_follow_the_model() {
    let rows = shops(1000);
    for pair in PAIRS {
        let names = pair.map(|(name, _)| name);
        let mut bounds = vec![("share", "0:1"), ("size", "0:")];
        bounds.retain(|(name, _)| names.contains(name));
        let named: Vec<_> = pair.into_iter().filter(|(_, text)| !text.is_empty()).collect();
        for signed in [true, false] {
            println!("{pair:?}, signed: {signed}");
            let columns = Some(names.map(String::from).into());
            let model =
                fit(&rows, &Options { columns, signed, ..options(&bounds, &named) }).unwrap();
            assert_mass_is_one(&model);
            if !signed {
                assert_draws_follow(&model);
            }
        }
    }
}

#[test]
fn given_parameters_are_kept_and_missing_ones_are_fitted() {
    let laws = |share, size, score| {
        let named = [("share", share), ("size", size), ("score", score)];
        let options = Options { order: Some(vec![1]), ..options(&[("share", "0:1")], &named) };
        let model = fit(&shops(20_000), &options).unwrap();
        model.series().unwrap().axes().iter().map(|axis| axis.law()).collect::<Vec<_>>()
    };
    let given = [
        Law::Beta { p: 1.5, q: 3.0, low: 0.0, high: 1.0 },
        Law::Gamma { shape: 4.0, scale: 2.0, origin: 0.0 },
        Law::Normal { mean: -1.0, sd: 1.5 },
    ];
    assert_eq!(laws("beta:1.5,3", "gamma:4,2", "normal:-1,1.5"), given);

    let [Law::Beta { p, q, .. }, Law::Gamma { shape, scale, .. }, Law::Normal { mean, sd }] =
        laws("beta", "gamma", "normal")[..]
    else {
        panic!("a family changed");
    };
    let score_sd = (1.0 + 16.0 * 2.0 / 63.0_f64).sqrt();
    assert_close(
        &[p, q, shape * scale, mean, sd],
        &[2.0, 4.0, 20.0 / 3.0, -2.0 / 3.0, score_sd],
        0.05,
    );
}

#[test]
fn every_index_set_has_its_terms_and_fits() {
    let listed = vec![vec![0, 0, 0], vec![0, 0, 2], vec![0, 3, 0], vec![1, 0, 1], vec![2, 0, 0]];
    let fixed = |degree| Options { degree: Some(degree), order: Some(vec![3]), ..by_moments() };
    let sets = [
        (fixed(Degree::Tensor), 64),
        (fixed(Degree::Euclidean), 29),
        (fixed(Degree::Total), 20),
        (fixed(Degree::Hyperbolic), 13),
        // The four terms below the listed ones are added, as zeros.
        (Options { terms: Some(listed), ..by_moments() }, 9),
    ];
    for (options, terms) in sets {
        let model = fit(&shops(1000), &options).unwrap();
        assert_eq!(model.info().terms, terms, "{options:?}");
        assert_draws_follow(&model);
    }
}

#[test]
fn orders_chosen_under_every_degree_find_the_dependence() {
    for degree in [Degree::Tensor, Degree::Total, Degree::Euclidean, Degree::Hyperbolic] {
        let (drop, degree) = (vec!["size".into()], Some(degree));
        let model = fit(&shops(3000), &Options { drop, degree, ..by_moments() }).unwrap();
        let query = model.query().given_columns(["share"]).unwrap();
        let points = Table::new([("share", vec![0.15, 0.55])]).unwrap();
        assert_close(&query.quantiles(&points, &[0.5]).unwrap()[0], &[-1.4, 0.2], 0.2);
    }
}

#[test]
fn ten_columns_fit_and_keep_their_dependence() {
    let noise = |j: u64| draw(StandardNormal, 4000, j);
    let mut columns: Vec<_> = (0..10).map(|j| (format!("x{j}"), noise(j))).collect();
    columns[9].1 = noise(0).iter().zip(noise(9)).map(|(x, e)| 0.6 * x + 0.8 * e).collect();
    let rows = Table::new(columns).unwrap();
    let model = fit(&rows, &by_moments()).unwrap();

    let entropy = 5.0 * (TAU.ln() + 1.0) + 0.8_f64.ln();
    assert_close(&[model.query().score(&rows).unwrap()], &[-entropy], 0.1);
    let median = |x: f64| {
        let query = model.given([("x0", x)]).unwrap().of(["x9"]).unwrap();
        query.quantiles(&Table::blank(1), &[0.5]).unwrap()[0][0]
    };
    assert_close(&[median(-1.0), median(1.0)], &[-0.6, 0.6], 0.3);
    assert_draws_follow(&model);
}

#[test]
fn weights_stand_for_the_population() {
    // Tilting a standard normal by exp(x/2) moves its mean to 1/2.
    let x = draw(StandardNormal, 20_000, 0);
    let rows = weighted(&column(&x), |row| (x[row] / 2.0).exp());
    let model = fit(&rows, &by_weight(by_moments())).unwrap();
    let summary = &model.query().summaries(&Table::blank(1)).unwrap()[0];
    assert_close(&[summary.median, summary.mean, summary.sd], &[0.5, 0.5, 1.0], 0.04);
}

//! Gauss rules, held to the last bit wherever the answer is known.
#![cfg(feature = "rational")]

mod common;

use common::{FAMILIES, family, from_moments, q};
use polydens_exact::Normalisation::Monic;
use polydens_exact::{Error, Family, Measure, Moments, Pearson, Rational, nearest_f64};

/// A distribution on a few points is its own Gauss rule.
fn assert_recovers(points: &[Rational], weights: &[Rational]) {
    let moment = |k| points.iter().zip(weights).map(|(x, w)| x.pow(k) * w).sum();
    let measure = Measure::from_moments((0..2 * points.len() as i32).map(moment).collect());
    let rule = measure.unwrap().gauss_rule(points.len()).unwrap();
    assert_eq!(rule.nodes, points.iter().map(nearest_f64).collect::<Vec<_>>());
    assert_eq!(rule.weights, weights.iter().map(nearest_f64).collect::<Vec<_>>());
}

#[test]
fn point_masses_are_recovered_to_the_last_bit() {
    assert_recovers(&[q("1/3")], &[q("1")]);
    assert_recovers(&["-1", "0", "1/2", "7/3"].map(q), &["1/7", "2/7", "3/7", "1/7"].map(q));
    assert_recovers(&["-1e200", "1e-320", "1e-200"].map(q), &["1/3", "1/6", "1/2"].map(q));
    let crowded = [q("1/3"), q("1/3") + q("1e-40"), q("1")];
    assert_recovers(&crowded, &[q("1e-300"), q("1/2") - q("1e-300"), q("1/2")]);
}

#[test]
fn ties_round_to_even() {
    for odd in ["1", "3"] {
        let tie = q("1") + q(odd) * q("2").pow(-53);
        assert_recovers(&[q("1/3"), tie.clone()], &[&tie / q("2"), q("1") - &tie / q("2")]);
    }
}

#[test]
fn chebyshev_weights_are_equal() {
    let rule = family("chebyshev-t").gauss_rule(37).unwrap();
    assert_eq!(rule.weights, [1.0 / 37.0; 37]);
    assert_eq!(rule.nodes[18].to_bits(), 0);
}

#[test]
fn each_zero_is_within_half_a_unit_of_its_node() {
    let halfway =
        |a, b| (Rational::from_float(a).unwrap() + Rational::from_float(b).unwrap()) / q("2");
    for name in FAMILIES {
        let p = family(name).basis(Monic, 12).unwrap().polynomial(12).unwrap();
        let nodes = family(name).gauss_rule(12).unwrap().nodes;
        assert!(nodes.is_sorted_by(|a, b| a < b));
        for x in nodes {
            let [below, above] =
                [x.next_down(), x.next_up()].map(|y| p.value_at(&halfway(x, y)).to_f64());
            assert!(below * above < 0.0, "{name} at {x}");
        }
    }
}

#[test]
fn rules_give_the_moments() {
    for name in FAMILIES {
        let rule = family(name).gauss_rule(9).unwrap();
        for (k, moment) in family(name).moments(17).unwrap().iter().enumerate() {
            let terms = || rule.nodes.iter().zip(&rule.weights).map(|(x, w)| w * x.powi(k as i32));
            let error = terms().sum::<f64>() - nearest_f64(moment);
            assert!(error.abs() <= 4e-15 * terms().map(f64::abs).sum::<f64>(), "{name}, {k}");
        }
    }
}

#[test]
fn laguerre_with_250_nodes_underflows_gracefully() {
    let rule = family("laguerre").gauss_rule(250).unwrap();
    assert!((rule.weights.iter().sum::<f64>() - 1.0).abs() < 1e-15);
    assert!((rule.nodes.iter().sum::<f64>() / 250f64.powi(2) - 1.0).abs() < 1e-15);
    assert!(rule.weights[20..].is_sorted_by(|a, b| a >= b));
    assert_eq!(rule.weights[249], 0.0);
}

#[test]
fn a_narrow_normal_far_from_zero_comes_back_from_its_moments() {
    let normal = Measure::from_pair(Pearson::normal(q("10"), q("0.01"))).unwrap();
    let rows = normal.moments(39).unwrap().into_iter().enumerate().map(|(k, m)| (vec![0, k], m));
    let rule = Moments::new(2, rows).unwrap().marginal(1).unwrap().gauss_rule(20).unwrap();
    assert_eq!(rule, normal.gauss_rule(20).unwrap());
    assert_eq!(rule.weights, family("hermite").gauss_rule(20).unwrap().weights);
}

#[test]
fn moments_that_cannot_give_the_rule_say_why() {
    let coin = from_moments(&["1", "0", "1", "0", "1", "0"]);
    assert_eq!(coin.gauss_rule(2).unwrap().nodes, [-1.0, 1.0]);
    assert_eq!(coin.gauss_rule(3), Err(Error::FiniteSupport { points: 2 }));
    assert_eq!(coin.gauss_rule(4), Err(Error::MissingMoment { powers: vec![6] }));
    assert!(matches!(coin.gauss_rule(0), Err(Error::OutOfRange { .. })));
    let negative_variance = from_moments(&["1", "1", "1/2", "0"]).gauss_rule(2);
    assert_eq!(negative_variance, Err(Error::Unattainable { column: Some(0), degree: 2 }));
}

#[test]
fn a_rule_on_a_tiny_interval_is_the_scaled_rule() {
    let scale = 0.5_f64.powi(1000);
    let end = Rational::from_float(scale).unwrap();
    let standard = family("legendre").gauss_rule(100).unwrap();
    let tiny = Measure::family_on(Family::Legendre, -&end, end).unwrap().gauss_rule(100).unwrap();
    assert_eq!(tiny.weights, standard.weights);
    assert!(tiny.nodes.into_iter().eq(standard.nodes.iter().map(|node| node * scale)));
}

//! Cases that are known to break implementations of these polynomials.

use polydens_basis::Normalisation::{Orthonormal, Textbook};
use polydens_basis::{Family, GaussRule, Polynomials};

use crate::gauss::assert_within_one_epsilon;
use crate::oracle::{epsilons, measure, rational};

/// The largest entry by which the Gram matrix under a Gauss rule differs from the identity.
fn gram_error(family: Family, interval: [f64; 2], degree: usize) -> f64 {
    let polynomials = Polynomials::on(family, interval, Orthonormal, degree).unwrap();
    let rule = GaussRule::of_family_on(family, interval, degree + 1).unwrap();
    let mut table = vec![0.0; (degree + 1) * (degree + 1)];
    polynomials.values().fill(rule.nodes(), &mut table).unwrap();
    let rows = || table.chunks(degree + 1).enumerate();
    let inner = |a: &[f64], b: &[f64]| -> f64 {
        rule.weights().iter().zip(a).zip(b).map(|((weight, a), b)| weight * a * b).sum()
    };
    let errors =
        rows().flat_map(|(m, a)| rows().map(move |(n, b)| inner(a, b) - f64::from(m == n)));
    errors.map(f64::abs).max_by(f64::total_cmp).unwrap()
}

#[test]
fn jacobi_parameters_that_make_the_usual_formulas_divide_by_zero_or_overflow() {
    for (a, b) in [(-0.5, -0.5), (-0.25, -0.75), (0.5, -0.5), (511.0, 512.0)] {
        assert!(gram_error(Family::Jacobi(a, b), [-1.0, 1.0], 50) < 1e-13, "({a}, {b})");
    }
}

#[test]
fn legendre_80_where_monomials_cancel() {
    let value = Polynomials::new(Family::Legendre, Textbook, 80).unwrap().values().at(0.5)[80];
    assert!((value + 0.024_649_717_165_356_5).abs() < 1e-16);
}

#[test]
fn orthonormal_hermite_300_whose_norm_overflows() {
    let exact = measure(Family::Hermite, [-1.0, 1.0]).basis(Orthonormal, 300).unwrap();
    let expected = exact.polynomial(300).unwrap().value_at(&rational(1.5)).to_f64();
    let found = Polynomials::new(Family::Hermite, Orthonormal, 300).unwrap().values().at(1.5)[300];
    assert!(epsilons(found, expected) <= 1.0);
    assert!(gram_error(Family::Hermite, [-1.0, 1.0], 300) < 1e-13);
}

#[test]
fn laguerre_rule_of_250_nodes_whose_weights_underflow() {
    assert_within_one_epsilon(Family::Laguerre(0.0), [0.0, 1.0], 250);
}

#[test]
fn the_first_percentile_of_gamma_one_half_beside_its_pole() {
    let laguerre = Polynomials::new(Family::Laguerre(-0.5), Orthonormal, 0).unwrap();
    let cdf = |x| laguerre.integrals().at(x)[0];
    assert!(cdf(7.8535e-5) < 0.01 && 0.01 < cdf(7.8545e-5));
}

#[test]
fn a_narrow_normal_far_from_zero() {
    assert!(gram_error(Family::HermiteE, [9.9, 10.1], 30) < 1e-12);
    let hermite = Polynomials::on(Family::HermiteE, [9.9, 10.1], Orthonormal, 2).unwrap();
    let [cdf, root_density] = [hermite.integrals(), hermite.weighted()].map(|f| f.at(10.1)[0]);
    assert!((cdf - 0.841_344_746_068_543).abs() < 1e-15);
    assert!((root_density.powi(2) - 2.419_707_245_191_433).abs() < 1e-13);
}

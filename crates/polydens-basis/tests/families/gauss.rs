//! Gauss rules, against correctly rounded ones and closed forms.

use polydens_basis::{Family, GaussRule};
use polydens_exact::nearest_f64;

use crate::oracle::{FAMILIES, epsilons, measure};

pub fn assert_within_one_epsilon(family: Family, interval: [f64; 2], count: usize) {
    let exact = measure(family, interval).gauss_rule(count).unwrap();
    let rule = GaussRule::of_family_on(family, interval, count).unwrap();
    for (found, exact) in [(rule.nodes(), exact.nodes), (rule.weights(), exact.weights)] {
        assert_eq!(found.len(), count);
        for (i, (&found, exact)) in found.iter().zip(exact).enumerate() {
            assert!(
                epsilons(found, exact) <= 1.0,
                "{family:?} {i} of {count}: {found:e}, not {exact:e}"
            );
        }
    }
}

#[test]
fn nodes_and_weights_are_within_one_epsilon() {
    for family in FAMILIES {
        for count in [1, 2, 3, 4, 5, 16, 33, 100] {
            assert_within_one_epsilon(family, family.standard_interval(), count);
        }
        // A node near an end at zero keeps its relative accuracy.
        assert_within_one_epsilon(family, [0.0, 0.3], 41);
    }
}

#[test]
fn rules_of_ten_thousand_nodes_ascend_and_give_the_moments() {
    for family in FAMILIES {
        let rule = GaussRule::of_family(family, 10_000).unwrap();
        assert!(rule.nodes().is_sorted_by(|a, b| a < b), "{family:?}");
        let moments = measure(family, family.standard_interval()).moments(4).unwrap();
        for power in [0, 2, 4] {
            let (found, exact) = (rule.mean(|x| x.powi(power)), &moments[power as usize]);
            // The bound is that of adding so many terms.
            assert!(epsilons(found, nearest_f64(exact)) < 2_500.0, "{family:?} {power}: {found}");
        }
    }
}

#[test]
fn a_large_chebyshev_rule_has_its_closed_form() {
    // With a power of two for the count, the angles are exact.
    let rule = GaussRule::of_family(Family::ChebyshevT, 16_384).unwrap();
    for (i, (&node, &weight)) in rule.nodes().iter().zip(rule.weights()).enumerate() {
        assert!(epsilons(node, -pxfm::f_cospi((i as f64 + 0.5) / 16_384.0)) <= 1.0, "node {i}");
        assert!(epsilons(weight, 1.0 / 16_384.0) <= 1.0, "weight {i}: {weight:e}");
    }
}

#[test]
fn no_zero_is_lost_at_any_size_or_shape() {
    let exponents = [-0.999, -0.9, -0.5, 0.0, 0.5, 1.0, 7.0, 120.0, 999.0];
    let jacobi = exponents.iter().flat_map(|&a| exponents.map(|b| Family::Jacobi(a, b)));
    for family in jacobi.chain(exponents.map(Family::Laguerre)).chain([Family::Hermite]) {
        for count in (1..70).chain([129, 257, 1001]) {
            let rule = GaussRule::of_family(family, count).unwrap();
            assert!(rule.nodes().is_sorted_by(|a, b| a < b), "{family:?} {count}");
            assert!((rule.mean(|_| 1.0) - 1.0).abs() < 1e-13, "{family:?} {count}");
        }
    }
}

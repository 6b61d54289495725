//! What is refused, and that nothing else panics.

use polydens_basis::Normalisation::{Monic, Orthonormal, Textbook};
use polydens_basis::{Error, Family, GaussRule, MAX_DEGREE, Normalisation, Polynomials};

use crate::oracle::FAMILIES;

const ODD: [f64; 12] = [
    f64::NAN,
    f64::NEG_INFINITY,
    f64::MIN,
    -1e299,
    -1.0,
    -0.0,
    5e-324,
    1e-299,
    0.3,
    1e17,
    f64::MAX,
    f64::INFINITY,
];

#[test]
fn refusals_name_the_value_and_what_is_allowed() {
    let message = |family, interval, degree| {
        Polynomials::on(family, interval, Textbook, degree).unwrap_err().to_string()
    };
    let unit = [0.0, 1.0];
    assert_eq!(
        message(Family::Jacobi(0.0, f64::NAN), unit, 1),
        "the Jacobi β is NaN, but must be between -0.999 and 999"
    );
    assert!(message(Family::Gegenbauer(0.0), unit, 1).contains("use ChebyshevT"));
    assert!(message(Family::Legendre, [2.0, 1.0], 1).contains("length is -1.0"));
    assert!(message(Family::Legendre, unit, usize::MAX).ends_with("limit of 100000"));
    let too_many = GaussRule::of_family(Family::Hermite, MAX_DEGREE + 1).unwrap_err();
    assert_eq!(too_many, Error::NodeCount { count: MAX_DEGREE + 1, limit: MAX_DEGREE });

    let line = Polynomials::new(Family::Gegenbauer(0.0), Monic, 1).unwrap();
    assert_eq!(
        line.values().series_at(&[0.0; 3], 0.0),
        Err(Error::TooManyCoefficients { found: 3, limit: 2 })
    );
    let short = Err(Error::OutputLength { found: 0, expected: 1 });
    assert_eq!(line.values().fill_series(&[], &[0.0], &mut []), short);
    assert_eq!(line.quick_series(&[]).unwrap().fill(&[0.0], &mut []), short);
}

#[test]
fn empty_series_and_batches_are_answered() {
    let constant = Polynomials::new(Family::Legendre, Monic, 0).unwrap();
    assert_eq!(constant.integrals().series_at(&[], 0.3), Ok(0.0));
    assert_eq!(constant.quick_series(&[]).unwrap().at(0.3), 0.0);
    assert_eq!(constant.values().fill(&[], &mut []), Ok(()));
}

#[test]
fn odd_numbers_anywhere_give_an_error_or_an_answer() {
    let odd_families = ODD
        .iter()
        .flat_map(|&p| [Family::Gegenbauer(p), Family::Jacobi(p, 0.5), Family::Laguerre(p)]);
    for (family, normalisation) in
        odd_families.chain(FAMILIES).zip(Normalisation::ALL.into_iter().cycle())
    {
        for interval in ODD.iter().flat_map(|&low| ODD.map(|high| [low, high])) {
            if let Ok(rule) = GaussRule::of_family_on(family, interval, 7) {
                assert!(rule.nodes().is_sorted(), "{family:?} on {interval:?}");
            }
            let Ok(p) = Polynomials::on(family, interval, normalisation, 20) else { continue };
            let mut out = [0.0; 21 * ODD.len()];
            for functions in [p.values(), p.derivatives(), p.weighted(), p.integrals()] {
                functions.fill(&ODD, &mut out).unwrap();
                assert!(out[2 * ODD.len()].is_nan(), "{family:?} on {interval:?}");
            }
            let cdfs = &out[1..ODD.len()];
            let rises = cdfs.is_sorted_by(|a, b| *a <= b + f64::EPSILON);
            assert!(rises && cdfs[0] == 0.0 && cdfs[10] == 1.0, "{family:?} {interval:?} {cdfs:?}");
            assert!(p.quick_series(&ODD).unwrap().at(0.0).is_nan());
        }
    }
}

#[test]
fn weighted_values_vanish_outside_the_support_and_follow_the_weight_at_its_ends() {
    let weighted =
        |family, x| Polynomials::new(family, Orthonormal, 40).unwrap().weighted().at(x)[40];
    for x in [f64::NEG_INFINITY, -1e300, 1e8, f64::MAX] {
        assert!(FAMILIES.iter().all(|&family| weighted(family, x) == 0.0), "at {x}");
    }
    assert_eq!(weighted(Family::Laguerre(0.0), 0.0), 1.0);
    assert_eq!(weighted(Family::ChebyshevU, 1.0), 0.0);
    assert_eq!(weighted(Family::ChebyshevT, 1.0), f64::INFINITY);
}

#[test]
fn the_highest_degree_is_still_accurate() {
    let legendre = Polynomials::new(Family::Legendre, Textbook, MAX_DEGREE).unwrap();
    assert!(legendre.values().at(1.0).iter().all(|&value| (value - 1.0).abs() < 1e-14));
}

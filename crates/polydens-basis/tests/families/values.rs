//! Values, derivatives, partial integrals, weighted values and their series.

use std::f64::consts::TAU;

use polydens_basis::{Family, Functions, Normalisation, Polynomials, Reference};
use polydens_exact::Rational;

use crate::oracle::{FAMILIES, epsilons, measure, points, rational};

/// Checks values and derivatives at the given degrees, the last of which is the highest.
fn check(family: Family, interval: [f64; 2], normalisation: Normalisation, degrees: &[usize]) {
    let degree = degrees[degrees.len() - 1];
    let exact = measure(family, interval).basis(normalisation, degree).unwrap();
    let floats = Polynomials::on(family, interval, normalisation, degree).unwrap();
    let ([low, high], [start, end]) = (interval, family.standard_interval());
    let (scale, is_moved) = ((high - low) / (end - start), interval != [start, end]);
    for &n in degrees {
        let polynomial = exact.polynomial(n).unwrap();
        let cases =
            [(floats.derivatives(), polynomial.derivative()), (floats.values(), polynomial)];
        for (order, (functions, polynomial)) in cases.iter().enumerate() {
            for &u in points(family) {
                let x = if is_moved { low + (u - start) * scale } else { u };
                let (found, exact) =
                    (functions.at(x)[n], polynomial.value_at(&rational(x)).to_f64());
                assert!(
                    epsilons(found, exact) <= 1.0,
                    "{family:?} {normalisation} {n} ({order}) at {x}: {found:e}, not {exact:e}"
                );
            }
        }
    }
}

#[test]
fn values_and_derivatives_are_within_one_epsilon_to_degree_1000() {
    for family in FAMILIES {
        check(family, family.standard_interval(), Normalisation::Orthonormal, &[0, 1, 17, 1000]);
    }
}

#[test]
fn every_normalisation_is_as_accurate_on_any_interval() {
    for family in FAMILIES {
        for interval in [family.standard_interval(), [0.1, 7.3], [1e6, 1e6 + 0.3], [-3e-7, 1e-9]] {
            for normalisation in Normalisation::ALL {
                check(family, interval, normalisation, &[2, 15, 16, 60]);
            }
        }
    }
}

#[test]
fn partial_integrals_match_the_exact_multiples_of_the_density() {
    for family in FAMILIES {
        let measure = measure(family, [0.0, 4.0]);
        let exact = measure.basis(Normalisation::Textbook, 40).unwrap();
        let floats = Polynomials::on(family, [0.0, 4.0], Normalisation::Textbook, 40).unwrap();
        // The mean, and points a little below it: the density is a normal number there.
        let mean = polydens_exact::nearest_f64(&measure.moments(1).unwrap()[1]);
        for n in [1, 2, 17, 40] {
            let integral = measure.partial_integral(&exact.polynomial(n).unwrap()).unwrap();
            for x in [0.83 * mean, 0.97 * mean] {
                let density = floats.weighted().at(x)[0].powi(2);
                let expected = integral.density.value_at(&rational(x)).to_f64() * density;
                let found = floats.integrals().at(x)[n];
                assert!(epsilons(found, expected) <= 4.0, "{family:?} {n} at {x}: {found:e}");
            }
        }
    }
}

#[test]
fn each_density_is_the_slope_of_a_cdf_that_runs_from_0_to_1() {
    for family in FAMILIES {
        let floats = Polynomials::on(family, [0.0, 4.0], Normalisation::Monic, 1).unwrap();
        assert_eq!(floats.integrals().at(f64::NEG_INFINITY), [0.0, 0.0], "{family:?}");
        assert_eq!(floats.integrals().at(f64::INFINITY), [1.0, 0.0], "{family:?}");
        let x = -0.97 * floats.values().at(0.0)[1];
        let cdf = |step: f64| floats.integrals().at(x * (1.0 + step))[0];
        let slope = (cdf(1e-7) - cdf(-1e-7)) / (2e-7 * x);
        assert!((floats.weighted().at(x)[0].powi(2) / slope - 1.0).abs() < 1e-5, "{family:?}");
    }
}

/// Each expected value is mpmath's, at 60 digits.
#[test]
fn cdfs_hold_at_the_ends_of_the_range_of_shapes() {
    let (beta, gamma) = (|p, q| Reference::beta(p, q).unwrap(), |k| Reference::gamma(k).unwrap());
    let cases = [
        (gamma(1000.0), 1000.0, 0.504_205_244_180_215_5),
        (gamma(511.0), 515.521_061_822_182_9, 0.584_784_507_336_582_2),
        (beta(1000.0, 0.001), 0.999_999_999_999_999_9, 0.029_502_350_628_688_195),
        (beta(0.001, 1000.0), -0.998_001_999_001_997_9, 0.999_780_023_428_171_3),
        (beta(17.0, 1000.0), -0.964_671_247_319_921_5, 0.621_797_163_350_810_6),
    ];
    for (reference, u, expected) in cases {
        assert!((reference.cdf(u) - expected).abs() < 2e-15, "{reference:?} at {u}");
    }
}

#[test]
fn weighted_values_are_right_where_their_factors_are_out_of_range() {
    let one = || Rational::from_integer(1.into());
    let inverse_e = (1..25).rev().fold(one(), |sum, k| one() - sum / rational(f64::from(k)));
    // At these points √w is the constant times a whole power of e.
    let cases = [
        (Family::HermiteE, 60.0, 900, TAU.powf(-0.25)),
        (Family::HermiteE, 70.0, 1225, TAU.powf(-0.25)),
        (Family::Laguerre(0.0), 3000.0, 1500, 1.0),
        (Family::Laguerre(0.0), 4400.0, 2200, 1.0),
    ];
    for (family, x, power, constant) in cases {
        let basis =
            measure(family, family.standard_interval()).basis(Normalisation::Orthonormal, 1000);
        let value = basis.unwrap().polynomial(1000).unwrap().value_at(&rational(x));
        let expected = (&value * &inverse_e.pow(power)).to_f64() * constant;
        let floats = Polynomials::new(family, Normalisation::Orthonormal, 1000).unwrap();
        assert!(floats.values().at(x)[1000].is_infinite() && expected.is_normal());
        assert!(epsilons(floats.weighted().at(x)[1000], expected) <= 3.0, "{family:?} at {x}");
    }
}

fn all_functions(polynomials: &Polynomials) -> [Functions<'_>; 4] {
    [
        polynomials.values(),
        polynomials.derivatives(),
        polynomials.integrals(),
        polynomials.weighted(),
    ]
}

#[test]
fn a_batch_gives_each_point_its_own_result_and_a_series_sums_the_table() {
    let points: Vec<f64> = (0..301).map(|i| 0.5 + 0.49 * f64::from(i).sin()).collect();
    let coefficients: Vec<f64> = (0..35).map(|n| f64::from(n * n).cos()).collect();
    for family in FAMILIES {
        let polynomials = Polynomials::new(family, Normalisation::Orthonormal, 40).unwrap();
        for functions in all_functions(&polynomials) {
            let (mut table, mut sums) = (vec![f64::NAN; 41 * 301], vec![f64::NAN; 301]);
            functions.fill(&points, &mut table).unwrap();
            functions.fill_series(&coefficients, &points, &mut sums).unwrap();
            for (i, &x) in points.iter().enumerate() {
                let alone = functions.at(x);
                assert!(table[i..].iter().step_by(301).eq(&alone), "{family:?} at {x}");
                assert_eq!(functions.series_at(&coefficients, x), Ok(sums[i]));
                let terms = || alone.iter().zip(&coefficients).map(|(value, c)| value * c);
                let size = terms().map(f64::abs).sum::<f64>() + f64::MIN_POSITIVE;
                assert!((sums[i] - terms().sum::<f64>()).abs() <= 8.0 * f64::EPSILON * size);
            }
        }
    }
}

#[test]
fn a_series_is_finite_where_only_its_functions_overflow() {
    let hermite = Polynomials::new(Family::Hermite, Normalisation::Textbook, 1000).unwrap();
    let mut coefficients = [0.0; 1001];
    coefficients[300] = 1e-300;
    let exact = measure(Family::Hermite, [-1.0, 1.0]).basis(Normalisation::Textbook, 300).unwrap();
    let expected = &exact.polynomial(300).unwrap().value_at(&rational(0.5)) * &rational(1e-300);
    let found = hermite.values().series_at(&coefficients, 0.5).unwrap();
    assert!(hermite.values().at(0.5)[300].is_infinite());
    assert!(epsilons(found, expected.to_f64()) <= 2.0, "{found:e}");
}

#[test]
fn a_grid_of_any_size_holds_what_fill_writes() {
    let legendre = Polynomials::new(Family::Legendre, Normalisation::Textbook, 30).unwrap();
    for count in [0, 3, 20_001] {
        let points: Vec<f64> = (0..count).map(|i| (i as f64).sin()).collect();
        let mut table = vec![0.0; 31 * count];
        legendre.values().fill(&points, &mut table).unwrap();
        let grid = legendre.values().grid(&points).unwrap();
        assert!(grid.as_slice() == table && grid.row(1) == Some(&points[..]), "{count} points");
        assert_eq!(grid.row(31), None);
    }
}

#[test]
fn a_quick_series_is_close_to_the_careful_one() {
    let points: Vec<f64> = (0..1001).map(|i| 2.0 + f64::from(i).sin()).collect();
    let coefficients: Vec<f64> = (0..31).map(|n| f64::from(n * n).cos()).collect();
    for (family, normalisation) in FAMILIES.into_iter().zip(Normalisation::ALL.into_iter().cycle())
    {
        let polynomials = Polynomials::on(family, [1.0, 3.0], normalisation, 33).unwrap();
        let series = polynomials.quick_series(&coefficients).unwrap();
        let (mut quick, mut careful) = (vec![0.0; 1001], vec![0.0; 1001]);
        series.fill(&points, &mut quick).unwrap();
        polynomials.values().fill_series(&coefficients, &points, &mut careful).unwrap();
        let size = careful.iter().fold(0.0, |size, sum| sum.abs().max(size));
        for ((&x, quick), careful) in points.iter().zip(quick).zip(careful) {
            assert!((quick - careful).abs() < 1e-12 * size, "{family:?} at {x}");
            assert_eq!(series.at(x), quick);
        }
    }
}

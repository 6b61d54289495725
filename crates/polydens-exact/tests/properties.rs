//! Identities that hold for every valid pair, on seeded random ones.
#![cfg(feature = "rational")]

use num_traits::Signed;
use polydens_exact::Normalisation::{Monic, Orthonormal};
use polydens_exact::{
    Basis, Family, Measure, Moments, Pearson, Polynomial, Rational, Surd, Table, nearest_f64,
    parse_rational,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn fraction(numerators: std::ops::Range<i64>) -> impl Strategy<Value = Rational> + Clone {
    (numerators, 1..13i64).prop_map(|(n, d)| Rational::new(n.into(), d.into()))
}

fn any_fraction() -> impl Strategy<Value = Rational> + Clone {
    fraction(-40..41)
}

/// Short fractions, and the long ones that floats are.
fn positive() -> impl Strategy<Value = Rational> {
    prop_oneof![4 => fraction(1..41), 1 => (0.01..9.0).prop_map(exact)]
}

fn exact(x: f64) -> Rational {
    Rational::from_float(x).unwrap()
}

fn pair() -> impl Strategy<Value = Pearson<Rational>> {
    let anything =
        ([any_fraction(), any_fraction(), any_fraction()], [any_fraction(), any_fraction()])
            .prop_map(|(sigma, tau)| Pearson { sigma, tau })
            .prop_filter("a density", |pair| Measure::from_pair(pair.clone()).is_ok());
    prop_oneof![
        (positive(), positive(), any_fraction(), positive())
            .prop_map(|(p, q, low, width)| Pearson::beta(p, q, low.clone(), low + width)),
        (positive(), positive(), any_fraction()).prop_map(|(k, s, a)| Pearson::gamma(k, s, a)),
        (any_fraction(), positive()).prop_map(|(mean, variance)| Pearson::normal(mean, variance)),
        anything,
    ]
}

fn measure() -> impl Strategy<Value = Measure> {
    pair().prop_map(|pair| Measure::from_pair(pair).unwrap())
}

/// The coefficients of `p` in an orthonormal basis, from the moments and not the recurrence.
fn project(p: &Polynomial, basis: &Basis) -> Vec<Surd> {
    let polynomials = basis.polynomials().into_iter().take(p.degree().map_or(0, |n| n + 1));
    polynomials.map(|member| basis.measure().expectation(&(p * &member)).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::with_cases(128)
    })]

    #[test]
    fn tables_are_proved(measure in measure(), degree in 0..20usize) {
        prop_assert_eq!(Table::new(measure.basis(Orthonormal, degree)?).prove(), Ok(()));
    }

    #[test]
    fn moments_give_back_the_polynomials(measure in measure(), degree in 0..9usize) {
        let copy = Measure::from_moments(measure.moments(2 * degree)?)?.basis(Monic, degree)?;
        prop_assert_eq!(copy.polynomials(), measure.basis(Monic, degree)?.polynomials());
        prop_assert_eq!(Table::new(copy).prove(), Ok(()));
    }

    #[test]
    fn the_recurrence_and_horner_give_one_value(measure in measure(), x in any_fraction()) {
        let basis = measure.basis(Orthonormal, 10)?;
        let values: Vec<_> = basis.polynomials().iter().map(|p| p.value_at(&x)).collect();
        prop_assert_eq!(basis.values_at(&x), values);
    }

    #[test]
    fn a_derivative_follows_from_two_neighbours(pair in pair(), n in 1..9usize, x in any_fraction()) {
        let polynomials = Measure::from_pair(pair.clone())?.basis(Monic, n)?.polynomials();
        let at = |p: &Polynomial| p.value_at(&x).to_rational().unwrap();
        let [a, b, c] = pair.derivative_relation(n);
        prop_assert_eq!(
            pair.sigma_at(x.clone()) * at(&polynomials[n].derivative()),
            (a + b * &x) * at(&polynomials[n]) + c * at(&polynomials[n - 1])
        );
    }

    #[test]
    fn products_are_projections(measure in measure(), m in 0..5usize, n in 0..5usize) {
        let basis = measure.basis(Orthonormal, m + n)?;
        let product = &basis.polynomial(m)? * &basis.polynomial(n)?;
        prop_assert_eq!(basis.product(m, n)?, project(&product, &basis));
        prop_assert_eq!(basis.expand(&product)?, project(&product, &basis));
    }

    #[test]
    fn a_change_of_basis_is_a_projection(source in measure(), target in measure()) {
        let (source, target) = (source.basis(Orthonormal, 5)?, target.basis(Orthonormal, 6)?);
        let rows: Vec<_> = source.polynomials().iter().map(|p| project(p, &target)).collect();
        prop_assert_eq!(source.in_terms_of(&target)?, rows);
    }

    #[test]
    fn a_uniform_partial_integral_is_the_antiderivative(
        coefficients in prop::collection::vec(any_fraction(), 0..8),
        x in any_fraction(),
    ) {
        // On (0, 1), w = 1 and W = x.
        let uniform = Measure::family_on(Family::Legendre, exact(0.0), exact(1.0))?;
        let integral = uniform.partial_integral(&Polynomial::new(&coefficients))?;
        let found = integral.cdf.to_rational().unwrap() * &x
            + integral.density.value_at(&x).to_rational().unwrap();
        let terms = coefficients.iter().zip(1..).map(|(c, k)| c * x.pow(k) / exact(k.into()));
        prop_assert_eq!(found, terms.sum::<Rational>());
    }

    #[test]
    fn a_reference_is_attainable_and_is_its_own_series(pair in pair()) {
        let known = Measure::from_pair(pair.clone())?.moments(12)?.into_iter().enumerate();
        let moments = Moments::new(1, known.map(|(power, value)| (vec![power], value)))?;
        let references = [pair];
        prop_assert_eq!(moments.check_attainable(&references), Ok(()));
        let series = moments.expand(&references, &moments.complete_terms())?;
        prop_assert!(series[1..].iter().all(|c| c.value().is_zero()));
    }

    /// Point masses are on the edge of what is attainable, so any rounding may cross it.
    #[test]
    fn rounded_point_masses_are_never_refused(
        points in prop::collection::vec([0.0..1.0f64, 0.0..1.0f64], 1..4),
        digits in 5..14usize,
        scientific: bool,
    ) {
        let rows = (0..49).map(|k| vec![k / 7, k % 7]).map(|powers| {
            let terms = points.iter().map(|[x, y]| x.powi(powers[0] as i32) * y.powi(powers[1] as i32));
            let mean = terms.sum::<f64>() / points.len() as f64;
            (powers, if scientific { format!("{mean:.digits$e}") } else { format!("{mean:.digits$}") })
        });
        let uniform = Pearson::beta(1.0, 1.0, 0.0, 1.0).to_exact(0.0, 1.0)?;
        let verdict = Moments::parse(2, rows)?.check_attainable(&[uniform.clone(), uniform]);
        prop_assert_eq!(verdict, Ok(()));
    }

    /// The hardware's square root and the standard library's parser both round correctly.
    #[test]
    fn rounding_agrees_with_ieee(x in prop::num::f64::NORMAL, digits: i64, exponent in -350..320) {
        prop_assert_eq!(Surd::from_signed_square(exact(x)).to_f64(), x.abs().sqrt().copysign(x));
        let text = format!("{digits}e{exponent}");
        prop_assert_eq!(nearest_f64(&parse_rational(&text)?), text.parse::<f64>()?);
        prop_assert_eq!(Surd::from(parse_rational(&text)?).to_f64(), text.parse::<f64>()?);
    }

    #[test]
    fn roots_beside_a_tie_round_the_right_way(bits in prop_oneof![0..9u64, 0..f64::MAX.to_bits()]) {
        let (low, high) = (f64::from_bits(bits), f64::from_bits(bits + 1));
        let tie = ((exact(low) + exact(high)) / exact(2.0)).pow(2);
        let nudge = tie.abs() * exact(1e-200);
        let root = |square| Surd::from_signed_square(square).to_f64();
        prop_assert_eq!(root(&tie - &nudge), low);
        prop_assert_eq!(root(&tie + &nudge), high);
        prop_assert_eq!(root(tie), if bits % 2 == 0 { low } else { high });
    }

    #[test]
    fn any_text_is_a_number_that_rust_also_reads_or_an_error(text in "[-+.eE_01 é]{0,6}") {
        let ours = parse_rational(&text).map(|value| nearest_f64(&value));
        if !matches!(ours, Err(polydens_exact::NumberError::Exponent { .. })) {
            prop_assert_eq!(ours.ok(), text.trim().parse().ok());
        }
    }
}

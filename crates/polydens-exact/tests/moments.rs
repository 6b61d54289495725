//! Lists of moments: reading them, expanding them and refusing impossible ones.
#![cfg(feature = "rational")]

mod common;

use common::q;
use num_traits::Signed;
use polydens_exact::{
    BigInt, Error, Moments, NumberError, Pearson, Rational, RowError, nearest_f64,
};

fn uniform() -> Pearson<Rational> {
    Pearson::beta(q("1"), q("1"), q("0"), q("1"))
}

fn normal() -> Pearson<Rational> {
    Pearson::normal(q("0"), q("1"))
}

fn rising(base: usize, count: usize) -> Rational {
    Rational::from_integer((base..base + count).map(BigInt::from).product())
}

/// The first two columns of Dirichlet(3, 3, 2).
fn dirichlet(order: usize) -> impl Iterator<Item = (Vec<usize>, Rational)> {
    (0..=order).flat_map(move |m| {
        (0..=order).map(move |n| (vec![m, n], rising(3, m) * rising(3, n) / rising(8, m + n)))
    })
}

/// One column's moments, from the first.
fn sequence(values: &[&str]) -> Result<Moments, Error> {
    Moments::parse(1, values.iter().enumerate().map(|(k, value)| (vec![k + 1], value)))
}

#[test]
fn dirichlet_has_the_published_coefficients() {
    let moments = Moments::new(2, dirichlet(2)).unwrap();
    let series = moments.expand(&[uniform(), uniform()], &moments.complete_terms()).unwrap();
    let squares: Vec<_> = series.iter().map(|c| c.signed_square()).collect();
    let expected = ["1", "-3/16", "-5/16", "-3/16", "0", "3/20", "-5/16", "3/20", "9/121"];
    assert_eq!(squares, expected.map(q));
    assert_eq!(squares.iter().map(Signed::abs).sum::<Rational>(), q("2873/1210"));
    assert_eq!(series[1].to_f64(), -(3.0f64 / 16.0).sqrt());
    assert_eq!(series[8].to_f64(), 3.0 / 11.0);
    assert!(series.iter().all(|c| c.uncertainty() == 0.0));
    assert_eq!(moments.mean_and_variance(1), Some((0.375, 5.0 / 192.0)));
    assert_eq!(moments.mean_and_variance(2), None);
}

#[test]
fn thousands_of_terms_obey_bessels_inequality() {
    let moments = Moments::new(2, dirichlet(50)).unwrap();
    let references = [uniform(), uniform()];
    moments.check_attainable(&references).unwrap();
    let series = moments.expand(&references, &moments.complete_terms()).unwrap();
    let gap = 42.0 / 11.0 - series.iter().map(|c| c.to_f64().powi(2)).sum::<f64>();
    assert!(0.0 < gap && gap < 1e-3, "{gap}");
}

#[test]
fn rounded_moments_pass_and_their_uncertainty_covers_the_error() {
    let references = [uniform(), uniform()];
    let exact = Moments::new(2, dirichlet(12)).unwrap();
    let terms = exact.complete_terms();
    let truth = exact.expand(&references, &terms).unwrap();
    let formats: [fn(f64) -> String; 4] = [
        |x| format!("{x:.6}"),
        |x| format!("{x:.4e}"),
        |x| format!("{x:?}"),
        |x| format!("{x:.18e}"),
    ];
    for format in formats {
        let rows = dirichlet(12).map(|(powers, value)| (powers, format(nearest_f64(&value))));
        let rounded = Moments::parse(2, rows).unwrap();
        assert!(rounded.is_rounded());
        rounded.check_attainable(&references).unwrap();
        let series = rounded.expand(&references, &terms).unwrap();
        for (found, truth) in series.iter().zip(&truth) {
            assert!((found.to_f64() - truth.to_f64()).abs() <= found.uncertainty());
        }
        assert!(series[1].uncertainty() < 1e-4);
    }
}

#[test]
fn short_decimals_are_exact_and_trimmed_zeros_do_no_harm() {
    assert!(!sequence(&["0.5", "0.375"]).unwrap().is_rounded());
    let trimmed = sequence(&["0.5", "0.333333"]).unwrap();
    let first = &trimmed.expand(&[uniform()], &[vec![1]]).unwrap()[0];
    assert!((first.uncertainty() / (12f64.sqrt() * 5e-7) - 1.0).abs() < 1e-15);
}

#[test]
fn impossible_moments_name_the_column_and_degree() {
    let failure =
        |values: &[&str], reference| match sequence(values).unwrap().check_attainable(&[reference])
        {
            Ok(()) => None,
            Err(Error::Unattainable { column: Some(0), degree }) => Some(degree),
            Err(other) => panic!("{other}"),
        };
    assert_eq!(failure(&["3/2"], uniform()), Some(1));
    assert_eq!(failure(&["-1"], Pearson::gamma(q("2"), q("1"), q("0"))), Some(1));
    assert_eq!(failure(&["1/2", "1/5"], normal()), Some(2));
    assert_eq!(failure(&["0.50001", "0.24990", "0.12500"], normal()), Some(2));
    assert_eq!(failure(&["1/2", "3/5"], uniform()), Some(2));
    assert_eq!(failure(&["1/2", "3/5"], normal()), None);
    assert_eq!(failure(&["0", "1", "0", "1/2"], normal()), Some(4));
    assert_eq!(failure(&["0", "1", "0", "1", "0", "1"], normal()), None);
    assert_eq!(failure(&["0", "0", "1", "1"], normal()), Some(4));

    let correlation_of_two =
        [([1, 0], "0"), ([0, 1], "0"), ([2, 0], "1"), ([0, 2], "1"), ([1, 1], "2")];
    let joint =
        Moments::parse(2, correlation_of_two.map(|(i, value)| (i.to_vec(), value))).unwrap();
    assert_eq!(
        joint.check_attainable(&[normal(), normal()]),
        Err(Error::Unattainable { column: None, degree: 2 })
    );
}

#[test]
fn bad_rows_are_named() {
    let cause = |powers: &[usize], text| match Moments::parse(
        1,
        [(vec![1], "1/2"), (powers.to_vec(), text)],
    ) {
        Err(Error::Row { row: 1, cause }) => cause,
        other => panic!("{other:?}"),
    };
    assert!(matches!(cause(&[1], "1/2"), RowError::Duplicate { .. }));
    assert!(matches!(cause(&[0], "2"), RowError::Mass { .. }));
    assert!(matches!(cause(&[1, 1], "2"), RowError::PowerCount { expected: 1, found: 2 }));
    assert!(matches!(cause(&[usize::MAX], "2"), RowError::PowerTooHigh { .. }));
    assert!(matches!(cause(&[2], "1/0"), RowError::Number(NumberError::ZeroDenominator(_))));
    assert!(matches!(cause(&[2], "1e99999999999"), RowError::Number(NumberError::Exponent { .. })));
    for text in ["", ".", "-", "nan", "inf", "1_0", ".-5", "1.2.3", "1e", "e5", "1/2/3", "--1", "½"]
    {
        assert_eq!(cause(&[2], text), NumberError::Malformed(text.into()).into());
    }
}

#[test]
fn a_gap_ends_the_complete_terms_and_is_named() {
    let moments = Moments::parse(1, [(vec![1], "1/2"), (vec![3], "1/4")]).unwrap();
    assert_eq!(moments.complete_terms(), [[0], [1]]);
    let missing = Error::MissingMoment { powers: vec![2] };
    assert_eq!(moments.expand(&[uniform()], &[vec![3]]), Err(missing));
}

#[test]
fn a_float_pair_moves_exactly() {
    let moved = Pearson::beta(2.0, 0.5, -1.0, 1.0).to_exact(3.0, 0.25).unwrap();
    assert_eq!(moved, Pearson::beta(q("2"), q("1/2"), q("2.75"), q("3.25")));
    let moved = Pearson::gamma(1.5, 1.0, 0.0).to_exact(-2.0, 4.0).unwrap();
    assert_eq!(moved.recurrence(3), Pearson::gamma(q("1.5"), q("4"), q("-2")).recurrence(3));
    assert!(Pearson::normal(0.0, 1.0).to_exact(f64::NAN, 1.0).is_err());
    assert!(Pearson::normal(0.0, 1.0).to_exact(0.0, 0.0).is_err());
    assert!(Pearson::normal(0.0, -1.0).to_exact(0.0, 1.0).is_err());
}

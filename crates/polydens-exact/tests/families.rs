//! The named families against closed forms, and the inputs that trip other libraries.
#![cfg(feature = "rational")]

mod common;

use common::{FAMILIES, family, from_moments, q, textbook};
use polydens_exact::Normalisation::{self, Monic, Orthonormal, Textbook};
use polydens_exact::{
    BigInt, Error, Family, MAX_DEGREE, Measure, PairError, Pearson, Polynomial, Rational, Route,
    Surd, Table,
};

fn whole(n: usize) -> Rational {
    Rational::from_integer(n.into())
}

/// `n + a` choose `n`.
fn binomial(a: &str, n: usize) -> Rational {
    (1..=n).map(|k| (q(a) + whole(k)) / whole(k)).product()
}

#[test]
fn every_family_is_proved_in_every_normalisation() {
    for name in FAMILIES {
        for normalisation in Normalisation::ALL {
            let proof = Table::new(family(name).basis(normalisation, 32).unwrap()).prove();
            assert_eq!(proof, Ok(()), "{name}, {normalisation}");
        }
        assert_eq!(name.parse::<Family>().unwrap().to_string(), name);
    }
}

#[test]
fn cubics_are_those_of_the_textbooks() {
    let cubics = [
        ("legendre", "1/2 (5 x^3 - 3 x)"),
        ("chebyshev-t", "4 x^3 - 3 x"),
        ("chebyshev-u", "4 (2 x^3 - x)"),
        ("gegenbauer:2", "4 (8 x^3 - 3 x)"),
        ("laguerre", "-1/6 (x^3 - 9 x^2 + 18 x - 6)"),
        ("hermite", "4 (2 x^3 - 3 x)"),
        ("hermite-e", "x^3 - 3 x"),
    ];
    for (name, cubic) in cubics {
        assert_eq!(textbook(name, 3).polynomial(3).unwrap().to_string(), cubic);
    }
}

#[test]
fn textbook_values_at_the_ends_are_binomial_coefficients() {
    let ends = [
        ("legendre", "1", "0"),
        ("chebyshev-t", "1", "0"),
        ("chebyshev-u", "1", "1"),
        ("gegenbauer:-1/4", "1", "-3/2"),
        ("jacobi:1/2,7/3", "1", "1/2"),
        ("jacobi:-1/2,-1/2", "1", "-1/2"),
        ("jacobi:-1/4,-3/4", "1", "-1/4"),
        ("jacobi:1/2,-1/2", "1", "1/2"),
        ("jacobi:511,512", "1", "511"),
        ("laguerre:-1/2", "0", "-1/2"),
    ];
    for (name, end, a) in ends {
        let expected: Vec<Surd> = (0..=40).map(|n| binomial(a, n).into()).collect();
        assert_eq!(textbook(name, 40).values_at(&q(end)), expected, "{name}");
    }
}

#[test]
fn legendre_of_degree_80_survives_its_cancellation() {
    let value = textbook("legendre", 80).polynomial(80).unwrap().value_at(&q("1/2")).to_f64();
    assert!((value + 0.0246497171653565).abs() < 5e-17, "{value}");
}

#[test]
fn orthonormal_hermite_of_degree_300_does_not_overflow() {
    let basis = family("hermite").basis(Orthonormal, 300).unwrap();
    let at_zero = basis.polynomial(300).unwrap().value_at(&q("0"));
    // P₂ₘ(0)² is the chance of m heads in 2m tosses.
    let chance = binomial("150", 150) / Rational::from_integer(BigInt::from(1) << 300);
    assert_eq!(at_zero.signed_square(), chance);
    assert!((at_zero.to_f64() - 0.2145).abs() < 1e-4);
}

#[test]
fn a_narrow_normal_far_from_zero_is_the_standard_one_moved() {
    let by_pair = Measure::from_pair(Pearson::normal(q("10"), q("0.01"))).unwrap();
    let by_name = Measure::family_on(Family::HermiteE, q("9.9"), q("10.1")).unwrap();
    let standard = family("hermite-e").basis(Orthonormal, 40).unwrap().values_at(&q("1.5"));
    for measure in [by_pair, by_name] {
        let polynomials = measure.basis(Orthonormal, 40).unwrap().polynomials();
        let values: Vec<_> = polynomials.iter().map(|p| p.value_at(&q("10.15"))).collect();
        assert_eq!(values, standard);
    }
}

#[test]
fn textbook_values_move_with_the_interval() {
    for name in FAMILIES {
        let named: Family = name.parse().unwrap();
        let [low, high] = named.standard_interval();
        let moved = Measure::family_on(named, q("-7/3"), q("2/3")).unwrap();
        let third = &low + (high - &low) / q("3");
        let values = moved.basis(Textbook, 9).unwrap().values_at(&q("-4/3"));
        assert_eq!(values, textbook(name, 9).values_at(&third), "{name}");
    }
}

#[test]
fn partial_integrals_have_their_closed_form() {
    for name in FAMILIES {
        let measure = family(name);
        let pair = measure.as_pair().unwrap();
        let sigma = Polynomial::new(&pair.sigma);
        let polynomials = measure.basis(Orthonormal, 8).unwrap().polynomials();
        for (n, p) in polynomials.iter().enumerate().skip(1) {
            let integral = measure.partial_integral(p).unwrap();
            assert!(integral.cdf.is_zero());
            assert_eq!(
                &integral.density * &Surd::from(pair.eigenvalue(n)),
                &sigma * &p.derivative()
            );
            assert_eq!(measure.partial_integral(&(p * p)).unwrap().cdf, q("1").into());
        }
    }
}

#[test]
fn a_pair_may_have_irrational_ends_and_either_sign() {
    let pair = Pearson { sigma: ["-2", "0", "1"].map(q), tau: ["1", "3"].map(q) };
    let measure = Measure::from_pair(pair).unwrap();
    assert_eq!(measure.moments(1).unwrap()[1], q("-1/3"));
    assert_eq!(Table::new(measure.basis(Orthonormal, 20).unwrap()).prove(), Ok(()));
}

#[test]
fn machine_integers_do_not_overflow_at_their_limits() {
    for largest in [i64::from(i16::MAX), i64::from(i32::MAX)] {
        let pair =
            Pearson { sigma: [largest, largest - 2, 6 - largest], tau: [largest - 12, -largest] }
                .map(|c| Rational::from_integer(c.into()));
        let basis = Measure::from_pair(pair.clone()).unwrap().basis(Monic, MAX_DEGREE).unwrap();
        assert_eq!(basis.recurrence().betas()[MAX_DEGREE], pair.recurrence(MAX_DEGREE).1);
        assert_eq!(basis.polynomial(MAX_DEGREE).unwrap().degree(), Some(MAX_DEGREE));
    }
}

#[test]
fn invalid_pairs_are_refused_with_the_reason() {
    let reason = |sigma: [&str; 3], tau: [&str; 2]| match Measure::from_pair(Pearson {
        sigma: sigma.map(q),
        tau: tau.map(q),
    }) {
        Err(Error::Pair(reason)) => reason,
        other => panic!("{other:?}"),
    };
    assert_eq!(reason(["1", "0", "0"], ["1", "0"]), PairError::ConstantTau);
    assert_eq!(reason(["1", "0", "1"], ["0", "-5"]), PairError::HeavyTails);
    let outside = |mean: &str| PairError::MeanOutsideSupport { mean: mean.into() };
    assert_eq!(reason(["0", "0", "0"], ["0", "-1"]), outside("0"));
    assert_eq!(reason(["0", "1", "0"], ["-1/2", "-1"]), outside("-1/2"));
    assert_eq!(reason(["1", "0", "-1"], ["2", "-2"]), outside("1"));
}

#[test]
fn impossible_requests_are_errors() {
    for text in
        ["", "bessel", "jacobi:1", "jacobi:-1,0", "gegenbauer:-1/2", "legendre:1", "laguerre:x"]
    {
        assert!(text.parse::<Family>().is_err(), "{text}");
    }
    assert!(Measure::family(Family::Laguerre(q("-3"))).is_err());
    assert!(Measure::family_on(Family::Legendre, q("1"), q("1")).is_err());
    assert!(family("gegenbauer:0").basis(Textbook, 1).is_err());
    assert!(family("gegenbauer:0").basis(Monic, 1).is_ok());
    assert!(family("legendre").basis(Monic, MAX_DEGREE + 1).is_err());
    assert!(family("legendre").moments(usize::MAX).is_err());
    assert!(family("legendre").recurrence(0).is_err());

    let (short, long) = (textbook("legendre", 3), textbook("hermite", 4));
    assert!(short.polynomial(4).is_err());
    assert!(short.product(2, 2).is_err());
    assert!(short.product(usize::MAX, 2).is_err());
    assert!(short.expand(&long.polynomial(4).unwrap()).is_err());
    assert!(long.in_terms_of(&short).is_err());

    let unnamed = from_moments(&["1", "0", "1"]);
    assert!(matches!(unnamed.basis(Textbook, 1), Err(Error::Needs { .. })));
    let by_rodrigues = unnamed.basis(Monic, 1).unwrap().polynomials_by(Route::Rodrigues);
    assert!(matches!(by_rodrigues, Err(Error::Needs { .. })));
    assert_eq!(unnamed.basis(Monic, 2), Err(Error::MissingMoment { powers: vec![3] }));
    assert!(Measure::from_moments(Vec::new()).is_err());
}

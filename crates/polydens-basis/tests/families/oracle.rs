//! The same families in exact arithmetic.

use polydens_basis::Family;
use polydens_exact::{Measure, Rational};

/// Every name, then the parameters at which a formula is 0/0, then the ends of the allowed range.
pub const FAMILIES: [Family; 16] = [
    Family::Legendre,
    Family::ChebyshevT,
    Family::ChebyshevU,
    Family::Gegenbauer(1.5),
    Family::Jacobi(0.5, 2.375),
    Family::Laguerre(0.0),
    Family::Hermite,
    Family::HermiteE,
    Family::Jacobi(-0.5, -0.5),
    Family::Jacobi(-0.25, -0.75),
    Family::Jacobi(0.5, -0.5),
    Family::Jacobi(511.0, 512.0),
    Family::Jacobi(NEAR_POLE, 999.0),
    Family::Gegenbauer(NEAR_POLE + 0.5),
    Family::Laguerre(NEAR_POLE),
    Family::Laguerre(999.0),
];

/// Short in binary, which keeps the exact arithmetic quick.
const NEAR_POLE: f64 = -511.0 / 512.0;

pub fn rational(x: f64) -> Rational {
    Rational::from_float(x).unwrap()
}

pub fn measure(family: Family, [low, high]: [f64; 2]) -> Measure {
    Measure::family_on(family.map(|&p| rational(p)), rational(low), rational(high)).unwrap()
}

/// Points of the standard support, crowded towards its ends.
pub fn points(family: Family) -> &'static [f64] {
    match family {
        Family::Laguerre(_) => &[0.0, 1e-9, 0.003, 0.7, 31.4, 900.1],
        Family::Hermite | Family::HermiteE => &[-19.3, -0.2, 1e-9, 1.1, 7.7],
        _ => &[-1.0, -0.999_999_9, -0.6, 0.013, 0.999_3, 1.0 - f64::EPSILON, 1.0],
    }
}

/// The relative error, in units of `f64::EPSILON`. Subnormal numbers are judged as the least normal.
pub fn epsilons(found: f64, exact: f64) -> f64 {
    if found == exact {
        0.0
    } else {
        (found - exact).abs() / exact.abs().max(f64::MIN_POSITIVE) / f64::EPSILON
    }
}

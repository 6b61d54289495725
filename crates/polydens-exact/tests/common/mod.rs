//! Short ways to write the tests' inputs.
#![allow(dead_code, reason = "each test file uses its own part")]

use polydens_exact::{Basis, Measure, Normalisation, Rational, parse_rational};

/// Every named family, with the parameters at which textbook formulas divide by zero or overflow.
pub const FAMILIES: [&str; 14] = [
    "legendre",
    "chebyshev-t",
    "chebyshev-u",
    "gegenbauer:3/2",
    "gegenbauer:-1/4",
    "jacobi:1/2,7/3",
    "jacobi:-1/2,-1/2",
    "jacobi:-1/4,-3/4",
    "jacobi:1/2,-1/2",
    "jacobi:511,512",
    "laguerre",
    "laguerre:-1/2",
    "hermite",
    "hermite-e",
];

pub fn q(text: &str) -> Rational {
    parse_rational(text).unwrap()
}

pub fn family(name: &str) -> Measure {
    Measure::family(name.parse().unwrap()).unwrap()
}

pub fn textbook(name: &str, degree: usize) -> Basis {
    family(name).basis(Normalisation::Textbook, degree).unwrap()
}

pub fn from_moments(moments: &[&str]) -> Measure {
    Measure::from_moments(moments.iter().map(|text| q(text)).collect()).unwrap()
}

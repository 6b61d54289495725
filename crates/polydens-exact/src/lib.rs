#![cfg_attr(feature = "rational", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "rational"), doc = "The recurrence of the classical polynomials.")]

#[cfg(feature = "rational")]
mod arithmetic;
#[cfg(feature = "rational")]
mod basis;
#[cfg(feature = "rational")]
mod error;
mod family;
#[cfg(feature = "rational")]
mod gauss;
#[cfg(feature = "rational")]
mod measure;
#[cfg(feature = "rational")]
mod moments;
mod normalisation;
mod pearson;
#[cfg(feature = "rational")]
mod table;

pub use family::FamilyOf;
pub use normalisation::Normalisation;
pub use pearson::{Field, Pearson};
#[cfg(feature = "rational")]
pub use {
    arithmetic::{Polynomial, Surd, nearest_f64, text::parse_rational},
    basis::{Basis, Route},
    error::{Error, NumberError, PairError, RowError},
    gauss::GaussRule,
    measure::{Family, Measure, PartialIntegral, Recurrence},
    moments::{Coefficient, Moments},
    num_bigint::BigInt,
    table::{Row, Table},
};

/// An exact fraction of any size.
#[cfg(feature = "rational")]
pub type Rational = num_rational::BigRational;

/// The highest degree of a polynomial. All those up to it together can take gigabytes.
#[cfg(feature = "rational")]
pub const MAX_DEGREE: usize = 2_000;

/// The highest moment that the recurrence to [`MAX_DEGREE`] depends on.
#[cfg(feature = "rational")]
const MAX_POWER: usize = 2 * MAX_DEGREE + 1;

//! Exact numbers and polynomials, with no knowledge of orthogonality.

pub(crate) mod fraction;
mod integer_polynomial;
mod polynomial;
mod quotient;
mod short;
mod surd;
pub(crate) mod text;

pub(crate) use integer_polynomial::IntegerPolynomial;
pub use polynomial::Polynomial;
pub(crate) use quotient::Quotients;
pub(crate) use short::Short;
pub use surd::{Surd, nearest_f64};

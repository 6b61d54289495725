//! Exact numbers and polynomials, with no knowledge of orthogonality.

pub(crate) mod fraction;
mod integer_polynomial;
mod polynomial;
mod surd;
pub(crate) mod text;

pub(crate) use integer_polynomial::IntegerPolynomial;
pub use polynomial::Polynomial;
pub use surd::{Surd, nearest_f64};

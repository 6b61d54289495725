//! Classical orthogonal polynomials in exact rational arithmetic.

mod pearson;

pub use pearson::{Field, Pearson};

#[cfg(feature = "rational")]
mod error;
#[cfg(feature = "rational")]
mod integer;
#[cfg(feature = "rational")]
mod moments;
#[cfg(feature = "rational")]
mod number;
#[cfg(feature = "rational")]
mod surd;
#[cfg(feature = "rational")]
mod weight;

#[cfg(feature = "rational")]
pub use error::{Error, NumberError, PairError, RowError};
#[cfg(feature = "rational")]
pub use moments::{Coefficient, Moments};
#[cfg(feature = "rational")]
pub use number::parse_rational;
#[cfg(feature = "rational")]
pub use surd::{Surd, nearest_f64};

/// An exact fraction of any size.
#[cfg(feature = "rational")]
pub type Rational = num_rational::BigRational;

/// The highest degree of a polynomial. All those up to it take gigabytes.
#[cfg(feature = "rational")]
pub const MAX_DEGREE: usize = 2_000;

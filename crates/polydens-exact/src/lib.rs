//! Classical orthogonal polynomials in exact rational arithmetic.

mod pearson;

pub use pearson::{Field, Pearson};

//! Orthonormal polynomials in `f64`.

//! Seeded properties of random series, checked against quadrature of a term-by-term density.

mod cases;
mod densities;
mod draws;
mod one_column;

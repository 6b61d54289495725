//! Hand-built mixtures of chains, checked against brute-force quadrature of their joint density.

mod cases;
mod densities;
mod draws;
mod edges;
mod one_column;
mod parts;

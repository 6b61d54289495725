//! Hand-built mixtures of chains, checked against brute-force quadrature of their joint density.

mod cases;
mod cells;
mod densities;
mod draws;
mod edges;
mod gaps;
mod mixed;
mod one_column;
mod parts;
mod sharp;

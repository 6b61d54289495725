#![doc = include_str!("../README.md")]

mod axis;
mod basis;
mod block;
mod density;
mod error;
mod family;
mod functions;
mod gauss;
mod grid;
mod index;
mod integrals;
pub mod lanes;
mod polynomials;
mod products;
mod quick;
mod reference;
#[cfg(feature = "matrix")]
mod split;
mod walk;
mod warp;
mod wide;

pub use axis::{Axis, Law};
pub use basis::Basis;
pub use block::Block;
pub use error::Error;
pub use family::Family;
pub use functions::Functions;
pub use gauss::GaussRule;
pub use grid::Grid;
pub use index::{Degree, IndexSet};
pub use integrals::Integrals;
pub use polydens_exact::{Normalisation, Pearson};
pub use polynomials::Polynomials;
pub use products::Products;
pub use quick::QuickSeries;
pub use reference::Reference;
#[cfg(feature = "matrix")]
pub use split::{Panels, Split};
pub use warp::Warp;

/// The highest degree of [`Polynomials`], and the most nodes in a family's [`GaussRule`].
pub const MAX_DEGREE: usize = 100_000;

//! Orthonormal polynomials in `f64`: references, Gauss rules, index sets and vector kernels.
//!
//! A [`Reference`] is a density on a standard interval and a [`Basis`] its polynomials. An
//! [`Axis`] places a reference on a real column. An [`IndexSet`] says which products of several
//! columns' polynomials a series keeps, and a [`Split`] turns work on them into matrix products
//! over a [`Block`] of rows.
//!
//! ```
//! use polydens_basis::{Basis, GaussRule, Reference};
//!
//! let hermite = Basis::new(Reference::NORMAL, 3);
//! let rule = GaussRule::new(Reference::NORMAL, 4);
//! let inner = |m: usize, n: usize| rule.mean(|x| hermite.values(x)[m] * hermite.values(x)[n]);
//! assert!((inner(3, 3) - 1.0).abs() < 1e-14);
//! assert!(inner(3, 1).abs() < 1e-14);
//! ```

mod axis;
mod basis;
mod block;
mod error;
mod gauss;
mod index;
mod integrals;
pub mod lanes;
mod products;
mod reference;
mod split;
mod warp;

pub use axis::{Axis, Law};
pub use basis::Basis;
pub use block::Block;
pub use error::Error;
pub use gauss::GaussRule;
pub use index::{Degree, IndexSet};
pub use integrals::Integrals;
pub use polydens_exact::Pearson;
pub use products::Products;
pub use reference::Reference;
pub use split::{Panels, Split};
pub use warp::Warp;

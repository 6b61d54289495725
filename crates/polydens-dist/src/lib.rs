//! Distributions of the form reference density × series of orthonormal polynomials.
//!
//! A [`Series`] is the distribution. Each question about it is planned once, for the columns that
//! it is about and the columns that it is given, and then answers any number of rows: [`Density`],
//! [`Cumulative`], [`Conditional`] and [`Sampler`]. All other columns are integrated out.
//!
//! Points come column by column, one slice for each of the series' columns; a slice that the
//! question does not read may be empty. A given value outside its support counts as the nearest end.
//!
//! ```
//! use polydens_basis::{Axis, Degree, IndexSet, Law};
//! use polydens_dist::{Series, Workspace};
//!
//! // q = √3 + P₁ is proportional to x on [0, 1], so the density is 3x².
//! let axis = Axis::new(Law::Uniform { low: 0.0, high: 1.0 })?;
//! let terms = IndexSet::new(Degree::Tensor, &[1])?;
//! let series = Series::squared(vec![axis], terms, vec![3f64.sqrt(), 1.0], 1e-12)?;
//!
//! let mut mass = [0.0];
//! series.cumulative(&[0], &[])?.cdf(&[&[0.5]], &mut mass, &mut Workspace::default())?;
//! assert!((mass[0] - 0.125).abs() < 1e-10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checks;
mod conditional;
mod cumulative;
mod curve;
mod curves;
mod density;
mod ensemble;
mod error;
mod factor;
mod fibres;
mod inversion;
pub mod mixture;
mod sampler;
mod series;
mod stand_ins;
mod summary;
mod workspace;

pub use conditional::Conditional;
pub use cumulative::Cumulative;
pub use density::Density;
pub use ensemble::Ensemble;
pub use error::Error;
pub use sampler::Sampler;
pub use series::{Form, Series};
pub use summary::Summary;
pub use workspace::Workspace;

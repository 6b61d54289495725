//! The estimators: from rows or known moments to a distribution.
//!
//! [`MixtureFit`] is the default one, and fits a [`Mixture`](polydens_dist::mixture::Mixture) to a
//! [`Survey`]'s sample. The moment estimator gives a [`Series`](polydens_dist::Series).
//!
//! For that, a [`Sketch`] sums each polynomial over the rows in one pass, and sketches add. Their
//! [`Estimates`] choose the order in closed form and give the signed series or, by default, the
//! nearest true density. [`Survey`] and [`Choice`] fit the references beforehand.
//!
//! ```
//! use polydens_basis::{Axis, Degree, Law};
//! use polydens_estimate::{Rows, Sketch, Terms};
//!
//! // Evenly spread rows from the density 2x on [0, 1].
//! let x: Vec<f64> = (0..1000).map(|i| ((f64::from(i) + 0.5) / 1000.0).sqrt()).collect();
//! let axes = vec![Axis::new(Law::Uniform { low: 0.0, high: 1.0 })?];
//! let terms = Terms::Select { degree: Degree::Tensor, ceiling: vec![20] };
//!
//! let mut sketch = Sketch::new(axes, terms.index_set(1)?)?;
//! sketch.add(Rows::new(&[&x], None)?)?;
//! let fit = sketch.estimates()?.fit(&terms, true)?;
//! assert_eq!(fit.series.terms().orders(), [1]);
//! assert!((fit.series.coefficients()[1] - 3f64.sqrt() / 3.0).abs() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chains;
mod diagnostics;
mod error;
mod estimates;
mod known;
mod normal_warp;
mod passes;
mod references;
mod rows;
mod selection;
mod sketch;
mod slices;
mod sums;
mod survey;
mod terms;
#[cfg(test)]
mod testing;
mod valid;
mod weights;

pub use chains::{Effort, FittedMixture, Measure, MixtureFit, SingleChain};
pub use diagnostics::OrderCheck;
pub use error::Error;
pub use estimates::{Estimates, Fit};
pub use known::{KnownFit, fit_known};
pub use passes::{RowFit, Scan};
pub use references::{Choice, Support};
pub use rows::Rows;
pub use sketch::{Sketch, Totals};
pub use survey::{Extent, Survey};
pub use terms::Terms;

//! The posterior of a conditional density that is a squared series, with a varying set of terms.
//!
//! A [`SeriesModel`] is Norets and Petterson's, on any references. A [`LinkModel`] puts the series
//! on a reference whose location and scale are drawn too. Either makes a [`Posterior`] from rows,
//! which no-U-turn steps, births and deaths turn into a [`Run`] of draws.
//!
//! ```
//! use polydens_basis::{Axis, Degree, IndexSet, Law};
//! use polydens_bayes::{SeriesModel, Settings, Spread};
//!
//! // Evenly spread rows from the density 3y² on [0, 1], whose root has only the first degree.
//! let y: Vec<f64> = (0..500).map(|i| ((f64::from(i) + 0.5) / 500.0).cbrt()).collect();
//! let axes = vec![Axis::new(Law::Uniform { low: 0.0, high: 1.0 })?];
//! let pool = IndexSet::new(Degree::Total, &[4])?;
//! let model = SeriesModel::new(axes, 0, pool, Spread::Unit, Some(1.0))?;
//!
//! let run = model.posterior(&[&y], &[1.0; 500])?.sample(&Settings::default(), &|_, _| ())?;
//! let probabilities = run.term_probabilities(4);
//! assert!(run.convergence.is_reached());
//! assert!(probabilities[0] > 0.99 && probabilities[3] < 0.1, "{probabilities:?}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chain;
mod convergence;
mod design;
mod error;
mod evaluator;
pub mod geweke;
mod information;
mod jumps;
mod likelihood;
mod link_model;
mod metric;
mod mode;
mod nuts;
mod posterior;
mod prior;
mod region;
mod run;
mod sampling;
mod series_model;
mod settings;
mod slices;
mod step_size;
#[cfg(test)]
mod testing;
mod tether;

pub use convergence::Convergence;
pub use error::Error;
pub use jumps::Moves;
pub use link_model::{LinkModel, Part, Terms};
pub use posterior::{Draw, Posterior};
pub use run::Run;
pub use series_model::{SeriesModel, Spread};
pub use settings::Settings;

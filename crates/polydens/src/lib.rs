//! Turns a table, or a list of moments, into a probability distribution.
//!
//! [`fit`] makes a [`Model`] from a [`Table`] or any other [`Source`] of rows. A [`Query`] asks it
//! for densities, CDFs, quantiles, summaries and new rows, of any columns given any others.
//! A table's [`Column`]s hold numbers, labels or dates, with gaps that an [`Imputer`] fills.
//!
//! ```
//! use polydens::{Model, Options, Table};
//!
//! let hours: Vec<f64> = (0..500).map(|i| f64::from(i) / 50.0).collect();
//! let noise = (0..500).map(|i| (f64::from(i) * 2.4).sin());
//! let marks: Vec<f64> = hours.iter().zip(noise).map(|(h, e)| 40.0 + 5.0 * h + 8.0 * e).collect();
//!
//! let table = Table::new([("hours", hours), ("marks", marks)])?;
//! let model = polydens::fit(&table, &Options::default())?;
//! let scores = model.log_pdf(&table)?;
//!
//! let rows = model.given([("hours", 8.0)])?.sample(1_000, 0)?;
//! let mean = rows.column("marks").unwrap().iter().sum::<f64>() / 1_000.0;
//! assert!((mean - 80.0).abs() < 3.0);
//! assert_eq!(Model::from_json(&model.to_json())?.log_pdf(&table)?, scores);
//! # Ok::<(), polydens::Error>(())
//! ```
//!
//! # Features
//!
//! `fit` and `threads` are on by default. Without them the crate loads, queries and samples saved
//! models on the caller's thread. With `threads`, work runs on rayon's current pool, and the number
//! of threads changes no result.

mod distribution;
mod error;
mod files;
#[cfg(feature = "fit")]
mod fit;
mod info;
pub mod limits;
mod model;
mod query;
mod report;
mod table;
mod text;

pub use error::{Error, Result, did_you_mean};
pub use files::read_file_text;
#[cfg(feature = "fit")]
pub use fit::{
    BayesOptions, Bounds, Effort, Kind, KnownMoments, Look, Method, Options, Parts, Prior,
    Progress, ReferenceChoice, Sketch, SketchInfo, fit, fit_bootstrap, fit_bootstrap_with_progress,
    fit_moments, fit_sketch, fit_with_progress,
};
pub use info::{ColumnInfo, Info, MixtureInfo, Trend};
pub use model::Model;
pub use polydens_basis::Degree;
pub use polydens_dist::Summary;
#[cfg(feature = "fit")]
pub use polydens_estimate::Extent;
pub use query::{Draws, Imputer, Query, Sampler, Screen, Surprise, Tally, Unusual, Value};
pub use report::{OrderCheck, Origin, PosteriorReport, Reason, Report, SetAside, TermProbability};
pub use table::calendar::starts_like_iso_date;
pub use table::{BATCH_ROWS, Column, Meaning, POOLED_LABEL, Source, Table, Visit};

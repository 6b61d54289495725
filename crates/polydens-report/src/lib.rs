//! A polydens model as one self-contained HTML page of plots.
//!
//! The page has no scripts and loads nothing. With rows it shows them beside the model, and says
//! how well the two agree; without, it shows the model alone.
//!
//! ```
//! use polydens::{Options, Table};
//!
//! let hours: Vec<f64> = (0..200).map(|i| (f64::from(i) * 2.4).sin()).collect();
//! let table = Table::new([("hours", hours)])?;
//! let model = polydens::fit(&table, &Options::default())?;
//!
//! let html = polydens_report::page(&model, Some(&table), 0)?;
//! assert!(html.contains("<svg") && html.contains("hours"));
//! # Ok::<(), polydens::Error>(())
//! ```

mod axis;
mod chart;
mod rows;
mod sample;
mod sections;
mod subject;
mod summaries;
mod text;
mod view;

use askama::Template;
use polydens::{Error, Model, Result, Source};

use crate::subject::Subject;

/// The settings of [`page_with`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The page's heading, such as the name of the model's file.
    pub title: Option<String>,
    /// The column of the data that holds relative row weights. A model does not store its name.
    pub weights: Option<String>,
    /// The seed of the model's draws and of the choice of rows.
    pub seed: u64,
}

/// The HTML of a model's page, with the rows of `data` beside it if there are any.
///
/// The rows are read once, and only a sample of them is kept. The same arguments give the same
/// text on any number of threads.
///
/// # Errors
///
/// If `data` has no rows, cannot be read, or lacks one of the model's columns or holds something
/// else in it.
pub fn page(model: &Model, data: Option<&dyn Source>, seed: u64) -> Result<String> {
    page_with(model, data, &Options { seed, ..Options::default() })
}

/// As [`page`], with a title or weights.
///
/// # Errors
///
/// As [`page`], or if the weights are not a column of `data`, or one is not a finite number of at
/// least 0.
pub fn page_with(model: &Model, data: Option<&dyn Source>, options: &Options) -> Result<String> {
    let subject = Subject::new(model, data, options)?;
    sections::page(&subject, options.title.as_deref())?.render().map_err(drawing_failed)
}

fn drawing_failed(cause: impl std::fmt::Display) -> Error {
    Error::Data(format!("the page cannot be drawn: {cause}"))
}

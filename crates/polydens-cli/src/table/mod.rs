//! Reading tables as people save them, in memory that does not grow with the file.
//!
//! A [`store`] of [`delimited`] text, [`parquet`] or a [`workbook`] gives records of cells. The
//! first of them settle the [`layout`], after which [`rows`] hands out the rest, each [`batch`] as
//! numbers, dates and labels. Every format passes through the same steps, so all read alike.

mod batch;
mod cell;
mod dates;
mod delimited;
mod dialect;
mod error;
mod format;
pub mod formula;
#[cfg(test)]
mod fuzz;
mod guard;
mod header;
mod layout;
mod parquet;
mod reading;
mod record;
mod rows;
mod spelling;
mod store;
mod survey;
#[cfg(test)]
mod tests;
mod workbook;

pub use batch::{Batch, Parse};
pub use cell::{Cell, is_label_gap};
pub use dates::Dated;
pub use error::TableError;
pub use layout::{Column, Layout};
pub use reading::Reading;
pub use rows::Rows;
pub use spelling::Spelling;
pub use store::TableFile;
pub use survey::Survey;

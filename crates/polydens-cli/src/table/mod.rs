//! Reading delimited text as people save it, in memory that does not grow with the file.
//!
//! Bytes become [`records`] under a [`dialect`]. The first of them settle the [`layout`], after
//! which [`rows`] hands out the rest in batches of numbers.

mod cell;
mod dialect;
mod error;
mod header;
mod layout;
mod records;
mod rows;
mod survey;
#[cfg(test)]
mod tests;

pub use dialect::Separator;
pub use error::TableError;
pub use layout::Layout;
pub use rows::{Batch, Rows};
pub use survey::Survey;

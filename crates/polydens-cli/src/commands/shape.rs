//! The options of the commands that fit: which columns, and which polynomials in them.

use std::fmt::Display;
use std::str::FromStr;

use polydens::{Bounds, Degree, Kind, Options, ReferenceChoice};

/// Which columns are modelled, and as what.
#[derive(clap::Args)]
pub struct Selection {
    /// The columns to model [default: all but row numbers, identifiers and free text]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    columns: Option<Vec<String>>,

    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    drop: Vec<String>,

    /// A column's kind, in place of the one detected: continuous, integer, category or date;
    /// repeatable
    #[arg(long, value_name = "COLUMN=KIND", value_parser = setting::<Kind>)]
    kind: Vec<(String, Kind)>,

    /// Pool the labels that are seen fewer than N times, and do not store them
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,

    /// A column of relative row weights, which is not modelled
    #[arg(long, value_name = "COLUMN")]
    pub weights: Option<String>,

    /// A column's known range, ends included; either end may be empty; repeatable
    #[arg(long, value_name = "COLUMN=LO:HI", value_parser = setting::<Bounds>)]
    bounds: Vec<(String, Bounds)>,

    /// The seed of everything random
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl Selection {
    pub fn into_options(self) -> Options {
        let Self { columns, drop, kind: kinds, min_count, weights, bounds, seed } = self;
        Options { columns, drop, kinds, min_count, weights, bounds, seed, ..Options::default() }
    }
}

/// The columns, and the series in them.
#[derive(clap::Args)]
pub struct Shape {
    #[command(flatten)]
    pub selection: Selection,

    /// A column's reference density: uniform, beta:P,Q, gamma:SHAPE,SCALE or normal:MEAN,SD;
    /// parameters left out are fitted; repeatable
    #[arg(long, value_name = "COLUMN=FAMILY", value_parser = setting::<ReferenceChoice>)]
    reference: Vec<(String, ReferenceChoice)>,

    /// The order of the series: one for all columns, or one for each [default: chosen from the data]
    #[arg(long, value_name = "K", value_delimiter = ',')]
    order: Option<Vec<usize>>,

    /// Which products of polynomials an order admits: tensor, total, euclidean or hyperbolic
    #[arg(long, value_name = "KIND")]
    degree: Option<Degree>,
}

impl Shape {
    pub fn into_options(self) -> Options {
        Options {
            references: self.reference,
            order: self.order,
            degree: self.degree,
            ..self.selection.into_options()
        }
    }
}

/// A name in a list, where people put spaces after the commas.
pub fn column_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    if name.is_empty() { Err("a column's name is missing") } else { Ok(name.into()) }
}

/// Reads `COLUMN=VALUE`.
fn setting<T: FromStr<Err: Display>>(text: &str) -> Result<(String, T), String> {
    let (name, value) =
        text.rsplit_once('=').ok_or("expected a column's name, then = and a value")?;
    Ok((column_name(name)?, value.trim().parse().map_err(|error: T::Err| error.to_string())?))
}

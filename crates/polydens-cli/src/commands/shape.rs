//! The options that `fit` and `sketch` share: which columns, and which polynomials in them.

use std::fmt::Display;
use std::str::FromStr;

use polydens::{Bounds, Degree, Options, ReferenceChoice};

#[derive(clap::Args)]
pub struct Shape {
    /// The columns to model [default: all that hold numbers]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    columns: Option<Vec<String>>,

    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    drop: Vec<String>,

    /// A column of relative row weights, which is not modelled
    #[arg(long, value_name = "COLUMN")]
    pub weights: Option<String>,

    /// A column's known range, ends included; either end may be empty; repeatable
    #[arg(long, value_name = "COLUMN=LO:HI", value_parser = setting::<Bounds>)]
    bounds: Vec<(String, Bounds)>,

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

    /// The seed of any random choice of rows
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl Shape {
    pub fn into_options(self) -> Options {
        Options {
            columns: self.columns,
            drop: self.drop,
            weights: self.weights,
            bounds: self.bounds,
            references: self.reference,
            order: self.order,
            degree: self.degree,
            seed: self.seed,
            ..Options::default()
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

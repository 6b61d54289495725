//! `sketch` and `merge`: the moment estimator's sums, and their addition.

use anyhow::{Context, Result};
use polydens::Sketch;

use super::shape::Shape;
use crate::dataset::Dataset;
use crate::input::Input;
use crate::messages::say;
use crate::output::{Destination, Output};
use crate::table::Reading;

#[derive(clap::Args)]
pub struct MakeSketch {
    /// The table to sketch
    data: Input,

    /// Copy the columns, references and orders of SKETCH, so that the two can be merged
    #[arg(
        long,
        value_name = "SKETCH",
        conflicts_with_all = ["columns", "drop", "kind", "bounds", "reference", "order", "degree"]
    )]
    like: Option<Input>,

    #[command(flatten)]
    shape: Shape,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    destination: Destination,
}

impl MakeSketch {
    pub fn run(self) -> Result<()> {
        let inputs = || self.like.iter().chain([&self.data]);
        Input::check_distinct(inputs())?;
        let output = self.destination.open(inputs())?;
        let sketch = if let Some(like) = &self.like {
            let pattern = like.load(Sketch::from_json)?;
            let dataset = Dataset::with_columns(
                &self.data,
                &self.reading,
                pattern.columns(),
                pattern.meanings(),
            )?;
            let weights = self.shape.selection.weights.as_deref();
            dataset.require(pattern.columns().iter().map(String::as_str).chain(weights))?;
            Sketch::like(&pattern, &dataset, weights)
        } else {
            let options = self.shape.into_options();
            Sketch::new(&Dataset::to_model(&self.data, &self.reading, &options)?, &options)
        };
        save(&sketch.context(self.data)?, output)
    }
}

#[derive(clap::Args)]
pub struct Merge {
    /// Sketches with the same columns, references and orders
    #[arg(value_name = "SKETCH", required = true)]
    sketches: Vec<Input>,

    #[command(flatten)]
    destination: Destination,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        // The result may replace one of its parts: that is how a running total is kept.
        let output = self.destination.open([])?;
        save(&sum(&self.sketches)?, output)
    }
}

/// Loads sketches one at a time and adds them up.
pub fn sum(inputs: &[Input]) -> Result<Sketch> {
    Input::check_distinct(inputs)?;
    let (first, others) = inputs.split_first().context("there is no sketch to read")?;
    let mut total = first.load(Sketch::from_json)?;
    for other in others {
        let part = other.load(Sketch::from_json)?;
        total.merge(&part).with_context(|| format!("{first} and {other}"))?;
    }
    Ok(total)
}

fn save(sketch: &Sketch, output: Output) -> Result<()> {
    say(sketch.info());
    output.finish_with_file(&sketch.to_json())
}

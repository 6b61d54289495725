//! `fit`: a model from rows, from known moments or from sketches.

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use polydens::{Effort, Method, Options};

use super::bayes::Bayes;
use super::shape::Shape;
use super::{known_moments, sketch};
use crate::dataset::Dataset;
use crate::input::Input;
use crate::messages::say;
use crate::output::Destination;
use crate::table::Reading;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("evidence").required(true))]
pub struct Fit {
    /// The table to fit
    #[arg(group = "evidence")]
    data: Option<Input>,

    /// Fit known raw moments: a table of each column's power, and then `value`
    #[arg(long, value_name = "FILE", group = "evidence")]
    moments: Option<Input>,

    /// Fit a sketch, or the sum of several; repeatable
    #[arg(long, value_name = "FILE", group = "evidence")]
    sketch: Vec<Input>,

    /// The estimator: auto, moments or bayes; the last two are implied by their own options
    #[arg(long)]
    method: Option<Method>,

    /// Model only this column, given the rest
    #[arg(long, value_name = "COLUMN")]
    response: Option<String>,

    /// Time against accuracy: quick, normal or thorough
    #[arg(long)]
    effort: Option<Effort>,

    #[command(flatten)]
    shape: Shape,

    /// Choose the order on B random halvings of the rows, with standard errors
    #[arg(long, value_name = "B")]
    splits: Option<usize>,

    /// Keep the plain series, although its density may be negative in places
    #[arg(long)]
    signed: bool,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    bayes: Bayes,
}

impl Fit {
    pub fn run(self) -> Result<()> {
        let output =
            self.destination.open(self.data.iter().chain(&self.moments).chain(&self.sketch))?;
        let Self { method, response, effort, splits, signed, .. } = self;
        let bayes = self.bayes.into_options();
        let options = Options {
            method,
            response,
            effort,
            splits,
            signed,
            bayes,
            ..self.shape.into_options()
        };
        let model = if let Some(data) = self.data {
            let rows = Dataset::to_model(&data, &self.reading, &options)?;
            // It is drawn only on a terminal, and cleared when dropped.
            let bar = ProgressBar::no_length();
            let advance = |done: usize, total: usize| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            };
            polydens::fit_with_progress(&rows, &options, &advance).context(data)?
        } else if let Some(moments) = self.moments {
            polydens::fit_moments(&known_moments::read(&moments, &self.reading)?, &options)
                .context(moments)?
        } else {
            polydens::fit_sketch(&sketch::sum(&self.sketch)?, &options)?
        };

        say(format_args!("{:#}", model.info()));
        let file_name = output.file_name();
        output.finish_with_file(&model.to_json())?;
        if let Some(name) = file_name {
            say(format_args!(
                "\nsaved:   {name}; `polydens report` plots it, and `polydens info` says more"
            ));
        }
        Ok(())
    }
}

//! `score`: the mean log density of a table.

use anyhow::{Context, Result};

use super::question::{Question, report_tally};
use crate::dataset::Dataset;
use crate::input::Input;
use crate::output::Destination;

#[derive(clap::Args)]
pub struct Score {
    #[command(flatten)]
    question: Question,

    /// The table to score
    data: Input,

    #[command(flatten)]
    destination: Destination,
}

impl Score {
    pub fn run(self) -> Result<()> {
        let model = self.question.load_model(Some(&self.data))?;
        let query = self.question.query(&model)?;
        let output = self.destination.open([&self.question.model, &self.data])?;
        let dataset = Dataset::with_columns(
            &self.data,
            &self.question.reading,
            model.columns(),
            model.meanings(),
        )?;
        dataset.require([query.target_columns(), query.point_columns()].concat())?;
        let score = query.score(&dataset).context(self.data)?;
        output.finish_with(zmij::Buffer::new().format(score))?;
        report_tally(query.tally());
        Ok(())
    }
}

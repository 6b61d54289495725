//! `info`: what a saved model is.

use anyhow::Result;
use polydens::Model;

use crate::input::Input;
use crate::output::Destination;

#[derive(clap::Args)]
pub struct Info {
    /// A model made by `fit`
    model: Input,

    /// Print JSON, for a program to read
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    destination: Destination,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let output = self.destination.open([&self.model])?;
        let model = self.model.load(Model::from_json)?;
        if self.json {
            output.finish_with(serde_json::to_string_pretty(&model.info())?)
        } else {
            output.finish_with(model.info())
        }
    }
}

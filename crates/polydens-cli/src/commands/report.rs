//! `report`: a model as a page of plots.

use anyhow::{Context, Result};
use polydens::Model;
use polydens_report::{Options, page_with};

use crate::dataset::Dataset;
use crate::input::Input;
use crate::output::Destination;
use crate::table::Reading;

#[derive(clap::Args)]
pub struct Report {
    /// A model made by `fit`
    model: Input,

    /// Rows to compare it with, best ones that the fit has not seen; the page shows some of them
    data: Option<Input>,

    /// The column of DATA that holds relative row weights
    #[arg(long, value_name = "COLUMN", requires = "data")]
    weights: Option<String>,

    /// The page's heading [default: the name of MODEL]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The seed of the model's draws and of the choice of rows
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    destination: Destination,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let inputs = || self.data.iter().chain([&self.model]);
        Input::check_distinct(inputs())?;
        let output = self.destination.open(inputs())?;
        let model = self.model.load(Model::from_json)?;
        let title = self.title.or_else(|| self.model.file_name());
        let options = Options { title, weights: self.weights, seed: self.seed };
        let page = match self.data {
            Some(data) => {
                let rows =
                    Dataset::with_columns(&data, &self.reading, model.columns(), model.meanings())?;
                page_with(&model, Some(&rows), &options).context(data)?
            }
            None => page_with(&model, None, &options)?,
        };
        output.finish_with_file(&page)
    }
}

//! `sample`: new rows from a model.

use std::slice;

use anyhow::{Context, Result};
use polydens::Meaning;

use super::points::{Delivery, Points};
use super::question::{Question, report_tally};
use crate::input::Input;
use crate::writer::Field;

#[derive(clap::Args)]
pub struct Sample {
    #[command(flatten)]
    question: Question,

    /// Rows to condition on, one at a time
    points: Option<Input>,

    /// How many rows to draw; with POINTS, how many for each of its rows
    #[arg(short = 'n', long = "rows", value_name = "N")]
    per_point: usize,

    /// The same seed gives the same rows
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// On a Bayesian model, draw the rows again from each saved draw
    #[arg(long)]
    per_draw: bool,

    #[command(flatten)]
    delivery: Delivery,
}

impl Sample {
    pub fn run(self) -> Result<()> {
        let (model, points) = Points::open(&self.question, self.points, &self.delivery)?;
        let query = points.conditional_query(&self.question, &model)?;
        let given = query.point_columns();
        let mut names = query.drawn_columns();
        if self.delivery.append {
            // The given columns are already there, as they came.
            names.retain(|name| !given.contains(name));
        }

        let fields = names.iter().filter_map(|&name| Some(Field::new(name, model.meaning(name)?)));
        let counts = self.per_draw.then(|| Field::new("draw", &Meaning::Integer));
        let queries = if self.per_draw { query.split()? } else { Vec::new() };
        let sources = if self.per_draw { &queries[..] } else { slice::from_ref(&query) };
        let mut drawn = 0;
        points.answer(&given, counts.into_iter().chain(fields).collect(), |batch, writer| {
            let conditions = batch.table()?;
            for (number, source) in (1..).zip(sources) {
                let mut drawn_in_batch = 0;
                for draws in
                    source.draws(&conditions, self.per_point, self.seed)?.starting_at(drawn)
                {
                    let columns: Option<Vec<_>> =
                        names.iter().map(|name| draws.get(name)).collect();
                    let columns = columns.context("the model did not draw every column")?;
                    writer.write_rows(draws.len(), |row, line| {
                        line.texts(batch.cells((drawn_in_batch + row) / self.per_point))?;
                        if self.per_draw {
                            line.value(f64::from(number), &Meaning::Integer)?;
                        }
                        columns.iter().try_for_each(|column| {
                            line.value(column.values()[row], column.meaning())
                        })
                    })?;
                    drawn_in_batch += draws.len();
                }
                drawn += drawn_in_batch as u64;
            }
            Ok(())
        })?;
        report_tally(sources[0].tally());
        Ok(())
    }
}

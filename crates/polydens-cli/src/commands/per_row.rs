//! The queries that give one row for each row of POINTS.

use anyhow::Result;
use polydens::{Query, Table};

use super::points::{Delivery, Points};
use super::question::{Question, report_tally};
use crate::dataset::as_table;
use crate::input::Input;

/// `logpdf`, `pdf` and `cdf`.
#[derive(clap::Args)]
pub struct Pointwise {
    #[command(flatten)]
    question: Question,

    /// The rows to ask about
    points: Input,

    #[command(flatten)]
    delivery: Delivery,
}

impl Pointwise {
    pub fn run(
        self,
        name: &str,
        evaluate: impl Fn(&Query, &Table<'_>) -> polydens::Result<Vec<f64>>,
    ) -> Result<()> {
        let (model, points) = Points::open(&self.question, Some(self.points), &self.delivery)?;
        let query = self.question.query(&model)?;
        let asked = [query.target_columns(), query.point_columns()].concat();
        points.answer(&asked, &[name], |batch, writer| {
            let values = evaluate(&query, &as_table(batch)?)?;
            writer.write_rows(batch.len(), |row, line| {
                line.texts(batch.cells(row))?;
                line.number(values[row])
            })
        })?;
        report_tally(&query);
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Quantile {
    #[command(flatten)]
    question: Question,

    /// Rows to condition on, one at a time
    points: Option<Input>,

    /// The probabilities
    #[arg(long = "p", value_name = "P,Q", required = true, value_delimiter = ',')]
    #[arg(allow_negative_numbers = true, value_parser = Level::parse)]
    levels: Vec<Level>,

    #[command(flatten)]
    delivery: Delivery,
}

/// A probability, and its output column, which is spelt as the probability was typed.
#[derive(Clone)]
struct Level {
    probability: f64,
    column: String,
}

impl Level {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        let probability = text.parse().ok().filter(|&p| 0.0 < p && p < 1.0);
        let probability =
            probability.ok_or("a probability is a number strictly between 0 and 1")?;
        Ok(Self { probability, column: format!("q{text}") })
    }
}

impl Quantile {
    pub fn run(self) -> Result<()> {
        let (model, points) = Points::open(&self.question, self.points, &self.delivery)?;
        let query = points.conditional_query(&self.question, &model)?;
        let (probabilities, names): (Vec<_>, Vec<_>) =
            self.levels.into_iter().map(|level| (level.probability, level.column)).unzip();
        points.answer(&query.point_columns(), &names, |batch, writer| {
            let quantiles = query.quantiles(&as_table(batch)?, &probabilities)?;
            writer.write_rows(batch.len(), |row, line| {
                line.texts(batch.cells(row))?;
                quantiles.iter().try_for_each(|column| line.number(column[row]))
            })
        })?;
        report_tally(&query);
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Summary {
    #[command(flatten)]
    question: Question,

    /// Rows to condition on, one at a time
    points: Option<Input>,

    #[command(flatten)]
    delivery: Delivery,
}

impl Summary {
    pub fn run(self) -> Result<()> {
        let (model, points) = Points::open(&self.question, self.points, &self.delivery)?;
        let query = points.conditional_query(&self.question, &model)?;
        let names = ["mean", "sd", "median", "mode", "region"];
        points.answer(&query.point_columns(), &names, |batch, writer| {
            let summaries = query.summaries(&as_table(batch)?)?;
            writer.write_rows(batch.len(), |row, line| {
                let summary = &summaries[row];
                line.texts(batch.cells(row))?;
                for number in [summary.mean, summary.sd, summary.median, summary.mode] {
                    line.number(number)?;
                }
                line.text(region_text(&summary.region))
            })
        })?;
        report_tally(&query);
        Ok(())
    }
}

fn region_text(pieces: &[(f64, f64)]) -> String {
    let (mut first, mut second) = (zmij::Buffer::new(), zmij::Buffer::new());
    let piece = |&(low, high): &(f64, f64)| [first.format(low), second.format(high)].join(":");
    pieces.iter().map(piece).collect::<Vec<_>>().join(";")
}

//! The queries that give one row for each row of POINTS.

use anyhow::Result;
use polydens::{Meaning, Model, Query, Table};

use super::points::{Delivery, Points};
use super::question::{Question, report_tally};
use crate::input::Input;
use crate::writer::Field;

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
        points.answer(&asked, vec![Field::new(name, &Meaning::Number)], |batch, writer| {
            let values = evaluate(&query, &batch.table()?)?;
            writer.write_rows(batch.len(), |row, line| {
                line.texts(batch.cells(row))?;
                line.number(values[row])
            })
        })?;
        report_tally(query.tally());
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
        let meaning = subject(&model, &query);
        let fields = names.iter().map(|name| Field::new(name, meaning)).collect();
        points.answer(&query.point_columns(), fields, |batch, writer| {
            let quantiles = query.quantiles(&batch.table()?, &probabilities)?;
            writer.write_rows(batch.len(), |row, line| {
                line.texts(batch.cells(row))?;
                quantiles.iter().try_for_each(|column| line.value(column[row], meaning))
            })
        })?;
        report_tally(query.tally());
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
        let meaning = subject(&model, &query);
        let of_mean = if meaning.is_temporal() { meaning } else { &Meaning::Number };
        let figures =
            [("mean", of_mean), ("sd", &Meaning::Number), ("median", meaning), ("mode", meaning)];
        let fields = figures.iter().map(|&(name, meaning)| Field::new(name, meaning));
        let fields = fields.chain([Field::text("region")]).collect();
        points.answer(&query.point_columns(), fields, |batch, writer| {
            let summaries = query.summaries(&batch.table()?)?;
            writer.write_rows(batch.len(), |row, line| {
                let summary = &summaries[row];
                line.texts(batch.cells(row))?;
                let values = [summary.mean, summary.sd, summary.median, summary.mode];
                for (value, (_, meaning)) in values.into_iter().zip(figures) {
                    line.value(value, meaning)?;
                }
                line.text(region_text(&summary.region, meaning))
            })
        })?;
        report_tally(query.tally());
        Ok(())
    }
}

/// The meaning of the one column asked about. Any other query is refused when it is put.
fn subject<'m>(model: &'m Model, query: &Query) -> &'m Meaning {
    query.target_columns().first().and_then(|name| model.meaning(name)).unwrap_or(&Meaning::Number)
}

fn region_text(pieces: &[(f64, f64)], meaning: &Meaning) -> String {
    // Times have colons of their own, and ISO 8601 parts an interval's ends with a slash.
    let to = if meaning.is_temporal() && *meaning != Meaning::Date { '/' } else { ':' };
    let piece =
        |&(low, high): &(f64, f64)| format!("{}{to}{}", meaning.show(low), meaning.show(high));
    pieces.iter().map(piece).collect::<Vec<_>>().join(";")
}

//! The queries that give one row for each row of POINTS.

use anyhow::Result;
use polydens::{Meaning, Model, Query, Table};

use super::figures::{Figures, Uncertainty};
use super::points::{Delivery, Points};
use super::question::Question;
use crate::input::Input;
use crate::writer::{Field, Lines};

/// `logpdf`, `pdf` and `cdf`.
#[derive(clap::Args)]
pub struct Pointwise {
    #[command(flatten)]
    question: Question,

    /// The rows to ask about
    points: Input,

    #[command(flatten)]
    uncertainty: Uncertainty,

    #[command(flatten)]
    delivery: Delivery,
}

impl Pointwise {
    pub fn run(self, name: &str, evaluate: Evaluate) -> Result<()> {
        let (model, points) = Points::open(&self.question, Some(self.points), &self.delivery)?;
        let query = self.question.query(&model)?;
        let asked = [query.target_columns(), query.point_columns()].concat();
        self.uncertainty.write(&OneFigure { name, evaluate }, &query, points, &asked)
    }
}

type Evaluate = fn(&Query, &Table<'_>) -> polydens::Result<Vec<f64>>;

struct OneFigure<'a> {
    name: &'a str,
    evaluate: Evaluate,
}

impl Figures for OneFigure<'_> {
    type Answers = Vec<f64>;

    fn columns(&self) -> Vec<(&str, &Meaning)> {
        vec![(self.name, &Meaning::Number)]
    }

    fn answer(&self, query: &Query, rows: &Table<'_>) -> polydens::Result<Vec<f64>> {
        (self.evaluate)(query, rows)
    }

    fn figure(answers: &Vec<f64>, row: usize, _: usize) -> f64 {
        answers[row]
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
    uncertainty: Uncertainty,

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
        let figures = Quantiles { levels: self.levels, meaning: subject(&model, &query) };
        self.uncertainty.write(&figures, &query, points, &query.point_columns())
    }
}

struct Quantiles<'a> {
    levels: Vec<Level>,
    meaning: &'a Meaning,
}

impl Figures for Quantiles<'_> {
    type Answers = Vec<Vec<f64>>;

    fn columns(&self) -> Vec<(&str, &Meaning)> {
        self.levels.iter().map(|level| (level.column.as_str(), self.meaning)).collect()
    }

    fn answer(&self, query: &Query, rows: &Table<'_>) -> polydens::Result<Self::Answers> {
        query
            .quantiles(rows, &self.levels.iter().map(|level| level.probability).collect::<Vec<_>>())
    }

    fn figure(answers: &Self::Answers, row: usize, column: usize) -> f64 {
        answers[column][row]
    }
}

#[derive(clap::Args)]
pub struct Summary {
    #[command(flatten)]
    question: Question,

    /// Rows to condition on, one at a time
    points: Option<Input>,

    #[command(flatten)]
    uncertainty: Uncertainty,

    #[command(flatten)]
    delivery: Delivery,
}

impl Summary {
    pub fn run(self) -> Result<()> {
        let (model, points) = Points::open(&self.question, self.points, &self.delivery)?;
        let query = points.conditional_query(&self.question, &model)?;
        let figures = Summaries(subject(&model, &query));
        self.uncertainty.write(&figures, &query, points, &query.point_columns())
    }
}

/// Of a column with this meaning.
struct Summaries<'a>(&'a Meaning);

impl Figures for Summaries<'_> {
    type Answers = Vec<polydens::Summary>;

    fn columns(&self) -> Vec<(&str, &Meaning)> {
        let of_mean = if self.0.is_temporal() { self.0 } else { &Meaning::Number };
        vec![("mean", of_mean), ("sd", &Meaning::Number), ("median", self.0), ("mode", self.0)]
    }

    fn answer(&self, query: &Query, rows: &Table<'_>) -> polydens::Result<Self::Answers> {
        query.summaries(rows)
    }

    fn figure(answers: &Self::Answers, row: usize, column: usize) -> f64 {
        let summary = &answers[row];
        [summary.mean, summary.sd, summary.median, summary.mode][column]
    }

    fn text_fields(&self) -> Vec<Field> {
        vec![Field::text("region")]
    }

    fn write_text(&self, answers: &Self::Answers, row: usize, line: &mut Lines) -> csv::Result<()> {
        line.text(region_text(&answers[row].region, self.0))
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

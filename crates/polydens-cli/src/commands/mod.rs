//! The commands, each with its arguments.

mod bayes;
mod completions;
mod figures;
mod fit;
mod impute;
mod info;
mod known_moments;
mod per_row;
mod points;
mod polynomials;
mod question;
mod report;
mod sample;
mod score;
mod shape;
mod sketch;
mod unusual;

use anyhow::Result;
use polydens::Query;

macro_rules! examples {
    ($($call:literal),+) => { concat!("Example:", $("\n  polydens ", $call),+) };
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fit a model to a table, to known moments or to sketches
    #[command(after_help = examples!(
        "fit penguins.csv -o penguins.json",
        "fit penguins.csv --columns sex,body_mass_g --response body_mass_g --method bayes -o mass.json",
        "fit --moments moments.csv --bounds x=0:1 -o model.json"
    ))]
    Fit(fit::Fit),

    /// Describe a model: its method, columns, terms and diagnostics
    #[command(after_help = examples!("info penguins.json"))]
    Info(info::Info),

    /// Plot a model, and how well it fits a table, as one HTML page
    #[command(after_help = examples!(
        "report penguins.json penguins.csv -o penguins.html",
        "report penguins.json -o model-only.html"
    ))]
    Report(report::Report),

    /// The log density of each row
    #[command(after_help = examples!("logpdf penguins.json penguins.csv --append"))]
    Logpdf(per_row::Pointwise),

    /// The density of each row, or the probability of its labels
    #[command(after_help = examples!("pdf penguins.json penguins.csv --of body_mass_g"))]
    Pdf(per_row::Pointwise),

    /// The probability of values at or below each row's
    #[command(after_help = examples!(
        "cdf penguins.json penguins.csv --of body_mass_g --given flipper_length_mm"
    ))]
    Cdf(per_row::Pointwise),

    /// The mean log density of a table, as one number
    #[command(after_help = examples!("score penguins.json penguins.csv"))]
    Score(score::Score),

    /// Quantiles of one column
    #[command(after_help = examples!(
        "quantile penguins.json --of body_mass_g --given flipper_length_mm=210 --p 0.05,0.5,0.95"
    ))]
    Quantile(per_row::Quantile),

    /// The mean, sd, median, mode and 90% highest-density region of one column
    #[command(after_help = examples!("summary penguins.json penguins.csv --of body_mass_g"))]
    Summary(per_row::Summary),

    /// How rare each row is, and the cell that makes it so
    #[command(after_help = examples!("unusual penguins.json penguins.csv --append"))]
    Unusual(unusual::Unusual),

    /// Fill the gaps in a table
    #[command(after_help = examples!(
        "impute penguins.csv -o filled.csv",
        "impute penguins.csv --model penguins.json --draws 5"
    ))]
    Impute(impute::Impute),

    /// Draw new rows
    #[command(after_help = examples!("sample penguins.json -n 1000 --given species=Gentoo,body_mass_g=5000"))]
    Sample(sample::Sample),

    /// Reduce a table to sums that can be merged and fitted
    #[command(after_help = examples!(
        "sketch north.csv -o north.json",
        "sketch south.csv --like north.json -o south.json"
    ))]
    Sketch(sketch::MakeSketch),

    /// Add sketches together
    #[command(after_help = examples!(
        "merge north.json south.json -o both.json",
        "fit --sketch both.json -o model.json"
    ))]
    Merge(sketch::Merge),

    /// Exact orthogonal polynomials with their recurrence and norms, or a Gauss rule
    #[command(after_help = examples!(
        "table jacobi:1/2,7/3 --degree 4 --normalisation textbook --format latex",
        "table legendre --interval 0:1 --gauss --degree 20"
    ))]
    Table(polynomials::MakeTable),

    /// Print a script that makes a shell complete commands and options
    #[command(after_help = examples!("completions bash -o polydens.bash"))]
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Fit(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Logpdf(command) => command.run("logpdf", Query::log_pdf),
            Self::Pdf(command) => command.run("pdf", Query::pdf),
            Self::Cdf(command) => command.run("cdf", Query::cdf),
            Self::Score(command) => command.run(),
            Self::Quantile(command) => command.run(),
            Self::Summary(command) => command.run(),
            Self::Unusual(command) => command.run(),
            Self::Impute(command) => command.run(),
            Self::Sample(command) => command.run(),
            Self::Sketch(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

//! Benchmarks: polydens beside its peers, on the same input in one run.

mod densities;
mod exchange;
mod folder;
mod markdown;
mod mixed;
mod numeric;
mod operations;
mod polynomials;
mod posteriors;
mod reading;
mod sampler;
mod timing;
mod truths;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// The suites to run; all of them by default
    suites: Vec<Suite>,

    #[command(flatten)]
    folder: folder::Folder,

    #[command(flatten)]
    choice: operations::Choice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Suite {
    /// Fitting and scoring a million rows, beside KDEpy's FFTKDE
    Densities,
    /// Exact coefficients, series and Gauss rules, beside SymPy, FLINT, numpy and scipy
    Polynomials,
    /// Every operation through Rust, the command and Python, at several sizes, beside a peer
    Operations,
    /// Reading CSV files of numbers, labels and dates, beside pandas
    Reading,
    /// The default estimator on a folder's numeric tables, beside a Gaussian mixture, a flow and a vine
    Tables,
    /// Imputing and sampling on a folder's tables with labels and gaps, beside extra trees and CART
    Mixed,
    /// Effective draws from the Bayesian paper's model, beside nutpie
    Sampler,
    /// The Bayesian model of each last column in a folder's numeric tables, beside the default estimator
    Posteriors,
}

pub fn run(Arguments { suites, folder, choice }: &Arguments) -> Result<()> {
    let suites =
        if suites.is_empty() { clap::ValueEnum::value_variants() } else { suites.as_slice() };
    suites.iter().try_for_each(|suite| match suite {
        Suite::Densities => densities::run(),
        Suite::Operations => operations::run(choice),
        Suite::Reading => reading::run(),
        Suite::Polynomials => polynomials::run(),
        Suite::Tables => folder.offer("tables", numeric::run),
        Suite::Mixed => folder.offer("mixed", mixed::run),
        Suite::Sampler => sampler::run(),
        Suite::Posteriors => folder.offer("posteriors", posteriors::run),
    })
}

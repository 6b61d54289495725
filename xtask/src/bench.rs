//! Benchmarks: polydens beside its peers, on the same input in one run.

mod densities;
mod polynomials;
mod reading;
mod truths;

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// The suites to run; all of them by default
    suites: Vec<Suite>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Suite {
    /// Fitting and scoring a million rows, beside KDEpy's FFTKDE
    Densities,
    /// Exact coefficients, series and Gauss rules, beside SymPy, FLINT, numpy and scipy
    Polynomials,
    /// Reading CSV files of numbers, labels and dates, beside pandas
    Reading,
}

pub fn run(Arguments { suites }: &Arguments) -> Result<()> {
    let suites =
        if suites.is_empty() { clap::ValueEnum::value_variants() } else { suites.as_slice() };
    suites.iter().try_for_each(|suite| match suite {
        Suite::Densities => densities::run(),
        Suite::Reading => reading::run(),
        Suite::Polynomials => polynomials::run(),
    })
}

/// The least time in seconds that `work` takes over several runs, as the peers' scripts time theirs.
fn fastest<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

//! `cargo xtask`: the project's benchmarks, studies and generated files.

mod accuracy;
mod bench;
mod page;
mod plot;
mod python;
mod sine;
mod study;
mod tables;

use std::path::Path;

use clap::Parser;

/// The project's own tasks.
#[derive(Parser)]
enum Task {
    /// Measure the float polynomials against the exact ones, and rewrite their docs page
    Accuracy,
    /// Time polydens and its peers on the same input, and print the ratios
    Bench(bench::Arguments),
    /// Rerun the papers' studies and the check of the bands, and rewrite their docs pages
    Study(study::Arguments),
    /// Prove and rewrite the reference tables of polynomials
    Tables(tables::Arguments),
}

/// The top of the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Accuracy => accuracy::run(),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Study(arguments) => study::run(&arguments),
        Task::Tables(arguments) => tables::run(&arguments),
    }
}

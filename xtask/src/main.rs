//! `cargo xtask`: the project's benchmarks, studies and generated files.

mod bench;
mod plot;
mod python;
mod study;

use std::path::Path;

use clap::Parser;

/// The project's own tasks.
#[derive(Parser)]
enum Task {
    /// Time polydens and its peers on the same input, and print the ratios
    Bench(bench::Arguments),
    /// Rerun the moment paper's examples and simulation, and rewrite their docs page
    Study,
}

/// The top of the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Study => study::run(),
    }
}

//! The `polydens` command: arguments, reading tables and printing. The statistics are in the
//! `polydens` crate.

mod commands;
mod dataset;
mod input;
mod messages;
mod output;
mod table;
mod writer;

use std::num::NonZeroU16;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use crate::commands::Command;
use crate::dataset::Dataset;
use crate::input::Input;

/// Turns a table into a probability distribution, and answers questions about it.
#[derive(Parser)]
#[command(name = "polydens", version, after_help = OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<NonZeroU16>,
}

const OVERVIEW: &str = "\
Example:
  polydens fit penguins.csv -o penguins.json
  polydens sample penguins.json -n 5

A file named - is standard input. The exit status is 1 for bad data and 2 for a wrong call.";

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(|error| messages::report(&error), |()| ExitCode::SUCCESS)
}

/// Opens the table at `path` as `polydens fit` does with no options.
///
/// # Errors
///
/// If the file cannot be read, or holds no table.
pub fn open_table(path: &Path) -> Result<impl polydens::Source + use<>> {
    Dataset::to_model(&Input::File(path.into()), &Default::default(), &Default::default())
}

fn run(cli: Cli) -> Result<()> {
    if let Some(threads) = cli.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().into());
        pool.build_global().with_context(|| format!("cannot start {threads} threads"))?;
    }
    cli.command.run()
}

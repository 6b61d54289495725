//! The `polydens` command: arguments, reading tables and printing. The statistics are in the
//! `polydens` crate.

mod commands;
mod dataset;
mod input;
mod messages;
mod output;
mod table;
mod writer;

use std::ffi::OsString;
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
#[command(name = "polydens", bin_name = "polydens", version, after_help = OVERVIEW)]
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
  polydens report penguins.json penguins.csv -o penguins.html
  polydens sample penguins.json -n 5

A file named - is standard input. The exit status is 1 for bad data and 2 for a wrong call.";

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    run(std::env::args_os()).into()
}

/// Runs the command with these `arguments`, of which the first is the program's name, and gives
/// its exit status: 0, 1 for bad data or 2 for a wrong call.
///
/// It uses the process's standard streams, never ends the process, and can be called again.
///
/// ```
/// assert_eq!(polydens_cli::run(["polydens", "table", "legendre", "--degree", "2"]), 0);
/// assert_eq!(polydens_cli::run(["polydens", "fit"]), 2);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    match Cli::try_parse_from(arguments.into_iter().map(Into::<OsString>::into)).map(Cli::run) {
        Ok(Ok(())) => messages::SUCCESS,
        Ok(Err(error)) => messages::report(&error),
        Err(outcome) => messages::report_parse(&outcome),
    }
}

/// Opens the table at `path` as `polydens fit` does with no options.
///
/// # Errors
///
/// If the file cannot be read, or holds no table.
pub fn open_table(path: &Path) -> Result<impl polydens::Source + use<>> {
    Dataset::to_model(&Input::File(path.into()), &Default::default(), &Default::default())
}

impl Cli {
    fn run(self) -> Result<()> {
        let Some(threads) = self.threads else { return self.command.run() };
        // The global pool could be sized only once in a process.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build();
        let pool = pool.with_context(|| format!("cannot start {threads} threads"))?;
        pool.install(|| self.command.run())
    }
}

/// The manual's samples in Rust, of which this crate has every library.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/polynomials.md")]
struct Manual;

//! `completions`: a script for a shell.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::Destination;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,

    #[command(flatten)]
    destination: Destination,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics if a write fails, as it does on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "polydens", &mut script);
        self.destination.open([])?.finish_with(String::from_utf8(script)?)
    }
}

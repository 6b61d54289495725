//! A file argument, or `-` for standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::messages::{WrongCall, note};
use crate::table::{Rows, Separator, TableError};

/// The options of every command that reads a table.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Reading {
    /// What stands between the table's cells [default: detected]
    #[arg(long, value_name = "KIND", display_order = 98)]
    pub separator: Option<Separator>,
}

/// Somewhere to read from. It displays as messages should name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Standard,
    File(PathBuf),
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Standard } else { Self::File(argument.into()) }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standard => formatter.write_str("standard input"),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

impl Input {
    /// Refuses a call that would read standard input twice.
    pub fn check_distinct<'a>(inputs: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        if inputs.into_iter().filter(|&input| *input == Self::Standard).count() > 1 {
            bail!(WrongCall("only one file can come from standard input".into()));
        }
        Ok(())
    }

    /// Reads the whole input as text, and names it in any error of `parse`.
    pub fn load<T>(&self, parse: impl FnOnce(&str) -> polydens::Result<T>) -> Result<T> {
        let text = self.open().and_then(io::read_to_string).context(self.clone())?;
        parse(&text).context(self.clone())
    }

    /// Opens the input as a table to be read once, and says what was assumed about it.
    pub fn rows(&self, reading: Reading) -> Result<Rows<'static>> {
        self.announce(Rows::open(self.open().context(self.clone())?, reading.separator))
    }

    /// Passes on a table just opened from this input, with its notices or its name in the error.
    pub fn announce<'a>(&self, opened: Result<Rows<'a>, TableError>) -> Result<Rows<'a>> {
        let rows = opened.context(self.clone())?;
        rows.layout().notices().iter().for_each(|notice| note(format_args!("{self}: {notice}")));
        Ok(rows)
    }

    /// Opens the input so that it can be read again. A pipe is first copied to a temporary file.
    pub fn rewindable(&self) -> io::Result<File> {
        match self {
            Self::File(path) if path.is_file() => File::open(path),
            _ => {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut self.open()?, &mut copy)?;
                Ok(copy)
            }
        }
    }

    /// Whether the input is the file at `real_path`, which has no links in it.
    pub fn is_at(&self, real_path: &Path) -> bool {
        let path = match self {
            Self::Standard => Path::new("/dev/stdin"),
            Self::File(path) => path,
        };
        path.canonicalize().is_ok_and(|path| path == real_path)
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(match self {
            Self::Standard => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path)?),
        })
    }
}

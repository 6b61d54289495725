//! A file argument, or `-` for standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::messages::{WrongCall, note};
use crate::table::{Layout, Reading, Rows, TableFile};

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
        let text = self.open().and_then(polydens::read_file_text).context(self.clone())?;
        parse(&text).context(self.clone())
    }

    /// Opens the input as a table to be read once, and says what was assumed about it.
    pub fn rows(&self, reading: &Reading) -> Result<Rows> {
        if matches!(self, Self::File(path) if path.is_file()) {
            return self.table(reading)?.rows().context(self.clone());
        }
        let rows =
            TableFile::stream(self.open().context(self.clone())?, reading).context(self.clone())?;
        self.announce(rows.layout());
        Ok(rows)
    }

    /// As [`Self::rows`], but the table can be read again. A pipe is first copied to a temporary file.
    pub fn table(&self, reading: &Reading) -> Result<TableFile> {
        let open = || match self {
            Self::File(path) if path.is_file() => TableFile::open(File::open(path)?, reading),
            _ => TableFile::copy_of(self.open()?, reading),
        };
        let table = open().context(self.clone())?;
        self.announce(&table.layout);
        Ok(table)
    }

    /// Points out a last row of totals, once all `rows` have been read.
    pub fn check_end(&self, rows: &Rows) {
        if let Some(place) = rows.totals() {
            note(format_args!("{self}: {place} is read as a row; if it holds totals, remove it"));
        }
    }

    fn announce(&self, layout: &Layout) {
        layout.notices.iter().for_each(|notice| note(format_args!("{self}: {notice}")));
    }

    /// The file's name, without its folders.
    pub fn file_name(&self) -> Option<String> {
        let Self::File(path) = self else { return None };
        Some(path.file_name()?.to_string_lossy().into_owned())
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

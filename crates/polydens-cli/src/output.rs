//! Where results go. A file is replaced only once the command has succeeded.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;

use crate::input::Input;
use crate::messages::{WrongCall, note};

/// These name a stream that is already open, even when the shell has led it to a regular file.
const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// The `-o` option.
#[derive(clap::Args)]
pub struct Destination {
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", display_order = 99)]
    output: Option<PathBuf>,
}

impl Destination {
    /// Opens the destination, which must not be one of the `precious` inputs.
    ///
    /// Call this before long work, so that a path that cannot be written fails at once.
    pub fn open<'a>(&self, precious: impl IntoIterator<Item = &'a Input>) -> Result<Output> {
        let Some(path) = self.output.as_deref().filter(|&path| path != Path::new("-")) else {
            return Ok(Output { name: "standard output".into(), sink: Sink::Standard });
        };
        let name = path.display().to_string();
        let sink = Sink::at(path).with_context(|| format!("cannot write to {name}"))?;
        if let Sink::Replacement { target, .. } = &sink
            && precious.into_iter().any(|input| input.is_at(target))
        {
            bail!(WrongCall(format!(
                "{name} is also an input, and would be lost; choose another -o"
            )));
        }
        Ok(Output { name, sink })
    }
}

/// An open destination. Dropped without [`Output::finish`], it leaves a file as it was.
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard,
    /// A device or a pipe, which must be written in place.
    Stream(File),
    Replacement {
        draft: AtomicWriteFile,
        target: PathBuf,
    },
}

impl Sink {
    fn at(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if OPEN_STREAMS.iter().any(|stream| path.starts_with(stream))
            || existing.as_ref().is_some_and(|existing| !existing.is_file())
        {
            return OpenOptions::new().append(true).open(path).map(Self::Stream);
        }
        let target = match existing.map(|existing| existing.permissions()) {
            Some(permissions) if permissions.readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            // Through a link, it is the file linked to that is replaced.
            Some(_) => path.canonicalize()?,
            None if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            None => std::path::absolute(path)?,
        };
        Ok(Self::Replacement { draft: AtomicWriteFile::open(&target)?, target })
    }
}

impl Output {
    /// The name of the file that will hold the result, unless it goes to a stream.
    pub fn file_name(&self) -> Option<String> {
        matches!(self.sink, Sink::Replacement { .. }).then(|| self.name.clone())
    }

    /// The extension of the file's name, in lower case.
    pub fn extension(&self) -> Option<String> {
        Some(Path::new(&self.name).extension()?.to_string_lossy().to_lowercase())
    }

    /// Writes `text` and a line end as the whole result.
    pub fn finish_with(mut self, text: impl Display) -> Result<()> {
        self.write_all(format!("{}\n", text.to_string().trim_end()).as_bytes())?;
        self.finish()
    }

    /// Writes a model, a sketch or a page as the whole result, unless it would only flood a terminal.
    pub fn finish_with_file(self, text: &str) -> Result<()> {
        if matches!(self.sink, Sink::Standard) && io::stdout().is_terminal() {
            note("nothing is saved; to keep this, add -o FILE");
            return Ok(());
        }
        self.finish_with(text)
    }

    /// Puts the result in its place.
    pub fn finish(self) -> Result<()> {
        let finished = match self.sink {
            Sink::Standard => io::stdout().flush(),
            Sink::Stream(_) => Ok(()),
            Sink::Replacement { draft, .. } => draft.commit(),
        };
        finished.with_context(|| format!("cannot write to {}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Standard => io::stdout().write(bytes),
            Sink::Stream(file) => file.write(bytes),
            Sink::Replacement { draft, .. } => draft.write(bytes),
        };
        written.map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot write to {}: {cause}", self.name))
        })
    }

    /// [`Output::finish`] does this.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Models and sketches as JSON files, each under a format name and a version.

mod checksum;
mod column;
mod mixture;
pub(crate) mod model;
#[cfg(feature = "fit")]
pub(crate) mod sketch;

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use polydens_basis::IndexSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, limits};

/// The version that this release writes, of both formats.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    body: T,
}

/// Why a body is not what it claims to be.
type Damage = Box<dyn std::error::Error>;

fn seal(format: &str, body: impl Serialize) -> String {
    let envelope = Envelope { format: format.to_owned(), version: VERSION, body };
    checksum::append(serde_json::to_string(&envelope).expect("plain records always serialise"))
}

fn open<Body: DeserializeOwned, T>(
    format: &'static str,
    text: &str,
    build: impl FnOnce(Body) -> Result<T, Damage>,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Heading {
        format: String,
        version: u64,
        checksum: Option<String>,
    }
    let read = || -> Result<T, Damage> {
        if text.len() > limits::FILE_BYTES {
            return Err(too_large().into());
        }
        let text = text.trim_start_matches('\u{feff}');
        let heading: Heading = serde_json::from_str(text)?;
        match heading.version {
            _ if heading.format != format => {
                Err(format!("its format is {:?}", heading.format).into())
            }
            VERSION => {
                checksum::verify(text, heading.checksum.as_deref())?;
                build(serde_json::from_str(text)?)
            }
            other => Err(format!(
                "it is version {other}, and this release of polydens reads version {VERSION}"
            )
            .into()),
        }
    };
    read().map_err(|cause| Error::Format { format, cause: cause.to_string() })
}

/// Each draw takes a copy of all that they share, so their number is checked before any is built.
fn check_draws(count: usize) -> Result<(), Damage> {
    if (1..=limits::SAVED_DRAWS).contains(&count) {
        Ok(())
    } else {
        Err(format!("it has {count} draws, and must have from 1 to {}", limits::SAVED_DRAWS).into())
    }
}

/// Two ends, with `null` for an infinite one.
type Ends = (Option<f64>, Option<f64>);

fn write_ends((low, high): (f64, f64)) -> Ends {
    (low.is_finite().then_some(low), high.is_finite().then_some(high))
}

fn read_ends((low, high): Ends) -> (f64, f64) {
    (low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))
}

fn list_terms(terms: &IndexSet) -> Vec<Vec<usize>> {
    terms.iter().map(<[usize]>::to_vec).collect()
}

/// Values go with terms by position, so the list must already be in the set's own order.
fn read_terms(columns: usize, listed: &[Vec<usize>]) -> Result<IndexSet, Damage> {
    let terms = IndexSet::explicit(columns, listed)?;
    if !terms.iter().eq(listed.iter().map(Vec::as_slice)) {
        return Err("the terms must start at the constant, and ascend without repeats".into());
    }
    Ok(terms)
}

fn too_large() -> io::Error {
    let limit = limits::FILE_BYTES >> 20;
    io::Error::other(format!("it is larger than {limit} MB, the limit of a model or a sketch"))
}

/// The text of a model or a sketch from any stream, for `from_json`.
///
/// # Errors
///
/// If reading fails, or the stream is not UTF-8 or is longer than [`limits::FILE_BYTES`].
pub fn read_file_text(stream: impl Read) -> io::Result<String> {
    let (mut stream, mut bytes) = (stream.take(limits::FILE_BYTES as u64), Vec::new());
    stream.read_to_end(&mut bytes)?;
    if io::copy(&mut stream.into_inner().take(1), &mut io::sink())? > 0 {
        return Err(too_large());
    }
    String::from_utf8(bytes)
        .map_err(|_| io::Error::other("it is not a model or a sketch, which are JSON text"))
}

pub(crate) fn load(path: &Path) -> Result<String> {
    let text = fs::File::open(path).and_then(read_file_text);
    text.map_err(|cause| Error::Io { path: path.to_owned(), cause })
}

pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        // A rename would replace a link or a device instead of writing to it.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            return fs::write(target, text);
        }
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map_err(|cause| Error::Io { path: path.to_owned(), cause })
}

//! Models and sketches as JSON files, each under a format name and a version.

mod column;
mod mixture;
pub(crate) mod model;
#[cfg(feature = "fit")]
pub(crate) mod sketch;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use polydens_basis::IndexSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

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
    serde_json::to_string(&envelope).expect("plain records always serialise") + "\n"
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
    }
    let read = || -> Result<T, Damage> {
        let heading: Heading = serde_json::from_str(text)?;
        match heading.version {
            _ if heading.format != format => {
                Err(format!("its format is {:?}", heading.format).into())
            }
            VERSION => build(serde_json::from_str(text)?),
            other => Err(format!(
                "it is version {other}, and this release of polydens reads version {VERSION}"
            )
            .into()),
        }
    };
    read().map_err(|cause| Error::Format { format, cause: cause.to_string() })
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

pub(crate) fn load(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })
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

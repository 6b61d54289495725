//! A file's format, which its first bytes tell whatever its name is.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;

#[derive(PartialEq)]
pub enum Format {
    Text,
    Gzip,
    Parquet,
    Workbook,
}

/// The format of `bytes`, and all the bytes again.
pub fn identify(bytes: impl Read + 'static) -> io::Result<(Format, impl Read + 'static)> {
    let (start, bytes) = peek(bytes, 5)?;
    let format = match start[..] {
        [0x1f, 0x8b, ..] => Format::Gzip,
        // A header may start with PAR1 too, but goes on in plain text.
        [b'P', b'A', b'R', b'1', 0..=8 | 14..32] => Format::Parquet,
        [b'P', b'K', 3, 4, ..] => Format::Workbook,
        _ => Format::Text,
    };
    Ok((format, bytes))
}

/// The first `len` of the `bytes`, and all the bytes again.
pub fn peek(
    mut bytes: impl Read + 'static,
    len: usize,
) -> io::Result<(Vec<u8>, impl Read + 'static)> {
    let mut start = Vec::new();
    bytes.by_ref().take(len as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(bytes)))
}

pub fn unpacked(bytes: impl Read + 'static, format: &Format) -> Box<dyn Read> {
    if *format == Format::Gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) }
}

/// Another handle on `file`, at its start. Handles share a position, so one is used at a time.
pub fn rewound(file: &File) -> io::Result<File> {
    let mut file = file.try_clone()?;
    file.rewind()?;
    Ok(file)
}

//! The encoding and the separator of a file.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::records::Records;

/// The sniffer also proposes `/`, `#` and the like, which here belong to fractions and titles.
const SEPARATORS: &[u8] = b",;\t|";

/// How the bytes of a file become cells.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// `None` for UTF-8, which needs no decoding.
    encoding: Option<&'static Encoding>,
    separator: u8,
}

impl Dialect {
    /// Sniffs the first bytes of a file.
    pub fn of(head: &[u8]) -> Self {
        let Ok(found) = csv_nose::Sniffer::new().sniff_bytes(head) else {
            return Self { encoding: None, separator: b',' };
        };
        let separator = found.dialect.delimiter;
        Self {
            encoding: Encoding::for_label(found.encoding.name.as_bytes()).filter(|&e| e != UTF_8),
            separator: if SEPARATORS.contains(&separator) { separator } else { b',' },
        }
    }

    pub fn records<'a>(self, bytes: impl Read + 'a) -> Records<'a> {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Records::new(text, self.separator)
    }
}

//! The encoding and the separator of a file.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::delimited::Delimited;

/// The sniffer also proposes `/`, `#` and spaces, which here belong to fractions and titles.
const DETECTED: &[u8] = b",;\t|";

/// What a file's owner says stands between its cells.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
#[repr(u8)]
pub enum Separator {
    #[value(alias = ",")]
    Comma = b',',
    #[value(alias = ";")]
    Semicolon = b';',
    #[value(aliases = ["\t", "\\t"])]
    Tab = b'\t',
    #[value(alias = "|")]
    Pipe = b'|',
    #[value(alias = " ")]
    Space = b' ',
}

/// How the bytes of a file become cells.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// `None` for UTF-8, which needs no decoding.
    encoding: Option<&'static Encoding>,
    separator: u8,
}

impl Dialect {
    /// Sniffs the first bytes of a file for all that is not `stated`.
    pub fn of(head: &[u8], stated: Option<Separator>) -> Self {
        let stated = stated.map(|separator| separator as u8);
        let head = telling_part(head);
        // The sniffer takes longer to start than most queries take to run.
        if let Some(separator) = stated.or_else(|| sole_separator(head))
            && csv_nose::is_utf8(head)
        {
            return Self { encoding: None, separator };
        }
        let Ok(found) = csv_nose::Sniffer::new().sniff_bytes(head) else {
            return Self { encoding: None, separator: stated.unwrap_or(b',') };
        };
        let detected = Some(found.dialect.delimiter).filter(|byte| DETECTED.contains(byte));
        Self {
            encoding: Encoding::for_label(found.encoding.name.as_bytes()).filter(|&e| e != UTF_8),
            separator: stated.or(detected).unwrap_or(b','),
        }
    }

    pub fn records(self, bytes: impl Read + 'static) -> Delimited {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Delimited::new(text, self.separator)
    }
}

/// The separator of text that has no other: one that is on every line, or else the comma.
fn sole_separator(text: &[u8]) -> Option<u8> {
    let mut present = DETECTED.iter().copied().filter(|byte| text.contains(byte));
    let separator = present.next().unwrap_or(b',');
    let mut lines = text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
    let is_clear = separator == b',' || lines.all(|line| line.contains(&separator));
    (is_clear && present.next().is_none()).then_some(separator)
}

/// The sniffer's time grows with its input. Past the first lines, only the encoding is left to learn.
fn telling_part(head: &[u8]) -> &[u8] {
    const LINES: usize = 200;
    match memchr::memchr_iter(b'\n', head).nth(LINES) {
        Some(end) if head[end..].is_ascii() => &head[..=end],
        _ => head,
    }
}

#[cfg(test)]
mod tests {
    use super::sole_separator;

    #[test]
    fn only_a_separator_without_rivals_goes_unsniffed() {
        for (text, separator) in [
            ("Title\nx,y\n1,2\n", Some(b',')),
            ("x\n1\n", Some(b',')),
            ("x\ty\r\n1\t2\r\n", Some(b'\t')),
            ("x;y\n1,5;2\n", None),
            ("note\rred|blue\r", None),
        ] {
            assert_eq!(sole_separator(text.as_bytes()), separator, "{text:?}");
        }
    }
}

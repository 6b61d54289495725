//! Keeping text from being run as a formula when a spreadsheet opens the file.
//!
//! Such text is written behind an apostrophe, which reading takes off again.

use std::borrow::Cow;

use super::Cell;

/// The text as it is written.
pub fn shield(text: &str) -> Cow<'_, str> {
    if needs_shield(text) { format!("'{text}").into() } else { text.into() }
}

/// A cell of a typed file as CSV would hold it, where a gap's dash or `-1,5` needs no shield.
pub(super) fn shield_cell(text: &str) -> Cow<'_, str> {
    if needs_shield(text) && Cell::read(text.as_bytes(), None) == Cell::Word {
        shield(text)
    } else {
        text.into()
    }
}

/// The text that was written as `cell`.
pub fn unshield(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_shield(text)).unwrap_or(cell)
}

/// Text that already looks shielded needs it too, or it would lose its own apostrophe.
fn needs_shield(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_number = || bare.parse().is_ok_and(f64::is_finite);
    (bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_all_text_reads_back() {
        for text in ["=1+1", "+cmd", "-A1", "@SUM(A1)", "\t=1", " =1", "'=1", "''=1", "-inf"] {
            assert_eq!(shield(text), format!("'{text}"));
            assert_eq!(unshield(&shield(text)), text);
        }
        for text in ["", "a=b", "-1.5", "+3", "'s-Hertogenbosch", "'-1"] {
            assert_eq!((shield(text).as_ref(), unshield(text)), (text, text));
        }
    }
}

//! When two spellings are one label.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The label that stands for all that were too rare to keep.
pub const POOLED_LABEL: &str = "(other)";

/// A label as a model keeps it: without padding, with its accents composed, and in lower case if it
/// is a boolean.
pub(crate) fn tidy(label: &str) -> Cow<'_, str> {
    let label = label.trim();
    match ["true", "false"].into_iter().find(|flag| flag.eq_ignore_ascii_case(label)) {
        Some(flag) => flag.into(),
        None if label.is_ascii() || is_nfc(label) => label.into(),
        None => label.nfc().collect(),
    }
}

/// What all spellings of a label share: `2008.0` is `2008`.
pub(crate) fn key(label: &str) -> Cow<'_, str> {
    let is_zeros = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte == b'0');
    match label.trim().split_once('.') {
        Some((whole, zeros)) if is_zeros(zeros) && whole.parse::<i64>().is_ok() => whole.into(),
        _ => tidy(label),
    }
}

/// The codes of a model's labels.
pub(crate) struct Codes<'a> {
    known: HashMap<Cow<'a, str>, f64>,
    /// The code of any other label: the pool's, or else the one after the last.
    pub other: f64,
}

impl<'a> Codes<'a> {
    pub fn new(labels: &'a [String]) -> Self {
        let codes = labels.iter().enumerate().map(|(code, label)| (key(label), code as f64));
        let known: HashMap<_, _> = codes.collect();
        let other = known.get(POOLED_LABEL).copied().unwrap_or(labels.len() as f64);
        Self { known, other }
    }

    pub fn get(&self, label: &str) -> Option<f64> {
        self.known.get(key(label).as_ref()).copied()
    }

    pub fn distinct(&self) -> usize {
        self.known.len()
    }
}

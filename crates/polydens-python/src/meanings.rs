//! What a column's numbers stand for, to and from Python.

use polydens::Meaning;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::error::value_error;

/// A meaning as Python has it: a list of labels, or the name that model files use.
#[derive(FromPyObject, IntoPyObject)]
pub enum Spelt {
    Name(String),
    Labels(Vec<String>),
}

const NAMES: [(&str, Meaning); 6] = [
    ("number", Meaning::Number),
    ("integer", Meaning::Integer),
    ("date", Meaning::Date),
    ("date_time", Meaning::DateTime),
    ("instant", Meaning::Instant),
    ("time", Meaning::Time),
];

impl Spelt {
    pub fn of(meaning: &Meaning) -> Self {
        match NAMES.iter().find(|(_, own)| own == meaning) {
            Some(&(name, _)) => Self::Name(name.into()),
            None => Self::Labels(meaning.labels().unwrap_or_default().into()),
        }
    }

    pub fn meaning(self) -> PyResult<Meaning> {
        match self {
            Self::Labels(labels) => Ok(Meaning::Labels(labels.into())),
            Self::Name(name) => (NAMES.into_iter().find(|(own, _)| *own == name))
                .map(|(_, meaning)| meaning)
                .ok_or_else(|| value_error(format!("{name:?} is no meaning of a column"))),
        }
    }
}

/// Each column's name and meaning.
pub fn by_name<'a>(names: &'a [String], meanings: &[Meaning]) -> Vec<(&'a String, Spelt)> {
    names.iter().zip(meanings.iter().map(Spelt::of)).collect()
}

/// Whether a column with these `labels` holds dates as text. As in a file, half must be true
/// dates, so that a slip among them is reported and does not turn them into labels.
#[pyfunction]
pub fn are_iso_dates(labels: Vec<PyBackedStr>) -> bool {
    let dates = labels.iter().filter(|label| Meaning::of_iso(label).is_some());
    !labels.is_empty()
        && labels.iter().all(|label| polydens::starts_like_iso_date(label))
        && 2 * dates.count() >= labels.len()
}

//! One column of a table, and its translation into a model's terms.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::Meaning;
use super::labels::Codes;
use crate::{Error, Result};

/// Numbers, owned or borrowed, and what they stand for. A NaN is a gap.
///
/// ```
/// use polydens::{Column, Meaning, Table};
///
/// let table = Table::new([
///     ("mass", Column::from(vec![3750.0, f64::NAN])),
///     ("sex", Column::labels([Some("female"), None])),
///     ("seen", Column::new(vec![13_828.0, 13_829.0], Meaning::Date)?),
/// ])?;
/// assert_eq!(table.get("seen").unwrap().text(0).as_deref(), Some("2007-11-11"));
/// assert_eq!(table.get("sex").unwrap().text(1), None);
/// # Ok::<(), polydens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Column<'a> {
    values: Cow<'a, [f64]>,
    meaning: Meaning,
}

/// A column in a model's units and codes.
pub(crate) struct Encoded<'a> {
    pub values: Cow<'a, [f64]>,
    /// The rows whose label the model does not have.
    pub unseen: Vec<usize>,
}

impl<'a> Column<'a> {
    /// A column of any meaning.
    ///
    /// # Errors
    ///
    /// If a label's code is not a position in the list of labels.
    pub fn new(values: impl Into<Cow<'a, [f64]>>, meaning: Meaning) -> Result<Self> {
        let values = values.into();
        if let Some(count) = meaning.labels().map(<[String]>::len) {
            let is_code = |code: f64| code == (code as usize) as f64 && (code as usize) < count;
            if let Some(code) = values.iter().find(|&&code| !is_code(code) && !code.is_nan()) {
                return Err(Error::Table(format!("{code} is not a code of {count} labels")));
            }
        }
        Ok(Self { values, meaning })
    }

    /// A column of labels, in which `None` is a gap.
    pub fn labels(cells: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Self {
        let (mut labels, mut codes) = (Vec::new(), HashMap::new());
        let mut code = |label: &str| {
            codes.get(label).copied().unwrap_or_else(|| {
                let code = labels.len() as f64;
                labels.push(label.to_owned());
                codes.insert(label.to_owned(), code);
                code
            })
        };
        let values = cells.into_iter().map(|cell| cell.map_or(f64::NAN, |c| code(c.as_ref())));
        Self { values: values.collect(), meaning: Meaning::Labels(labels.into()) }
    }

    /// The numbers, or the codes of the labels.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// What the values stand for.
    pub fn meaning(&self) -> &Meaning {
        &self.meaning
    }

    /// One cell as [`Meaning::show`] writes it; `None` for a gap, or past the end.
    pub fn text(&self, row: usize) -> Option<String> {
        let value = self.values.get(row).filter(|value| !value.is_nan())?;
        Some(self.meaning.show(*value).to_string())
    }

    /// The values in the units or codes of a model's column, which is called `name` and has the
    /// meaning `target`. A label that it lacks gets the pooled label's code, or else the one after
    /// the last.
    ///
    /// # Errors
    ///
    /// If the cells cannot have that meaning.
    pub fn values_as(&self, name: &str, target: &Meaning) -> Result<Cow<'_, [f64]>> {
        Ok(self.encode(name, target)?.values)
    }

    /// Values from a model, whose codes need no check.
    pub(crate) fn trusted(values: Vec<f64>, meaning: &Meaning) -> Self {
        Self { values: values.into(), meaning: meaning.clone() }
    }

    pub(crate) fn rows(&self, rows: std::ops::Range<usize>) -> Column<'_> {
        Column { values: self.values[rows].into(), meaning: self.meaning.clone() }
    }

    /// The same cells as labels.
    pub(crate) fn as_labels(&self) -> (Cow<'_, [f64]>, Arc<[String]>) {
        if let Meaning::Labels(labels) = &self.meaning {
            return (self.values().into(), labels.clone());
        }
        let (mut labels, mut codes) = (Vec::new(), HashMap::new());
        let mut code = |value: f64| {
            *codes.entry(value.to_bits()).or_insert_with(|| {
                labels.push(self.meaning.label(value).into_owned());
                labels.len() as f64 - 1.0
            })
        };
        let values = self.values.iter().map(|&x| if x.is_nan() { x } else { code(x) });
        (values.collect(), labels.into())
    }

    /// The cells in the terms of a model's column, which is called `name`.
    pub(crate) fn encode(&self, name: &str, target: &Meaning) -> Result<Encoded<'_>> {
        let refuse = |cause| Error::Column { column: name.to_owned(), cause };
        let values = match (&self.meaning, target) {
            (own, _) if own == target => self.values().into(),
            (_, Meaning::Labels(known)) => return Ok(self.encode_labels(&Codes::new(known))),
            (Meaning::Labels(labels), _) => {
                let parsed: Vec<_> = labels.iter().map(|label| target.parse(label)).collect();
                let value = |(row, &code): (usize, &f64)| {
                    let Some(label) = labels.get(code as usize).filter(|_| !code.is_nan()) else {
                        return Ok(f64::NAN);
                    };
                    parsed[code as usize].ok_or_else(|| {
                        let (wanted, row) = (target.plural(), row + 1);
                        refuse(format!("it must hold {wanted}, but row {row} has {label:?}"))
                    })
                };
                self.values.iter().enumerate().map(value).collect::<Result<_>>()?
            }
            (own, _) => match own.convert(1.0, target) {
                Some(1.0) => self.values().into(),
                Some(_) => self.values.iter().filter_map(|&x| own.convert(x, target)).collect(),
                None => {
                    let (wanted, found) = (target.plural(), own.plural());
                    return Err(refuse(format!("it must hold {wanted}, but holds {found}")));
                }
            },
        };
        Ok(Encoded { values, unseen: Vec::new() })
    }

    fn encode_labels(&self, codes: &Codes<'_>) -> Encoded<'static> {
        let (own, labels) = self.as_labels();
        let known: Vec<_> = labels.iter().map(|label| codes.get(label)).collect();
        let mut unseen = Vec::new();
        let code = |(row, &own): (usize, &f64)| {
            if own.is_nan() {
                return own;
            }
            known[own as usize].unwrap_or_else(|| {
                unseen.push(row);
                codes.other
            })
        };
        Encoded { values: own.iter().enumerate().map(code).collect(), unseen }
    }

    /// This column with its gaps taken from `fills`, whose other cells are ignored.
    pub(crate) fn filled(&self, name: &str, fills: &Column<'_>) -> Result<Column<'static>> {
        let Some(known) = fills.meaning.labels() else {
            let own = self.values_as(name, &fills.meaning)?;
            let pick = |(&own, &fill): (&f64, &f64)| if own.is_nan() { fill } else { own };
            let values = own.iter().zip(fills.values()).map(pick).collect();
            return Ok(Column { values, meaning: fills.meaning.clone() });
        };
        let (own, labels) = self.as_labels();
        // A fill is spelt as this column spells that label, if it has it.
        let spellings = Codes::new(&labels);
        let spelt = |label| spellings.get(label).map_or(label, |code| &labels[code as usize]);
        let known: Vec<&str> = known.iter().map(|label| spelt(label)).collect();
        let pick = |(&own, &fill): (&f64, &f64)| {
            Some(if own.is_nan() { known[fill as usize] } else { &labels[own as usize] })
        };
        Ok(Column::labels(own.iter().zip(fills.values()).map(pick)))
    }
}

macro_rules! from_numbers {
    ($($numbers:ty),*) => {$(
        impl<'a> From<$numbers> for Column<'a> {
            fn from(values: $numbers) -> Self {
                Self { values: values.into(), meaning: Meaning::Number }
            }
        }
    )*};
}

from_numbers!(Vec<f64>, &'a [f64], &'a Vec<f64>, Cow<'a, [f64]>);

impl<'a, const N: usize> From<&'a [f64; N]> for Column<'a> {
    fn from(values: &'a [f64; N]) -> Self {
        values.as_slice().into()
    }
}

impl From<Vec<&str>> for Column<'_> {
    fn from(labels: Vec<&str>) -> Self {
        Self::labels(labels.into_iter().map(Some))
    }
}

impl From<Vec<bool>> for Column<'_> {
    fn from(flags: Vec<bool>) -> Self {
        Self::labels(flags.into_iter().map(|flag| Some(if flag { "true" } else { "false" })))
    }
}

//! The table of columns in a model's description.

use std::fmt;
use std::iter::repeat;

use super::{ColumnInfo, Info};
use crate::Meaning;
use crate::text::{counted, printable, rounded, write_table};

impl Info {
    pub(super) fn write_columns(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_references = !f.alternate();
        let mut heading = vec!["column", "kind", "5%", "median", "95%"];
        if self.mixture.is_none() {
            heading.push("order");
            heading.extend(has_references.then_some("reference"));
        } else if self.columns.iter().any(|column| column.values().is_some()) {
            heading.push("values");
        }
        let lines = self.columns.iter().map(|column| {
            let start = [printable(&column.name), column.kind.to_owned()];
            let end = column
                .order
                .map(|order| order.to_string())
                .into_iter()
                .chain(column.reference.clone().filter(|_| has_references));
            let quantiles = column.shown_quantiles().chain(repeat(String::new())).take(3);
            start.into_iter().chain(quantiles).chain(column.values()).chain(end).collect()
        });
        writeln!(f)?;
        write_table(f, &heading, lines)
    }
}

impl ColumnInfo {
    /// Its labels, its heaps, or a grid that its kind does not already tell of.
    fn values(&self) -> Option<String> {
        if let Some(labels) = self.meaning.labels() {
            return Some(describe_labels(labels));
        }
        let heaps: Vec<_> = self.heaps.iter().map(|&heap| self.meaning.label(heap)).collect();
        match (&self.meaning, self.step) {
            (Meaning::Integer | Meaning::Date, Some(1.0)) => None,
            (Meaning::Number | Meaning::Integer, Some(step)) => Some(format!("in steps of {step}")),
            (Meaning::Date, Some(step)) => Some(format!("in steps of {step} days")),
            (_, Some(step)) => Some(format!("in steps of {step} s")),
            (_, None) => {
                (!heaps.is_empty()).then(|| format!("often exactly {}", first_few(&heaps)))
            }
        }
    }

    /// The quantiles, short enough to read at a glance.
    fn shown_quantiles(&self) -> impl Iterator<Item = String> {
        self.quantiles.iter().map(|&x| match &self.meaning {
            Meaning::Number => rounded(x, digits_to_tell_apart(&self.quantiles)),
            meaning => meaning.show(x.round()).to_string(),
        })
    }
}

/// How many labels there are, and the commonest.
fn describe_labels(labels: &[String]) -> String {
    format!("{}: {}", counted(labels.len(), "label"), first_few(labels))
}

fn first_few(texts: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = texts.iter().take(SHOWN).map(|text| printable(text.as_ref())).collect();
    shown.join(", ") + if texts.len() > SHOWN { ", …" } else { "" }
}

/// Three significant digits of the values' spread, however far they are from zero.
fn digits_to_tell_apart(values: &[f64]) -> usize {
    let (low, high) = polydens_basis::lanes::range(values);
    3 + (low.abs().max(high.abs()) / (high - low)).log10().ceil().clamp(0.0, 14.0) as usize
}

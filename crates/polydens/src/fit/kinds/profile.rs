//! What the rows show of one column.

use std::collections::HashMap;

use polydens_basis::lanes;
use polydens_estimate::Measure;
use unicode_normalization::UnicodeNormalization;

use super::{Verdict, identifiers};
use crate::table::calendar::DAY;
use crate::table::labels::{key, tidy};
use crate::{Column, Error, Kind, Meaning, Method, POOLED_LABEL, Reason, Result, limits};

/// A column with more labels than this is modelled only on request.
const MOST_LABELS_UNASKED: usize = 1000;
/// Counting stops at this many different labels, so that memory is bounded.
const MOST_LABELS_COUNTED: usize = 200_000;
/// From here on every float is whole, whatever was measured.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

pub(super) struct Profile<'a> {
    name: &'a str,
    stated: Option<Kind>,
    /// Whether the options ask for the column, so that it cannot be set aside.
    wanted: bool,
    method: Method,
    /// The meaning of the first batch that had a value.
    meaning: Option<Meaning>,
    /// Whether every value is a whole number, or a whole day.
    whole: bool,
    /// Each label's first spelling and its count, under its key.
    counts: HashMap<String, (String, u64)>,
    rejected: Option<Reason>,
}

impl<'a> Profile<'a> {
    pub fn new(name: &'a str, stated: Option<Kind>, wanted: bool, method: Method) -> Result<Self> {
        if let (Method::Moments, Some(kind @ (Kind::Integer | Kind::Category))) = (method, stated) {
            return Err(Error::Usage(format!(
                "column {name:?} cannot be of kind {kind}: a bare series, as of the method moments, takes continuous \
                 columns and dates"
            )));
        }
        let (meaning, whole, counts, rejected) = (None, true, HashMap::new(), None);
        Ok(Self { name, stated, wanted, method, meaning, whole, counts, rejected })
    }

    /// Whether more rows could not change the verdict.
    pub fn is_settled(&self) -> bool {
        let fixed = |meaning: &Meaning| {
            self.method == Method::Moments || meaning.labels().is_none() && !self.whole
        };
        self.rejected.is_some() || self.meaning.as_ref().is_some_and(fixed)
    }

    /// Whether whole numbers will be modelled as continuous, although no option says so.
    pub fn loses_wholeness(&self) -> bool {
        let is_whole = self.whole && self.meaning == Some(Meaning::Number);
        is_whole
            && self.method == Method::Moments
            && self.stated.is_none()
            && self.rejected.is_none()
    }

    /// Takes in a batch, which `passed` rows came before. A column that is `alone` names no rows.
    pub fn add(
        &mut self,
        column: &Column<'_>,
        weights: Option<&[f64]>,
        passed: u64,
        alone: bool,
    ) -> Result<()> {
        if self.is_settled() || column.values().iter().all(|value| value.is_nan()) {
            return Ok(());
        }
        let is_first = self.meaning.is_none();
        let meaning = match &self.meaning {
            Some(meaning) => meaning.clone(),
            None => self.meaning.insert(self.meaning_of(column)?).clone(),
        };
        if meaning.labels().is_some() {
            self.count(column, weights);
            return Ok(());
        }

        let values = column.values_as(self.name, &meaning)?;
        let unit = if meaning == Meaning::DateTime { DAY } else { 1.0 };
        let fractional = values.iter().position(|x| (x / unit).fract().abs() > 0.0);
        if let (Some(Kind::Integer), Some(row)) = (self.stated, fractional) {
            let (column, cause) = (self.name.to_owned(), "is not a whole number".into());
            let (value, row) = (values[row], passed + row as u64 + 1);
            return Err(Error::Cell { row, column, value, cause });
        }
        self.whole &= fractional.is_none();
        if is_first && self.whole && !self.wanted && !alone && !meaning.is_temporal() {
            let present: Vec<f64> = values.iter().copied().filter(|x| !x.is_nan()).collect();
            self.rejected = identifiers::among_numbers(self.name, &present);
        }
        self.whole &= self.stated == Some(Kind::Integer)
            || lanes::count(&values, |x| x.abs() > EXACT_INTEGERS) == 0;
        Ok(())
    }

    /// How the stated kind has the column read.
    fn meaning_of(&self, column: &Column<'_>) -> Result<Meaning> {
        Ok(match (self.stated, column.meaning()) {
            (Some(Kind::Category), _) => Meaning::Labels([].into()),
            (Some(Kind::Date), Meaning::Labels(_)) => Meaning::DateTime,
            (Some(Kind::Date), Meaning::Number | Meaning::Integer) => {
                return Err(self.refusal("it holds plain numbers, and not dates".into()));
            }
            (Some(Kind::Continuous | Kind::Integer), _) | (_, Meaning::Integer) => Meaning::Number,
            (_, own) => own.clone(),
        })
    }

    fn count(&mut self, column: &Column<'_>, weights: Option<&[f64]>) {
        if self.method == Method::Moments {
            self.rejected = Some(Reason::Labels);
            return;
        }
        let (codes, labels) = column.as_labels();
        let mut counts = vec![0; labels.len()];
        for (row, code) in codes.iter().enumerate().filter(|(_, code)| !code.is_nan()) {
            counts[*code as usize] += u64::from(weights.is_none_or(|weights| weights[row] != 0.0));
        }
        for (label, count) in labels.iter().zip(counts).filter(|&(_, count)| count > 0) {
            if label.len() > limits::LABEL_BYTES {
                self.rejected = Some(Reason::FreeText);
            } else if self.counts.len() == MOST_LABELS_COUNTED {
                self.rejected = Some(Reason::Identifiers);
            }
            if self.rejected.is_some() {
                self.counts = HashMap::new();
                return;
            }
            let entry = self.counts.entry(key(label).into_owned());
            entry.or_insert_with(|| (tidy(label).into_owned(), 0)).1 += count;
        }
    }

    /// The verdict on a column of `rows` rows.
    pub fn finish(mut self, min_count: u64, rows: u64) -> Result<Verdict> {
        let verdict = match (self.rejected, self.meaning.take()) {
            (Some(reason), _) => Verdict::SetAside(reason),
            // The fit will say that there are too few rows.
            (_, None) if rows == 0 => Verdict::Modelled(Meaning::Number, Measure::Detected),
            (_, None) => Verdict::SetAside(Reason::Empty),
            (_, Some(Meaning::Labels(_))) => self.labels(min_count),
            (_, Some(meaning)) => self.numbers(meaning),
        };
        let Verdict::SetAside(reason) = verdict else { return Ok(verdict) };
        match reason {
            _ if !self.wanted => Ok(verdict),
            Reason::Empty | Reason::Labels => Err(self.refusal(format!("it has {reason}"))),
            Reason::FreeText => Err(self.refusal(format!(
                "a label is longer than the limit of {} bytes",
                limits::LABEL_BYTES
            ))),
            _ => Err(self.refusal(format!(
                "it has more than the limit of {} labels; a minimum count pools the rare ones",
                limits::LABELS
            ))),
        }
    }

    fn numbers(&self, meaning: Meaning) -> Verdict {
        let (meaning, measure) = match (self.stated, meaning) {
            // One batch may have been read, which says nothing of the rest.
            (_, meaning) if self.method == Method::Moments => (meaning, Measure::Continuous),
            (Some(Kind::Continuous), _) => (Meaning::Number, Measure::Continuous),
            (Some(Kind::Integer), _) => (Meaning::Integer, Measure::Integer),
            (_, Meaning::Number) if self.whole => (Meaning::Integer, Measure::Detected),
            (_, Meaning::DateTime) if self.whole => (Meaning::Date, Measure::Detected),
            (_, Meaning::Date) if !self.whole => (Meaning::DateTime, Measure::Detected),
            (_, meaning) => (meaning, Measure::Detected),
        };
        Verdict::Modelled(meaning, measure)
    }

    fn labels(&mut self, min_count: u64) -> Verdict {
        let mut labels: Vec<_> = self.counts.drain().map(|(_, counted)| counted).collect();
        if !self.wanted
            && let Some(reason) = identifiers::among_labels(self.name, &labels)
        {
            return Verdict::SetAside(reason);
        }
        let is_rare =
            |(label, count): &mut (String, u64)| *count < min_count || label == POOLED_LABEL;
        let pooled: u64 = labels.extract_if(.., is_rare).map(|(_, count)| count).sum();
        labels.extend((pooled > 0).then(|| (POOLED_LABEL.to_owned(), pooled)));
        labels.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| key(&a.0).cmp(&key(&b.0))));
        match labels.len() {
            0 => Verdict::SetAside(Reason::Empty),
            count if count > if self.wanted { limits::LABELS } else { MOST_LABELS_UNASKED } => {
                Verdict::SetAside(Reason::ManyLabels)
            }
            count => {
                let labels = labels.into_iter().map(|(label, _)| label).collect();
                Verdict::Modelled(Meaning::Labels(labels), Measure::Labels(count))
            }
        }
    }

    fn refusal(&self, cause: String) -> Error {
        Error::Column { column: self.name.to_owned(), cause }
    }
}

/// Two labels that differ only in letter case, letter width or a final full stop.
pub(super) fn look_alikes(labels: &[String]) -> Option<(&String, &String)> {
    let mut seen = HashMap::new();
    labels.iter().find_map(|label| {
        let loose = label.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
        Some((seen.insert(loose, label)?, label))
    })
}

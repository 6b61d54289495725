//! Deciding what each column is, from the options and one look at the rows.

mod identifiers;
mod profile;

use std::ops::ControlFlow;

use polydens_dist::mixture::Labels;
use polydens_estimate::Measure;

use self::profile::Profile;
use super::setup::by_column;
use crate::distribution::Distribution;
use crate::error::quoted;
use crate::{
    Error, Kind, Meaning, Method, Model, Options, Reason, Report, Result, SetAside, Source, limits,
};

/// The columns to model, and those that were passed over.
#[derive(Debug, Default)]
pub(super) struct Kinds {
    pub names: Vec<String>,
    pub meanings: Vec<Meaning>,
    pub measures: Vec<Measure>,
    pub set_aside: Vec<SetAside>,
    pub warnings: Vec<String>,
}

impl Kinds {
    /// Columns of plain numbers.
    pub fn numbers(names: Vec<String>) -> Self {
        let (meanings, measures) =
            names.iter().map(|_| (Meaning::Number, Measure::Continuous)).unzip();
        Self { names, meanings, measures, ..Self::default() }
    }

    /// Judges the columns `names`, reading no more rows than that takes.
    pub fn detect(
        source: &impl Source,
        names: &[String],
        options: &Options,
        method: Method,
    ) -> Result<Self> {
        if names.len() > limits::COLUMNS {
            return Err(Error::Data(format!(
                "there are {} columns to model, and the limit is {}; choose among them",
                names.len(),
                limits::COLUMNS
            )));
        }
        let stated = by_column(names, &options.kinds, "a kind")?;
        let profile = |(j, kind): (usize, Option<Kind>)| {
            let name = &names[j];
            let mut asked = options.columns.iter().flatten().chain(&options.response);
            let wanted = kind.is_some()
                || asked.any(|asked| asked == name)
                || options.bounds.iter().any(|(bounded, _)| bounded == name);
            Profile::new(name, kind, wanted, method)
        };
        let mut profiles =
            stated.into_iter().enumerate().map(profile).collect::<Result<Vec<_>>>()?;

        let read: Vec<String> = names.iter().chain(&options.weights).cloned().collect();
        let mut passed = 0;
        source.scan(&read, &mut |batch| {
            let weights = options.weights.as_ref().and_then(|name| batch.column(name));
            for (name, profile) in names.iter().zip(&mut profiles) {
                profile.add(batch.needed(name)?, weights, passed, names.len() == 1)?;
            }
            passed += batch.len() as u64;
            let settled = profiles.iter().all(Profile::is_settled);
            Ok(if settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;

        let mut kinds = Self::default();
        let whole = names.iter().zip(&profiles).filter(|(_, profile)| profile.loses_wholeness());
        let whole: Vec<String> = whole.map(|(name, _)| name.clone()).collect();
        if !whole.is_empty() {
            kinds.warnings.push(format!(
                "a bare series takes the whole numbers in {} as continuous, so samples have fractions",
                quoted(&whole)
            ));
        }
        for (name, profile) in names.iter().cloned().zip(profiles) {
            match profile.finish(options.min_count.unwrap_or(1), passed)? {
                Verdict::Modelled(meaning, measure) => kinds.push(name, meaning, measure),
                Verdict::SetAside(reason) => kinds.set_aside.push(SetAside { name, reason }),
            }
        }
        if kinds.names.is_empty() {
            let reasons: String = kinds.set_aside.iter().map(|why| format!("; {why}")).collect();
            return Err(Error::Data(format!("there is no column to model{reasons}")));
        }
        Ok(kinds)
    }

    /// The model of these columns.
    pub fn model(&self, distribution: Distribution, report: Report) -> Model {
        let (set_aside, warnings) =
            (self.set_aside.clone(), [&self.warnings[..], &report.warnings].concat());
        let report = Report { set_aside, warnings, ..report };
        Model::new(self.names.clone(), self.meanings.clone(), distribution, report)
    }

    fn push(&mut self, name: String, meaning: Meaning, measure: Measure) {
        if let Some((first, second)) = meaning.labels().and_then(profile::look_alikes) {
            self.warnings.push(format!(
                "column {name:?} has both {first:?} and {second:?}, which count as two labels"
            ));
        }
        if matches!(measure, Measure::Labels(count) if count > Labels::MAX_CLASSES) {
            self.warnings.push(format!(
                "in column {name:?} only the {} commonest labels each have their own relation to the \
                 other columns; the rest share one",
                Labels::MAX_CLASSES - 1
            ));
        }
        self.names.push(name);
        self.meanings.push(meaning);
        self.measures.push(measure);
    }
}

/// What becomes of one column.
enum Verdict {
    Modelled(Meaning, Measure),
    SetAside(Reason),
}

//! Turning options, which go by name, into settings for each modelled column.

use polydens_basis::{Axis, IndexSet};
use polydens_estimate::{Choice, Support, Survey, Terms};

use super::UsableRows;
use super::kinds::Kinds;
use super::options::forbid;
use crate::error::{locate, repeated};
use crate::table::calendar::DAY;
use crate::{Degree, Error, Meaning, Method, Options, Result, Source};

/// All that is settled before the estimator sees a row.
#[derive(Debug)]
pub(super) struct Setup {
    pub kinds: Kinds,
    pub supports: Vec<Support>,
    pub choices: Vec<Choice>,
    /// The axes that need nothing from the data.
    given: Vec<Option<Axis>>,
    pub fixed: Option<Terms>,
    degree: Option<Degree>,
}

impl Setup {
    pub fn for_source(source: &impl Source, options: &Options, method: Method) -> Result<Self> {
        let candidates = source.candidates();
        let mut named = options
            .columns
            .iter()
            .flatten()
            .chain(&options.response)
            .chain(options.kinds.iter().map(|(name, _)| name))
            .chain(&options.drop)
            .chain(&options.weights);
        if let Some(column) = named.find(|name| !source.has_column(name)) {
            return Err(Error::UnknownColumn { column: column.clone(), known: candidates });
        }
        if let Some(name) = repeated(options.columns.iter().flatten().chain(&options.weights)) {
            return Err(Error::Usage(format!(
                "column {name:?} is named twice, to model or as the weights"
            )));
        }
        let mut names = options.columns.clone().unwrap_or(candidates);
        names.extend(options.response.clone().filter(|response| !names.contains(response)));
        names.retain(|name| !options.drop.contains(name) && options.weights.as_ref() != Some(name));
        if names.is_empty() {
            return Err(Error::Data("there is no column to model, or no rows".into()));
        }
        Self::new(Kinds::detect(source, &names, options, method)?, options, !options.signed)
    }

    pub fn for_sketch(source: &impl Source, options: &Options) -> Result<Self> {
        options.check_moments()?;
        forbid("a sketch", "splits", options.splits.is_some())?;
        Self::for_source(source, options, Method::Moments)
    }

    pub fn new(kinds: Kinds, options: &Options, warp: bool) -> Result<Self> {
        let names = &kinds.names;
        // Known moments come here with their number of columns unchecked.
        IndexSet::new(Degree::Tensor, &vec![0; names.len()])
            .map_err(|cause| Error::Data(cause.to_string()))?;
        let bounds = by_column(names, &options.bounds, "bounds")?;
        let references = by_column(names, &options.references, "references")?;
        let (mut supports, mut choices, mut given) = (Vec::new(), Vec::new(), Vec::new());
        for (j, (bounds, reference)) in bounds.into_iter().zip(references).enumerate() {
            let name = &names[j];
            let mut support = match (bounds, &kinds.meanings[j]) {
                (Some(_), Meaning::Labels(_)) => {
                    return Err(Error::Usage(format!(
                        "column {name:?} holds labels, which have no bounds"
                    )));
                }
                (Some(bounds), meaning) => bounds.in_units_of(name, meaning)?,
                (None, Meaning::Time) => (0.0, DAY),
                (None, _) => (f64::NEG_INFINITY, f64::INFINITY),
            };
            let choice =
                reference.map_or(Choice::default_for(support, warp), |named| named.choice());
            if matches!(choice, Choice::Gamma(_)) && support.0.is_infinite() {
                support.0 = 0.0;
            }
            given.push(
                choice
                    .given(support)
                    .map_err(|cause| Error::Usage(format!("column {name:?}: {cause}")))?,
            );
            supports.push(support);
            choices.push(choice);
        }
        let fixed = fixed_terms(options, names.len())?;
        Ok(Self { kinds, supports, choices, given, fixed, degree: options.degree })
    }

    pub fn rows<'a, S: Source>(
        &'a self,
        source: &'a S,
        options: &'a Options,
    ) -> Result<UsableRows<'a, S>> {
        UsableRows::new(
            source,
            &self.kinds.names,
            &self.kinds.meanings,
            self.supports.clone(),
            options.weights.as_deref(),
        )
    }

    /// Whether some reference has to be fitted.
    pub fn needs_survey(&self) -> bool {
        self.given.iter().any(Option::is_none)
    }

    /// The axes and terms, with what the options left open taken from `survey`.
    pub fn fitted(&self, survey: &Survey) -> Result<(Vec<Axis>, Terms)> {
        let axes = self.axes(|j| self.choices[j].fit_to_rows(self.supports[j], survey, j))?;
        let mut terms = self.fixed.clone().unwrap_or_else(|| Terms::suited_to(&axes, self.degree));
        if let Terms::Select { ceiling, .. } = &mut terms {
            // Given references keep their ceiling, so that separate sketches of them merge.
            for (j, ceiling) in
                ceiling.iter_mut().enumerate().filter(|&(j, _)| self.given[j].is_none())
            {
                *ceiling = survey.distinct_values(j).saturating_sub(1).clamp(1, *ceiling);
            }
        }
        Ok((axes, terms))
    }

    /// Each column's axis as `fit` makes it, with any failure under the column's name.
    pub fn axes(
        &self,
        fit: impl Fn(usize) -> Result<Axis, polydens_estimate::Error>,
    ) -> Result<Vec<Axis>> {
        let named = |(j, name): (usize, &String)| {
            fit(j).map_err(|cause| Error::Column { column: name.clone(), cause: cause.to_string() })
        };
        self.kinds.names.iter().enumerate().map(named).collect()
    }

    /// An estimator's error, under the name of any column that it is about.
    pub fn name_column(&self, error: polydens_estimate::Error) -> Error {
        match error {
            polydens_estimate::Error::Unwarpable(j) | polydens_estimate::Error::NoValue(j) => {
                Error::Column { column: self.kinds.names[j].clone(), cause: error.to_string() }
            }
            other => other.into(),
        }
    }
}

/// The terms that `options` fix, if they do, checked against the limits.
pub(super) fn fixed_terms(options: &Options, columns: usize) -> Result<Option<Terms>> {
    let degree = options.degree.unwrap_or(if options.is_bayesian() {
        Degree::Total
    } else {
        Degree::Tensor
    });
    let terms = match (&options.terms, options.order.as_deref()) {
        (None, None) => return Ok(None),
        (Some(terms), None) if options.degree.is_none() => {
            Terms::Listed(IndexSet::explicit(columns, terms).map_err(Error::usage)?)
        }
        (Some(_), _) => return Err(Error::usage("listed terms take no order or degree")),
        (None, Some(&[order])) => Terms::Fixed { degree, orders: vec![order; columns] },
        (None, Some(orders)) if orders.len() == columns => {
            Terms::Fixed { degree, orders: orders.to_vec() }
        }
        (None, Some(orders)) => {
            let count = orders.len();
            return Err(Error::Usage(format!(
                "there are {count} orders for {columns} columns: give one, or one for each"
            )));
        }
    };
    terms.index_set(columns)?;
    Ok(Some(terms))
}

/// Each column's own among the `settings`, which a message calls `what`.
pub(super) fn by_column<T: Clone>(
    names: &[String],
    settings: &[(String, T)],
    what: &str,
) -> Result<Vec<Option<T>>> {
    let mut found = vec![None; names.len()];
    for (name, setting) in settings {
        if found[locate(name, names)?].replace(setting.clone()).is_some() {
            return Err(Error::Usage(format!("column {name:?} is given {what} twice")));
        }
    }
    Ok(found)
}

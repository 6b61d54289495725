//! What every query names: the model, the columns it is about and the conditions.

use anyhow::{Result, bail};
use polydens::{Meaning, Model, PosteriorReport, Query, Tally, did_you_mean};

use super::shape::column_name;
use crate::input::Input;
use crate::messages::{WrongCall, note};
use crate::table::{Layout, Reading};

#[derive(clap::Args)]
pub struct Question {
    /// A model made by `fit`
    pub model: Input,

    /// The columns asked about [default: all that are not given]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    of: Vec<String>,

    /// The conditions: a column's name takes its value from each row, and NAME=VALUE fixes it
    /// at a number, a label or a date such as 2021-03-04
    #[arg(long, value_name = "C,D=VALUE", value_delimiter = ',')]
    given: Vec<String>,

    #[command(flatten)]
    pub reading: Reading,
}

impl Question {
    pub fn load_model(&self, table: Option<&Input>) -> Result<Model> {
        Input::check_distinct(table.into_iter().chain([&self.model]))?;
        let model = self.model.load(Model::from_json)?;
        if model.posterior().is_some_and(|posterior| !posterior.converged) {
            note(PosteriorReport::NOT_CONVERGED);
        }
        Ok(model)
    }

    /// The query, with the conditions of `--given` and no others.
    pub fn query(&self, model: &Model) -> Result<Query> {
        let is_column = |name: &str| model.meaning(name.trim()).is_some();
        let (mut columns, mut values) = (Vec::new(), Vec::<(&str, String)>::new());
        let mut in_label = false;
        for condition in &self.given {
            // A name and a label may both hold `=`, and a label may hold commas.
            let mut splits = condition
                .match_indices('=')
                .map(|(at, _)| (condition[..at].trim(), &condition[at + 1..]));
            let fixed = splits.clone().find(|(name, _)| is_column(name)).or_else(|| splits.next());
            match (fixed, values.last_mut()) {
                (Some((name, value)), _) if !is_column(condition) => {
                    values.push((name, value.into()))
                }
                (None, Some((name, label)))
                    if in_label && continues(model, name, label, condition) =>
                {
                    label.extend([",", condition]);
                    continue;
                }
                _ => columns.push(condition.trim()),
            }
            in_label = fixed.is_some();
        }
        let values = values.iter().map(|(name, value)| (name, value.as_str()));
        self.about(model.query().given_columns(columns)?.given(values)?)
    }

    /// The query, which without `--given` is conditional on the other columns that `points` has.
    pub fn query_given_present(&self, model: &Model, points: &Layout) -> Result<Query> {
        if !self.given.is_empty() || model.response().is_some() {
            return self.query(model);
        }
        let others = model.columns().iter().filter(|name| !self.of.contains(name));
        let (given, absent): (Vec<_>, Vec<_>) =
            others.cloned().partition(|name| points.has_column(name));
        if given.len() == model.columns().len() {
            bail!(WrongCall(
                "POINTS has all the model's columns; choose among them with --of".into()
            ));
        }
        let query = self.about(model.query().given_columns(&given)?)?;
        if given.is_empty() {
            note("conditioning on nothing: POINTS has none of the model's other columns");
        } else {
            note(format_args!("conditioning on {}", given.join(", ")));
        }
        // A misspelt header would otherwise drop a condition unnoticed.
        let is_used = |header: &&str| {
            let place = points.position(header).ok();
            model.columns().iter().any(|name| points.position(name).ok() == place)
        };
        for header in points.names().filter(|header| !is_used(header)) {
            let hint = did_you_mean(header, &absent);
            if !hint.is_empty() {
                note(format_args!("the model has no column {header:?}{hint}"));
            }
        }
        Ok(query)
    }

    fn about(&self, query: Query) -> Result<Query> {
        Ok(if self.of.is_empty() { query } else { query.of(&self.of)? })
    }
}

/// Whether `piece`, after a comma, goes on with `start` towards a label of the column `name`.
fn continues(model: &Model, name: &str, start: &str, piece: &str) -> bool {
    let (labels, joined) =
        (model.meaning(name).and_then(Meaning::labels), format!("{start},{piece}"));
    labels.is_some_and(|labels| labels.iter().any(|label| label.starts_with(joined.trim())))
}

/// Says how many rows had gaps or unknown labels, or lay where the model has no density.
pub fn report_tally(tally: Tally) {
    tally.to_string().lines().for_each(note);
}

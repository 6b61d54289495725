//! What every query names: the model, the columns it is about and the conditions.

use anyhow::{Result, bail};
use polydens::{Model, Query};

use super::shape::column_name;
use crate::input::{Input, Reading};
use crate::messages::{WrongCall, note};

#[derive(clap::Args)]
pub struct Question {
    /// A model made by `fit`
    pub model: Input,

    /// The columns asked about [default: all that are not given]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    of: Vec<String>,

    /// The conditions: a column's name takes its value from each row, and NAME=VALUE fixes it
    #[arg(long, value_name = "C,D=VALUE", value_delimiter = ',', value_parser = column_name)]
    given: Vec<String>,

    #[command(flatten)]
    pub reading: Reading,
}

impl Question {
    pub fn load_model(&self, table: Option<&Input>) -> Result<Model> {
        Input::check_distinct(table.into_iter().chain([&self.model]))?;
        self.model.load(Model::from_json)
    }

    /// The query, with the conditions of `--given` and no others.
    pub fn query(&self, model: &Model) -> Result<Query> {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        for condition in &self.given {
            match condition.rsplit_once('=') {
                Some((name, value)) if !model.columns().contains(condition) => {
                    values.push((name.trim(), fixed_value(condition, value)?));
                }
                _ => columns.push(condition.as_str()),
            }
        }
        self.about(model.query().given_columns(columns)?.given(values)?)
    }

    /// The query, which without `--given` is conditional on the other columns that are `present`.
    pub fn query_given_present(
        &self,
        model: &Model,
        present: impl Fn(&str) -> bool,
    ) -> Result<Query> {
        if !self.given.is_empty() || model.response().is_some() {
            return self.query(model);
        }
        let others = model.columns().iter().filter(|name| !self.of.contains(name));
        let given: Vec<_> = others.map(String::as_str).filter(|name| present(name)).collect();
        if given.len() == model.columns().len() {
            bail!(WrongCall(
                "POINTS has all the model's columns; choose among them with --of".into()
            ));
        }
        let query = self.about(model.query().given_columns(given.iter().copied())?)?;
        if given.is_empty() {
            note("conditioning on nothing: POINTS has none of the model's other columns");
        } else {
            note(format_args!("conditioning on {}", given.join(", ")));
        }
        Ok(query)
    }

    fn about(&self, query: Query) -> Result<Query> {
        Ok(if self.of.is_empty() { query } else { query.of(&self.of)? })
    }
}

fn fixed_value(condition: &str, value: &str) -> Result<f64, WrongCall> {
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number
        .ok_or_else(|| WrongCall(format!("--given {condition}: {value:?} is not a finite number")))
}

/// Says how many rows had gaps, or lay where the model has no density.
pub fn report_tally(query: &Query) {
    query.tally().to_string().lines().for_each(note);
}

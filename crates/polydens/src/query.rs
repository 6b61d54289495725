//! Questions to a model: which columns they are about, and which they are given.

mod answers;
mod draws;
mod fill;
mod impute;
mod plans;
mod points;
mod posterior;
mod sampler;
mod tally;
mod tasks;
mod unusual;

pub use self::draws::Draws;
pub use self::impute::Imputer;
pub(crate) use self::plans::Plans;
pub use self::sampler::Sampler;
use self::tally::Counters;
pub use self::tally::Tally;
pub use self::unusual::{Screen, Surprise, Unusual};
use crate::error::locate;
use crate::{Column, Error, Model, Result};

/// A value to condition on.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number, a date in its column's units, or a label that is spelt as a number.
    Number(f64),
    /// A label, a date or time in ISO 8601, or a number as text.
    Text(String),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A question about some of a model's columns, given others. The rest are integrated out.
///
/// A gap in a row is integrated out too, whether its column is asked about or given. A given value
/// outside the bounds counts as the nearest bound. A label that the model has never seen has a
/// small reserved probability, and as a condition is a gap. [`tally`](Self::tally) counts such rows.
#[derive(Debug)]
pub struct Query {
    model: Model,
    /// The columns that were named as the subject; with none, it is all that are not given.
    named: Option<Vec<usize>>,
    roles: Vec<Role>,
    /// Whether a fixed value is a label that the model does not have.
    fixes_unseen: bool,
    counters: Counters,
}

/// Where a column's value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Free,
    GivenByRow,
    Fixed(f64),
}

impl Query {
    pub(crate) fn new(model: Model) -> Self {
        let response = model.distribution().response();
        let role = |column| {
            if response.is_some_and(|response| response != column) {
                Role::GivenByRow
            } else {
                Role::Free
            }
        };
        let roles = (0..model.columns().len()).map(role).collect();
        Self { model, named: None, roles, fixes_unseen: false, counters: Counters::default() }
    }

    /// The query about `of` given each row's `given`, whatever the model's response is.
    fn between(model: &Model, mut of: Vec<usize>, given: impl IntoIterator<Item = usize>) -> Self {
        let mut roles = vec![Role::Free; model.columns().len()];
        given.into_iter().for_each(|column| roles[column] = Role::GivenByRow);
        of.sort_unstable();
        Self { named: Some(of), roles, ..Self::new(model.clone()) }
    }

    /// Makes the query about these columns, in place of all that are not given.
    ///
    /// # Errors
    ///
    /// If a name is not the model's, or is given too.
    pub fn of(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        self.named = Some(Vec::new());
        for name in names {
            let column = self.unused(name.as_ref(), true)?;
            let named = self.named.get_or_insert_default();
            named.insert(named.partition_point(|&other| other < column), column);
        }
        Ok(self)
    }

    /// Conditions on each row's own values in these columns.
    ///
    /// # Errors
    ///
    /// If a name is not the model's, or is in the query already.
    pub fn given_columns(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        for name in names {
            let column = self.unused(name.as_ref(), false)?;
            self.roles[column] = Role::GivenByRow;
        }
        Ok(self)
    }

    /// Conditions every row on these values.
    ///
    /// # Errors
    ///
    /// As [`given_columns`](Self::given_columns), or if a value is not finite, is out of bounds,
    /// or is text that its column cannot hold.
    pub fn given(
        mut self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Value>)>,
    ) -> Result<Self> {
        for (name, value) in values {
            let (name, column) = (name.as_ref(), self.unused(name.as_ref(), false)?);
            let value = self.encode(column, value.into())?;
            let (low, high) = self.model.support(column);
            if !(low..=high).contains(&value) {
                let (low, high) = self.model.bounds(name).unwrap_or((low, high));
                return Err(Error::Usage(format!(
                    "column {name:?} is given {value:?}, but needs a finite value in [{low:?}, {high:?}]"
                )));
            }
            let is_unseen = self.model.meanings()[column].labels().is_some() && value == high;
            self.roles[column] = Role::Fixed(if is_unseen { f64::NAN } else { value });
        }
        Ok(self)
    }

    /// The columns that the query is about, in the model's order.
    pub fn target_columns(&self) -> Vec<&str> {
        self.names(self.targets())
    }

    /// The given columns that are read from each row, in the model's order.
    pub fn point_columns(&self) -> Vec<&str> {
        self.names(self.given_by_row())
    }

    /// The unusual rows among all that this query has answered.
    pub fn tally(&self) -> Tally {
        self.counters.read()
    }

    /// A given value in the terms of its column.
    fn encode(&mut self, column: usize, value: Value) -> Result<f64> {
        let (name, meaning) = (&self.model.columns()[column], &self.model.meanings()[column]);
        let cell = match value {
            Value::Text(text) if meaning.labels().is_none() => {
                return meaning.parse(&text).ok_or_else(|| {
                    let form = if meaning.is_temporal() { " in ISO 8601" } else { "" };
                    let wanted = meaning.plural();
                    Error::Usage(format!(
                        "column {name:?} is given {text:?}, but holds {wanted}{form}"
                    ))
                });
            }
            Value::Text(text) => Column::labels([Some(text)]),
            Value::Number(number) => Column::from(vec![number]),
        };
        let encoded = cell.encode(name, meaning)?;
        self.fixes_unseen |= !encoded.unseen.is_empty();
        Ok(encoded.values[0])
    }

    /// The column of this name, if it can become a subject or else a condition.
    fn unused(&self, name: &str, as_subject: bool) -> Result<usize> {
        let column = locate(name, self.model.columns())?;
        let response = self.model.response();
        if let Some(response) = response.filter(|&response| (response == name) != as_subject) {
            return Err(Error::Usage(format!(
                "this model is of {response:?} given all its other columns, and so is every query"
            )));
        }
        let open = if response.is_some() && !as_subject { Role::GivenByRow } else { Role::Free };
        if self.roles[column] != open || self.named.iter().flatten().any(|&named| named == column) {
            return Err(Error::Usage(format!("column {name:?} is named twice in the query")));
        }
        Ok(column)
    }

    fn targets(&self) -> Vec<usize> {
        self.named.clone().unwrap_or_else(|| self.with_role(|role| role == Role::Free))
    }

    fn given_by_row(&self) -> Vec<usize> {
        self.with_role(|role| role == Role::GivenByRow)
    }

    fn with_role(&self, test: impl Fn(Role) -> bool) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| test(self.roles[column])).collect()
    }

    fn names(&self, columns: Vec<usize>) -> Vec<&str> {
        columns.into_iter().map(|column| self.model.columns()[column].as_str()).collect()
    }
}

//! Questions to a model: which columns they are about, and which they are given.

mod answers;
mod draws;
mod plans;
mod sampler;
mod tally;
mod tasks;

pub use self::draws::Draws;
pub(crate) use self::plans::Plans;
pub use self::sampler::Sampler;
use self::tally::Counters;
pub use self::tally::Tally;
use crate::error::locate;
use crate::{Error, Model, Result};

/// A question about some of a model's columns, given others. The rest are integrated out.
///
/// A gap in a row is integrated out too, whether its column is asked about or given. A given value
/// outside the bounds counts as the nearest bound. [`tally`](Self::tally) counts such rows.
#[derive(Debug)]
pub struct Query {
    model: Model,
    /// The columns that were named as the subject; with none, it is all that are not given.
    named: Option<Vec<usize>>,
    roles: Vec<Role>,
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
        Self { model, named: None, roles, counters: Counters::default() }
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
            self.named.get_or_insert_default().push(column);
        }
        self.named.iter_mut().for_each(|named| named.sort_unstable());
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
    /// As [`given_columns`](Self::given_columns), or if a value is not finite or is out of bounds.
    pub fn given(
        mut self,
        values: impl IntoIterator<Item = (impl AsRef<str>, f64)>,
    ) -> Result<Self> {
        for (name, value) in values {
            let (name, column) = (name.as_ref(), self.unused(name.as_ref(), false)?);
            let (low, high) = self.model.distribution().support(column);
            if !(low..=high).contains(&value) {
                let show = |end: f64| if end.abs() == f64::MAX { end * f64::INFINITY } else { end };
                let allowed = format!("a finite value in [{:?}, {:?}]", show(low), show(high));
                return Err(Error::Usage(format!(
                    "column {name:?} is given {value:?}, but needs {allowed}"
                )));
            }
            self.roles[column] = Role::Fixed(value);
        }
        Ok(self)
    }

    /// The columns that the query is about, in the model's order.
    pub fn target_columns(&self) -> Vec<&str> {
        self.names(self.targets())
    }

    /// The given columns that are read from each row, in the model's order.
    pub fn point_columns(&self) -> Vec<&str> {
        self.names(self.with_role(|role| role == Role::GivenByRow))
    }

    /// The unusual rows among all that this query has answered.
    pub fn tally(&self) -> Tally {
        self.counters.read()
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

    fn with_role(&self, test: impl Fn(Role) -> bool) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| test(self.roles[column])).collect()
    }

    fn names(&self, columns: Vec<usize>) -> Vec<&str> {
        columns.into_iter().map(|column| self.model.columns()[column].as_str()).collect()
    }
}

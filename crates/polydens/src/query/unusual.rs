//! How unusual each row is, and which of its cells is the cause.

mod glance;
mod rank;
mod surprise;

use self::glance::{Marginal, OUTLINE};
use self::rank::Ranking;
use super::points::Points;
use super::{Query, Role, cells};
use crate::{Result, Table};

/// Below this `p`, the cells of a row are compared by their exact tails.
const RARE: f64 = 0.02;

/// How unusual one row is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unusual {
    /// The share of the model's own rows that are no likelier, on the columns that this row has.
    pub p: f64,
    /// The most surprising cell given the others, unless the row has only gaps. Where `p` is 0.02
    /// or more no cell stands out much, and the choice among them is rough.
    pub cell: Option<Surprise>,
}

/// A cell that does not go with the rest of its row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surprise {
    /// Its position among the model's [`columns`](crate::Model::columns).
    pub column: usize,
    /// Its median or likeliest label given the other cells, under the column's
    /// [meaning](crate::Model::meanings).
    pub expected: f64,
}

/// Compares rows with a model's own draws, which it keeps from one batch to the next.
#[derive(Debug)]
pub struct Screen<'q> {
    query: &'q Query,
    ranking: Ranking<'q>,
    /// The columns asked about, each with its marginal unless it holds labels.
    targets: Vec<(usize, Option<Marginal>)>,
}

impl Query {
    /// Prepares to judge rows on the columns asked about, against draws made with `seed`.
    ///
    /// # Errors
    ///
    /// If the query is about no column.
    pub fn screen(&self, seed: u64) -> Result<Screen<'_>> {
        self.check_subject()?;
        let (model, columns) = (&self.model, self.targets());
        let blank = Points { columns: vec![None; self.roles.len()], rows: OUTLINE };
        let draws = Self::between(model, columns.clone(), []).draw_at(&blank, &columns, seed, 0)?;
        let target = |(column, draws): (usize, Vec<f64>)| {
            let is_ordered = model.meanings()[column].labels().is_none();
            Ok((column, is_ordered.then(|| Marginal::new(model, column, draws)).transpose()?))
        };
        let targets = columns.into_iter().zip(draws).map(target).collect::<Result<_>>()?;
        Ok(Screen { query: self, ranking: Ranking::new(self, seed), targets })
    }
}

impl Screen<'_> {
    /// How unusual each row is. A row's answer does not depend on the other rows.
    ///
    /// # Errors
    ///
    /// As [`Query::log_pdf`].
    pub fn unusual(&self, rows: &Table<'_>) -> Result<Vec<Unusual>> {
        let (query, model, targets) = (self.query, &self.query.model, self.query.targets());
        let mut points = query.read(rows, &targets)?;
        let shares = self.ranking.shares(&points)?;
        for (column, role) in points.columns.iter_mut().zip(&query.roles) {
            if let Role::Fixed(value) = *role {
                *column = Some(vec![value; rows.len()].into());
            }
        }

        let mut worst = vec![None; rows.len()];
        let (rare, ordinary): (Vec<_>, Vec<_>) =
            (0..rows.len()).partition(|&row| shares[row] < RARE);
        for (rows, is_rare) in [(rare, true), (ordinary, false)] {
            let columns = self.most_surprising(&points.take(&rows), is_rare)?;
            rows.into_iter().zip(columns).for_each(|(row, column)| worst[row] = column);
        }
        let mut answers: Vec<_> = shares.into_iter().map(|p| Unusual { p, cell: None }).collect();
        for column in targets {
            let blamed: Vec<_> =
                (0..rows.len()).filter(|&row| worst[row] == Some(column)).collect();
            let expected = cells::expected(model, column, &points.take(&blamed))?;
            for (row, expected) in blamed.into_iter().zip(expected) {
                answers[row].cell = Some(Surprise { column, expected });
            }
        }
        Ok(answers)
    }

    /// The column of each row's most surprising cell.
    fn most_surprising(&self, points: &Points<'_>, are_rare: bool) -> Result<Vec<Option<usize>>> {
        let (model, has_choice) = (&self.query.model, self.targets.len() > 1);
        let others = match (has_choice, are_rare) {
            (false, _) => points.clone(),
            (true, true) => self.without_far_values(points),
            // Integrating gaps out, again for every value that is tried, is too slow for all rows.
            (true, false) => self.completed(points)?,
        };
        let mut worst = vec![(None, f64::NEG_INFINITY); points.rows];
        for (column, marginal) in &self.targets {
            let seen = points.rows_where(*column, |value| !value.is_nan());
            let mut judged = others.take(&seen);
            judged.columns[*column] =
                Some(seen.iter().map(|&row| points.column(*column)[row]).collect());
            let sizes = match marginal {
                _ if !has_choice => vec![0.0; seen.len()],
                Some(marginal) if !are_rare => marginal.surprises(model, &judged)?,
                _ => surprise::of(model, *column, &judged)?,
            };
            for (row, size) in seen.into_iter().zip(sizes) {
                if worst[row].0.is_none() || size > worst[row].1 {
                    worst[row] = (Some(*column), size);
                }
            }
        }
        Ok(worst.into_iter().map(|(column, _)| column).collect())
    }

    /// The rows with a gap for each far value, given which any other cell would look surprising.
    fn without_far_values<'p>(&self, points: &Points<'p>) -> Points<'p> {
        let mut near = points.clone();
        for (column, marginal) in &self.targets {
            if let (Some(values), Some(marginal)) = (&mut near.columns[*column], marginal) {
                let far = values.to_mut().iter_mut().filter(|value| marginal.is_far(**value));
                far.for_each(|value| *value = f64::NAN);
            }
        }
        near
    }

    /// The rows with each gap's expected value in it.
    fn completed<'p>(&self, points: &Points<'p>) -> Result<Points<'p>> {
        let mut completed = points.clone();
        for column in points.present() {
            let gaps = points.rows_where(column, f64::is_nan);
            let fills = cells::expected(&self.query.model, column, &points.take(&gaps))?;
            let mut values = points.column(column).to_vec();
            gaps.into_iter().zip(fills).for_each(|(row, fill)| values[row] = fill);
            completed.columns[column] = Some(values.into());
        }
        Ok(completed)
    }
}

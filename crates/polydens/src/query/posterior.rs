//! Putting a question to each draw of a Bayesian model.

use super::tasks::for_each_chunk;
use super::{Counters, Query};
use crate::{Error, Model, Result};

impl Query {
    /// The same query to each of the model's [draws](Model::draws).
    ///
    /// # Errors
    ///
    /// If the model is not Bayesian.
    pub fn split(&self) -> Result<Vec<Self>> {
        let to = |model: &Model| {
            let (named, roles, counters) =
                (self.named.clone(), self.roles.clone(), Counters::default());
            Self { model: model.clone(), named, roles, counters, ..*self }
        };
        Ok(self.model.draws()?.iter().map(to).collect())
    }

    /// What `answer` gives for each of those queries, on any thread.
    ///
    /// # Errors
    ///
    /// If the model is not Bayesian, or `answer` fails.
    pub fn per_draw<T: Send>(&self, answer: impl Fn(&Self) -> Result<T> + Sync) -> Result<Vec<T>> {
        let queries = self.split()?;
        let mut answers: Vec<Option<Result<T>>> = queries.iter().map(|_| None).collect();
        for_each_chunk(&mut answers, 1, |(index, slot)| {
            slot[0] = Some(answer(&queries[index]));
            Ok(())
        })?;
        answers.into_iter().flatten().collect()
    }

    /// For each number that `answer` gives, the central credible interval of this `level`.
    ///
    /// # Errors
    ///
    /// As [`per_draw`](Self::per_draw), if the level is not strictly between 0 and 1, or if the
    /// answers differ in length.
    ///
    /// ```
    /// use polydens::{Method, Options, Table};
    ///
    /// let x: Vec<f64> = (0..200).map(|i| f64::from(i).sin()).collect();
    /// let y: Vec<f64> = (0..200).map(|i| f64::from(i).sin() + f64::from(i * i).cos()).collect();
    /// let (method, response) = (Some(Method::Bayes), Some("y".into()));
    /// let options = Options { method, response, ..Options::default() };
    /// let model = polydens::fit(&Table::new([("x", x), ("y", y)])?, &options)?;
    ///
    /// let (query, rows) = (model.query(), Table::new([("x", vec![0.5]), ("y", vec![0.5])])?);
    /// let (lower, upper) = query.band(0.9, |draw| draw.cdf(&rows))?[0];
    /// assert!((lower..upper).contains(&query.cdf(&rows)?[0]) && upper - lower < 0.25);
    /// # Ok::<(), polydens::Error>(())
    /// ```
    pub fn band(
        &self,
        level: f64,
        answer: impl Fn(&Self) -> Result<Vec<f64>> + Sync,
    ) -> Result<Vec<(f64, f64)>> {
        if !(level > 0.0 && level < 1.0) {
            return Err(Error::Usage(format!(
                "the band is {level:?}, but must lie strictly between 0 and 1"
            )));
        }
        let answers = self.per_draw(answer)?;
        if answers.iter().any(|answer| answer.len() != answers[0].len()) {
            return Err(Error::usage("a band needs as many answers from each draw"));
        }
        // The limits are draws' own answers, so they stay on any grid that those lie on.
        let (mut values, count) = (Vec::new(), answers.len() as f64);
        let outside = ((0.5 * (1.0 - level) * (count + 1.0)).round() as usize).saturating_sub(1);
        let limits = |k: usize| {
            values.clear();
            values.extend(answers.iter().map(|answer| answer[k]));
            values.sort_unstable_by(f64::total_cmp);
            (values[outside], values[values.len() - 1 - outside])
        };
        Ok((0..answers[0].len()).map(limits).collect())
    }
}

//! The questions whose answer is some figures for each row.

use polydens::{Query, Result, Summary, Table};
use pyo3::prelude::*;

use crate::threads::Stop;

/// A question whose answer is some figures for each row.
#[derive(FromPyObject)]
pub enum Figures {
    Named(String),
    Quantiles(Vec<f64>),
}

/// Which of a posterior's answers are wanted, in place of their average.
#[derive(FromPyObject)]
pub enum Spread {
    EachDraw(#[expect(dead_code, reason = "any text asks for it")] String),
    Band(f64),
}

impl Figures {
    pub fn is_density(&self) -> bool {
        matches!(self, Self::Named(name) if name.ends_with("pdf"))
    }

    fn count(&self) -> usize {
        match self {
            Self::Quantiles(probabilities) => probabilities.len(),
            Self::Named(name) if name == "summary" => 4,
            Self::Named(_) => 1,
        }
    }

    /// The figures of the model, of each draw, or of a band.
    pub fn spread(
        &self,
        query: &Query,
        rows: &Table<'_>,
        spread: Option<&Spread>,
        stop: &Stop,
    ) -> Result<Vec<Vec<f64>>> {
        let answer = |query: &Query| {
            stop.check();
            self.answer(query, rows)
        };
        match spread {
            None => answer(query),
            Some(Spread::EachDraw(_)) => Ok(query.per_draw(answer)?.concat()),
            Some(&Spread::Band(level)) => {
                let limits = query.band(level, |draw| Ok(answer(draw)?.concat()))?;
                let (lower, upper): (Vec<_>, Vec<_>) = limits.into_iter().unzip();
                let (limits, len) = ([lower, upper].concat(), rows.len());
                Ok((0..2 * self.count()).map(|k| limits[k * len..][..len].to_vec()).collect())
            }
        }
    }

    fn answer(&self, query: &Query, rows: &Table<'_>) -> Result<Vec<Vec<f64>>> {
        match self {
            Self::Quantiles(probabilities) => query.quantiles(rows, probabilities),
            Self::Named(name) => match name.as_str() {
                "logpdf" => Ok(vec![query.log_pdf(rows)?]),
                "pdf" => Ok(vec![query.pdf(rows)?]),
                "cdf" => Ok(vec![query.cdf(rows)?]),
                "summary" => Ok(summary_figures(&query.summaries(rows)?)),
                _ => Err(polydens::Error::Usage(format!("there is no query {name:?}"))),
            },
        }
    }
}

/// The means, deviations, medians and modes.
pub fn summary_figures(summaries: &[Summary]) -> Vec<Vec<f64>> {
    let figures = |of: &Summary| [of.mean, of.sd, of.median, of.mode];
    (0..4).map(|k| summaries.iter().map(|summary| figures(summary)[k]).collect()).collect()
}

//! The questions whose answer is some figures for each row.

use polydens::{Query, Result, Summary, Table};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::value_error;
use crate::threads::Stop;

/// What is asked of each row. Python gives its name, or the quantiles' probabilities.
pub enum Figures {
    LogPdf,
    Pdf,
    Cdf,
    Summary,
    Quantiles(Vec<f64>),
}

impl FromPyObject<'_, '_> for Figures {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Ok(name) = object.cast::<PyString>() else {
            return object.extract().map(Self::Quantiles);
        };
        match name.to_str()? {
            "logpdf" => Ok(Self::LogPdf),
            "pdf" => Ok(Self::Pdf),
            "cdf" => Ok(Self::Cdf),
            "summary" => Ok(Self::Summary),
            name => Err(value_error(format!("there is no query {name:?}"))),
        }
    }
}

/// Which of a posterior's answers are wanted, in place of their average.
#[derive(FromPyObject)]
pub enum Spread {
    EachDraw(#[expect(dead_code, reason = "any text asks for it")] String),
    Band(f64),
}

impl Figures {
    pub fn is_density(&self) -> bool {
        matches!(self, Self::LogPdf | Self::Pdf)
    }

    fn count(&self) -> usize {
        match self {
            Self::Quantiles(probabilities) => probabilities.len(),
            Self::Summary => 4,
            Self::LogPdf | Self::Pdf | Self::Cdf => 1,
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
            Self::LogPdf => Ok(vec![query.log_pdf(rows)?]),
            Self::Pdf => Ok(vec![query.pdf(rows)?]),
            Self::Cdf => Ok(vec![query.cdf(rows)?]),
            Self::Summary => Ok(summary_figures(&query.summaries(rows)?)),
            Self::Quantiles(probabilities) => query.quantiles(rows, probabilities),
        }
    }
}

/// The means, deviations, medians and modes.
pub fn summary_figures(summaries: &[Summary]) -> Vec<Vec<f64>> {
    let figures = |of: &Summary| [of.mean, of.sd, of.median, of.mode];
    (0..4).map(|k| summaries.iter().map(|summary| figures(summary)[k]).collect()).collect()
}

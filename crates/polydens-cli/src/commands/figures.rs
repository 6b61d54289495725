//! Writing a query's figures for each row of POINTS: as they are, with bands, or draw by draw.

use anyhow::Result;
use polydens::{Meaning, Query, Table};

use super::points::Points;
use super::question::report_tally;
use crate::writer::{Field, Lines};

/// Each draw answers a whole batch before any is written, so batches are short.
const POSTERIOR_BATCH_ROWS: usize = 1024;

/// What is shown of a Bayesian model's uncertainty.
#[derive(clap::Args)]
pub struct Uncertainty {
    /// On a Bayesian model, add each figure's credible limits at this level, such as 0.9
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    band: Option<f64>,

    /// On a Bayesian model, give one row for each saved draw
    #[arg(long, conflicts_with = "band")]
    per_draw: bool,
}

/// A question whose answer for each row is some figures, and perhaps some text after them.
pub trait Figures: Sync {
    /// The answers for a table.
    type Answers: Send + Sync;

    /// Each figure's name and meaning.
    fn columns(&self) -> Vec<(&str, &Meaning)>;

    fn answer(&self, query: &Query, rows: &Table<'_>) -> polydens::Result<Self::Answers>;

    fn figure(answers: &Self::Answers, row: usize, column: usize) -> f64;

    fn text_fields(&self) -> Vec<Field> {
        Vec::new()
    }

    fn write_text(&self, _: &Self::Answers, _row: usize, _: &mut Lines) -> csv::Result<()> {
        Ok(())
    }
}

impl Uncertainty {
    /// Answers all the `points`, of which it reads the columns `asked`.
    pub fn write<F: Figures>(
        &self,
        figures: &F,
        query: &Query,
        mut points: Points,
        asked: &[&str],
    ) -> Result<()> {
        if self.per_draw || self.band.is_some() {
            points.batch_rows = POSTERIOR_BATCH_ROWS;
        }
        let (columns, mut passed) = (figures.columns(), 0);
        let write = |answers: &F::Answers, row: usize, line: &mut Lines| {
            for (k, (_, meaning)) in columns.iter().enumerate() {
                line.value(F::figure(answers, row, k), meaning)?;
            }
            figures.write_text(answers, row, line)
        };
        points.answer(asked, self.fields(figures), |batch, writer| {
            let rows = batch.table()?;
            // Asked even where it is not shown, as it counts the rows with gaps.
            let answers = figures.answer(query, &rows)?;
            if self.per_draw {
                let draws = query.per_draw(|draw| figures.answer(draw, &rows))?;
                writer.write_rows(batch.len() * draws.len(), |index, line| {
                    let (row, draw) = (index / draws.len(), index % draws.len());
                    line.texts(batch.cells(row))?;
                    line.value((draw + 1) as f64, &Meaning::Integer)?;
                    line.value((passed + row + 1) as f64, &Meaning::Integer)?;
                    write(&draws[draw], row, line)
                })?;
                passed += batch.len();
                return Ok(());
            }
            let width = columns.len();
            let by_row = |draw: &Query| {
                let answers = figures.answer(draw, &rows)?;
                Ok((0..rows.len() * width)
                    .map(|k| F::figure(&answers, k / width, k % width))
                    .collect())
            };
            let limits = self.band.map_or(Ok(Vec::new()), |level| query.band(level, by_row))?;
            writer.write_rows(batch.len(), |row, line| {
                line.texts(batch.cells(row))?;
                write(&answers, row, line)?;
                for (&(lower, upper), (_, meaning)) in limits.iter().skip(row * width).zip(&columns)
                {
                    line.value(lower, meaning)?;
                    line.value(upper, meaning)?;
                }
                Ok(())
            })
        })?;
        report_tally(query.tally());
        Ok(())
    }

    fn fields(&self, figures: &impl Figures) -> Vec<Field> {
        let columns = figures.columns();
        let counts = ["draw", "row"].into_iter().filter(|_| self.per_draw);
        let limits = columns.iter().filter(|_| self.band.is_some()).flat_map(|(name, meaning)| {
            ["lower", "upper"].map(|side| Field::new(format!("{name}_{side}"), meaning))
        });
        counts
            .map(|name| Field::new(name, &Meaning::Integer))
            .chain(columns.iter().map(|&(name, meaning)| Field::new(name, meaning)))
            .chain(figures.text_fields())
            .chain(limits)
            .collect()
    }
}

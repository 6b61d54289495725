//! `unusual`: how rare each row is, and the cell that makes it so.

use anyhow::Result;
use polydens::{Meaning, Surprise};

use super::points::{Delivery, Points};
use super::question::{Question, report_tally};
use crate::input::Input;
use crate::writer::Field;

#[derive(clap::Args)]
pub struct Unusual {
    #[command(flatten)]
    question: Question,

    /// The rows to judge
    #[arg(value_name = "DATA")]
    points: Input,

    /// The seed of the draws that the rows are compared with
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    delivery: Delivery,
}

impl Unusual {
    pub fn run(self) -> Result<()> {
        let (model, points) = Points::open(&self.question, Some(self.points), &self.delivery)?;
        let query = self.question.query(&model)?;
        let screen = query.screen(self.seed)?;
        let asked = [query.target_columns(), query.point_columns()].concat();
        let fields =
            vec![Field::new("p", &Meaning::Number), Field::text("column"), Field::text("expected")];
        points.answer(&asked, fields, |batch, writer| {
            let answers = screen.unusual(&batch.table()?)?;
            writer.write_rows(batch.len(), |row, line| {
                line.texts(batch.cells(row))?;
                line.number(answers[row].p)?;
                let Some(Surprise { column, expected, .. }) = answers[row].cell else {
                    return line.text("").and_then(|()| line.text(""));
                };
                line.label(&model.columns()[column])?;
                line.value(expected, &model.meanings()[column])
            })
        })?;
        report_tally(query.tally());
        Ok(())
    }
}

//! The POINTS of a query, streamed in batches, and the table of answers that goes with them.

use anyhow::{Context, Result, bail};
use polydens::{BATCH_ROWS, Model, Query};

use super::question::Question;
use crate::input::Input;
use crate::messages::WrongCall;
use crate::output::{Destination, Output};
use crate::table::{Batch, Parse, Rows};
use crate::writer::{Field, TableWriter};

/// How the answers are delivered.
#[derive(clap::Args)]
pub struct Delivery {
    /// Keep the columns of POINTS, to the left of the answers
    #[arg(long, requires = "points")]
    pub append: bool,

    #[command(flatten)]
    destination: Destination,
}

/// An open query table, or the lack of one, which is answered as a single row.
pub struct Points {
    table: Option<(Input, Rows)>,
    model: Model,
    /// The most rows that are answered at a time.
    pub batch_rows: usize,
    append: bool,
    output: Output,
}

impl Points {
    /// Loads the model, and opens the table and the output.
    pub fn open(
        question: &Question,
        input: Option<Input>,
        delivery: &Delivery,
    ) -> Result<(Model, Self)> {
        let model = question.load_model(input.as_ref())?;
        let append = delivery.append;
        let lost_if_replaced = input.iter().filter(|_| !append).chain([&question.model]);
        let output = delivery.destination.open(lost_if_replaced)?;
        let open = |input: Input| {
            let mut rows = input.rows(&question.reading)?;
            rows.layout_mut().match_spellings(model.columns());
            anyhow::Ok((input, rows))
        };
        let table = input.map(open).transpose()?;
        Ok((model.clone(), Self { table, model, batch_rows: BATCH_ROWS, append, output }))
    }

    /// The query of a command that, unless told otherwise, conditions on what the table has.
    pub fn conditional_query(&self, question: &Question, model: &Model) -> Result<Query> {
        match &self.table {
            Some((_, rows)) => question.query_given_present(model, rows.layout()),
            None => question.query(model),
        }
    }

    /// Reads the columns `asked`, and has `answer` write the rows of `answers` for each batch.
    pub fn answer(
        self,
        asked: &[&str],
        answers: Vec<Field>,
        mut answer: impl FnMut(&Batch, &mut TableWriter) -> Result<()>,
    ) -> Result<()> {
        let Some((input, mut rows)) = self.table else {
            if let Some(name) = asked.first() {
                bail!(WrongCall(format!(
                    "--given {name} needs a POINTS table, or a value: {name}=VALUE"
                )));
            }
            let mut writer = TableWriter::new(self.output, answers)?;
            answer(&Batch::of_one_blank_row(), &mut writer)?;
            return writer.finish();
        };

        let parse = |name| self.model.meaning(name).map_or(Parse::Numbers, Parse::of);
        let mut batch = Batch::of(rows.layout(), asked.iter().map(|&name| (name, parse(name))))
            .context(input.clone())?;
        let mut kept = Vec::new();
        if self.append {
            batch = batch.keeping_cells();
            kept.extend(rows.layout().columns.iter().map(Field::kept));
        }
        let mut writer = TableWriter::new(self.output, [kept, answers].concat())?;
        // An empty table is put to the model too, so that a wrong question is still refused.
        rows.read(&mut batch, self.batch_rows).context(input.clone())?;
        answer(&batch, &mut writer)?;
        while rows.read(&mut batch, self.batch_rows).context(input.clone())? {
            answer(&batch, &mut writer)?;
        }
        input.check_end(&rows);
        writer.finish()
    }
}

//! `impute`: a table with its gaps filled, once or in several random ways.

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use polydens::{BATCH_ROWS, Column, Effort, Imputer, Meaning, Model, Options};

use super::question::report_tally;
use super::shape::Selection;
use crate::dataset::Dataset;
use crate::input::Input;
use crate::messages::{note, say};
use crate::output::Destination;
use crate::table::{Reading, Spelling};
use crate::writer::{Field, Lines, TableWriter};

#[derive(clap::Args)]
pub struct Impute {
    /// The table whose gaps are filled
    data: Input,

    /// A model made by `fit` [default: one fitted to DATA]
    #[arg(long, conflicts_with_all = ["columns", "drop", "kind", "min_count", "weights", "bounds", "effort"])]
    model: Option<Input>,

    /// Stack M random completions, in place of the one of medians and likeliest labels
    #[arg(long, value_name = "M")]
    draws: Option<NonZeroU32>,

    #[command(flatten)]
    selection: Selection,

    /// Time against accuracy: quick, normal or thorough
    #[arg(long)]
    effort: Option<Effort>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    destination: Destination,
}

impl Impute {
    pub fn run(self) -> Result<()> {
        let (data, inputs) = (&self.data, || self.model.iter().chain([&self.data]));
        Input::check_distinct(inputs())?;
        let output = self.destination.open(inputs())?;
        let options = Options { effort: self.effort, ..self.selection.into_options() };
        let given = self.model.as_ref().map(|model| model.load(Model::from_json)).transpose()?;
        let dataset = match &given {
            Some(model) => {
                Dataset::with_columns(data, &self.reading, model.columns(), model.meanings())?
            }
            None => Dataset::to_model(data, &self.reading, &options)?,
        };

        let numbering = self.draws.iter().flat_map(|_| ["draw", "row"]);
        let numbering = numbering.map(|name| Field::new(name, &Meaning::Integer));
        let kept = dataset.file.layout.columns.iter().map(Field::kept);
        let mut writer = TableWriter::new(output, numbering.chain(kept).collect())?;
        for draw in 1..=self.draws.map_or(1, |draws| draws.get().into()) {
            let random = self.draws.map(|_| draw);
            let model = match (&given, random) {
                (Some(model), _) => Ok(model.clone()),
                (None, Some(draw)) => polydens::fit_bootstrap(&dataset, &options, draw),
                (None, None) => polydens::fit(&dataset, &options),
            };
            let model = model.context(data.clone())?;
            let mut imputer = match random {
                Some(draw) => Imputer::random(&model, options.seed, draw),
                None => Imputer::best(&model),
            };
            if draw == 1 && given.is_none() {
                say(format_args!("{:#}", model.info()));
            }
            complete(&dataset, &model, &mut imputer, random, &mut writer)?;
            if draw == 1 {
                note(format_args!("filled {} gap(s)", imputer.filled()));
                if imputer.blank_rows() > 0 {
                    note(format_args!(
                        "{} row(s) had only gaps, and were filled from the model alone",
                        imputer.blank_rows()
                    ));
                }
                report_tally(imputer.tally());
            }
        }
        writer.finish()
    }
}

/// Writes every row of `dataset` with its gaps filled, after the numbers of any `draw` and of the row.
fn complete(
    dataset: &Dataset,
    model: &Model,
    imputer: &mut Imputer,
    draw: Option<u64>,
    writer: &mut TableWriter,
) -> Result<()> {
    let (input, layout) = (&dataset.input, &dataset.file.layout);
    let mut batch = dataset.batch(model.columns()).context(input.clone())?.keeping_cells();
    let mut rows = dataset.file.rows().context(input.clone())?;
    let mut passed = 0;
    while rows.read(&mut batch, BATCH_ROWS).context(input.clone())? {
        let table = batch.table()?;
        let filled = imputer.fill(&table)?;
        let mut modelled = vec![None; layout.columns.len()];
        for ((name, before), (_, after)) in table.columns().zip(filled.iter()) {
            modelled[layout.position(name)?] = Some((before, after));
        }
        writer.write_rows(batch.len(), |row, line| {
            let mut numbers = draw.iter().flat_map(|&draw| [draw, passed + row as u64 + 1]);
            numbers.try_for_each(|number| line.text(itoa::Buffer::new().format(number)))?;
            let mut cells = batch.cells(row).zip(&modelled).zip(&layout.columns);
            cells.try_for_each(|((cell, modelled), column)| match modelled {
                Some((before, after)) if before[row].is_nan() => {
                    write_fill(line, after, row, column.spelling)
                }
                _ => line.text(cell),
            })
        })?;
        passed += batch.len() as u64;
    }
    dataset.check_end(&rows);
    Ok(())
}

fn write_fill(
    line: &mut Lines,
    column: &Column<'_>,
    row: usize,
    spelling: Spelling,
) -> csv::Result<()> {
    match (column.values()[row], column.meaning()) {
        (code, labels @ Meaning::Labels(_)) => line.value(code, labels),
        (value, meaning) => line.text(spelling.write(value, meaning)),
    }
}

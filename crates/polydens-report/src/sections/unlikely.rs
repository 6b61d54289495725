//! The rows that the model finds least likely, and the cell to blame in each.

use polydens::Result;

use super::score::Scores;
use crate::rows::Rows;
use crate::sample::{Record, rows_of};
use crate::subject::Subject;
use crate::text;
use crate::view::{Block, Suspect};

const SHOWN: usize = 8;
/// Joint log densities with gaps cannot be compared, and each pattern of gaps is slow to rank.
const TRIED_WITH_GAPS: usize = 2;
const SHOWN_CELLS: usize = 8;

/// A row and its log density.
type Scored = (Record, f64);

pub fn block(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Option<Block>> {
    let (ascending, scored) = (ascending(subject, scores)?, scores.rows.len());
    let mut block = match subject.response {
        Some(response) => of_response(subject, response, ascending)?,
        None => of_whole_rows(subject, ascending, scored)?,
    };
    if (scored as u64) < scores.data.sample.total {
        block.reading += &format!(
            " The search covers {} at random, and those with each column's least and greatest \
             value; “polydens unusual” judges every row.",
            text::counted(scored, "row")
        );
    }
    let block = Block { heading: "The least likely rows", ..block };
    Ok(Some(block).filter(|block| !block.suspects.is_empty()))
}

/// The scored rows and the extreme ones, from the lowest log density on.
fn ascending(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Vec<Scored>> {
    let (model, sample) = (subject.model, &scores.data.sample);
    let extremes = model.log_pdf(&rows_of(&sample.extremes, subject.axes.len()).table(model)?)?;
    let scored = sample.records.iter().zip(&scores.logs);
    let mut all: Vec<_> = scored.chain(sample.extremes.iter().zip(&extremes)).collect();
    all.sort_by_key(|(record, _)| record.number);
    all.dedup_by_key(|(record, _)| record.number);
    all.sort_by(|a, b| a.1.total_cmp(b.1));
    Ok(all.into_iter().map(|(record, &log)| (record.clone(), log)).collect())
}

fn of_whole_rows(subject: &Subject<'_>, ascending: Vec<Scored>, scored: usize) -> Result<Block> {
    let records = ascending.into_iter().map(|(record, _)| record);
    let (mut with_gaps, mut records): (Vec<_>, Vec<_>) =
        records.partition(|record| record.cells.iter().any(|cell| cell.is_nan()));
    records.truncate(SHOWN);
    with_gaps.truncate(SHOWN + TRIED_WITH_GAPS - records.len());
    records.extend(with_gaps);

    let (model, rows) = (subject.model, rows_of(&records, subject.axes.len()));
    let mut judged: Vec<_> =
        records.iter().zip(model.unusual(&rows.table(model)?, subject.seed)?).collect();
    judged.sort_by(|a, b| a.1.p.total_cmp(&b.1.p));
    let blamed =
        judged.into_iter().filter_map(|(row, verdict)| Some((row, verdict.p, verdict.cell?)));
    let suspects = blamed.take(SHOWN).map(|(record, p, cell)| {
        let decimals = (1.0 - p.log10().floor()).clamp(2.0, 5.0) as usize;
        // The verdict's own expected value is rough unless the row is rare.
        let expected = expected(subject, record, cell.column)?;
        Ok(suspect(subject, record, format!("{p:.decimals$}"), cell.column, expected))
    });
    let reading = format!(
        "p is the share of the model's own rows that are no likelier, and is never below 0.00003. \
         Chance alone gives one of {} a p of about {}; a row far below that may be a slip, or \
         something that the model has missed. Expected is the oddest cell's median or likeliest \
         label given the rest of its row.",
        text::counted(scored, "row"),
        text::number(1.0 / (scored as f64 + 1.0), 1),
    );
    Ok(Block {
        suspects: suspects.collect::<Result<_>>()?,
        measure: "p",
        reading,
        ..Block::default()
    })
}

fn of_response(subject: &Subject<'_>, y: usize, ascending: Vec<Scored>) -> Result<Block> {
    let answered = ascending.into_iter().filter(|(record, _)| !record.cells[y].is_nan());
    let suspects = answered.take(SHOWN).map(|(record, log)| {
        Ok(suspect(subject, &record, text::decimal(log, 2), y, expected(subject, &record, y)?))
    });
    let reading = "The responses that surprise the model most. A log density far below the next \
        may be a slip. Expected is the median or the likeliest label, given the rest of the row.";
    let (suspects, reading) = (suspects.collect::<Result<_>>()?, reading.into());
    Ok(Block { suspects, measure: "Log density", reading, ..Block::default() })
}

/// The median or the likeliest label of one cell, given the rest of its row.
fn expected(subject: &Subject<'_>, record: &Record, column: usize) -> Result<f64> {
    let (model, row) = (subject.model, Rows::along(&record.cells, column, &[f64::NAN]));
    let (name, meaning) = (&model.columns()[column], &model.meanings()[column]);
    let table = row.table(model)?;
    if subject.response.is_some() && meaning.labels().is_none() {
        return Ok(model.query().quantiles(&table, &[0.5])?[0][0]);
    }
    let filled = model.impute(&table)?;
    filled.get(name).map_or(Ok(f64::NAN), |cells| Ok(cells.values_as(name, meaning)?[0]))
}

fn suspect(
    subject: &Subject<'_>,
    record: &Record,
    measure: String,
    blamed: usize,
    expected: f64,
) -> Suspect {
    let cell = |j: usize| match record.unseen.iter().find(|unseen| unseen.0 == j) {
        Some((_, label)) => text::name(label),
        None => subject.axes[j].write(record.cells[j]),
    };
    let others = (0..record.cells.len()).filter(|&j| j != blamed);
    let (value, expected) = (cell(blamed), subject.axes[blamed].write(expected));
    Suspect {
        row: text::count(record.number),
        measure,
        column: subject.name(blamed),
        expected: if expected == value { "the same".into() } else { expected },
        value,
        rest: others.take(SHOWN_CELLS).map(|j| (subject.name(j), cell(j))).collect(),
        has_more: record.cells.len() > SHOWN_CELLS + 1,
    }
}

//! The rows that the model finds least likely, and the cell to blame in each.

use polydens::{Result, Unusual};

use super::score::Scores;
use crate::sample::{Record, rows_of};
use crate::subject::Subject;
use crate::text;
use crate::view::{Block, Suspect};

const SHOWN: usize = 8;
/// Log densities with gaps cannot be compared, and each pattern of gaps is slow to rank.
const TRIED_WITH_GAPS: usize = 2;
const SHOWN_CELLS: usize = 8;

pub fn block(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Option<Block>> {
    let (model, records) = (subject.model, candidates(subject, scores)?);
    let rows = rows_of(&records, subject.axes.len());
    let mut judged: Vec<_> =
        records.iter().zip(model.unusual(&rows.table(model)?, subject.seed)?).collect();
    judged.sort_by(|a, b| a.1.p.total_cmp(&b.1.p));
    let suspects =
        judged.into_iter().filter_map(|(record, verdict)| suspect(subject, record, verdict));
    let suspects: Vec<Suspect> = suspects.take(SHOWN).collect();

    let (scored, total) = (scores.rows.len(), scores.data.sample.total);
    let mut reading = format!(
        "p is the share of the model's own rows that are no likelier. Among {} the least is about \
         {} by chance alone; one far below that may be a slip, or something that the model has \
         missed. Expected is the cell's median or likeliest label, given the rest of its row.",
        text::counted(scored, "row"),
        text::number(1.0 / (scored as f64 + 1.0), 1),
    );
    if (scored as u64) < total {
        reading += " Only that many random rows were searched, and those with each column's least \
            and greatest value. The command polydens unusual judges every row.";
    }
    let block = Block { heading: "The least likely rows", suspects, reading, ..Block::default() };
    Ok(Some(block).filter(|block| !block.suspects.is_empty()))
}

/// The rows of the lowest log density, from the lowest on.
fn candidates(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Vec<Record>> {
    let (model, sample) = (subject.model, &scores.data.sample);
    let extremes = model.log_pdf(&rows_of(&sample.extremes, subject.axes.len()).table(model)?)?;
    let scored = sample.records.iter().zip(&scores.logs);
    let mut all: Vec<_> = scored.chain(sample.extremes.iter().zip(&extremes)).collect();
    all.sort_by_key(|(record, _)| record.number);
    all.dedup_by_key(|(record, _)| record.number);
    all.sort_by(|a, b| a.1.total_cmp(b.1));

    let records = all.into_iter().map(|(record, _)| record.clone());
    let (mut with_gaps, mut complete): (Vec<_>, Vec<_>) =
        records.partition(|record| record.cells.iter().any(|cell| cell.is_nan()));
    complete.truncate(SHOWN);
    with_gaps.truncate(SHOWN + TRIED_WITH_GAPS - complete.len());
    Ok([complete, with_gaps].concat())
}

fn suspect(subject: &Subject<'_>, record: &Record, verdict: Unusual) -> Option<Suspect> {
    let blamed = verdict.cell?;
    let cell = |j: usize| match record.unseen.iter().find(|unseen| unseen.0 == j) {
        Some((_, label)) => text::name(label),
        None => subject.axes[j].write(record.cells[j]),
    };
    let others = (0..record.cells.len()).filter(|&j| j != blamed.column);
    let mut rest: Vec<String> =
        others.take(SHOWN_CELLS).map(|j| format!("{}\u{a0}{}", subject.name(j), cell(j))).collect();
    rest.extend((record.cells.len() > SHOWN_CELLS + 1).then(|| "…".into()));
    Some(Suspect {
        row: text::count(record.number),
        p: format!("{:.*}", (1.0 - verdict.p.log10().floor()).clamp(2.0, 5.0) as usize, verdict.p),
        column: subject.name(blamed.column),
        value: cell(blamed.column),
        expected: subject.axes[blamed.column].write(blamed.expected),
        rest: rest.join(" · "),
    })
}

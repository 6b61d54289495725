//! The parts of the page, and which of them a model gets.

mod bands;
mod calibration;
mod classes;
mod columns;
mod conditions;
mod contours;
mod density;
mod dependence;
mod fan;
mod orders;
mod overview;
mod pairs;
mod posterior;
mod ranks;
mod relation;
mod response;
mod score;
mod unlikely;

use polydens::Result;
use rayon::prelude::*;

use self::calibration::Calibration;
use self::score::Scores;
use crate::subject::Subject;
use crate::view::{Block, Page, Panel, Section};

pub fn page(subject: &Subject<'_>, title: Option<&str>) -> Result<Page> {
    let scores = subject.data.as_ref().map(|data| Scores::new(subject, data)).transpose()?;
    let scores = scores.as_ref();
    let calibration = scores.map(|scores| Calibration::new(subject, scores)).transpose()?.flatten();
    let coverage = calibration.as_ref().map(Calibration::headline);
    let sections = [
        ("response", "The response", response::blocks(subject)?),
        ("columns", "Columns", columns::blocks(subject)?),
        ("pairs", "Pairs", pairs::blocks(subject)?),
        ("trust", "Whether to trust it", checks(subject, scores, calibration)?),
        ("orders", "Choice of order", orders::blocks(subject)?),
        ("posterior", "The posterior", posterior::blocks(subject, scores)?),
    ];
    let sections = sections.into_iter().map(|(id, title, blocks)| Section { id, title, blocks });
    let sections = sections.filter(|section| !section.blocks.is_empty()).collect();
    Ok(overview::page(subject, scores, coverage, title, sections))
}

fn checks(
    subject: &Subject<'_>,
    scores: Option<&Scores<'_>>,
    calibration: Option<Calibration>,
) -> Result<Vec<Block>> {
    let Some(scores) = scores else {
        let reading = "That takes rows. Make the report again with a table that the fit has not \
            seen, for its log density, its calibration and its least likely rows.";
        return Ok(vec![Block { reading: reading.into(), ..Block::default() }]);
    };
    let (score, unlikely) =
        rayon::join(|| score::block(subject, scores), || unlikely::block(subject, scores));
    let calibration = calibration.map(|calibration| calibration.block);
    Ok([Some(score?), calibration, unlikely?].into_iter().flatten().collect())
}

/// A panel for each item, drawn on any thread.
fn panels<T: Copy + Sync>(
    items: &[T],
    panel: impl Fn(T) -> Result<Panel> + Sync,
) -> Result<Vec<Panel>> {
    items.par_iter().map(|&item| panel(item)).collect()
}

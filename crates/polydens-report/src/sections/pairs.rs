//! The pairs of columns that are worth a panel.

use polydens::Result;

use super::dependence::{Pair, Ranked, by_dependence};
use super::{contours, fan, relation};
use crate::subject::Subject;
use crate::text::count;
use crate::view::{Block, Key};

const MOST_CONTOURS: usize = 12;
const MOST_GROUPED: usize = 8;
/// Where there are too many pairs, no column is in more than this many, so that one cluster of
/// columns does not take every panel.
const MOST_OF_ONE: usize = 4;
/// Below this mutual information, a pair is shown only if there is room for all.
const FAINT: f64 = 0.01;

pub fn blocks(subject: &Subject<'_>) -> Result<Vec<Block>> {
    if subject.response.is_some() {
        return Ok(Vec::new());
    }
    let has_slots = |column: usize| subject.axes[column].has_slots();
    let (mut numbers, mut grouped) = (Vec::new(), Vec::new());
    for (strength, (a, b)) in by_dependence(subject) {
        match (has_slots(a), has_slots(b)) {
            (false, false) => numbers.push((strength, (a, b))),
            (false, true) => grouped.push((strength, (b, a))),
            _ => grouped.push((strength, (a, b))),
        }
    }
    let blocks = [numbers_block(subject, &numbers)?, grouped_block(subject, &grouped)?];
    Ok(blocks.into_iter().filter(|block| !block.panels.is_empty()).collect())
}

fn numbers_block(subject: &Subject<'_>, all: &[Ranked]) -> Result<Block> {
    let pairs = chosen(all, MOST_CONTOURS);
    let panels = super::panels(&pairs, |(x, y)| contours::panel(subject, x, y, pairs.len()))?;
    let mut keys = vec![
        Key::new("deep", "50% of the model"),
        Key::new("middling", "80%"),
        Key::new("pale", "95%"),
    ];
    let mut reading =
        String::from("Each contour is the smallest region that holds its share of the model.");
    if subject.data.is_some() {
        keys.push(Key::new("dot", "rows"));
        reading += " About half of the dots should lie in the darkest, and one in twenty outside \
            them all.";
        if subject.info.columns.iter().any(|column| column.step.is_some()) {
            reading += " Rounded values are spread over their cells.";
        }
    }
    reading += &selection(pairs.len(), all.len());
    Ok(Block { keys, panels, reading, ..Block::default() })
}

fn grouped_block(subject: &Subject<'_>, all: &[Ranked]) -> Result<Block> {
    let pairs = chosen(all, MOST_GROUPED);
    let panels = super::panels(&pairs, |(x, y)| relation::panel(subject, x, y, pairs.len()))?;
    let mut reading = String::from(
        "Within each group, boxes show the spread of a number, and lines the shares of labels.",
    );
    if subject.data.is_some() {
        reading += " Dots should fill the boxes, and sit at the ends of the lines.";
    }
    reading += &selection(pairs.len(), all.len());
    Ok(Block { heading: "By group", keys: fan::keys(subject), panels, reading, ..Block::default() })
}

fn selection(shown: usize, all: usize) -> String {
    if shown == all {
        return String::new();
    }
    let all = count(all as u64);
    format!(
        " This is a choice of {shown} from {all} pairs: the most dependent, with no column in more \
         than {MOST_OF_ONE}."
    )
}

fn chosen(ranked: &[Ranked], most: usize) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = Vec::new();
    for &(strength, (a, b)) in ranked {
        let uses =
            |column| pairs.iter().filter(|pair| pair.0 == column || pair.1 == column).count();
        let has_room = pairs.len() < most && uses(a).max(uses(b)) < MOST_OF_ONE;
        if ranked.len() <= most || pairs.is_empty() || has_room && strength > FAINT {
            pairs.push((a, b));
        }
    }
    pairs
}

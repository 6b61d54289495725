//! The pairs of columns that are worth a panel.

use polydens::Result;

use super::{contours, fan, relation};
use crate::subject::Subject;
use crate::summaries::{bin, quantile, sorted};
use crate::text::count;
use crate::view::{Block, Key};

const MOST_CONTOURS: usize = 12;
const MOST_GROUPED: usize = 8;
/// Where there are too many pairs, no column is in more than this many, so that one cluster of
/// columns does not take every panel.
const MOST_OF_ONE: usize = 4;
/// Dependence is ranked on a square of this many bins a side, from this many draws.
const BINS: usize = 8;
const RANKED_DRAWS: usize = 8192;
/// Below this mutual information, a pair is shown only if there is room for all.
const FAINT: f64 = 0.01;

type Pair = (usize, usize);
/// A pair, after its mutual information.
type Ranked = (f64, Pair);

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

/// Every pair, from the greatest mutual information of the draws' bins down.
fn by_dependence(subject: &Subject<'_>) -> Vec<Ranked> {
    let columns: Vec<_> = subject.varying().map(|column| (column, bins(subject, column))).collect();
    let mut pairs = Vec::new();
    for (k, (a, first)) in columns.iter().enumerate() {
        for (b, second) in &columns[k + 1..] {
            let joint = first.iter().zip(second).map(|(i, j)| i * BINS + j);
            let apart = entropy(first.iter().copied()) + entropy(second.iter().copied());
            pairs.push((apart - entropy(joint), (*a, *b)));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

fn bins(subject: &Subject<'_>, column: usize) -> Vec<usize> {
    let places = &subject.draws.places[column];
    let (axis, places) = (&subject.axes[column], &places[..places.len().min(RANKED_DRAWS)]);
    let ascending = sorted(places.iter().copied());
    let edges = match axis.has_slots() {
        true => axis.edges(BINS),
        false => (0..=BINS).map(|k| quantile(&ascending, k as f64 / BINS as f64)).collect(),
    };
    places.iter().map(|&place| bin(&edges, place).unwrap_or(BINS - 1)).collect()
}

fn entropy(bins: impl ExactSizeIterator<Item = usize>) -> f64 {
    let (mut counts, total) = ([0_u32; BINS * BINS], bins.len() as f64);
    bins.for_each(|bin| counts[bin] += 1);
    let shares =
        counts.into_iter().filter(|&count| count > 0).map(|count| f64::from(count) / total);
    shares.map(|share| -share * share.ln()).sum()
}

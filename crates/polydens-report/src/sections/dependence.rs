//! Which columns tell most about each other.

use crate::subject::Subject;
use crate::summaries::{bin, quantile, sorted};

/// Dependence is ranked on a square of this many bins a side, from this many draws.
const BINS: usize = 8;
const RANKED_DRAWS: usize = 8192;

pub type Pair = (usize, usize);
/// A pair, after its mutual information.
pub type Ranked = (f64, Pair);

/// Every pair, from the greatest mutual information of the draws' bins down.
pub fn by_dependence(subject: &Subject<'_>) -> Vec<Ranked> {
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

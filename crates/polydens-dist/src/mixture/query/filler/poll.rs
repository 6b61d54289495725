//! One row's gaps, and the weighted points that vote on them.

use polydens_basis::lanes;

use crate::mixture::integral::Readings;
use crate::mixture::query::logs::normalise;
use crate::mixture::{Domain, Labels};

#[derive(Debug, Default)]
pub struct Poll {
    /// The columns with a gap: numbers, and then labels.
    pub gaps: Vec<usize>,
    /// How many of them are numbers.
    pub numbers: usize,
    /// Each point's weight, or its log until its pool is closed.
    pub weights: Vec<f64>,
    /// By gap, each point's number or class.
    pub values: Vec<Vec<f64>>,
    /// The log of the last pool's total weight.
    pub log_evidence: f64,
    /// How many points belong to pools that are closed.
    closed: usize,
    votes: Vec<(f64, f64)>,
}

impl Poll {
    /// Starts on one `row` of the `readings`, with no points.
    pub fn open(&mut self, domains: &[Domain], readings: &Readings, row: usize) {
        let is_gap = |&j: &usize| domains[j].varies() && readings.middles.column(j)[row].is_nan();
        let is_label = |&j: &usize| matches!(domains[j], Domain::Labels(_));
        self.gaps.clear();
        self.gaps.extend((0..domains.len()).filter(is_gap));
        self.gaps.sort_by_key(is_label);
        self.numbers = self.gaps.partition_point(|j| !is_label(j));
        self.values.resize_with(self.values.len().max(self.gaps.len()), Vec::new);
        self.values.iter_mut().for_each(Vec::clear);
        self.weights.clear();
        self.closed = 0;
    }

    pub fn lacks_label(&self) -> bool {
        self.numbers < self.gaps.len()
    }

    /// Scales the points that were added since the last call to the `weight` of their pool.
    pub fn close_pool(&mut self, weight: f64) {
        let open = self.closed..self.weights.len();
        self.closed = open.end;
        let weights = &mut self.weights[open];
        self.log_evidence = normalise(weights);
        lanes::map(weights, move |share| share * weight);
    }

    /// Hands `write` each gap's column, and its median or likeliest code.
    pub fn decide(&mut self, domains: &[Domain], mut write: impl FnMut(usize, f64)) {
        for (&column, values) in self.gaps.iter().zip(&self.values) {
            self.votes.clear();
            self.votes.extend(values.iter().copied().zip(self.weights.iter().copied()));
            match &domains[column] {
                Domain::Labels(labels) => write(column, likeliest(labels, &self.votes)),
                _ => write(column, median(&mut self.votes)),
            }
        }
    }
}

/// The median of some values, whose weights sum to 1.
fn median(mut votes: &mut [(f64, f64)]) -> f64 {
    let mut wanted = 0.5;
    while votes.len() > 1 {
        let half = votes.len() / 2;
        votes.select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0));
        let (lower, upper) = votes.split_at_mut(half);
        let below: f64 = lower.iter().map(|vote| vote.1).sum();
        (votes, wanted) = if below >= wanted { (lower, wanted) } else { (upper, wanted - below) };
    }
    votes.first().map_or(0.0, |vote| vote.0)
}

/// A class's first code is its commonest, and so the only one that can win.
fn likeliest(labels: &Labels, votes: &[(f64, f64)]) -> f64 {
    let mut shares = [0.0; Labels::MAX_CLASSES];
    votes.iter().for_each(|&(class, weight)| shares[class as usize] += weight);
    let share = |code: usize| shares[code] * labels.read(code as f64).stretch;
    (0..labels.classes()).max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or(0) as f64
}

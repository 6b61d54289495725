//! A column that may be blamed for a row, and the values that are tried in its place.

use polydens_dist::mixture::{Domain, Recording};

use crate::Model;

/// How many values stand for a column, and how many draws each is the middle of.
const TYPICAL: usize = 9;
const STRATUM: usize = 101;
/// How many draws outline a column.
pub(super) const OUTLINE: usize = TYPICAL * STRATUM;

#[derive(Debug)]
pub(super) struct Suspect {
    pub column: usize,
    /// Its commonest labels, or ascending values that are equally likely.
    pub typical: Vec<f64>,
    /// The marginal log density of each, up to a constant, unless they are labels.
    marginals: Option<Vec<f64>>,
    heaps: Vec<f64>,
    /// The log of its draws' mean distance from their median.
    log_spread: f64,
}

impl Suspect {
    /// The column that has these [`OUTLINE`] draws.
    pub fn new(model: &Model, column: usize, mut draws: Vec<f64>) -> Self {
        if let Some(labels) = model.meanings()[column].labels() {
            let typical = (0..labels.len().min(TYPICAL)).map(|code| code as f64).collect();
            return Self { column, typical, marginals: None, heaps: Vec::new(), log_spread: 0.0 };
        }
        let (step, heaps) = match model.mixture().map(|mixture| &mixture.domains()[column]) {
            Some(Domain::Range { recording: Recording::Grid(grid), .. }) => (grid.step(), vec![]),
            Some(Domain::Range { recording: Recording::Heaps(heaps), .. }) => {
                (0.0, heaps.values().to_vec())
            }
            _ => (0.0, vec![]),
        };
        draws.sort_unstable_by(f64::total_cmp);
        // The draws give this well enough, where the model would integrate all other columns out.
        let marginal = |(k, stratum): (usize, &[f64])| {
            // An outer stratum trails off into a tail, which is far thinner than its middle.
            let trim = if k == 0 || k == TYPICAL - 1 { STRATUM / 4 } else { 0 };
            let [low, value, high] = [trim, STRATUM / 2, STRATUM - 1 - trim].map(|at| stratum[at]);
            if heaps.contains(&value) {
                return (draws.iter().filter(|&&x| x == value).count() as f64).ln();
            }
            let near = draws.iter().filter(|x| (low..=high).contains(x) && !heaps.contains(x));
            (near.count() as f64 / (high - low + step)).ln()
        };
        let typical = draws.chunks(STRATUM).map(|stratum| stratum[STRATUM / 2]).collect();
        let marginals = Some(draws.chunks(STRATUM).enumerate().map(marginal).collect());

        let distances = draws.iter().map(|x| (x - draws[OUTLINE / 2]).abs());
        let spread = distances.sum::<f64>() / OUTLINE as f64;
        let log_spread = if spread.is_normal() { spread.ln() } else { 0.0 };
        Self { column, typical, marginals, heaps, log_spread }
    }

    /// The commonest label or the median; or, if that is the `own` value, a next best.
    pub fn rival(&self, own: f64) -> f64 {
        let (below, above) =
            self.typical.split_at(if self.marginals.is_some() { TYPICAL / 2 } else { 0 });
        above.iter().chain(below.iter().rev()).copied().find(|&value| value != own).unwrap_or(own)
    }

    /// What is taken off a log density with this `value`, to put it on a par with any other.
    ///
    /// A heap counts by its probability and other values by their density, so their ratio has the
    /// column's unit. The heap is therefore taken to be as wide as the column's spread.
    pub fn log_width(&self, value: f64) -> f64 {
        if self.heaps.contains(&value) { self.log_spread } else { 0.0 }
    }

    /// Roughly the median or likeliest label, from each value tried with its row's log density.
    ///
    /// Given the rest of its row, a number's distribution is its marginal one, reweighted by how
    /// well each value explains the rest.
    pub fn estimate(&self, tried: &mut [(f64, f64)]) -> f64 {
        let Some(marginals) = &self.marginals else {
            return tried.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |best| best.0);
        };
        for (value, log) in tried.iter_mut() {
            *log -= self.marginal_at(marginals, *value);
        }
        tried.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let largest = tried.iter().map(|&(_, log)| log).fold(f64::MIN, f64::max);
        let mut left = 0.5 * tried.iter().map(|(_, log)| (log - largest).exp()).sum::<f64>();
        let median = tried.iter().find(|(_, log)| {
            left -= (log - largest).exp();
            left <= 0.0
        });
        median.map_or(self.typical[TYPICAL / 2], |median| median.0)
    }

    /// The marginal log density at any `value`, from the `marginals` of its typical neighbours.
    fn marginal_at(&self, marginals: &[f64], value: f64) -> f64 {
        let above = self.typical.partition_point(|&other| other < value).min(TYPICAL - 1);
        let below = if self.typical[above] == value { above } else { above.saturating_sub(1) };
        let is_spike =
            |k: usize| self.heaps.contains(&self.typical[k]) || marginals[k].is_infinite();
        if below == above || is_spike(below) || is_spike(above) {
            return marginals[below].min(marginals[above]);
        }
        let share = (value - self.typical[below]) / (self.typical[above] - self.typical[below]);
        marginals[below] + share.min(1.0) * (marginals[above] - marginals[below])
    }
}

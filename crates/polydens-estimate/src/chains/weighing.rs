//! Choosing which pilots to refit, from how they score on held-out rows.

use super::effort::Budget;

/// What one member loses, beside the average of many like it, to the chance of its own fit. Held-out
/// rows cannot show this, since a pilot that is picked twice was fitted only once.
const LONE_MEMBER_LOSS: f64 = 0.2;
/// That loss grows as the rows fall short of this.
const FEW_ROWS: f64 = 1000.0;
/// A larger model must win by more than chance would let it: this much, over the root of the rows,
/// for each factor of e in size.
const DOUBT: f64 = 0.1;
/// Rows' worth of weight that the pilots share equally.
const SHARED_ROWS: f64 = 3.0;

/// How the pilots did.
#[derive(Default)]
pub(super) struct Trials {
    /// For each held-out row, each pilot's density over the best one's.
    densities: Vec<Vec<f64>>,
    row_weights: Vec<f64>,
    /// What each pilot's member will cost.
    pub costs: Vec<f64>,
}

impl Trials {
    /// Adds rows, given each pilot's log densities of them.
    pub fn add(&mut self, logs: &[Vec<f64>], row_weights: &[f64]) {
        for row in 0..row_weights.len() {
            let best = logs.iter().map(|logs| logs[row]).fold(f64::MIN, f64::max);
            self.densities.push(logs.iter().map(|logs| (logs[row] - best).exp()).collect());
        }
        self.row_weights.extend(row_weights);
    }

    /// The pilots to refit, ascending, each as often as its weight earns.
    ///
    /// Weights are found at several prices of cost, and the list that is best for its cost wins.
    pub fn pick(&self, budget: &Budget) -> Vec<usize> {
        let cost = |picks: &[usize]| picks.iter().map(|&pilot| self.costs[pilot]).sum::<f64>();
        let rows = self.row_weights.iter().sum::<f64>().max(1.0);
        let merit = |picks: &[usize]| {
            let doublings = (cost(picks) / budget.allowance).max(1.0).log2();
            self.mean_log_density(picks)
                - LONE_MEMBER_LOSS * (FEW_ROWS / rows).max(1.0) / picks.len() as f64
                - budget.doubling_price * doublings
                - DOUBT * cost(picks).ln_1p() / rows.sqrt()
        };
        let mut best = (f64::NEG_INFINITY, vec![0]);
        for price in [0.0, 0.05, 0.15, 0.5, 1.5, 5.0, 15.0] {
            let weights = self.stack(price / budget.allowance);
            for picks in (1..=budget.members).map(|count| apportion(&weights, count)) {
                let found = merit(&picks);
                if found > best.0 {
                    best = (found, picks);
                }
            }
        }
        best.1
    }

    fn mean_log_density(&self, picks: &[usize]) -> f64 {
        let log = |densities: &Vec<f64>| {
            (picks.iter().map(|&pilot| densities[pilot]).sum::<f64>() / picks.len() as f64)
                .max(1e-300)
                .ln()
        };
        let total: f64 = self
            .densities
            .iter()
            .zip(&self.row_weights)
            .map(|(row, weight)| weight * log(row))
            .sum();
        total / self.row_weights.iter().sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// The mixing weights that best explain the rows, when cost has this `price` in log density.
    fn stack(&self, price: f64) -> Vec<f64> {
        let pilots = self.costs.len();
        let mut weights = vec![1.0 / pilots as f64; pilots];
        for _ in 0..100 {
            let priced: Vec<f64> = weights
                .iter()
                .zip(&self.costs)
                .map(|(weight, cost)| weight * (-price * cost).exp())
                .collect();
            let mut next = vec![SHARED_ROWS / pilots as f64; pilots];
            for (densities, row_weight) in self.densities.iter().zip(&self.row_weights) {
                let total: f64 =
                    densities.iter().zip(&priced).map(|(density, weight)| density * weight).sum();
                let share = row_weight / total.max(1e-200);
                (0..pilots).for_each(|k| next[k] += share * densities[k] * priced[k]);
            }
            let total: f64 = next.iter().sum();
            weights = next.iter().map(|weight| weight / total).collect();
        }
        weights
    }
}

/// `count` positions, each about as often as its share of `weights`.
fn apportion(weights: &[f64], count: usize) -> Vec<usize> {
    let at = |k: usize| {
        let mut left = (k as f64 + 0.5) / count as f64;
        let reached = |weight: &f64| {
            left -= weight;
            left <= 0.0
        };
        weights.iter().position(reached).unwrap_or(weights.len() - 1)
    };
    (0..count).map(at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn pilots_that_explain_different_rows_are_weighed_by_those_rows() {
        let mut trials = Trials { costs: vec![1.0; 2], ..Trials::default() };
        trials.add(&[vec![-1.0, -2.0, -90.0], vec![-90.0, -90.0, -5.0]], &[10.0, 20.0, 70.0]);
        let first = (30.0 + 0.5 * SHARED_ROWS) / (100.0 + SHARED_ROWS);
        assert_close(trials.stack(0.0)[0], first, 1e-12);
        assert_eq!(apportion(&trials.stack(0.0), 10), [0, 0, 0, 1, 1, 1, 1, 1, 1, 1]);
    }

    #[test]
    fn a_price_favours_the_cheaper_of_two_equal_pilots() {
        let mut trials = Trials { costs: vec![3.0, 1.0], ..Trials::default() };
        trials.add(&[vec![0.0], vec![0.0]], &[100.0]);
        assert_close(trials.stack(0.0)[1], 0.5, 1e-12);
        assert!(trials.stack(0.5)[1] > 0.9);
    }
}

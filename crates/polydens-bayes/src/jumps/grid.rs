//! The proposal for a new coefficient: a log density on a grid, joined by straight lines.

use rand::RngExt;
use rand::distr::Open01;
use rand::rngs::ChaCha8Rng;
use rand_distr::Exp1;

use crate::slices::position_past;

/// The nodes, in standard deviations from the expected peak.
const NODES: [f64; 4] = [-2.0, -0.65, 0.65, 2.0];
const LAST: usize = NODES.len() - 1;
/// The tails fall at a rate in this range for each standard deviation, whatever the nodes show.
const RATES: (f64, f64) = (0.7, 3.0);
/// A node on a wall counts as this far below the highest.
const DEEPEST: f64 = -50.0;

/// A density that is exponential between its nodes, and beyond them.
pub(super) struct Grid {
    centre: f64,
    sd: f64,
    logs: [f64; NODES.len()],
    /// Of the lower and the upper tail.
    rates: [f64; 2],
    /// Of the lower tail, each cell and the upper tail.
    masses: [f64; NODES.len() + 1],
}

impl Grid {
    /// Follows `log_density`, which need not be normalised, around `centre`.
    pub fn new(centre: f64, sd: f64, mut log_density: impl FnMut(f64) -> f64) -> Self {
        let logs = NODES.map(|node| log_density(node.mul_add(sd, centre)));
        let top = logs.into_iter().fold(f64::MIN, f64::max);
        let logs = logs.map(|log| (log - top).max(DEEPEST));
        let slope = |k: usize| (logs[k + 1] - logs[k]) / (NODES[k + 1] - NODES[k]);
        let rates = [slope(0), -slope(LAST - 1)].map(|rate| rate.clamp(RATES.0, RATES.1));
        let masses = std::array::from_fn(|piece| match piece.checked_sub(1) {
            None => logs[0].exp() / rates[0],
            Some(LAST) => logs[LAST].exp() / rates[1],
            Some(k) => {
                let rise = logs[k + 1] - logs[k];
                let mean = if rise == 0.0 { 1.0 } else { rise.exp_m1() / rise };
                logs[k].exp() * mean * (NODES[k + 1] - NODES[k])
            }
        });
        Self { centre, sd, logs, rates, masses }
    }

    pub fn log_pdf(&self, value: f64) -> f64 {
        let (z, logs) = ((value - self.centre) / self.sd, &self.logs);
        let log = match NODES.partition_point(|&node| node < z).checked_sub(1) {
            None => logs[0] - self.rates[0] * (NODES[0] - z),
            Some(LAST) => logs[LAST] - self.rates[1] * (z - NODES[LAST]),
            Some(k) => {
                logs[k] + (logs[k + 1] - logs[k]) * (z - NODES[k]) / (NODES[k + 1] - NODES[k])
            }
        };
        log - (self.masses.iter().sum::<f64>() * self.sd).ln()
    }

    pub fn sample(&self, rng: &mut ChaCha8Rng) -> f64 {
        let level = rng.random::<f64>() * self.masses.iter().sum::<f64>();
        let piece = position_past(self.masses, level);
        let z = match piece.unwrap_or(NODES.len()).checked_sub(1) {
            None => NODES[0] - rng.sample::<f64, _>(Exp1) / self.rates[0],
            Some(LAST) => NODES[LAST] + rng.sample::<f64, _>(Exp1) / self.rates[1],
            Some(k) => {
                let (rise, share) = (self.logs[k + 1] - self.logs[k], rng.sample::<f64, _>(Open01));
                let along =
                    if rise == 0.0 { share } else { (share * rise.exp_m1()).ln_1p() / rise };
                along.mul_add(NODES[k + 1] - NODES[k], NODES[k])
            }
        };
        z.mul_add(self.sd, self.centre)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn draws_follow_the_stated_density_whatever_the_nodes_show() {
        let shapes: [fn(f64) -> f64; 4] =
            [|x| -x * x, |x| 3.0 * x, |x| if x < 0.0 { f64::NAN } else { -x }, |_| f64::NAN];
        for shape in shapes {
            let (grid, mut rng) = (Grid::new(0.3, 0.5, shape), ChaCha8Rng::seed_from_u64(1));
            let mut draws: Vec<f64> = (0..40_000).map(|_| grid.sample(&mut rng)).collect();
            draws.sort_unstable_by(f64::total_cmp);
            let mut mass = 0.0;
            for x in (-150_000..150_000).map(|step| f64::from(step) * 1e-4) {
                mass += grid.log_pdf(x).exp() * 1e-4;
                let share = draws.partition_point(|&draw| draw < x) as f64 / 40_000.0;
                assert!((share - mass).abs() < 0.012, "{share} of the draws, but {mass} below {x}");
            }
            assert!((mass - 1.0).abs() < 1e-5, "{mass}");
        }
    }
}

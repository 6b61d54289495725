//! Split rank R-hat and effective sample sizes, after Vehtari and others (2021).

use std::f64::consts::SQRT_2;

use polydens_basis::lanes;

/// How well some chains agree on a quantity, and how many independent draws they are worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convergence {
    /// The greater of the split R-hats of the ranks and of the folded ranks.
    pub r_hat: f64,
    /// The effective number of draws, for the middle of the distribution.
    pub bulk_size: f64,
    /// The same for its 5% and 95% quantiles.
    pub tail_size: f64,
}

impl Convergence {
    /// The greatest R-hat of chains that have converged.
    pub const MOST_R_HAT: f64 = 1.05;
    /// The least effective size of chains that have converged.
    pub const LEAST_SIZE: f64 = 100.0;
    /// Of chains that never moved.
    const STUCK: Self = Self { r_hat: f64::MAX, bulk_size: 1.0, tail_size: 1.0 };

    /// The figures of one quantity; none if it is constant or not finite, or unless the chains
    /// have one length of at least 8.
    pub fn of(chains: &[&[f64]]) -> Option<Self> {
        let length = chains.first()?.len();
        let mut all = chains.concat();
        all.sort_unstable_by(f64::total_cmp);
        let is_sound = length >= 8
            && chains.iter().all(|chain| chain.len() == length)
            && all.iter().all(|value| value.is_finite())
            && all[0] < all[all.len() - 1];
        if !is_sound {
            return None;
        }
        let half = length / 2;
        let halves = chains.iter().flat_map(|chain| [&chain[..half], &chain[length - half..]]);
        let values: Vec<f64> = halves.flatten().copied().collect();
        let map = |f: &dyn Fn(f64) -> f64| values.iter().map(|&value| f(value)).collect::<Vec<_>>();
        let [low, median, high] = [0.05, 0.5, 0.95].map(|p| quantile(&all, p));
        let bulk = Halves::new(normal_scores(&values), half);
        let folded = Halves::new(normal_scores(&map(&|value| (value - median).abs())), half);
        let tail = |end: f64| Halves::new(map(&|value| f64::from(value <= end)), half).size();
        Some(Self {
            r_hat: bulk.r_hat().max(folded.r_hat()).min(f64::MAX),
            bulk_size: bulk.size(),
            tail_size: tail(low).min(tail(high)),
        })
    }

    /// The worst of each figure. With no quantity that moved, the chains count as stuck.
    pub fn worst(all: impl IntoIterator<Item = Self>) -> Self {
        let worse = |a: Self, b: Self| Self {
            r_hat: a.r_hat.max(b.r_hat),
            bulk_size: a.bulk_size.min(b.bulk_size),
            tail_size: a.tail_size.min(b.tail_size),
        };
        all.into_iter().reduce(worse).unwrap_or(Self::STUCK)
    }

    /// Whether all three figures are within their limits.
    pub fn is_reached(self) -> bool {
        self.r_hat <= Self::MOST_R_HAT && self.bulk_size.min(self.tail_size) >= Self::LEAST_SIZE
    }
}

fn quantile(sorted: &[f64], p: f64) -> f64 {
    let place = p * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[place as usize], sorted[place.ceil() as usize]);
    place.fract().mul_add(high - low, low)
}

/// The normal quantile of each value's rank, where ties share their mean rank.
fn normal_scores(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut scores, mut below) = (vec![0.0; values.len()], 0.0);
    for ties in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = below + 0.5 * (ties.len() + 1) as f64;
        let share = (rank - 0.375) / (values.len() as f64 + 0.25);
        let score = -SQRT_2 * pxfm::f_erfcinv(2.0 * share);
        ties.iter().for_each(|tie| scores[tie.1] = score);
        below += ties.len() as f64;
    }
    scores
}

/// Half chains of one length, each less its own mean.
struct Halves {
    centred: Vec<f64>,
    length: usize,
    /// The mean variance within them, and the estimate of the variance that counts their means too.
    within: f64,
    pooled: f64,
}

impl Halves {
    fn new(mut values: Vec<f64>, length: usize) -> Self {
        let centre = |values: &mut [f64]| {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            lanes::map(values, move |value| value - mean);
            mean
        };
        let mut means: Vec<f64> = values.chunks_mut(length).map(centre).collect();
        centre(&mut means);
        let squares = lanes::dot(&values, &values);
        let between = lanes::dot(&means, &means) / (means.len() - 1) as f64;
        let within = squares / (values.len() - means.len()) as f64;
        Self { within, pooled: squares / values.len() as f64 + between, centred: values, length }
    }

    fn r_hat(&self) -> f64 {
        (self.pooled / self.within).sqrt()
    }

    fn correlation(&self, lag: usize) -> f64 {
        let products = self.centred.chunks(self.length).map(|half| lanes::dot(half, &half[lag..]));
        let covariance = products.sum::<f64>() / self.centred.len() as f64;
        if lag == 0 { 1.0 } else { 1.0 - (self.within - covariance) / self.pooled }
    }

    /// By Geyer's rule: pairs of correlations count while they are positive, and never rise.
    fn size(&self) -> f64 {
        let draws = self.centred.len() as f64;
        if self.pooled == 0.0 {
            return draws;
        }
        let (mut time, mut ceiling, mut lag) = (-1.0, f64::INFINITY, 0);
        loop {
            let even = self.correlation(lag);
            let pair = even + self.correlation(lag + 1);
            if pair <= 0.0 || lag + 4 >= self.length {
                time += if pair < 0.0 { even.max(0.0) } else { even };
                return draws / time.max(draws.log10().recip());
            }
            ceiling = pair.min(ceiling);
            (time, lag) = (time + 2.0 * ceiling, lag + 2);
        }
    }
}

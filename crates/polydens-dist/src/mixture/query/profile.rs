//! A density of one column, traced on an adaptive grid and exponential between the nodes.
//!
//! Such a density is positive, and its CDF, quantiles and level sets are exact and agree.

use polydens_basis::{Block, lanes};

use crate::Summary;
use crate::curve::root;

/// Where each part of the density is first looked at, in its own scales.
const SEEDS: [f64; 9] = [-6.0, -3.0, -1.6, -0.7, 0.0, 0.7, 1.6, 3.0, 6.0];
/// The grid goes on past the seeds by this many doublings, which leave a t less than 1e-13.
const DOUBLINGS: i32 = 12;
/// A cell is halved while its bend in the log, times the root of its share, is above this.
const TOLERANCE: f64 = 3e-4;
/// Every cell counts as this share or more, so that a sharp peak is found from its foot.
const LEAST_SHARE: f64 = 1e-6;
/// Where the density is rough, a cell that cannot hold this share is left whole.
const ROUGH_SHARE: f64 = 3e-5;
const MOST_PASSES: usize = 16;
const MOST_NODES: usize = 4000;
/// Keeps the distance between any two nodes finite.
const FARTHEST: f64 = f64::MAX / 4.0;

#[derive(Clone, Copy, Debug)]
struct Node {
    x: f64,
    log: f64,
    /// The mass below it.
    mass: f64,
    /// How far the log was from straight when the cell above it was last halved.
    bend: f64,
}

#[derive(Debug, Default)]
pub struct Profile {
    support: (f64, f64),
    /// Places to look at, each with the distance within which another will do.
    seeds: Vec<(f64, f64)>,
    /// The width of the narrowest spike.
    finest: f64,
    /// Whether the far tails are noisy and costly, so that halving their cells would never settle.
    pub is_rough: bool,
    nodes: Vec<Node>,
    spare: Vec<Node>,
    halved: Vec<usize>,
    places: Vec<f64>,
    logs: Vec<f64>,
    /// The density at each node, and its mean over each cell.
    heights: Vec<f64>,
    means: Vec<f64>,
}

impl Profile {
    /// Starts a density on the `support`.
    pub fn begin(&mut self, support: (f64, f64)) {
        self.support = (support.0.clamp(-FARTHEST, FARTHEST), support.1.clamp(-FARTHEST, FARTHEST));
        self.seeds.clear();
        self.finest = f64::INFINITY;
    }

    /// Notes a part of the density, which `place` maps from a standard one.
    pub fn seed(&mut self, place: impl Fn(f64) -> f64) {
        let places = SEEDS.map(|r| place(r).clamp(self.support.0, self.support.1));
        self.seeds.push((places[0], places[1] - places[0]));
        self.seeds.extend(places.windows(2).map(|pair| (pair[1], 0.5 * (pair[1] - pair[0]))));
    }

    /// Notes an interval where the density is a spike too narrow to come upon.
    pub fn pin(&mut self, (low, high): (f64, f64)) {
        let places = [0.0, 0.1, 0.5, 0.9, 1.0].map(|t| (low + t * (high - low)).min(high));
        self.seeds.extend(places.map(|x| (x.clamp(self.support.0, self.support.1), 0.0)));
        self.finest = self.finest.min(high - low);
    }

    /// Traces `log_pdf`, which need not be normalised, and is asked for a block of values at a time.
    pub fn trace(&mut self, mut log_pdf: impl FnMut(&[f64], &mut [f64])) {
        let mut evaluate = |Self { places, logs, .. }: &mut Self| {
            logs.resize(places.len(), 0.0);
            places
                .chunks(Block::ROWS)
                .zip(logs.chunks_mut(Block::ROWS))
                .for_each(|(x, logs)| log_pdf(x, logs));
        };
        self.lay_grid();
        evaluate(self);
        self.nodes.clear();
        let nodes = self.places.iter().zip(&self.logs);
        self.nodes.extend(nodes.map(|(&x, &log)| Node { x, log, mass: 0.0, bend: f64::INFINITY }));
        let mut log_total = self.normalise();
        for _ in 0..MOST_PASSES {
            self.choose_cells();
            if self.places.is_empty() || self.nodes.len() > MOST_NODES {
                break;
            }
            evaluate(self);
            self.halve_cells(log_total);
            log_total += self.normalise();
        }
    }

    fn lay_grid(&mut self) {
        let Self { seeds, places, support: (low, high), finest, .. } = self;
        seeds.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        seeds.dedup_by(|next, kept| next.0 - kept.0 <= next.1);
        let (first, last) = seeds.first().zip(seeds.last()).map_or((0.0, 0.0), |(a, b)| (a.0, b.0));
        let width = (0.125 * (last - first)).max(f64::EPSILON * first.abs()).max(f64::MIN_POSITIVE);
        let reaches = (0..=DOUBLINGS).map(|doubling| width * 2f64.powi(doubling));
        // Just inside the support, so that rounding cannot take a node past a link's end.
        let margin = (1e-9 * width.min(*high - *low)).min(1e-3 * *finest);
        places.clear();
        places.extend(reaches.clone().rev().map(|reach| first - reach));
        places.extend(seeds.iter().map(|seed| seed.0));
        places.extend(reaches.map(|reach| last + reach));
        places.iter_mut().for_each(|x| *x = x.max(*low + margin).min(*high - margin));
        places.dedup();
    }

    fn choose_cells(&mut self) {
        self.places.clear();
        self.halved.clear();
        for (index, [a, b]) in cells(&self.nodes).enumerate() {
            let (middle, share) = (a.x.midpoint(b.x), b.mass - a.mass);
            let is_slight = || a.log.max(b.log).exp() * (b.x - a.x) < ROUGH_SHARE;
            if a.bend * share.max(LEAST_SHARE).sqrt() > TOLERANCE
                && !(self.is_rough && is_slight())
                && a.x < middle
                && middle < b.x
            {
                self.places.push(middle);
                self.halved.push(index);
            }
        }
    }

    fn halve_cells(&mut self, log_total: f64) {
        let Self { nodes, spare, halved, places, logs, .. } = self;
        let mut middles = halved.iter().zip(places.iter().zip(logs)).peekable();
        spare.clear();
        for (index, &node) in nodes.iter().enumerate() {
            if let Some((_, (&x, log))) = middles.next_if(|&(&cell, _)| cell == index) {
                let log = *log - log_total;
                let bend = (log - node.log.midpoint(nodes[index + 1].log)).abs();
                spare.extend([Node { bend, ..node }, Node { x, log, mass: 0.0, bend }]);
            } else {
                spare.push(node);
            }
        }
        std::mem::swap(nodes, spare);
    }

    /// Sums the cells and scales them to mass 1. Returns the log of what they were divided by.
    fn normalise(&mut self) -> f64 {
        let Self { nodes, logs, heights, means, .. } = self;
        logs.clear();
        logs.extend(nodes.iter().map(|node| node.log));
        let (top, count) = (lanes::range(logs).1, logs.len());
        heights.resize(count, 0.0);
        lanes::update(
            heights,
            logs,
            #[inline(always)]
            move |_, log| lanes::exp(log - top),
        );
        means.resize(count - 1, 0.0);
        lanes::zip(
            [means],
            [logs, &logs[1..], heights, &heights[1..]],
            #[inline(always)]
            |_, [from, to, start, end]| [mean_height(to - from, start, end)],
        );
        let mut total = 0.0;
        for k in 1..count {
            total += means[k - 1] * (nodes[k].x - nodes[k - 1].x);
            nodes[k].mass = total;
        }
        let total = total.max(f64::MIN_POSITIVE);
        let log_total = total.ln();
        for node in nodes {
            (node.log, node.mass) = (node.log - top - log_total, node.mass / total);
        }
        top + log_total
    }

    /// The mass at or below `x`.
    pub fn cdf(&self, x: f64) -> f64 {
        match self.nodes.partition_point(|node| node.x <= x) {
            0 => 0.0,
            above if above == self.nodes.len() => 1.0,
            above => {
                let [a, b] = [self.nodes[above - 1], self.nodes[above]];
                (a.mass + mass_below([a, b], x)).min(b.mass)
            }
        }
    }

    /// Where the CDF reaches `p`, which is above 0.
    pub fn quantile(&self, p: f64) -> f64 {
        let above = self.nodes.partition_point(|node| node.mass < p);
        let (a, Some(&b)) = (self.nodes[above.saturating_sub(1)], self.nodes.get(above)) else {
            return self.nodes[above - 1].x;
        };
        let (share, rise) = ((p - a.mass) / (b.mass - a.mass), b.log - a.log);
        // Measured from the cell's higher end, where nothing overflows.
        let along = |share: f64, fall: f64| {
            if fall == 0.0 { share } else { (share * fall.exp_m1()).ln_1p() / fall }
        };
        let t = if rise <= 0.0 { along(share, rise) } else { 1.0 - along(1.0 - share, -rise) };
        t.mul_add(b.x - a.x, a.x).max(a.x).min(b.x)
    }

    /// Writes the summary, with a highest-density region of the given `mass`.
    pub fn summarise(&self, mass: f64, summary: &mut Summary) {
        let median = self.quantile(0.5);
        let central = (self.quantile(0.5 - mass / 2.0), self.quantile(0.5 + mass / 2.0));
        // Moments are taken in this unit, so that their squares do not overflow.
        let unit = (self.nodes[self.nodes.len() - 1].x - self.nodes[0].x).max(f64::MIN_POSITIVE);
        let (mut first, mut second) = (0.0, 0.0);
        for [a, b] in cells(&self.nodes) {
            // A cell's mean leans to its higher end; this is within 2% of the cell of exact.
            let rise = b.log - a.log;
            let lean = 0.5 * rise / (36.0 + rise * rise).sqrt();
            let width = (b.x - a.x) / unit;
            let (mean, share) = ((a.x - median) / unit + (0.5 + lean) * width, b.mass - a.mass);
            if share > 0.0 {
                first += share * mean;
                second += share * (mean * mean + width * width / (12.0 + rise * rise));
            }
        }

        let top = (0..self.nodes.len())
            .max_by(|&a, &b| self.nodes[a].log.total_cmp(&self.nodes[b].log))
            .unwrap_or(0);
        let (peak, region) = (self.nodes[top].log, &mut summary.region);
        let mut excess = |depth: f64| self.level_set(peak - depth, region) - mass;
        let depth = root(&mut excess, 0.0, 60.0);
        // No level cuts a flat density, and all its sets of one mass are equally short.
        if excess(depth).abs() > 1e-6 {
            region.clear();
            region.push(central);
        }
        summary.mean = first.mul_add(unit, median);
        summary.sd = (second - first * first).max(0.0).sqrt() * unit;
        (summary.median, summary.mode) = (median, self.mode(top));
    }

    /// Writes the intervals where the log density is above `level`, and returns their mass.
    fn level_set(&self, level: f64, region: &mut Vec<(f64, f64)>) -> f64 {
        region.clear();
        let mut start = self.nodes[0].x;
        for [a, b] in cells(&self.nodes).filter(|[a, b]| (a.log > level) != (b.log > level)) {
            let crossing = ((level - a.log) / (b.log - a.log)).mul_add(b.x - a.x, a.x);
            if a.log > level { region.push((start, crossing)) } else { start = crossing }
        }
        region
            .extend(self.nodes.last().filter(|last| last.log > level).map(|last| (start, last.x)));
        region.iter().map(|&(start, end)| self.cdf(end) - self.cdf(start)).sum()
    }

    /// The vertex of the parabola through node `top` and its neighbours.
    fn mode(&self, top: usize) -> f64 {
        let Some(&[a, b, c]) = self.nodes.get(top.saturating_sub(1)..top + 2) else {
            return self.nodes[top].x;
        };
        let (up, down) = ((b.log - a.log) * (c.x - b.x), (b.log - c.log) * (b.x - a.x));
        let along = if up + down > 0.0 { up / (up + down) } else { 0.5 };
        along.mul_add(0.5 * (c.x - a.x), a.x.midpoint(b.x))
    }
}

fn cells(nodes: &[Node]) -> impl Iterator<Item = [Node; 2]> {
    nodes.windows(2).map(|pair| [pair[0], pair[1]])
}

/// The mean of an exponential that goes from `start` to `end`, as its log does by `rise`.
#[inline(always)]
fn mean_height(rise: f64, start: f64, end: f64) -> f64 {
    // Where the difference would cancel, the trapezoid is off by the factor tanh(rise/2)/(rise/2).
    let square = rise * rise;
    let level = 0.5 * (start + end) * square.mul_add(square.mul_add(1.0 / 120.0, -1.0 / 12.0), 1.0);
    if square < 1e-4 { level } else { (end - start) / rise }
}

/// The mass of a cell up to `x`.
fn mass_below([a, b]: [Node; 2], x: f64) -> f64 {
    let rise = (b.log - a.log) * ((x - a.x) / (b.x - a.x));
    let mean = if rise == 0.0 { 1.0 } else { -(-rise.abs()).exp_m1() / rise.abs() };
    (a.log + rise.max(0.0)).exp() * mean * (x - a.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_cell_has_the_mass_that_its_cdf_reaches() {
        for rise in [0.0, 1e-9, 1e-3, 0.0099, 0.0101, 0.5, 40.0].into_iter().flat_map(|x| [x, -x]) {
            let cell =
                [(0.0, 0.0), (1.0, rise)].map(|(x, log)| Node { x, log, mass: 0.0, bend: 0.0 });
            let (fast, slow) = (mean_height(rise, 1.0, rise.exp()), mass_below(cell, 1.0));
            assert!((fast / slow - 1.0).abs() < 1e-13, "{rise}: {fast}, not {slow}");
        }
    }
}

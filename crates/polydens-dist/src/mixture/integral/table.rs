//! One column's density, as some draws of its parents estimate it at fixed nodes.

use super::nodes::{Nodes, REACH, Stencil};
use crate::mixture::{Link, Step};

/// Below this standardised log density, parents beyond all the draws may be the best explanation.
const LOG_REMOTE: f64 = -8.0;
/// Past the nodes the density falls no slower than this power, as the heaviest t does.
const TAIL_POWER: f64 = 5.0;
/// A cell is averaged over in panels of at most this half width, and this many of them.
const PANEL: f64 = 0.05;
const MOST_PANELS: usize = 200;

/// A log density, and how far it can be trusted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub log: f64,
    /// The variance that the log would have if the draws were random.
    pub variance: f64,
    /// Whether it may fall short by more than that suggests.
    pub is_remote: bool,
}

/// The density of `(y − centre)/spread`, or the probability of each of a label's classes.
#[derive(Debug, Default)]
pub struct Table {
    pub centre: f64,
    pub log_spread: f64,
    pub nodes: Nodes,
    /// The log and its variance at each node or class. A question can keep thousands of tables.
    pub entries: Vec<[f32; 2]>,
}

/// A table, or what lies between those at four neighbouring values of another column.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Of(&'a Table),
    Between([&'a Table; 4], Stencil),
}

impl Estimate {
    /// No more than a guess, which tells whether the chain matters to a row.
    fn guess(log: f64) -> Self {
        Self { log, variance: 1.0, is_remote: true }
    }

    /// A log that the truth is very likely above.
    pub fn least(self) -> f64 {
        self.log + (1.0 - 2.0 * self.variance.sqrt()).max(0.0).ln()
    }

    /// The product of two densities.
    pub fn times(self, other: Self) -> Self {
        let (log, variance) = (self.log + other.log, self.variance + other.variance);
        Self { log, variance, is_remote: self.is_remote || other.is_remote }
    }

    #[inline]
    fn between(estimates: [Self; 4], stencil: Stencil) -> Self {
        let (log, error) = stencil.interpolate(estimates.map(|estimate| estimate.log));
        let weighted = estimates.iter().zip(stencil.weights);
        let variance: f64 = weighted.map(|(own, weight)| own.variance * weight.abs()).sum();
        Self { log, variance: variance + error * error, is_remote: log < LOG_REMOTE }
    }
}

impl Table {
    #[inline]
    fn entry(&self, index: usize) -> Estimate {
        let [log, variance] = self.entries[index].map(f64::from);
        Estimate { log, variance, is_remote: false }
    }

    fn at(&self, value: f64) -> Estimate {
        let stencil = self.nodes.stencil(value);
        let near = Estimate::between([0, 1, 2, 3].map(|k| self.entry(stencil.first + k)), stencil);
        if value.abs() <= REACH {
            return near;
        }
        Estimate::guess(near.log - TAIL_POWER * (value.abs() / REACH).ln())
    }
}

impl View<'_> {
    /// The mean density of a `step` over a standardised cell, or its probability of a class.
    pub fn over(self, step: &Step, (middle, radius): (f64, f64)) -> Estimate {
        let Some(link) = step.number() else {
            let class = |table: &Table| table.entry(middle as usize);
            return if middle < 0.0 { Estimate::default() } else { self.read(class) };
        };
        // Each table is read at the same distance from its own centre, so that a ridge stays sharp.
        let (log_spread, _) = self.interpolate(|table| table.log_spread);
        let ((centre, error), inverse) =
            (self.interpolate(|table| table.centre), (-log_spread).exp());
        let (place, radius) = ((middle - centre) * inverse, radius * inverse);
        let panels = (radius / PANEL).ceil() as usize;
        if !(link.ends.0..=link.ends.1).contains(&middle) {
            return Estimate::guess(Link::LEAK.ln());
        }
        let at = |place: f64| self.read(|table| table.at(place));
        let mean = match panels {
            _ if radius < 0.1 * PANEL => at(place),
            ..=MOST_PANELS => mean_over(at, place, radius, panels),
            _ => Estimate::guess(-radius.ln()),
        };
        mean.times(Estimate {
            log: -log_spread,
            variance: (error * inverse).powi(2),
            is_remote: false,
        })
    }

    #[inline]
    fn read(self, read: impl Fn(&Table) -> Estimate) -> Estimate {
        match self {
            Self::Of(table) => read(table),
            Self::Between(tables, stencil) => Estimate::between(tables.map(read), stencil),
        }
    }

    #[inline]
    fn interpolate(self, read: impl Fn(&Table) -> f64) -> (f64, f64) {
        match self {
            Self::Of(table) => (read(table), 0.0),
            Self::Between(tables, stencil) => stencil.interpolate(tables.map(read)),
        }
    }
}

/// By Gauss's rule of two nodes on each panel.
fn mean_over(at: impl Fn(f64) -> Estimate, middle: f64, radius: f64, panels: usize) -> Estimate {
    let (half, offset) = (radius / panels as f64, 3f64.sqrt().recip());
    let (mut sum, mut variances, mut is_remote) = (f64::MIN_POSITIVE, 0.0, true);
    for place in (0..panels).flat_map(|k| [-offset, offset].map(|t| (2 * k + 1) as f64 + t)) {
        let estimate = at(middle - radius + place * half);
        let height = estimate.log.exp();
        sum += height;
        variances += height * estimate.variance;
        is_remote &= estimate.is_remote;
    }
    Estimate { log: (sum / (2 * panels) as f64).ln(), variance: variances / sum, is_remote }
}

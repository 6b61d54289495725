//! One chain's log density of a lone observed column, whose ancestors are all hidden.
//!
//! No observation moves those ancestors, so one set of draws of them serves every value. A
//! [`Cloud`] of its own is grown only for a value that few of those draws explain.

use std::sync::OnceLock;

use polydens_basis::{Block, lanes};

use super::table::Table;
use super::{Cloud, Readings, Role, Site, Tools, Walker, kronecker_steps, share};
use crate::inversion::Precision;
use crate::mixture::{LabelLink, Placed, Step};

const DRAWS: usize = 16 * Block::ROWS;
/// The draws answer where their weights sum to this many times the heaviest.
const ENOUGH: f64 = 25.0;
/// No point of a cloud carries more than this much of a density: near its peak, and far from it.
const GRAINS: (f64, f64) = (4e-3, 0.05);
/// Below this log density, ancestors beyond all the draws may be the best explanation.
const LOG_REMOTE: f64 = -8.0;
/// A link narrower than this, in its column's spreads, is blurred to twice as much. The draws
/// then smooth its locations as a kernel estimate would.
const SHARP: f64 = 0.035;
/// The draws are not tried at standardised values beyond this.
const REACH: f64 = 12.0;

#[derive(Debug)]
pub struct Margin {
    step: usize,
    table: Table,
    /// What the draws say at each of the table's nodes.
    drawn: OnceLock<Vec<Estimate>>,
}

/// A mean of weights, and their sum over the heaviest.
#[derive(Clone, Copy, Debug)]
struct Estimate {
    log: f64,
    size: f64,
}

/// The buffers of a [`Margin`].
#[derive(Debug, Default)]
pub struct Probe {
    /// A one-row block at a table's node.
    node: Readings,
    cloud: Cloud,
}

impl Margin {
    /// The margin of the `step` of a chain that has this `index`.
    pub fn new(index: usize, step: &Step) -> Self {
        Self { step: index, table: Table::new(step), drawn: OnceLock::new() }
    }

    /// Adds each row's log density, per standardised unit, to `logs`.
    pub fn add_to(&self, logs: &mut [f64], site: Site, tools: &mut Tools, probe: &mut Probe) {
        let step = &site.strand.chain.steps()[self.step];
        let drawn = self.drawn.get_or_init(|| self.draw(site, &mut tools.walker));
        for (row, log) in logs.iter_mut().enumerate() {
            let (middle, radius) = site.readings.standard(step, row);
            *log += self.table.over(middle, radius, |node, middle, radius| {
                let drawn = node.map_or(Estimate::NONE, |node| drawn[node]);
                let (is_resolved, is_remote) = (drawn.size >= ENOUGH, drawn.log < LOG_REMOTE);
                if is_resolved && !is_remote {
                    return drawn.log;
                }
                let log = probe.grow(site, step, (middle, radius), drawn.grain(), tools);
                // Far out, either way can miss an explanation, and so fall short.
                if is_resolved { log.max(drawn.log) } else { log }
            });
        }
    }

    fn draw(&self, site: Site, walker: &mut Walker) -> Vec<Estimate> {
        let step = &site.strand.chain.steps()[self.step];
        let is_tried = |value: f64| step.label().is_some() || value.abs() < REACH;
        let nodes: Vec<f64> = self.table.nodes().collect();
        let (mut totals, weights) = (vec![(0.0, 0.0); nodes.len()], &mut [0.0; Block::ROWS]);
        for first in (0..DRAWS).step_by(Block::ROWS) {
            draw_ancestors(site, first, walker);
            walker.place(step);
            let is_sharp = |placed: &Placed| {
                2 * lanes::count(placed.inverse_scales(), |inverse| inverse * SHARP > 1.0)
                    > Block::ROWS
            };
            if let Some(link) = step.number().filter(|_| is_sharp(&walker.placed)) {
                link.blur(2.0 * SHARP, &mut walker.placed);
            }
            for (&value, (sum, top)) in nodes.iter().zip(&mut totals).filter(|n| is_tried(*n.0)) {
                walker.values.fill(value);
                weights.fill(0.0);
                walker.observe(step, false, weights);
                lanes::map(weights, share);
                *sum += lanes::dot(weights, &[1.0; Block::ROWS]);
                *top = lanes::range(weights).1.max(*top);
            }
        }
        let estimate = |(sum, top): (f64, f64)| match top {
            0.0 => Estimate::NONE,
            _ => Estimate { log: (sum / DRAWS as f64).ln(), size: sum / top },
        };
        totals.into_iter().map(estimate).collect()
    }
}

/// Records a block of evenly spread draws of the hidden links, from the `first` of all on.
fn draw_ancestors(Site { strand, route, readings, .. }: Site, first: usize, walker: &mut Walker) {
    walker.begin(Block::ROWS, readings.middles.columns());
    let hidden = route.walk.iter().filter(|(_, role)| matches!(role, Role::Hidden(_)));
    let strides = std::iter::once((DRAWS as f64).recip()).chain(kronecker_steps());
    for (&(index, _), stride) in hidden.zip(strides) {
        let step = &strand.chain.steps()[index];
        walker.place(step);
        for (uniform, point) in walker.values.iter_mut().zip(first..) {
            *uniform = ((point as f64 + 0.5) * stride).fract();
        }
        match step {
            Step::Label(_) => LabelLink::invert(&walker.probabilities, &mut walker.values),
            Step::Number(link, _) => {
                link.invert_to(Precision::Draw, &mut walker.placed, &mut walker.values);
            }
        }
        if strand.coarse[index] {
            strand.rounding(index).apply(&mut walker.values);
        }
        walker.record(strand.chain, index);
    }
}

impl Estimate {
    const NONE: Self = Self { log: f64::NEG_INFINITY, size: 0.0 };

    /// How fine an answer must be, which is less so where the chain has little mass.
    fn grain(self) -> f64 {
        (GRAINS.0 * (-0.5 * (self.log + 1.0)).exp()).clamp(GRAINS.0, GRAINS.1)
    }
}

impl Probe {
    /// The log of the integral at one standardised cell of the `step`.
    fn grow(
        &mut self,
        site: Site,
        step: &Step,
        (middle, radius): (f64, f64),
        grain: f64,
        tools: &mut Tools,
    ) -> f64 {
        let (Self { node, cloud }, column, scaling) = (self, step.column(), step.scaling());
        node.reshape(1, site.readings.middles.columns());
        node.has_cells[column] = true;
        node.middles.column_mut(column)[0] = scaling.invert(middle);
        node.radii.column_mut(column)[0] = radius * scaling.spread;
        let site = Site { readings: node, row: 0, ..site };
        cloud.begin(site, tools);
        while cloud.refine(site, tools, 1.0, grain) {}
        cloud.log_mass()
    }
}

//! Following one chain with lanes from several rows, each row with its own gaps.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::points::PERIOD;
use super::poll::Poll;
use crate::mixture::buffer::Buffer;
use crate::mixture::integral::{Readings, Walker};
use crate::mixture::query::logs::normalise;
use crate::mixture::strand::Strand;
use crate::mixture::{LabelLink, Labels, Step};

/// The lanes are padded to whole vectors.
pub const VECTOR: usize = 8;
/// The share of a label's tries that are spread evenly, in case later links favour a rare class.
const EVEN_SHARE: f64 = 0.3;

/// A link whose log-scale stays below this is an identity. Its series is a spike that most points
/// would miss, and is left out.
const LOG_EXACT: f64 = -11.0;
/// Where a few points have all the weight, this much of their mean square steadies a slope.
const RIDGE: f64 = 0.05;

/// What a pass along the chain is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Leaves each observed number's misfit in the cells, and only its scale in the logs.
    Misfits,
    /// Leaves each gap's standardised value and each observed number's distance from its location
    /// in the cells, and the whole integrand in the logs.
    Densities,
}

/// An observed column whose link is so many times as wide in a `run` of lanes, up to the `widest`.
#[derive(Debug)]
pub struct Blur {
    pub column: usize,
    pub run: Range<usize>,
    pub widening: f64,
    pub widest: f64,
}

#[derive(Debug, Default)]
pub struct Batch {
    /// Each row, and its lanes.
    pub runs: Vec<(usize, Range<usize>)>,
    /// By column. A gap starts as its residual, or for a label as a uniform number.
    pub cells: Block,
    pub logs: Buffer,
    pub blurs: Vec<Blur>,
    spare: Block,
    walker: Walker,
    /// The current step's standardised observations, with NaN for a gap.
    observed: Buffer,
    /// The probabilities that labels are tried with, and the log of those of the classes tried.
    tempered: Block,
    tried: Buffer,
}

impl Batch {
    /// Removes all lanes.
    pub fn clear(&mut self, columns: usize) {
        self.runs.clear();
        self.blurs.clear();
        self.cells.reshape(Block::ROWS + PERIOD + columns + VECTOR, columns);
    }

    pub fn lanes(&self) -> usize {
        self.runs.last().map_or(0, |run| run.1.end)
    }

    /// Adds `count` lanes for a `row`, whose gaps the caller must then set in the cells.
    pub fn push(&mut self, row: usize, count: usize) -> Range<usize> {
        let run = self.lanes()..self.lanes() + count;
        self.runs.push((row, run.clone()));
        run
    }

    pub fn follow(&mut self, strand: Strand, readings: &Readings, pass: Pass) {
        let len = self.lanes().next_multiple_of(VECTOR);
        self.walker.begin(len, self.cells.columns());
        self.observed.resize(len).fill(0.0);
        self.walker.radii.fill(0.0);
        self.logs.resize(len).fill(0.0);
        for (index, step) in strand.chain.steps().iter().enumerate() {
            self.load(step, readings);
            match step {
                Step::Number(..) => self.pass_number(step, readings.has_cells[step.column()], pass),
                Step::Label(_) => self.pass_label(step),
            }
            if pass == Pass::Densities {
                let gaps = self.runs.iter().filter(|(_, run)| self.observed[run.start].is_nan());
                for (_, run) in gaps.filter(|_| strand.coarse[index]) {
                    strand.rounding(index).apply(&mut self.walker.values[run.clone()]);
                }
            }
            self.walker.record(strand.chain, index);
        }
    }

    /// Takes out of a `run` of a `poll`'s numbers what the misses of its blurred links explain.
    pub fn unblur(&mut self, poll: &Poll, run: Range<usize>) {
        let Self { cells, logs, blurs, spare, .. } = self;
        let mut blurred = blurs.iter().filter(|blur| blur.run == run).map(|blur| blur.column);
        while let Some(column) = blurred.next() {
            spare.reshape(run.len(), 1);
            let (levers, misses) = (spare.column_mut(0), &cells.column(column)[run.clone()]);
            levers.copy_from_slice(&logs[run.clone()]);
            normalise(levers);
            let centre = lanes::dot(levers, misses);
            lanes::update(levers, misses, move |weight, miss| weight * (miss - centre));
            let variance = lanes::dot(levers, misses) + RIDGE * centre * centre + f64::EPSILON;
            // The later links' misses lose the same, or their turns would put it back.
            for other in poll.gaps[..poll.numbers].iter().copied().chain(blurred.clone()) {
                let (values, [misses]) = cells.column_from(other, [column]);
                let (values, misses) = (&mut values[run.clone()], &misses[run.clone()]);
                let slope = lanes::dot(levers, values) / variance;
                lanes::update(values, misses, move |value, miss| value - slope * miss);
            }
        }
    }

    /// Spreads each row's observation over its lanes.
    fn load(&mut self, step: &Step, readings: &Readings) {
        let (observed, radii) = (&mut *self.observed, &mut *self.walker.radii);
        for (row, run) in &self.runs {
            let (middle, radius) = readings.standard(step, *row);
            observed[run.clone()].fill(middle);
            radii[run.clone()].fill(radius);
        }
    }

    fn pass_number(&mut self, step: &Step, has_cells: bool, pass: Pass) {
        let Self { cells, logs, walker, observed, blurs, spare, .. } = self;
        let Step::Number(link, scaling) = step else { return };
        if pass == Pass::Misfits || link.log_scale_limits.1 < LOG_EXACT {
            link.place_reference(logs.len(), &walker.tables, &mut walker.placed);
        } else {
            walker.place(step);
        }
        let own = || blurs.iter().filter(|blur| blur.column == link.column);
        if own().next().is_some() {
            spare.fill(logs.len(), 2, 1.0);
            for Blur { run, widening, widest, .. } in own() {
                spare.column_mut(0)[run.clone()].fill(*widening);
                spare.column_mut(1)[run.clone()].fill(*widest);
            }
            link.widen(spare.column(0), spare.column(1), &mut walker.placed);
        }
        let (Walker { placed, values, radii, .. }, cells) =
            (&mut *walker, cells.column_mut(link.column));
        values.copy_from_slice(&cells[..logs.len()]);
        placed.restore(values);
        let log_spread = scaling.spread.ln();
        lanes::zip(
            [values, logs],
            [observed, placed.log_scales()],
            move |[tried, log], [y, scale]| {
                if y.is_nan() { [tried, log + scale] } else { [y, log - log_spread] }
            },
        );
        if pass == Pass::Densities {
            lanes::zip(
                [&mut cells[..logs.len()]],
                [values, observed, placed.locations()],
                |_, [value, seen, location]| [if seen.is_nan() { value } else { value - location }],
            );
            return walker.observe(step, has_cells, logs);
        }
        placed.misfits(values, radii, &mut cells[..logs.len()], logs);
    }

    fn pass_label(&mut self, step: &Step) {
        let Self { cells, logs, walker, observed, tempered, tried, .. } = self;
        walker.place(step);
        let classes = walker.probabilities.columns();
        tempered.reshape(logs.len(), classes);
        for k in 0..classes {
            lanes::update(tempered.column_mut(k), walker.probabilities.column(k), move |_, p| {
                p.mul_add(1.0 - EVEN_SHARE, EVEN_SHARE / classes as f64)
            });
        }
        let values = &mut walker.values;
        values.copy_from_slice(&cells.column(step.column())[..logs.len()]);
        LabelLink::invert(tempered, values);
        lanes::update(
            values,
            observed,
            |class, seen| if seen.is_nan() { class } else { Labels::NO_CLASS },
        );
        tried.resize(logs.len()).fill(0.0);
        LabelLink::add_log_probability(tempered, values, tried);
        lanes::zip([values, logs], [observed, tried], |[class, log], [seen, tried]| {
            [if seen.is_nan() { class } else { seen }, log - tried]
        });
        cells.column_mut(step.column())[..logs.len()].copy_from_slice(values);
        walker.observe(step, false, logs);
    }
}

//! Evenly spread draws of one chain, which any number of rows can share.

mod tabulating;

use std::ops::Range;
use std::sync::OnceLock;

use polydens_basis::{Block, lanes};

use super::{Walker, kronecker_steps, share};
use crate::inversion::Precision;
use crate::mixture::strand::Strand;
use crate::mixture::{LabelLink, Link, Placed, Step};
use crate::workspace::blocks;

/// The draws of a whole mixture, and the fewest and most of one chain.
const DRAWS: f64 = 65_536.0;
const FEWEST: usize = 4 * Block::ROWS;
const MOST: usize = 128 * Block::ROWS;
/// A conditioned swarm has this many times fewer.
const THINNING: usize = 4;
/// A link narrower than this, in the spreads of its column, is blurred to twice as much. The draws
/// then smooth its locations as a kernel estimate would.
const SHARP: f64 = 0.035;

/// Draws of a chain's standardised steps. Each step's are made when first needed, and are the same
/// whichever question needs them.
#[derive(Debug)]
pub struct Swarm {
    count: usize,
    /// Moves the sequence of points, so that the chains' errors differ.
    offset: f64,
    values: Vec<OnceLock<Vec<f64>>>,
    /// In a conditioned swarm, how far each draw puts the given link's location from its value.
    misses: Vec<f64>,
    /// The part of that which the link would not have allowed, had it not been blurred.
    slips: Vec<f64>,
    /// How much the repeats among the draws can add to a variance.
    crowding: f64,
}

/// Which draws are made so far is no part of a swarm's value.
impl PartialEq for Swarm {
    fn eq(&self, other: &Self) -> bool {
        (self.count, self.offset) == (other.count, other.offset)
    }
}

impl Swarm {
    /// For a mixture's chain of this `index`, which has this `weight` and so many `steps`.
    pub fn new(index: usize, weight: f64, steps: usize) -> Self {
        let count = ((weight * DRAWS) as usize).clamp(FEWEST, MOST).next_multiple_of(FEWEST);
        let (offset, values) = ((index as f64).cbrt(), vec![OnceLock::new(); steps]);
        Self { count, offset, values, misses: Vec::new(), slips: Vec::new(), crowding: 1.0 }
    }

    /// The draws given one standardised cell of the `step`: its ancestors are picked by how well
    /// they explain it, and all other steps are drawn afresh.
    pub fn given(
        &self,
        strand: Strand,
        step: usize,
        cell: (f64, f64),
        walker: &mut Walker,
    ) -> Self {
        let [weights, misses, slips] = self.weigh(strand, step, cell, walker);
        let (count, total) = (self.count / THINNING, weights.iter().sum::<f64>());
        let (mut picked, mut running) = (Vec::with_capacity(count), 0.5);
        for (draw, weight) in weights.iter().enumerate() {
            running += weight / total * count as f64;
            picked.resize(count.min(running as usize), draw);
        }
        let pick = |values: &[f64]| picked.iter().map(|&draw| values[draw]).collect::<Vec<_>>();
        let mut values = vec![OnceLock::new(); self.values.len()];
        values[step] = vec![cell.0; count].into();
        for later in (0..=step).rev() {
            if values[later].get().is_some() {
                for parent in strand.chain.parent_steps(later) {
                    values[parent].get_or_init(|| pick(self.values(strand, parent, walker)));
                }
            }
        }
        let crowding = 1.0 + count as f64 * lanes::dot(&weights, &weights) / (total * total);
        Self {
            count,
            offset: self.offset,
            values,
            misses: pick(&misses),
            slips: pick(&slips),
            crowding,
        }
    }

    /// Each draw's density of one cell of the `step`, its miss and its slip.
    fn weigh(
        &self,
        strand: Strand,
        index: usize,
        (middle, radius): (f64, f64),
        walker: &mut Walker,
    ) -> [Vec<f64>; 3] {
        let [mut weights, mut misses, mut slips] = [(); 3].map(|()| vec![0.0; self.count]);
        let step = &strand.chain.steps()[index];
        self.for_each_block(strand, index, walker, |span, walker| {
            if let Some(link) = step.number().filter(|_| radius < SHARP) {
                let (misses, slips) = (&mut misses[span.clone()], &mut slips[span.clone()]);
                let placed = &mut walker.placed;
                slips.copy_from_slice(placed.inverse_scales());
                blur_if_sharp(link, 1.0, placed);
                lanes::update(misses, placed.locations(), move |_, location| location - middle);
                lanes::combine(slips, misses, placed.inverse_scales(), |sharp, miss, blunt| {
                    miss * (1.0 - blunt / sharp)
                });
            }
            walker.values.fill(middle);
            walker.radii.fill(radius);
            walker.observe(step, radius > 0.0, &mut weights[span]);
        });
        let top = lanes::range(&weights).1;
        lanes::map(&mut weights, move |log| share(log - top));
        [weights, misses, slips]
    }

    fn values(&self, strand: Strand, index: usize, walker: &mut Walker) -> &[f64] {
        self.values[index].get_or_init(|| {
            let stride = index.checked_sub(1).and_then(|k| kronecker_steps().nth(k));
            let (stride, mut drawn) = (stride.unwrap_or(1.0 / self.count as f64), Vec::new());
            self.for_each_block(strand, index, walker, |span, walker| {
                for (uniform, point) in walker.values.iter_mut().zip(span) {
                    *uniform =
                        (point as f64 + 0.5).mul_add(stride, self.offset * index as f64).fract();
                }
                match &strand.chain.steps()[index] {
                    Step::Label(_) => LabelLink::invert(&walker.probabilities, &mut walker.values),
                    Step::Number(link, _) => {
                        link.invert_to(Precision::Draw, &mut walker.placed, &mut walker.values);
                    }
                }
                if strand.coarse[index] {
                    strand.rounding(index).apply(&mut walker.values);
                }
                drawn.extend_from_slice(&walker.values);
            });
            drawn
        })
    }

    /// Hands `visit` each block of the draws, with their parents put in the `step`.
    fn for_each_block(
        &self,
        strand: Strand,
        step: usize,
        walker: &mut Walker,
        mut visit: impl FnMut(Range<usize>, &mut Walker),
    ) {
        let drawn = |parent: usize| (parent, self.values(strand, parent, walker));
        let parents: Vec<_> = strand.chain.parent_steps(step).map(drawn).collect();
        walker.begin(Block::ROWS, strand.columns());
        for span in blocks(self.count, Block::ROWS) {
            for &(parent, values) in &parents {
                walker.values.copy_from_slice(&values[span.clone()]);
                walker.record(strand.chain, parent);
            }
            walker.place(&strand.chain.steps()[step]);
            visit(span, walker);
        }
    }
}

fn blur_if_sharp(link: &Link, spread: f64, placed: &mut Placed) {
    let sharp = lanes::count(placed.inverse_scales(), |inverse| inverse * SHARP * spread > 1.0);
    if 2 * sharp > Block::ROWS {
        link.blur(2.0 * SHARP * spread, placed);
    }
}

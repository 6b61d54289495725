//! Averaging one link over a swarm's draws, at the nodes of a table.

use polydens_basis::{Block, lanes};

use super::{Swarm, blur_if_sharp};
use crate::mixture::integral::nodes::Nodes;
use crate::mixture::integral::table::Table;
use crate::mixture::integral::{Walker, kronecker_steps, share};
use crate::mixture::strand::Strand;
use crate::mixture::{Link, Step};

/// The nodes of a bell-shaped density. One with a narrow peak gets up to so many times as many.
const NODES: usize = 129;
const MOST_MAGNIFIED: f64 = 16.0;
/// A peak holds this share of the draws, and this many or more.
const PEAK: (f64, usize) = (0.03, 48);
/// A standard normal's inverse mean absolute deviation, and its inverse greatest height.
const SD_PER_DEVIATION: f64 = 1.25;
const SD_PER_HEIGHT: f64 = 2.5;

impl Swarm {
    /// The mean over the draws of the `step`'s link.
    pub fn tabulate(&self, strand: Strand, step: usize, walker: &mut Walker) -> Table {
        match &strand.chain.steps()[step] {
            Step::Number(link, _) => self.tabulate_number(strand, step, link, walker),
            Step::Label(link) => {
                let mut sums = vec![Sums::default(); link.classes];
                self.for_each_block(strand, step, walker, |_, Walker { probabilities, .. }| {
                    sums.iter_mut()
                        .zip(0..)
                        .for_each(|(sums, k)| sums.add(probabilities.column(k)));
                });
                Table { entries: self.entries(&sums, 0.0), ..Table::default() }
            }
        }
    }

    fn tabulate_number(
        &self,
        strand: Strand,
        step: usize,
        link: &Link,
        walker: &mut Walker,
    ) -> Table {
        let (mut locations, mut log_scales) = (Vec::<f64>::new(), Vec::<f64>::new());
        self.for_each_block(strand, step, walker, |_, Walker { placed, .. }| {
            locations.extend(placed.locations());
            log_scales.extend(placed.log_scales());
        });
        // What the slips explain of the locations is taken out, or they would widen a ridge.
        let slope = slope(&self.misses, &locations);
        lanes::update(&mut locations, &self.slips, move |location, slip| location - slope * slip);
        let centre = mean(locations.iter().copied());
        let scatter =
            SD_PER_DEVIATION * mean(locations.iter().map(|location| (location - centre).abs()));
        let spread = scatter.hypot(mean(log_scales.iter().copied()).exp());
        let magnification = magnification(&locations, &log_scales, spread);

        let ((low, high), count) = (link.ends, NODES * magnification);
        let nodes = Nodes::new(count, ((low - centre) / spread, (high - centre) / spread));
        let (mut sums, weights) = (vec![Sums::default(); count], &mut [0.0; Block::ROWS]);
        self.for_each_block(strand, step, walker, |span, Walker { placed, values, .. }| {
            if slope != 0.0 {
                link.move_to(&locations[span], placed);
            }
            blur_if_sharp(link, spread / magnification as f64, placed);
            for (node, sums) in sums.iter_mut().enumerate() {
                lanes::fill(values, nodes.value(node).mul_add(spread, centre));
                lanes::fill(weights, 0.0);
                link.add_log_pdf(placed, values, weights);
                lanes::map(weights, share);
                sums.add(weights);
            }
        });
        Table { centre, log_spread: spread.ln(), nodes, entries: self.entries(&sums, spread.ln()) }
    }

    fn entries(&self, sums: &[Sums], log_scale: f64) -> Vec<[f32; 2]> {
        let entry = |&Sums { weights, squares }: &Sums| {
            let log = (weights / self.count as f64).ln() + log_scale;
            [log as f32, (self.crowding * squares / (weights * weights)) as f32]
        };
        sums.iter().map(entry).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    weights: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, weights: &[f64]) {
        self.weights += lanes::dot(weights, &[1.0; Block::ROWS]);
        self.squares += lanes::dot(weights, weights);
    }
}

/// How many times narrower than a bell of this `spread` the links' narrowest peak is.
fn magnification(locations: &[f64], log_scales: &[f64], spread: f64) -> usize {
    let stride = kronecker_steps().next().unwrap_or_default();
    let rough_draw =
        |i: usize| locations[i] + log_scales[i].exp() * 3.0 * ((i as f64 * stride).fract() - 0.5);
    let mut values: Vec<f64> = (0..locations.len()).map(rough_draw).collect();
    values.sort_unstable_by(f64::total_cmp);
    let count = ((PEAK.0 * values.len() as f64) as usize).max(PEAK.1);
    let narrowest =
        values.iter().zip(&values[count..]).map(|(a, b)| b - a).fold(f64::MAX, f64::min);
    let bell = SD_PER_HEIGHT * spread * count as f64 / values.len() as f64;
    (bell / narrowest).clamp(1.0, MOST_MAGNIFIED) as usize
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The least-squares slope of `y` on `x`, or 0 if `x` is empty or does not vary.
fn slope(x: &[f64], y: &[f64]) -> f64 {
    let centre = mean(x.iter().copied());
    let deviations: Vec<f64> = x.iter().map(|x| x - centre).collect();
    let squares = lanes::dot(&deviations, &deviations);
    if squares > 1e-12 { lanes::dot(&deviations, y) / squares } else { 0.0 }
}

//! A function of one column that is costly, and so is interpolated between fixed nodes.

use std::sync::OnceLock;

use polydens_basis::lanes;

use crate::mixture::Step;

const NODES: usize = 161;
/// The table reaches this many of the chain's spreads from its centre.
const REACH: f64 = 1e4;
/// A cell is averaged over in panels of at most this half width, and this many of them.
const PANEL: f64 = 0.05;
const MOST_PANELS: usize = 100;

/// A smooth function of a standardised number, interpolated between nodes even in `asinh`; or a
/// function of a label's class, with a node for each.
///
/// The nodes are fixed, and each is computed when first needed: a few rows pay for a few nodes,
/// and no answer depends on which were asked before.
#[derive(Debug)]
pub struct Table {
    /// The classes, if the column is a label.
    classes: Option<usize>,
    range: (f64, f64),
    start: f64,
    step: f64,
    nodes: Vec<OnceLock<f64>>,
}

impl Table {
    /// A table for a step, which stops at its link's ends, where the density jumps.
    pub fn new(step: &Step) -> Self {
        let classes = step.label().map(|link| link.classes);
        let ends = step.number().map_or((-REACH, REACH), |link| link.ends);
        let range = (ends.0.max(-REACH), ends.1.min(REACH));
        let start = squeeze(range.0);
        let step = (squeeze(range.1) - start) / (NODES - 1) as f64;
        Self { classes, range, start, step, nodes: vec![OnceLock::new(); NODES] }
    }

    /// The value at each node. A label's first is that of no class.
    pub fn nodes(&self) -> impl Iterator<Item = f64> {
        let value = |k: usize| if self.classes.is_some() { k as f64 - 1.0 } else { self.node(k) };
        (0..self.classes.map_or(NODES, |classes| 1 + classes)).map(value)
    }

    fn node(&self, index: usize) -> f64 {
        // Just inside, so that rounding cannot take an end node past its end.
        let place = (index as f64).clamp(1e-4, NODES as f64 - 1.0001);
        expand(place.mul_add(self.step, self.start))
    }

    /// The log of a mean density over a cell. `function` gives that from a cell's middle and
    /// radius, and is first told which node that is, if it is one.
    pub fn over(
        &self,
        middle: f64,
        radius: f64,
        mut function: impl FnMut(Option<usize>, f64, f64) -> f64,
    ) -> f64 {
        let panels = (radius / PANEL).ceil() as usize;
        if self.classes.is_some() {
            let node = (middle + 1.0) as usize;
            return *self.nodes[node].get_or_init(|| function(Some(node), middle, 0.0));
        } else if panels > MOST_PANELS {
            return function(None, middle, radius);
        }
        let mut at = |value: f64| self.at(value, |node, value| function(node, value, 0.0));
        let central = at(middle);
        if radius < 0.1 * PANEL {
            return central;
        }
        // Gauss's rule of two nodes on each panel.
        let (half, offset) = (radius / panels as f64, 3f64.sqrt().recip());
        let places = (0..panels).flat_map(|k| [-offset, offset].map(|t| (2 * k + 1) as f64 + t));
        let heights = places.map(|t| (at(middle - radius + t * half) - central).min(600.0).exp());
        central + (heights.sum::<f64>() / (2 * panels) as f64).max(f64::MIN_POSITIVE).ln()
    }

    /// The `function` at `value`.
    fn at(&self, value: f64, mut function: impl FnMut(Option<usize>, f64) -> f64) -> f64 {
        let (low, high) = self.range;
        if !(low <= value && value <= high && self.step > 0.0) {
            return function(None, value);
        }
        let place = (squeeze(value) - self.start) / self.step;
        let first = (place as usize).saturating_sub(1).min(NODES - 4);
        let [a, b, c, d] = std::array::from_fn(|k| {
            let node = first + k;
            *self.nodes[node].get_or_init(|| function(Some(node), self.node(node)))
        });
        let t = place - first as f64;
        let cubic = (d - a + 3.0 * (b - c)) * (t - 2.0) / 3.0;
        a + t * (b - a + 0.5 * (t - 1.0) * (a - 2.0 * b + c + cubic))
    }
}

/// `asinh` twice over, which spends half of the nodes within four spreads.
fn squeeze(value: f64) -> f64 {
    let asinh = |x: f64| lanes::ln_normal(x + (x * x + 1.0).sqrt());
    asinh(0.5 * asinh(value.abs())).copysign(value)
}

fn expand(place: f64) -> f64 {
    (2.0 * place.sinh()).sinh()
}

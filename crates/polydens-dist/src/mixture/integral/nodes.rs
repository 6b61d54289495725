//! Fixed places along a standardised column, and the cubic through any four of them.

/// The nodes reach this many spreads from the centre.
pub const REACH: f64 = 12.0;
/// The nodes are nearly even within this many spreads, and thin out beyond.
const BEND: f64 = 4.0;
/// A cubic's error is typically this much of the third difference of its nodes.
const WOBBLE: f64 = 0.03;

#[derive(Clone, Copy, Debug, Default)]
pub struct Nodes {
    start: f64,
    step: f64,
    count: usize,
}

/// Four neighbouring nodes, and their weights at some value.
#[derive(Clone, Copy, Debug)]
pub struct Stencil {
    pub first: usize,
    pub weights: [f64; 4],
}

impl Nodes {
    /// So many nodes, which stop at a link's `ends`, where its density jumps.
    pub fn new(count: usize, ends: (f64, f64)) -> Self {
        let [start, end] = [ends.0, ends.1].map(squeeze);
        Self { start, step: ((end - start) / (count - 1) as f64).max(f64::EPSILON), count }
    }

    pub fn value(self, node: usize) -> f64 {
        // Just inside, so that rounding cannot take an end node past its end.
        let place = (node as f64).clamp(1e-4, self.count as f64 - 1.0001) * self.step + self.start;
        BEND * place / (1.0 - place * place).sqrt()
    }

    /// The stencil at the nearest point to `value` between the outermost nodes.
    #[inline]
    pub fn stencil(self, value: f64) -> Stencil {
        let place = ((squeeze(value) - self.start) / self.step).clamp(0.0, self.count as f64 - 1.0);
        let first = (place as usize).saturating_sub(1).min(self.count - 4);
        let [a, b, c, d] = [0, 1, 2, 3].map(|k| place - (first + k) as f64);
        let weights = [-b * c * d / 6.0, a * c * d / 2.0, -a * b * d / 2.0, a * b * c / 6.0];
        Stencil { first, weights }
    }
}

impl Stencil {
    /// The cubic through the four nodes' `values`, and its likely error.
    #[inline]
    pub fn interpolate(self, values @ [a, b, c, d]: [f64; 4]) -> (f64, f64) {
        let value = values.iter().zip(self.weights).map(|(value, weight)| value * weight).sum();
        (value, WOBBLE * (d - a + 3.0 * (b - c)))
    }
}

#[inline]
fn squeeze(value: f64) -> f64 {
    let value = value.clamp(-REACH, REACH);
    value / (value * value + BEND * BEND).sqrt()
}

//! Solving `F(u) = p` for a block of curves at once.

use polydens_basis::{Block, lanes};

use crate::curves::{CurveSpace, Curves};

/// Enough for bisection alone to reach the smallest quantiles of a gamma.
const MOST_STEPS: usize = 200;

/// How nearly a CDF must reach its mass.
#[derive(Clone, Copy)]
pub(crate) enum Precision {
    /// To rounding error.
    Full,
    /// To about 1e-8 of the nearer tail's mass, which no number of draws could show.
    Draw,
}

impl Precision {
    /// The relative miss that one more Newton step squares into this precision.
    fn last_miss(self) -> f64 {
        match self {
            Self::Full => 1e-9,
            Self::Draw => 1e-4,
        }
    }
}

/// For each row, a mass to reach, an interval where the CDF reaches it, and the best guess so far.
pub(crate) struct Brackets {
    rows: usize,
    precision: Precision,
    target: [f64; Block::ROWS],
    low: [f64; Block::ROWS],
    high: [f64; Block::ROWS],
    guess: [f64; Block::ROWS],
}

impl Brackets {
    pub fn new(rows: usize, precision: Precision) -> Self {
        let zeros = [0.0; Block::ROWS];
        Self { rows, precision, target: zeros, low: zeros, high: zeros, guess: zeros }
    }

    /// Brackets `target` for `row` between two pairs of a point and its CDF.
    pub fn set(&mut self, row: usize, target: f64, low: (f64, f64), high: (f64, f64)) {
        let share = (target - low.1) / (high.1 - low.1);
        let share = if share > 0.0 && share < 1.0 { share } else { 0.5 };
        self.set_guess(row, target, (low.0, high.0), share.mul_add(high.0 - low.0, low.0));
    }

    /// Brackets `target` for `row` between two points, with a first guess.
    pub fn set_guess(&mut self, row: usize, target: f64, (low, high): (f64, f64), guess: f64) {
        (self.target[row], self.low[row], self.high[row]) = (target, low, high);
        self.guess[row] = guess.max(low).min(high);
    }

    /// Solves for a block of curves.
    pub fn solve(&mut self, space: &CurveSpace, curves: &mut Curves, out: &mut [f64]) {
        self.solve_with(out, |guess, mass, slope| {
            space.cdf(curves, guess, mass);
            space.basis.series_by_row(&curves.factor, guess, slope);
            lanes::update(slope, curves.reference.column(0), |h, w| h * w);
        });
    }

    /// Newton's method, bisecting wherever a step would leave the bracket or gain too little.
    ///
    /// `evaluate` writes the CDF and the density at each row's guess.
    pub fn solve_with(
        &mut self,
        out: &mut [f64],
        mut evaluate: impl FnMut(&[f64], &mut [f64], &mut [f64]),
    ) {
        let Self { rows, precision, target, low, high, guess } = self;
        let (rows, last_miss) = ((*rows).min(Block::ROWS), precision.last_miss());
        let [mut mass, mut slope] = [[0.0; Block::ROWS]; 2];
        // A row that is done has a last step of 0, and stays as it is while the others go on.
        let mut last_step = [f64::INFINITY; Block::ROWS];
        for _ in 0..MOST_STEPS {
            evaluate(&guess[..rows], &mut mass[..rows], &mut slope[..rows]);
            lanes::vectorized(
                #[inline(always)]
                || {
                    for i in 0..rows {
                        let (p, u, miss) = (target[i], guess[i], mass[i] - target[i]);
                        low[i] = if miss < 0.0 { u } else { low[i] };
                        high[i] = if miss < 0.0 { high[i] } else { u };
                        let newton = u - miss / slope[i];
                        let inside = (newton >= low[i]) & (newton <= high[i]);
                        let close =
                            miss.abs() <= last_miss * p.min(1.0 - p) + 2.0 * f64::EPSILON * p;
                        let quick = 2.0 * (newton - u).abs() <= last_step[i];
                        let fallback = if close { u } else { 0.5 * (low[i] + high[i]) };
                        let next = if inside & (quick | close) { newton } else { fallback };
                        let done = last_step[i] == 0.0;
                        guess[i] = if done { u } else { next };
                        last_step[i] = if done | close { 0.0 } else { (next - u).abs() };
                    }
                },
            );
            if lanes::count(&last_step[..rows], |step| step != 0.0) == 0 {
                break;
            }
        }
        out.copy_from_slice(&guess[..rows]);
    }
}

impl CurveSpace {
    /// Replaces each curve's probability by the `u` where its CDF first reaches it.
    pub fn invert(&self, curves: &mut Curves, values: &mut [f64], precision: Precision) {
        let flows = &mut curves.spare;
        flows.set_product(&curves.primitive, self.node_flows.as_ref());
        let count = self.nodes.len();
        let mut first_above = [count as f64; Block::ROWS];
        for (node, &mass) in self.node_masses.iter().enumerate().rev() {
            lanes::combine(&mut first_above, flows.column(node), values, |first, flow, p| {
                // As a choice between `node` and `first`, this would compile to slow masked stores.
                first - f64::from(mass + flow >= p) * (first - node as f64)
            });
        }
        let (start, end) = self.axis.reference().extent();
        let mut brackets = Brackets::new(values.len(), precision);
        for (row, &p) in values.iter().enumerate() {
            let knot =
                |node: usize| (self.nodes[node], self.node_masses[node] + flows.column(node)[row]);
            let above = first_above[row] as usize;
            let low = above.checked_sub(1).map_or((start, 0.0), knot);
            brackets.set(row, p, low, if above < count { knot(above) } else { (end, 1.0) });
        }
        brackets.solve(self, curves, values);
    }
}

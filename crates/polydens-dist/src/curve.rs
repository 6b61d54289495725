//! One row's curve on its own, for the questions that need its whole shape.

use std::convert::Infallible;

use basin::BrentRoot;
use polydens_basis::Block;

use crate::curves::{CurveSpace, Curves};

/// Grid points between neighbouring nodes, which are themselves as close as the curve's zeros.
const SUBDIVISIONS: usize = 8;

/// A stretch of a column, as `(u, CDF)` at each end.
pub(crate) type Piece = [(f64, f64); 2];

/// The buffers of one curve at a time.
#[derive(Debug, Default)]
pub(crate) struct Curve {
    pub factor: Vec<f64>,
    primitive: Vec<f64>,
    /// Points fine enough to separate the curve's crossings of any level.
    pub grid: Vec<f64>,
    /// The function whose level sets are wanted, on the grid: the factor, unless changed.
    pub heights: Vec<f64>,
    pub pieces: Vec<Piece>,
    reference: Block,
}

impl Curve {
    pub fn write_grid(space: &CurveSpace, grid: &mut Vec<f64>) {
        let (mut last, end) = space.axis.reference().extent();
        grid.clear();
        for &node in space.nodes.iter().chain([&end]) {
            let step = (node - last) / SUBDIVISIONS as f64;
            grid.extend((0..SUBDIVISIONS).map(|i| last + step * i as f64));
            last = node;
        }
        grid.push(end);
    }

    /// Takes one row of `curves`. The grid must have been written for `space`.
    pub fn load(&mut self, space: &CurveSpace, curves: &Curves, row: usize) {
        for (own, block) in
            [(&mut self.factor, &curves.factor), (&mut self.primitive, &curves.primitive)]
        {
            own.clear();
            own.extend(block.matrix().row(row).iter());
        }
        self.heights.resize(self.grid.len(), 0.0);
        space.basis.series_at(&self.factor, &self.grid, &mut self.heights);
    }

    /// Finds the pieces where the factor times `weight` is above `level`, and returns their mass.
    pub fn find_pieces(
        &mut self,
        space: &CurveSpace,
        level: f64,
        weight: impl Fn(f64) -> f64,
    ) -> f64 {
        let Self { factor, primitive, grid, heights, pieces, reference } = self;
        let mut with_cdf = |u: f64| {
            let mut mass = [space.basis.series(primitive, u)];
            space.finish_cdf(&[u], reference, &mut mass);
            (u, mass[0])
        };
        pieces.clear();
        let mut open = (heights[0] > level).then_some((grid[0], 0.0));
        for i in 1..grid.len() {
            if (heights[i] > level) != open.is_some() {
                let excess = |u| space.basis.series(factor, u) * weight(u) - level;
                let crossing = with_cdf(root(excess, grid[i - 1], grid[i]));
                match open.take() {
                    Some(start) => pieces.push([start, crossing]),
                    None => open = Some(crossing),
                }
            }
        }
        pieces.extend(open.map(|start| [start, (grid[grid.len() - 1], 1.0)]));
        pieces.iter().map(|[start, end]| end.1 - start.1).sum()
    }
}

/// Where `f` changes sign between `low` and `high`; `low` if rounding hides the change.
pub(crate) fn root(mut f: impl FnMut(f64) -> f64, low: f64, high: f64) -> f64 {
    let found = BrentRoot::new(low, high).solve(|x| Ok::<_, Infallible>(f(x)));
    found.map_or(low, |found| found.root())
}

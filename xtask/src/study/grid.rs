//! Points on a box: Gauss nodes for integrals, and even ones for contours.

use anyhow::Result;
use contour::ContourBuilder;
use polydens::Table;
use polydens_basis::{GaussRule, Reference};

use crate::plot::Point;

/// A column's name and bounds.
pub type Side = (&'static str, f64, f64);

/// Points whose weights sum to 1, so that a weighted sum is a mean over the box.
pub struct Grid {
    sides: &'static [Side],
    pub points: Vec<Vec<f64>>,
    pub weights: Vec<f64>,
}

impl Grid {
    /// The product of Gauss rules of `nodes` on each of `panels` equal parts of a side.
    pub fn gauss(sides: &'static [Side], panels: usize, nodes: usize) -> Self {
        let rule = GaussRule::new(Reference::UNIFORM, nodes);
        let count = panels as f64;
        let panel = |k: usize| {
            let pairs = rule.nodes().iter().zip(rule.weights());
            pairs.map(move |(u, weight)| ((k as f64 + 0.5 + 0.5 * u) / count, weight / count))
        };
        let unit_rule: Vec<_> = (0..panels).flat_map(panel).collect();

        let mut product = vec![(Vec::new(), 1.0)];
        for &(_, low, high) in sides {
            let extend = |(point, weight): &(Vec<f64>, f64), &(at, share): &(f64, f64)| {
                ([point, &[low + at * (high - low)][..]].concat(), weight * share)
            };
            let layer = |node| product.iter().map(move |entry| extend(entry, node));
            product = unit_rule.iter().flat_map(layer).collect();
        }
        let (points, weights) = product.into_iter().unzip();
        Self { sides, points, weights }
    }

    /// The centres of `cells` equal cells a side, with the first column running fastest.
    pub fn even(sides: &'static [Side], cells: usize) -> Self {
        Self::gauss(sides, cells, 1)
    }

    pub fn table(&self) -> Table<'static> {
        table(self.sides, &self.points)
    }

    pub fn volume(&self) -> f64 {
        self.sides.iter().map(|(_, low, high)| high - low).product()
    }

    pub fn integral(&self, values: impl IntoIterator<Item = f64>) -> f64 {
        self.volume() * values.into_iter().zip(&self.weights).map(|(v, w)| v * w).sum::<f64>()
    }

    /// The lines where `values`, on an even grid in two columns, cross each of the `levels`.
    pub fn contours(&self, values: &[f64], levels: &[f64]) -> Result<Vec<Vec<Point>>> {
        let cells = self.points.len().isqrt();
        let place = |side: usize, at: f64| {
            let (_, low, high) = self.sides[side];
            low + at / cells as f64 * (high - low)
        };
        let mut paths = Vec::new();
        for level in ContourBuilder::new(cells, cells, true).lines(values, levels)? {
            for ring in level.geometry() {
                // A ring is closed along the box's edge, which is no part of the contour.
                let on_edge = |at: f64| at < 0.25 || at > cells as f64 - 0.25;
                let pieces = ring.0.split(|corner| on_edge(corner.x) || on_edge(corner.y));
                paths.extend(pieces.filter(|piece| piece.len() > 1).map(|piece| {
                    piece.iter().map(|corner| (place(0, corner.x), place(1, corner.y))).collect()
                }));
            }
        }
        Ok(paths)
    }
}

pub fn table(sides: &[Side], rows: &[Vec<f64>]) -> Table<'static> {
    let column = |j: usize| rows.iter().map(|row| row[j]).collect::<Vec<_>>();
    Table::new(sides.iter().enumerate().map(|(j, side)| (side.0, column(j))))
        .expect("sides have distinct names")
}

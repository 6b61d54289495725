//! Densities on a box that can be drawn from, and against which an estimate's loss is measured.

use std::f64::consts::{PI, TAU};

use polydens::{Bounds, Options, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::grid::{self, Grid, Side};

/// A density up to its constant.
#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    pub sides: &'static [Side],
    height: fn(&[f64]) -> f64,
}

const LINE: &[Side] = &[("x", 0.0, 1.0)];
const SQUARE: &[Side] = &[("x", 0.0, 1.0), ("y", 0.0, 1.0)];

/// T ~ gamma(shape 6, rate 3) and X given T ~ normal(2, variance 5/T), cut to the paper's box.
pub const NORMAL_GAMMA: Shape = Shape {
    name: "normal-gamma",
    sides: &[("x", -2.862, 6.862), ("t", 0.0, 5.053)],
    height: |p| p[1].powf(5.5) * (-p[1] * (3.0 + (p[0] - 2.0).powi(2) / 10.0)).exp(),
};

pub const DIRICHLET: Shape = Shape {
    name: "Dirichlet(3, 3, 2)",
    sides: SQUARE,
    height: |p| (p[0] * p[1]).powi(2) * (1.0 - p[0] - p[1]).max(0.0),
};

/// Smooth and rough, flat and peaked, with and without mass at the bounds.
pub const OTHERS: [Shape; 10] = [
    Shape { name: "beta(2, 5)", sides: LINE, height: |p| p[0] * (1.0 - p[0]).powi(4) },
    Shape { name: "exponential, cut", sides: LINE, height: |p| (-5.0 * p[0]).exp() },
    Shape {
        name: "two bumps",
        sides: LINE,
        height: |p| 0.6 * bump(p[0], 0.3, 0.1) + 0.4 * bump(p[0], 0.75, 0.05),
    },
    Shape {
        name: "spike on a bump",
        sides: LINE,
        height: |p| 0.8 * bump(p[0], 0.5, 0.2) + 0.2 * bump(p[0], 0.4, 0.015),
    },
    Shape { name: "step", sides: LINE, height: |p| if p[0] < 0.375 { 3.0 } else { 1.0 } },
    DIRICHLET,
    Shape {
        name: "normal, correlation 0.8",
        sides: SQUARE,
        height: |p| bump(p[0], 0.5, 0.15) * bump(p[1], 0.1 + 0.8 * p[0], 0.09),
    },
    Shape {
        name: "two clusters",
        sides: SQUARE,
        height: |p| {
            0.6 * bump(p[0], 0.3, 0.12) * bump(p[1], 0.35, 0.12)
                + 0.4 * bump(p[0], 0.75, 0.07) * bump(p[1], 0.7, 0.07)
        },
    },
    Shape {
        name: "sine ridge",
        sides: SQUARE,
        height: |p| bump(p[1], 0.5 + 0.25 * (TAU * p[0]).sin(), 0.1),
    },
    Shape {
        name: "gentle wave",
        sides: SQUARE,
        height: |p| 1.0 + 0.5 * (PI * p[0]).cos() * (PI * p[1]).cos(),
    },
];

fn bump(x: f64, centre: f64, sd: f64) -> f64 {
    (-0.5 * ((x - centre) / sd).powi(2)).exp() / sd
}

/// A shape with mass 1, and its values on a grid fine enough to integrate over.
pub struct Truth {
    pub shape: Shape,
    pub grid: Grid,
    pub values: Vec<f64>,
    mass: f64,
    ceiling: f64,
}

impl Truth {
    pub fn new(shape: Shape) -> Self {
        let panels = if shape.sides.len() == 1 { 8 } else { 1 };
        let grid = Grid::gauss(shape.sides, panels, 80);
        let heights = || grid.points.iter().map(|point| (shape.height)(point));
        let mass = grid.integral(heights());
        let values: Vec<f64> = heights().map(|height| height / mass).collect();
        let ceiling = 1.1 * values.iter().copied().fold(0.0, f64::max);
        Self { shape, grid, values, mass, ceiling }
    }

    pub fn pdf(&self, point: &[f64]) -> f64 {
        (self.shape.height)(point) / self.mass
    }

    /// Rows by rejection, which owes nothing to the samplers under study.
    pub fn draw(&self, rows: usize, seed: u64) -> Table<'static> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(rows as u64);
        let mut kept = Vec::with_capacity(rows);
        while kept.len() < rows {
            let sides = self.shape.sides.iter();
            let point: Vec<f64> =
                sides.map(|&(_, low, high)| rng.random_range(low..high)).collect();
            let density = self.pdf(&point);
            assert!(density <= self.ceiling, "the grid missed the peak of {}", self.shape.name);
            if rng.random_range(0.0..self.ceiling) < density {
                kept.push(point);
            }
        }
        grid::table(self.shape.sides, &kept)
    }

    /// The paper's loss `N = ∫(f̂ − f)²/w`, with `w` uniform, of an `estimate` on the grid.
    pub fn loss(&self, estimate: &[f64]) -> f64 {
        let squares = estimate.iter().zip(&self.values).map(|(a, b)| (a - b).powi(2));
        self.grid.volume() * self.grid.integral(squares)
    }

    /// `∫f²/w`, the constant that the estimates of the loss leave out.
    pub fn squared_norm(&self) -> f64 {
        self.loss(&vec![0.0; self.values.len()])
    }

    /// The moment estimator's defaults, with the box declared.
    pub fn options(&self) -> Options {
        let bounds = |&(name, low, high): &Side| {
            (name.into(), Bounds::new(low, high).expect("a side has some length"))
        };
        Options {
            bounds: self.shape.sides.iter().map(bounds).collect(),
            method: Some(polydens::Method::Moments),
            ..Options::default()
        }
    }

    /// The paper's own estimator: the signed series of one common order.
    pub fn signed(&self, order: usize) -> Options {
        Options { order: Some(vec![order]), signed: true, ..self.options() }
    }
}

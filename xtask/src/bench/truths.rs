//! Smooth densities that can be both drawn from and evaluated.

use std::f64::consts::TAU;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// A mixture of chains: in each part, a column is normal about a function of the one before.
pub struct Truth {
    pub name: &'static str,
    parts: &'static [Part],
    /// Whether the rows are the exponentials of the chain's values.
    exponentiated: bool,
}

struct Part {
    share: f64,
    centre: f64,
    sd: f64,
    /// The pull of the last column's deviation, and of its square.
    slope: f64,
    bend: f64,
}

pub const TRUTHS: [Truth; 4] = [
    Truth {
        name: "correlated normal",
        parts: &[Part { share: 1.0, centre: 0.0, sd: 1.0, slope: 0.6, bend: 0.0 }],
        exponentiated: false,
    },
    Truth {
        name: "two clusters",
        parts: &[
            Part { share: 0.6, centre: -1.0, sd: 0.8, slope: 0.4, bend: 0.0 },
            Part { share: 0.4, centre: 1.5, sd: 0.6, slope: -0.3, bend: 0.0 },
        ],
        exponentiated: false,
    },
    Truth {
        name: "lognormal",
        parts: &[Part { share: 1.0, centre: 0.0, sd: 0.4, slope: 0.5, bend: 0.0 }],
        exponentiated: true,
    },
    Truth {
        name: "curved ridge",
        parts: &[Part { share: 1.0, centre: 0.0, sd: 1.0, slope: 0.0, bend: 0.4 }],
        exponentiated: false,
    },
];

impl Part {
    fn mean(&self, last: Option<f64>) -> f64 {
        let deviation = last.map_or(0.0, |last| last - self.centre);
        self.centre + deviation * (self.slope + self.bend * deviation)
    }
}

impl Truth {
    /// Whether it differs from the others in this number of columns.
    pub fn suits(&self, columns: usize) -> bool {
        columns > 1 || self.parts.iter().all(|part| part.bend == 0.0)
    }

    /// Seeded rows, column by column.
    pub fn draw(&self, columns: usize, rows: usize) -> Vec<Vec<f64>> {
        let mut rng = ChaCha8Rng::seed_from_u64(columns as u64);
        let mut drawn = vec![Vec::with_capacity(rows); columns];
        for _ in 0..rows {
            let mut left: f64 = rng.random();
            let reached = |part: &&Part| {
                left -= part.share;
                left < 0.0
            };
            let (part, mut last) =
                (self.parts.iter().find(reached).unwrap_or(&self.parts[0]), None);
            for column in &mut drawn {
                let value = part.mean(last) + part.sd * rng.sample::<f64, _>(StandardNormal);
                column.push(if self.exponentiated { value.exp() } else { value });
                last = Some(value);
            }
        }
        drawn
    }

    pub fn pdf(&self, row: impl Iterator<Item = f64> + Clone) -> f64 {
        let part_pdf = |part: &Part| {
            let (mut density, mut last) = (part.share, None);
            for x in row.clone() {
                let (value, slope) =
                    if self.exponentiated { (x.ln(), x.recip()) } else { (x, 1.0) };
                let score = (value - part.mean(last)) / part.sd;
                density *= (-0.5 * score * score).exp() * slope / (part.sd * TAU.sqrt());
                last = Some(value);
            }
            density
        };
        self.parts.iter().map(part_pdf).sum()
    }
}

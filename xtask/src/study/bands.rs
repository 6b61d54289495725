//! How often the default posterior's 90% bands hold a smooth true density.

use std::f64::consts::TAU;

use anyhow::Result;
use polydens::{Method, Options, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rayon::prelude::*;

use super::statistics::mean_and_sd;
use crate::page::Page;

const LEVEL: f64 = 0.9;
const SIZES: [usize; 2] = [250, 1000];
const SAMPLES: u64 = 16;
/// The fresh rows of each sample at which the bands are read.
const POINTS: usize = 400;

/// A density of y given x, which is uniform on [−1, 1].
struct Truth {
    name: &'static str,
    draw: fn(f64, &mut ChaCha8Rng) -> f64,
    pdf: fn(f64, f64) -> f64,
}

const TRUTHS: [Truth; 5] = [
    Truth {
        name: "normal, with a curved mean and a growing spread",
        draw: |x, rng| (2.0 * x).sin() + (0.5 + 0.2 * x) * rng.sample::<f64, _>(StandardNormal),
        pdf: |x, y| normal(y, (2.0 * x).sin(), 0.5 + 0.2 * x),
    },
    Truth {
        name: "gamma of shape 4, with a growing scale",
        draw: |x, rng| (0.5 * x).exp() * (0..4).map(|_| rng.sample::<f64, _>(Exp1)).sum::<f64>(),
        pdf: |x, y| {
            let z = y * (-0.5 * x).exp();
            z.powi(4) * (-z).exp() / (6.0 * y)
        },
    },
    Truth {
        name: "two normals, with shifting shares",
        draw: |x, rng| {
            let mean = if rng.random_bool(0.5 + 0.3 * x) { 1.0 } else { 0.5 * x - 1.0 };
            mean + 0.6 * rng.sample::<f64, _>(StandardNormal)
        },
        pdf: |x, y| {
            (0.5 + 0.3 * x) * normal(y, 1.0, 0.6) + (0.5 - 0.3 * x) * normal(y, 0.5 * x - 1.0, 0.6)
        },
    },
    Truth {
        name: "Gumbel, about a parabola",
        draw: |x, rng| 2.0 * x * x - rng.sample::<f64, _>(Exp1).ln(),
        pdf: |x, y| (2.0 * x * x - y - (2.0 * x * x - y).exp()).exp(),
    },
    Truth {
        name: "logistic, about a soft step",
        draw: |x, rng| {
            3.0 * (3.0 * x).tanh() + (rng.sample::<f64, _>(Exp1) / rng.sample::<f64, _>(Exp1)).ln()
        },
        pdf: |x, y| 0.25 / (0.5 * (y - 3.0 * (3.0 * x).tanh())).cosh().powi(2),
    },
];

pub fn study(page: &mut Page) -> Result<()> {
    let mut lines = Vec::new();
    for truth in &TRUTHS {
        let (mut line, mut converged) = (vec![truth.name.to_owned()], 0);
        for rows in SIZES {
            let results = (0..SAMPLES).into_par_iter().map(|seed| truth.coverage(rows, seed));
            let (shares, verdicts): (Vec<f64>, Vec<bool>) = results.collect::<Result<_>>()?;
            let (mean, sd) = mean_and_sd(&shares);
            line.push(format!(
                "{:.1}% ± {:.1}",
                100.0 * mean,
                100.0 * sd / (SAMPLES as f64).sqrt()
            ));
            converged += verdicts.into_iter().filter(|&verdict| verdict).count();
        }
        line.push(format!("{converged} of {}", SIZES.len() as u64 * SAMPLES));
        lines.push(line);
    }
    let [few, many] = SIZES.map(|rows| format!("{rows} rows"));
    page.table("coverage", &["y given x", &few, &many, "converged"], &lines)
}

impl Truth {
    /// The share of fresh rows whose true density is within its band, and whether the fit converged.
    fn coverage(&self, rows: usize, seed: u64) -> Result<(f64, bool)> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let x: Vec<f64> = (0..POINTS + rows).map(|_| rng.random_range(-1.0..1.0)).collect();
        let y: Vec<f64> = x.iter().map(|&x| (self.draw)(x, &mut rng)).collect();
        let fitted = Table::new([("x", &x[POINTS..]), ("y", &y[POINTS..])])?;
        let options = Options {
            method: Some(Method::Bayes),
            response: Some("y".into()),
            ..Options::default()
        };
        let model = polydens::fit(&fitted, &options)?;

        let points = Table::new([("x", &x[..POINTS]), ("y", &y[..POINTS])])?;
        let bands = model.query().band(LEVEL, |draw| draw.pdf(&points))?;
        let holds = |&k: &usize| (bands[k].0..=bands[k].1).contains(&(self.pdf)(x[k], y[k]));
        let share = (0..POINTS).filter(holds).count() as f64 / POINTS as f64;
        Ok((share, model.posterior().is_some_and(|posterior| posterior.converged)))
    }
}

fn normal(y: f64, mean: f64, sd: f64) -> f64 {
    (-0.5 * ((y - mean) / sd).powi(2)).exp() / (sd * TAU.sqrt())
}

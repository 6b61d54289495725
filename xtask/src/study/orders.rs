//! The simulation study: the loss against the order, as it is and as it is estimated.

use anyhow::Result;
use polydens::{Options, OrderCheck};
use polydens_basis::{Basis, Reference};
use rayon::prelude::*;

use super::statistics::sum_of_squares;
use super::truths::{NORMAL_GAMMA, Truth};
use crate::page::Page;
use crate::plot::{Chart, INK, Point};

/// The size of each of the paper's samples.
pub const ROWS: usize = 1000;
const SAMPLES: u64 = 100;
const SPLITS: usize = 100;
const HIGHEST: usize = 14;

/// One sample's signed series of one order. Estimates have their missing constant added back.
#[derive(Clone, Copy)]
struct Outcome {
    loss: f64,
    splits: f64,
    closed_form: f64,
    in_sample: f64,
    kolmogorov_smirnov: f64,
}

type Measure = fn(&Outcome) -> f64;

pub fn study(page: &mut Page) -> Result<()> {
    let truth = Truth::new(NORMAL_GAMMA);
    let samples: Vec<Vec<Outcome>> =
        (0..SAMPLES).into_par_iter().map(|seed| outcomes(&truth, seed)).collect::<Result<_>>()?;
    let mean = |measure: Measure| -> Vec<f64> {
        let total = |k: usize| samples.iter().map(|sample| measure(&sample[k])).sum::<f64>();
        (0..HIGHEST).map(|k| total(k) / SAMPLES as f64).collect()
    };
    let curves = [
        expected_losses(&truth),
        mean(|outcome| outcome.loss),
        mean(|outcome| outcome.splits),
        mean(|outcome| outcome.closed_form),
        mean(|outcome| outcome.in_sample),
        mean(|outcome| outcome.kolmogorov_smirnov),
    ];
    let row = |k: usize| {
        let cells = curves.iter().map(|curve| format!("{:.5}", curve[k]));
        std::iter::once((k + 1).to_string()).chain(cells).collect()
    };
    let heading = ["order", "exact E[N]", "true N", "splits", "closed form", "in-sample", "KS"];
    page.table("orders", &heading, &(0..HIGHEST).map(row).collect::<Vec<_>>())?;
    let heading = ["order of least", "5 or less", "6", "7", "8", "9 or more"];
    page.table("picks", &heading, &picks(&samples))?;
    page.figure("orders", &charts(&curves), 2)
}

/// The outcomes of orders 1 to [`HIGHEST`] on the sample of this seed.
fn outcomes(truth: &Truth, seed: u64) -> Result<Vec<Outcome>> {
    let (rows, nodes) = (truth.draw(ROWS, seed), truth.grid.table());
    let options = Options { splits: Some(SPLITS), seed, ..truth.signed(HIGHEST) };
    let checks = polydens::fit(&rows, &options)?.info().report.order_checks;
    let constant = truth.squared_norm();
    let outcome = |check: &OrderCheck| {
        let model = polydens::fit(&rows, &truth.signed(check.order))?;
        Ok(Outcome {
            loss: truth.loss(&model.query().pdf(&nodes)?),
            splits: constant + check.splits,
            closed_form: constant + check.closed_form,
            in_sample: constant - sum_of_squares(&model),
            kolmogorov_smirnov: check.kolmogorov_smirnov,
        })
    };
    checks[1..].iter().map(outcome).collect()
}

/// `E[N] = Σ Var(cₙ) + ∫f²/w − Σ Cₙ²` at each order, by quadrature and with no sample.
fn expected_losses(truth: &Truth) -> Vec<f64> {
    let basis = Basis::new(Reference::UNIFORM, HIGHEST);
    let tabulate = |j: usize| -> Vec<Vec<f64>> {
        let (_, low, high) = truth.shape.sides[j];
        let standard = |x: f64| (2.0 * x - low - high) / (high - low);
        truth.grid.points.iter().map(|point| basis.values(standard(point[j]))).collect()
    };
    let (first, second) = (tabulate(0), tabulate(1));
    let share = |m: usize, n: usize| {
        let [mean, mean_square] = [1, 2].map(|power| {
            let terms = first.iter().zip(&second).map(|(p, q)| (p[m] * q[n]).powi(power));
            truth.grid.integral(terms.zip(&truth.values).map(|(term, density)| term * density))
        });
        (mean_square - mean * mean) / ROWS as f64 - mean * mean
    };
    let shares = |order| (0..=order).flat_map(move |m| (0..=order).map(move |n| share(m, n)));
    (1..=HIGHEST).map(|order| truth.squared_norm() + shares(order).sum::<f64>()).collect()
}

/// How many samples each rule gives to each order.
fn picks(samples: &[Vec<Outcome>]) -> Vec<Vec<String>> {
    let rules: [(&str, Measure); 4] = [
        ("true N", |outcome| outcome.loss),
        ("split estimate", |outcome| outcome.splits),
        ("closed form", |outcome| outcome.closed_form),
        // These charge each variance twice, three times and not at all.
        ("leave-one-out", |outcome| (2.0 * outcome.closed_form + outcome.in_sample) / 3.0),
    ];
    let row = |(name, measure): (&str, Measure)| {
        let mut counts = [0; 5];
        for sample in samples {
            let by_measure = |&a: &usize, &b: &usize| {
                measure(&sample[a - 1]).total_cmp(&measure(&sample[b - 1]))
            };
            let order = (1..=HIGHEST).min_by(by_measure).expect("there are orders");
            counts[order.clamp(5, 9) - 5] += 1;
        }
        std::iter::once(name.into()).chain(counts.map(|count: u32| count.to_string())).collect()
    };
    rules.map(row).into()
}

fn charts([exact, loss, splits, _, in_sample, distance]: &[Vec<f64>; 6]) -> [Chart; 2] {
    let from = |first: usize, curve: &[f64]| -> Vec<Point> {
        (first..=HIGHEST).map(|order| (order as f64, curve[order - 1])).collect()
    };
    let losses = Chart::new("Loss and its estimates", "order", "N")
        .within(3.7..14.3, -0.15..0.45)
        .legend_left()
        .line("exact E[N]", from(4, exact))
        .colour(INK)
        .paths("true N", vec![from(4, loss)])
        .colour(0)
        .marked()
        .line("split estimate", from(4, splits))
        .colour(1)
        .line("in-sample estimate", from(4, in_sample))
        .colour(2);
    let distances = Chart::new("Distance from the empirical CDF", "order", "Kolmogorov-Smirnov")
        .log_y()
        .line("", from(1, distance))
        .marked();
    [losses, distances]
}

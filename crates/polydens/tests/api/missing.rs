//! Values that are missing at random bias no mean, and multiple imputations pool to honest intervals.

use polydens::{Imputer, Options, Table, fit, fit_bootstrap};
use rand_distr::{StandardNormal, StandardUniform};
use rayon::prelude::*;

use crate::cases::draw;
use crate::checks::mean_and_sd;

/// How `y` comes from a normal `x` and normal noise, and the mean that it then has.
struct Law {
    name: &'static str,
    y: fn(f64, f64) -> f64,
    mean: f64,
}

const GAUSSIAN: Law = Law { name: "Gaussian", y: |x, e| 0.7 * x + 0.7 * e, mean: 0.0 };
const SKEWED: Law = Law {
    name: "skewed and curved",
    y: |x, e| 0.5 * x + 0.25 * x * x + (0.6 * e - 0.18).exp(),
    mean: 1.25,
};

impl Law {
    /// Rows that lack `y` the more often the larger `x` is: 40% of them in all.
    fn rows(&self, count: usize, seed: u64) -> Table<'static> {
        let [x, noise] = [0, 1].map(|k| draw(StandardNormal, count, 3 * seed + k));
        let luck = draw(StandardUniform, count, 3 * seed + 2);
        let is_gap = |row: usize| luck[row] < 1.0 / (1.0 + (0.5 - x[row]).exp());
        let y = |row| if is_gap(row) { f64::NAN } else { (self.y)(x[row], noise[row]) };
        let y = (0..count).map(y).collect();
        Table::new([("x", x), ("y", y)]).unwrap()
    }
}

fn mean_of_y(rows: &Table<'_>) -> f64 {
    let seen = rows.column("y").unwrap().iter().copied().filter(|y| !y.is_nan());
    mean_and_sd(&seen.collect::<Vec<_>>()).0
}

#[test]
fn a_mean_is_unbiased_where_that_of_the_complete_rows_is_not() {
    for law in [GAUSSIAN, SKEWED] {
        let rows = law.rows(5000, 0);
        let model = fit(&rows, &Options::default()).unwrap();
        let bias = |rows: &Table<'_>| mean_of_y(rows) - law.mean;
        assert!(bias(&rows) < -0.15, "{}: {}", law.name, bias(&rows));
        let completed = Imputer::random(&model, 0, 1).fill(&rows).unwrap();
        for rows in [model.sample(50_000, 0).unwrap(), completed] {
            assert!(bias(&rows).abs() < 0.05, "{}: {}", law.name, bias(&rows));
        }
        let gaps = rows.column("y").unwrap().iter().filter(|y| y.is_nan()).count();
        assert!(model.info().to_string().contains(&format!("5000 ({gaps} with gaps)")));
    }
}

/// The mean of `y` and the half-width of its 95% interval, by Rubin's rules, from the completions
/// that `polydens impute --draws 5` makes.
fn pooled_mean(rows: &Table<'_>, seed: u64) -> (f64, f64) {
    const DRAWS: u32 = 5;
    let options = Options { seed, ..Options::default() };
    let estimate = |draw: u32| {
        let model = fit_bootstrap(rows, &options, draw.into()).unwrap();
        let completed = Imputer::random(&model, seed, draw.into()).fill(rows).unwrap();
        let (mean, sd) = mean_and_sd(completed.column("y").unwrap());
        (mean, sd * sd / rows.len() as f64)
    };
    let (means, variances): (Vec<f64>, Vec<f64>) = (1..=DRAWS).map(estimate).unzip();
    let ((mean, spread), draws) = (mean_and_sd(&means), f64::from(DRAWS));
    let (within, between) = (mean_and_sd(&variances).0, (1.0 + 1.0 / draws) * spread * spread);
    let freedom = (draws - 1.0) * (1.0 + within / between).powi(2);
    // Fisher's expansion of Student's 97.5% point, which is within 0.01 from 4 degrees of freedom.
    let t = 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
    (mean, t * (within + between).sqrt())
}

#[test]
#[ignore = "2,000 fits"]
fn pooled_intervals_cover_the_true_mean() {
    const SETS: u32 = 200;
    let coverage = |law: Law| {
        let pool = |seed: u32| pooled_mean(&law.rows(300, seed.into()), seed.into());
        let (means, radii): (Vec<f64>, Vec<f64>) = (0..SETS).into_par_iter().map(pool).unzip();
        let hits =
            means.iter().zip(&radii).filter(|&(mean, radius)| (mean - law.mean).abs() <= *radius);
        let (coverage, (mean, sd)) = (hits.count() as f64 / f64::from(SETS), mean_and_sd(&means));
        let (bias, radius) = (mean - law.mean, mean_and_sd(&radii).0);
        println!(
            "{}: coverage {coverage:.3}, bias {bias:.3}, sd {sd:.3}, half-width {radius:.3}",
            law.name
        );
        coverage
    };
    let coverages = [GAUSSIAN, SKEWED].map(coverage);
    assert!(coverages.iter().all(|&coverage| coverage >= 0.9), "{coverages:?}");
}

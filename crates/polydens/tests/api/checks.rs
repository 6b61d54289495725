//! Assertions and integrals that several modules share.

use std::f64::consts::PI;

use polydens::{Column, Model, Query, Table};

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (row, (a, b)) in found.iter().zip(expected).enumerate() {
        let close = a == b || (b.is_finite() && (a - b).abs() <= tolerance * b.abs().max(1.0));
        assert!(close, "at {row}, {a:?} is not {b:?} within {tolerance:e}");
    }
}

/// The Kolmogorov-Smirnov test that `values` are uniform on (0, 1), at level 0.0001.
#[track_caller]
pub fn assert_uniform(mut values: Vec<f64>) {
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    let gap = |(rank, u): (usize, &f64)| (u - (rank as f64 + 0.5) / count).abs() + 0.5 / count;
    let distance = values.iter().enumerate().map(gap).fold(0.0, f64::max);
    assert!(values.iter().all(|u| (0.0..=1.0).contains(u)));
    assert!(distance * count.sqrt() < 2.23, "the distance is {distance}");
}

/// Drawn rows follow the model: each column's CDF, given the later columns, makes it uniform.
#[track_caller]
pub fn assert_draws_follow(model: &Model) {
    let (rows, names) = (model.sample(3000, 7).unwrap(), model.columns());
    for (j, name) in names.iter().enumerate() {
        let query = model.query().of([name]).unwrap().given_columns(&names[j + 1..]).unwrap();
        assert_uniform(query.cdf(&rows).unwrap());
    }
}

/// The bits of every kind of answer about `rows`.
pub fn answers(model: &Model, rows: &Table<'_>) -> Vec<u64> {
    let (first, rest) = model.columns().split_first().unwrap();
    let conditional = model.query().of([first]).unwrap().given_columns(rest).unwrap();
    let mut all = [model.log_pdf(rows).unwrap(), model.query().cdf(rows).unwrap()].concat();
    all.extend(conditional.quantiles(rows, &[0.1, 0.5]).unwrap().concat());
    for summary in conditional.summaries(rows).unwrap() {
        all.extend([summary.mean, summary.sd, summary.mode]);
    }
    all.extend(model.sample(rows.len(), 3).unwrap().columns().flat_map(|(_, values)| values));
    all.into_iter().map(f64::to_bits).collect()
}

/// `∫ ∏ⱼ xⱼ^powerⱼ f` for each of the `powers`, from the density alone.
pub fn moments(model: &Model, powers: &[Vec<usize>]) -> Vec<f64> {
    let mut grid = vec![(Vec::new(), 1.0)];
    for axis in model.series().unwrap().axes() {
        let rule = nodes(axis.support(), if model.columns().len() == 1 { 4000 } else { 500 });
        let extend = |(point, weight): &(Vec<f64>, f64)| {
            rule.iter()
                .map(|(x, step)| ([point, &[*x][..]].concat(), weight * step))
                .collect::<Vec<_>>()
        };
        grid = grid.iter().flat_map(extend).collect();
    }
    let column = |j: usize| grid.iter().map(|(point, _)| point[j]).collect::<Vec<_>>();
    let points = Table::new(model.columns().iter().enumerate().map(|(j, name)| (name, column(j))));
    let densities = model.query().pdf(&points.unwrap()).unwrap();
    let moment = |powers: &Vec<usize>| {
        let term = |((point, weight), density): (&(Vec<f64>, f64), &f64)| {
            let monomial: f64 = point.iter().zip(powers).map(|(x, &k)| x.powi(k as i32)).product();
            density * monomial * weight
        };
        grid.iter().zip(&densities).map(term).sum()
    };
    powers.iter().map(moment).collect()
}

/// A double-exponential rule, for densities of about unit scale.
fn nodes((low, high): (f64, f64), count: usize) -> Vec<(f64, f64)> {
    let step = 7.0 / count as f64;
    let node = |k: usize| {
        let t = (k as f64 + 0.5) * step - 3.5;
        let (s, ds) = (t.sinh(), t.cosh() * step);
        match (low.is_finite(), high.is_finite()) {
            (true, true) => {
                let share = 1.0 / (1.0 + (-PI * s).exp());
                let x = (low + (high - low) * share).min(high);
                (x, (high - low) * PI * share * (1.0 - share) * ds)
            }
            (true, false) => (low + 4.0 * s.exp(), 4.0 * s.exp() * ds),
            (false, true) => (high - 4.0 * s.exp(), 4.0 * s.exp() * ds),
            (false, false) => (2.0 * s.sinh(), 2.0 * s.cosh() * ds),
        }
    };
    (0..count).map(node).collect()
}

#[track_caller]
pub fn assert_mass_is_one(model: &Model) {
    assert_close(&moments(model, &[vec![0; model.columns().len()]]), &[1.0], 1e-5);
}

pub fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|x| (x - mean).powi(2)).sum();
    (mean, (squares / (values.len() - 1) as f64).sqrt())
}

/// Each of the `values` is drawn as often as its density times `step` says, to 4 standard errors.
#[track_caller]
pub fn assert_shares_follow(query: &Query, name: &str, values: &[f64], step: f64) {
    const DRAWS: usize = 20_000;
    let rows = query.sample(DRAWS, 0).unwrap();
    let drawn = rows.get(name).unwrap();
    let points = Column::new(values, drawn.meaning().clone()).unwrap();
    let densities = query.pdf(&Table::new([(name, points)]).unwrap()).unwrap();
    for (value, density) in values.iter().zip(densities) {
        let count = drawn.values().iter().filter(|&x| x == value).count() as f64;
        let expected = density * step * DRAWS as f64;
        let is_near = (count - expected).abs() < 4.0 * expected.sqrt() + 2.0;
        assert!(is_near, "{value} was drawn {count} times, and not about {expected}");
    }
}

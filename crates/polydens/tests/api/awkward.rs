//! Awkward but legitimate tables still give true distributions.

use polydens::{Model, Options, Table, fit};
use rand_distr::{Cauchy, LogNormal, Pareto, StandardNormal};

use crate::cases::{by_moments, by_weight, column, draw, options, shops, weighted};
use crate::checks::{assert_close, assert_draws_follow};

const LEVELS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

#[track_caller]
fn sound_fit(rows: &Table<'_>, options: &Options) -> Model {
    let model = fit(rows, options).unwrap();
    assert!(model.log_pdf(rows).unwrap().iter().all(|log| log.is_finite()));
    assert!(model.query().cdf(rows).unwrap().iter().all(|p| (0.0..=1.0).contains(p)));
    assert_draws_follow(&model);
    model
}

/// The model's quantiles are those of `values`, to within 0.03 in probability.
#[track_caller]
fn assert_bulk_is_resolved(mut values: Vec<f64>) {
    let model = sound_fit(&column(&values), &by_moments());
    values.sort_by(f64::total_cmp);
    let quantiles = LEVELS.map(|p| values[(p * values.len() as f64) as usize]);
    assert_close(&model.query().cdf(&column(&quantiles)).unwrap(), &LEVELS, 0.03);
}

#[test]
fn one_wild_value_leaves_the_bulk_resolved() {
    for wild in [1e3, -1e5, 1e12, 1e100, -1e300] {
        println!("{wild:e}");
        assert_bulk_is_resolved([draw(StandardNormal, 1000, 0), vec![wild]].concat());
    }
}

#[test]
fn heavy_tails_leave_the_bulk_resolved() {
    assert_bulk_is_resolved(draw(Cauchy::new(0.0, 1.0).unwrap(), 2000, 0));
    assert_bulk_is_resolved(draw(LogNormal::new(0.0, 3.0).unwrap(), 2000, 0));
    assert_bulk_is_resolved(draw(Pareto::new(1.0, 0.5).unwrap(), 2000, 0));
}

#[test]
fn no_warp_buys_resolution_with_absurd_tails() {
    let noise = draw(StandardNormal, 20_000, 0);
    let shapes: [fn(usize, f64) -> f64; 3] = [
        |row, z| z + 1000.0 * (row % 2) as f64,
        |_, z| z * z,
        |row, _| 10f64.powf(-30.0 * row as f64 / 20_000.0),
    ];
    for shape in shapes {
        let values: Vec<f64> = noise.iter().enumerate().map(|(row, &z)| shape(row, z)).collect();
        let range = values.iter().copied().fold(0.0, f64::max);
        let model = fit(&column(&values), &by_moments()).unwrap();
        let sd = model.query().summaries(&Table::blank(1)).unwrap()[0].sd;
        assert!(sd < range, "{sd} beside {range}");
    }
}

#[test]
fn a_heap_does_not_take_the_other_rows_share() {
    let heaped = |z: f64| z.max(0.0);
    let values: Vec<f64> = draw(StandardNormal, 2000, 0).into_iter().map(heaped).collect();
    let share = values.iter().filter(|&&x| x <= 0.3).count() as f64 / 2000.0;
    for options in [by_moments(), options(&[("x", "0:")], &[])] {
        let model = fit(&column(&values), &options).unwrap();
        assert_close(&model.query().cdf(&column(&[0.3])).unwrap(), &[share], 0.04);
    }
}

#[test]
fn weights_of_any_size_fit_and_reload() {
    let rows = shops(200);
    let plain = fit(&rows, &by_moments()).unwrap().log_pdf(&rows).unwrap();
    for unit in [1e-300, 1e200] {
        let model = fit(&weighted(&rows, |_| unit), &by_weight(by_moments())).unwrap();
        assert_close(&model.log_pdf(&rows).unwrap(), &plain, 1e-9);
    }
    let lopsided = weighted(&rows, |row| if row < 3 { 1.0 } else { 1e-20 });
    let options = Options { splits: Some(20), order: Some(vec![2]), ..by_moments() };
    let model = fit(&lopsided, &by_weight(options)).unwrap();
    assert_eq!(Model::from_json(&model.to_json()).unwrap().info(), model.info());
}

#[test]
fn tiny_tables_fit_on_every_reference() {
    let named = [("share", "beta"), ("size", "gamma"), ("score", "normal")];
    for rows in [2, 3, 5, 12] {
        for options in [by_moments(), options(&[("share", "0:1")], &named)] {
            println!("{rows} rows on {:?}", options.references);
            sound_fit(&shops(rows), &options);
        }
    }
}

#[test]
fn tied_values_fit() {
    let noise = draw(StandardNormal, 1000, 0);
    let ties: [fn(f64) -> f64; 4] = [f64::signum, f64::round, |x| x.max(0.0), |x| x.max(2.5)];
    for tie in ties {
        let values: Vec<f64> = noise.iter().copied().map(tie).collect();
        sound_fit(&column(&values), &by_moments());
    }
}

#[test]
fn rows_on_the_bounds_fit() {
    let values: Vec<f64> = draw(StandardNormal, 500, 0).iter().map(|x| x.clamp(0.0, 1.0)).collect();
    for bounds in ["0:1", "0:", ":1"] {
        sound_fit(&column(&values), &options(&[("x", bounds)], &[]));
    }
}

#[test]
fn a_column_that_is_a_function_of_another_keeps_the_relation() {
    let x = draw(StandardNormal, 1000, 0);
    let y = x.iter().map(|x| 3.0 - 2.0 * x).collect();
    let model = sound_fit(&Table::new([("x", x), ("y", y)]).unwrap(), &by_moments());
    let query = model.query().given_columns(["x"]).unwrap();
    let medians = query.quantiles(&column(&[-1.0, 0.0, 1.0]), &[0.5]).unwrap();
    assert_close(&medians[0], &[5.0, 3.0, 1.0], 0.1);
}

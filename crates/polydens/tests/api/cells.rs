//! Counts, rounded values and heaps stand for cells, which hold probability and never a spike.

use polydens::{Column, Meaning, Model, Options, Table, fit};
use rand_distr::{Poisson, StandardNormal, StandardUniform};

use crate::cases::{animals, column, draw, quick};
use crate::checks::{assert_close, assert_shares_follow};

fn fitted(values: &[f64]) -> Model {
    fit(&column(values), &quick()).unwrap()
}

fn shaped(rows: usize, shape: impl Fn(f64) -> f64) -> Vec<f64> {
    draw(StandardNormal, rows, 0).into_iter().map(shape).collect()
}

fn drawn(model: &Model) -> Vec<f64> {
    model.sample(40_000, 0).unwrap().column("x").unwrap().to_vec()
}

fn share_of(value: f64, values: &[f64]) -> f64 {
    values.iter().filter(|&&x| x == value).count() as f64 / values.len() as f64
}

#[test]
fn integers_sum_to_one_in_one_column_and_in_two() {
    let x = draw(Poisson::new(3.0).unwrap(), 2000, 0);
    let y: Vec<f64> =
        x.iter().zip(draw(Poisson::new(2.0).unwrap(), 2000, 1)).map(|(x, e)| x + e).collect();
    let range: Vec<f64> = (-40..80).map(f64::from).collect();
    let sum = |densities: polydens::Result<Vec<f64>>| densities.unwrap().iter().sum::<f64>();
    assert_close(&[sum(fitted(&x).query().pdf(&column(&range)))], &[1.0], 1e-4);

    let model = fit(&Table::new([("x", x), ("y", y)]).unwrap(), &quick()).unwrap();
    let slow: Vec<f64> = range.iter().flat_map(|&x| [x; 120]).collect();
    let pairs = Table::new([("x", slow), ("y", range.repeat(120))]).unwrap();
    let given = model.given([("y", 5.0)]).unwrap();
    assert_close(&[sum(model.query().pdf(&pairs))], &[1.0], 1e-4);
    for query in [model.query().of(["x"]).unwrap(), given] {
        assert_close(&[sum(query.pdf(&column(&range)))], &[1.0], 0.01);
    }
}

#[test]
fn draws_land_on_the_grid_and_follow_the_density() {
    let model = fitted(&shaped(2000, |z| (4.0 * z).round() / 4.0 + 10.0));
    assert_eq!(model.info().columns[0].step, Some(0.25));
    assert!(model.info().to_string().contains("in steps of 0.25"));
    assert!(drawn(&model).iter().all(|x| (4.0 * x).fract() == 0.0));
    let grid: Vec<f64> = (28..=52).map(|k| f64::from(k) / 4.0).collect();
    assert_shares_follow(&model.query(), "x", &grid, 0.25);
}

#[test]
fn months_stay_in_their_range_and_keep_their_shares() {
    let months: Vec<f64> =
        draw(StandardUniform, 3000, 0).iter().map(|u| (12.0 * u).floor() + 1.0).collect();
    let drawn = drawn(&fitted(&months));
    assert!(drawn.iter().all(|x| (1.0..=12.0).contains(x)));
    let shares = |values: &[f64]| (1..=12).map(|k| share_of(k.into(), values)).collect::<Vec<_>>();
    assert_close(&shares(&drawn), &shares(&months), 0.02);
}

#[test]
fn a_heap_at_zero_keeps_its_share_whether_or_not_the_rest_is_rounded() {
    let continuous = shaped(3000, |z| if z < -0.4 { 0.0 } else { 50.0 * z.exp() });
    let rounded: Vec<f64> = continuous.iter().map(|x| x.round()).collect();
    for values in [&continuous, &rounded] {
        let model = fitted(values);
        let (drawn, density) = (drawn(&model), model.query().pdf(&column(&[0.0])).unwrap()[0]);
        assert_close(&[share_of(0.0, &drawn), density], &[share_of(0.0, values); 2], 0.02);
        assert!(drawn.iter().all(|&x| x >= 0.0));
    }
    assert!(fitted(&continuous).info().to_string().contains("often exactly 0"));
}

#[test]
fn ties_gain_no_likelihood() {
    let flags = shaped(2000, |z| f64::from(z > 0.5));
    let share = share_of(1.0, &flags);
    let best = share * share.ln() + (1.0 - share) * (1.0 - share).ln();
    let alone = fitted(&flags).query().score(&column(&flags)).unwrap();
    assert!(best - 0.01 < alone && alone <= best + 1e-9, "{alone} beside {best}");

    let twins = Table::new([("x", &flags), ("y", &flags)]).unwrap();
    let logs = fit(&twins, &quick()).unwrap().log_pdf(&twins).unwrap();
    assert!(logs.iter().all(|&log| log <= 0.0));
    assert!(logs.iter().sum::<f64>() / 2000.0 <= best + 1e-9);
}

#[test]
fn a_value_off_the_grid_counts_as_its_cell() {
    let model = fitted(&draw(Poisson::new(3.0).unwrap(), 500, 0));
    let logs = |values| model.log_pdf(&column(values)).unwrap();
    assert_eq!(logs(&[1.7, 2.4]), logs(&[2.0, 2.0]));
    assert!(logs(&[-3.0, 1e6 + 0.5]).iter().all(|&log| log.is_finite() && log < -10.0));
}

#[test]
fn weekly_dates_come_back_on_their_weekday() {
    let mondays = shaped(500, |z| 18_001.0 + 7.0 * (20.0 * z).round());
    let rows = Table::new([("x", Column::new(mondays, Meaning::Date).unwrap())]).unwrap();
    let model = fit(&rows, &quick()).unwrap();
    assert_eq!(model.sample(1, 0).unwrap().get("x").unwrap().meaning(), &Meaning::Date);
    assert!(drawn(&model).iter().all(|day| (day - 18_001.0) % 7.0 == 0.0));
}

#[test]
fn dates_take_their_bounds_in_iso_8601() {
    let bounded = |name: &str, text: &str| {
        let bounds = vec![(name.into(), text.parse()?)];
        fit(&animals(200, 0), &Options { bounds, ..quick() })
    };
    let in_days = bounded("born", "17532:18627").unwrap().to_json();
    for text in ["2018-01-01:2020-12-31", "2018-01-01/2020-12-31", "2018-01-01:2020-12-31T00:00"] {
        assert!(bounded("born", text).unwrap().to_json() == in_days, "{text}");
    }
    for (name, text, cause) in [
        ("born", ":2019-01-01", "after the bound 2019-01-01"),
        ("born", "2020-01-01:2019-01-01", "2020-01-01 must be below"),
        ("born", "09:00:17:00", "holds dates, but its bounds are times of day"),
        ("born", "5:2019-01-01", "must be LO:HI"),
        ("size", "2018-01-01:", "holds numbers, but its bounds are dates"),
    ] {
        let refusal = bounded(name, text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(bounded("size", "0:20210314").is_ok());
}

#[test]
fn an_indicator_keeps_its_two_values_however_rare_one_is() {
    let model = fitted(&shaped(500, |z| f64::from(z > 1.7)));
    assert!(drawn(&model).iter().all(|&x| x == 0.0 || x == 1.0));
}

#[test]
fn what_is_left_of_a_total_is_never_drawn_negative() {
    let asleep = shaped(80, |z| (10.0 * (0.3 * z).exp()).min(20.0));
    let awake: Vec<f64> = asleep.iter().map(|hours| 24.0 - hours).collect();
    let table = Table::new([("asleep", asleep), ("awake", awake)]).unwrap();
    let rows = fit(&table, &Options::default()).unwrap().sample(100_000, 0).unwrap();
    assert!(rows.columns().all(|(_, hours)| hours.iter().all(|&hours| hours >= 0.0)));
}

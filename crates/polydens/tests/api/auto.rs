//! The default estimator.

use polydens::{Effort, Method, Model, Options, Table, fit};
use rand_distr::{Exp1, StandardNormal, StandardUniform};

use crate::cases::{by_weight, column, draw, map, on_threads, take, weighted};
use crate::checks::assert_close;

/// `right` is normal about a curve in `left`, and wider further out.
fn ridge(rows: usize, seed: u64) -> Table<'static> {
    let (left, noise) =
        (draw(StandardNormal, rows, 2 * seed), draw(StandardNormal, rows, 2 * seed + 1));
    let right = left.iter().zip(noise).map(|(x, e)| (2.0 * x).sin() + spread(*x) * e).collect();
    Table::new([("left", left), ("right", right)]).unwrap()
}

fn spread(x: f64) -> f64 {
    0.2 * (0.3 * x).exp()
}

fn log_normal(z: f64) -> f64 {
    -0.5 * (z * z + std::f64::consts::TAU.ln())
}

fn with(table: &Table<'_>, name: &str, value: impl Fn(f64) -> f64) -> Table<'static> {
    let extra = table.column("left").unwrap().iter().copied().map(value).collect();
    Table::new(table.columns().map(|(name, values)| (name, values.to_vec())).chain([(name, extra)]))
        .unwrap()
}

fn default_fit(rows: &Table<'_>) -> Model {
    fit(rows, &Options::default()).unwrap()
}

fn of_right() -> Options {
    Options { response: Some("right".into()), ..Options::default() }
}

#[test]
fn held_out_rows_score_nearly_as_under_the_truth() {
    let (rows, held) = (ridge(3000, 0), ridge(3000, 1));
    let pairs = || held.column("left").unwrap().iter().zip(held.column("right").unwrap());
    let given_left =
        |(x, y): (&f64, &f64)| log_normal((y - (2.0 * x).sin()) / spread(*x)) - spread(*x).ln();
    let conditional = pairs().map(given_left).sum::<f64>() / 3000.0;
    let joint = conditional + pairs().map(|(x, _)| log_normal(*x)).sum::<f64>() / 3000.0;
    for effort in [Effort::Quick, Effort::Normal] {
        for (options, truth) in [(Options::default(), joint), (of_right(), conditional)] {
            let model = fit(&rows, &Options { effort: Some(effort), ..options }).unwrap();
            assert_close(&[model.query().score(&held).unwrap()], &[truth], 0.04);
        }
    }
}

#[test]
fn the_mass_is_one_and_draws_follow_it() {
    let model = default_fit(&ridge(500, 0));
    let axis = |k: usize| -8.0 + 0.02 * (k as f64 + 0.5);
    let (left, right): (Vec<f64>, Vec<f64>) =
        (0..640_000).map(|k| (axis(k / 800), axis(k % 800))).unzip();
    let densities =
        model.query().pdf(&Table::new([("left", &left), ("right", &right)]).unwrap()).unwrap();
    let below = |x: f64, y: f64| x < 0.5 && y < 0.2;
    let corner: f64 =
        (0..left.len()).filter(|&k| below(left[k], right[k])).map(|k| densities[k] * 4e-4).sum();
    assert_close(&[densities.iter().sum::<f64>() * 4e-4], &[1.0], 2e-3);

    let drawn = model.sample(40_000, 0).unwrap();
    let pairs = drawn.column("left").unwrap().iter().zip(drawn.column("right").unwrap());
    let share = pairs.filter(|&(&x, &y)| below(x, y)).count() as f64 / 40_000.0;
    let cdf = model
        .query()
        .cdf(&Table::new([("left", vec![0.5]), ("right", vec![0.2])]).unwrap())
        .unwrap();
    assert_close(&[share, cdf[0]], &[corner; 2], 8e-3);
}

#[test]
fn threads_units_zero_weights_and_saving_change_nothing() {
    let rows = ridge(600, 0);
    let on = |threads| on_threads(threads, || default_fit(&rows));
    let (model, scores) = (on(1), on(1).log_pdf(&rows).unwrap());
    assert_eq!(model.to_json(), on(3).to_json());
    assert_eq!(Model::from_json(&model.to_json()).unwrap().log_pdf(&rows).unwrap(), scores);

    for (shift, scale) in [(0.0, 1e-12), (-1e6, 60.0)] {
        let moved = map(&rows, |_, _, x| shift + scale * x);
        let logs = default_fit(&moved).log_pdf(&moved).unwrap();
        assert_close(
            &logs.iter().map(|log| log + 2.0 * f64::ln(scale)).collect::<Vec<_>>(),
            &scores,
            1e-4,
        );
    }
    let half = fit(
        &weighted(&rows, |row| if row < 300 { 7.0 } else { 0.0 }),
        &by_weight(Options::default()),
    )
    .unwrap();
    assert_eq!(
        half.log_pdf(&rows).unwrap(),
        default_fit(&take(&rows, 0..300)).log_pdf(&rows).unwrap()
    );
}

#[test]
fn weights_make_draws_stand_for_the_population() {
    let values = draw(StandardNormal, 4000, 0);
    let tilted = weighted(&column(&values), |row| (0.5 * values[row]).exp());
    let summary = &fit(&tilted, &by_weight(Options::default()))
        .unwrap()
        .query()
        .summaries(&Table::blank(1))
        .unwrap()[0];
    assert_close(&[summary.mean, summary.sd], &[0.5, 1.0], 0.07);
}

#[test]
fn constants_repeat_and_exact_relations_hold() {
    let rows = with(&with(&ridge(400, 0), "fixed", |_| 0.1), "line", |x| 3.0 * x + 1.0);
    let model = default_fit(&rows);
    assert!(model.log_pdf(&rows).unwrap().iter().all(|log| log.is_finite()));
    let drawn = model.sample(1000, 0).unwrap();
    assert!(drawn.column("fixed").unwrap().iter().all(|&x| x == 0.1));
    let pairs = drawn.column("left").unwrap().iter().zip(drawn.column("line").unwrap());
    assert!(pairs.filter(|&(x, line)| (line - 3.0 * x - 1.0).abs() > 0.02).count() < 50);
    assert_eq!(default_fit(&column(&[2.5; 9])).sample(3, 0).unwrap(), column(&[2.5; 3]));
}

#[test]
fn bounds_are_flat_to_their_ends_and_positive_columns_stay_so() {
    let bounds = vec![("x".into(), "0:1".parse().unwrap())];
    let model =
        fit(&column(&draw(StandardUniform, 5000, 0)), &Options { bounds, ..Options::default() })
            .unwrap();
    let densities = model.query().pdf(&column(&[-0.01, 0.0, 0.5, 1.0, 1.01])).unwrap();
    assert_close(&densities, &[0.0, 1.0, 1.0, 1.0, 0.0], 0.15);

    let model = default_fit(&column(&draw(Exp1, 500, 0)));
    assert!(
        model
            .sample(100_000, 0)
            .unwrap()
            .column("x")
            .unwrap()
            .iter()
            .all(|x| (0.0..60.0).contains(x))
    );
    assert!(model.log_pdf(&column(&[-1.0, 1e300])).unwrap().iter().all(|log| log.is_finite()));
}

#[test]
fn wild_values_far_clusters_and_heaps_keep_their_shares() {
    let shapes: [fn(usize, f64) -> f64; 4] = [
        |row, z| if row == 0 { 1e9 } else { z },
        |row, z| z + 1000.0 * (row % 2) as f64,
        |_, z| z.max(0.0),
        |_, z| (3.0 * z).exp(),
    ];
    for shape in shapes {
        let values: Vec<f64> = draw(StandardNormal, 2000, 0)
            .into_iter()
            .enumerate()
            .map(|(row, z)| shape(row, z))
            .collect();
        let points = [0.3, 1.0, 2.0];
        let shares =
            points.map(|point| values.iter().filter(|&&x| x <= point).count() as f64 / 2000.0);
        assert_close(
            &default_fit(&column(&values)).query().cdf(&column(&points)).unwrap(),
            &shares,
            0.03,
        );
    }
}

#[test]
fn tiny_and_wide_tables_fit() {
    for (rows, columns) in [(2, 1), (3, 8), (7, 2), (60, 40)] {
        let table =
            Table::new((0..columns).map(|j| (format!("c{j}"), draw(StandardNormal, rows, j))))
                .unwrap();
        let model = default_fit(&table);
        assert!(
            model.log_pdf(&model.sample(50, 0).unwrap()).unwrap().iter().all(|log| log.is_finite())
        );
        assert!(model.log_pdf(&table).unwrap().iter().all(|log| log.is_finite()));
    }
}

#[test]
fn a_response_model_answers_only_about_its_response() {
    let model = fit(&ridge(1000, 0), &of_right()).unwrap();
    let median = model.given([("left", 0.8)]).unwrap().quantiles(&Table::blank(1), &[0.5]).unwrap();
    assert_close(&median[0], &[1.6f64.sin()], 0.08);
    assert!(model.query().of(["left"]).unwrap_err().is_usage());
    assert!(model.given([("right", 0.0)]).unwrap_err().is_usage());
    let refusal = model.log_pdf(&Table::new([("right", vec![0.0])]).unwrap()).unwrap_err();
    assert!(refusal.to_string().contains(r#""left" is needed"#));
}

#[test]
fn settings_choose_their_method_and_do_not_mix() {
    let (rows, signed) = (ridge(50, 0), Options { signed: true, ..Options::default() });
    assert!(
        fit(&rows, &signed).unwrap().series().is_some() && default_fit(&rows).mixture().is_some()
    );
    for options in [
        Options { method: Some(Method::Auto), ..signed },
        Options { order: Some(vec![2]), ..of_right() },
    ] {
        assert!(fit(&rows, &options).unwrap_err().is_usage());
    }
}

#[test]
fn a_hundred_columns_share_their_factor() {
    let table = |rows, seed: u64| {
        let factor = draw(StandardNormal, rows, seed);
        let column = |j: u64| {
            let values = factor.iter().zip(draw(StandardNormal, rows, seed + 1 + j));
            (format!("c{j}"), values.map(|(f, e)| f + 0.5 * e).collect::<Vec<_>>())
        };
        Table::new((0..100).map(column)).unwrap()
    };
    let options = Options { effort: Some(Effort::Quick), ..Options::default() };
    let (model, held) = (fit(&table(400, 0), &options).unwrap(), table(200, 1000));
    // The truth scores -76, and independent columns -153.
    let score = model.query().score(&held).unwrap();
    assert!(score > -100.0, "{score}");
    let holed = map(&held, |name, _, x| if name == "c7" { f64::NAN } else { x });
    let filled = model.impute(&holed).unwrap();
    let pairs = filled.column("c7").unwrap().iter().zip(held.column("c7").unwrap());
    assert!(pairs.map(|(fill, truth)| (fill - truth).powi(2)).sum::<f64>() / 200.0 < 0.45);
}

#[test]
fn a_far_condition_still_gives_a_distribution() {
    let model = default_fit(&ridge(500, 0));
    for left in [-40.0, 1e6, 1e300] {
        let query = model.given([("left", left)]).unwrap();
        let quantiles = query.quantiles(&Table::blank(1), &[0.1, 0.5, 0.9]).unwrap().concat();
        assert!(quantiles.is_sorted() && quantiles.iter().all(|x| x.is_finite()), "{quantiles:?}");
        assert!(query.log_pdf(&ridge(5, 1)).unwrap().iter().all(|log| log.is_finite()));
    }
}

#[test]
fn an_infinity_and_a_lone_weight_are_refused_by_name() {
    let rows = ridge(50, 0);
    let infinite =
        map(&rows, |name, row, x| if (name, row) == ("right", 6) { f64::INFINITY } else { x });
    let refusal = fit(&infinite, &Options::default()).unwrap_err().to_string();
    assert_eq!(refusal, r#"row 7, column "right": inf is not finite"#);
    let lone = weighted(&rows, |row| f64::from(row == 3));
    let refusal = fit(&lone, &by_weight(Options::default())).unwrap_err().to_string();
    assert!(refusal.contains(r#"weights in column "w""#), "{refusal}");
}

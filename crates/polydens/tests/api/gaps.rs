//! Filling gaps, and finding unusual rows with gaps or without.

use polydens::{Column, Imputer, Options, Table, fit, fit_bootstrap};
use rand_distr::StandardNormal;

use crate::cases::{by_moments, draw, map, take};
use crate::checks::mean_and_sd;
use crate::kinds::{animals, quick};

/// Four columns that share one factor, and have a correlation of 0.8.
fn related(rows: usize, seed: u64) -> Table<'static> {
    let factor = draw(StandardNormal, rows, 100 + seed);
    let column = |j: u64| {
        let noise = draw(StandardNormal, rows, 1000 + 4 * seed + j);
        (format!("x{j}"), factor.iter().zip(noise).map(|(f, e)| f + 0.5 * e).collect::<Vec<_>>())
    };
    Table::new((0..4).map(column)).unwrap()
}

#[test]
fn gaps_get_the_median_or_likeliest_label_and_other_cells_stay() {
    let model = fit(&animals(400, 0), &quick()).unwrap();
    let rows = Table::new([
        ("note", Column::labels([None, Some("a"), Some("b"), Some("c")])),
        ("breed", Column::labels([None, None, Some("large"), Some("giant")])),
        ("size", vec![18.5, 9.5, f64::NAN, 7.25].into()),
        ("legs", vec![1.0, 2.5, 3.0, f64::NAN].into()),
        ("born", vec!["2019-04-14"; 4].into()),
    ])
    .unwrap();
    let filled = model.impute(&rows).unwrap();
    let texts = |name| {
        (0..4)
            .map(|row| filled.get(name).unwrap().text(row).unwrap_or_default())
            .collect::<Vec<_>>()
    };
    assert_eq!(texts("note"), ["", "a", "b", "c"]);
    assert_eq!(texts("breed"), ["large", "small", "large", "giant"]);
    let [size, legs] = ["size", "legs"].map(|name| filled.column(name).unwrap());
    assert_eq!([size[0], size[1], size[3], legs[1], legs[3].fract()], [18.5, 9.5, 7.25, 2.5, 0.0]);
    assert!((size[2] - 18.0).abs() < 1.0, "{size:?}");
}

#[test]
fn random_completions_follow_the_conditional_and_never_repeat() {
    let model = fit(&related(2000, 0), &quick()).unwrap();
    let rows = map(&related(4000, 1), |name, _, _| if name == "x0" { 1.0 } else { f64::NAN });
    let next = |imputer: &mut Imputer| imputer.fill(&rows).unwrap().column("x1").unwrap().to_vec();
    let mut imputer = Imputer::random(&model, 0, 1);
    let first = next(&mut imputer);
    let (mean, sd) = mean_and_sd(&first);
    assert!((mean - 0.8).abs() < 0.1 && (sd - 0.67).abs() < 0.1, "{mean} {sd}");
    assert_eq!(first, next(&mut Imputer::random(&model, 0, 1)));
    assert_ne!(first, next(&mut imputer));
    assert_ne!(first, next(&mut Imputer::random(&model, 0, 2)));
    assert_eq!(imputer.filled(), 2 * 3 * 4000);
}

#[test]
fn bootstrap_fits_vary_as_fits_to_new_samples_would() {
    let rows = related(400, 0);
    let options = Options { columns: Some(vec!["x0".into()]), ..by_moments() };
    let mean = |replicate| {
        let model = fit_bootstrap(&rows, &options, replicate).unwrap();
        model.query().summaries(&Table::blank(1)).unwrap()[0].mean
    };
    let (_, spread) = mean_and_sd(&(0..100).map(mean).collect::<Vec<_>>());
    let standard_error = mean_and_sd(rows.column("x0").unwrap()).1 / 20.0;
    assert!((spread / standard_error - 1.0).abs() < 0.25, "{spread} {standard_error}");
}

#[test]
fn ordinary_rows_have_uniform_shares_with_gaps_or_without() {
    let rows = related(4000, 0);
    let (joint, held) = (fit(&rows, &quick()).unwrap(), related(4000, 1));
    let conditional = fit(&rows, &Options { response: Some("x0".into()), ..quick() }).unwrap();
    let is_gap = |name: &str, row: usize| {
        name != "x0" && row.is_multiple_of(name.as_bytes()[1] as usize - 46)
    };
    let gappy = map(&held, |name, row, x| if is_gap(name, row) { f64::NAN } else { x });
    for (model, rows) in [(&joint, &held), (&joint, &gappy), (&conditional, &held)] {
        let answers = model.unusual(rows, 0).unwrap();
        let below = |p| answers.iter().filter(|answer| answer.p < p).count() as f64 / 4000.0;
        assert!((0.004..0.02).contains(&below(0.01)), "{}", below(0.01));
        assert!((below(0.5) - 0.5).abs() < 0.1, "{}", below(0.5));
        assert_eq!(model.unusual(&take(rows, 30..33), 0).unwrap(), answers[30..33]);
    }
}

#[test]
fn the_cell_that_does_not_go_with_the_rest_is_named() {
    let model = fit(&related(2000, 0), &quick()).unwrap();
    let cell = |name: &str, row, _| match row {
        4 => f64::NAN,
        _ if name == format!("x{row}") => -2.0,
        _ => 1.5,
    };
    let answers = model.unusual(&map(&related(5, 0), cell), 0).unwrap();
    for (row, answer) in answers[..4].iter().enumerate() {
        let cell = answer.cell.unwrap();
        assert!(
            answer.p < 0.01 && cell.column == row && (cell.expected - 1.4).abs() < 0.4,
            "{answer:?}"
        );
    }
    assert_eq!((answers[4].p, answers[4].cell), (1.0, None));
}

#[test]
fn a_far_value_is_blamed_and_not_the_cell_that_it_makes_surprising() {
    let options = Options { columns: Some(vec!["x0".into(), "x1".into()]), ..quick() };
    let model = fit(&related(500, 0), &options).unwrap();
    let rows = Table::new([("x0", vec![30.0, 0.5, -9.0]), ("x1", vec![0.5, -30.0, 0.0])]).unwrap();
    let blamed = model.unusual(&rows, 0).unwrap().into_iter().map(|row| row.cell.unwrap().column);
    assert_eq!(blamed.collect::<Vec<_>>(), [0, 1, 0]);
}

#[test]
fn labels_heaps_and_impossible_values_are_blamed_in_any_unit() {
    let base = animals(1000, 0);
    let [breed, size] = ["breed", "size"].map(|name| base.get(name).unwrap().clone());
    for unit in [1e-6, 1e6] {
        let fee = |(row, size): (usize, &f64)| if row % 2 == 0 { 0.0 } else { unit * size };
        let noisy = size.values().iter().zip(draw(StandardNormal, 1000, 9)).map(|(x, e)| x + e);
        let fees: Vec<f64> = noisy.collect::<Vec<_>>().iter().enumerate().map(fee).collect();
        let rows = [("breed", breed.clone()), ("size", size.clone()), ("fee", fees.into())];
        let model = fit(&Table::new(rows).unwrap(), &quick()).unwrap();
        let odd = Table::new([
            ("breed", Column::from(vec!["large", "giant", "small", "small", "small"])),
            ("size", vec![10.0, 10.0, 10.0, 2.0, f64::INFINITY].into()),
            ("fee", [10.0, 10.0, 60.0, 10.0, 0.0].map(|fee| fee * unit).to_vec().into()),
        ]);
        let answers = model.unusual(&odd.unwrap(), 0).unwrap();
        let cells: Vec<_> = answers.iter().map(|answer| answer.cell.unwrap()).collect();
        assert_eq!(cells.iter().map(|cell| cell.column).collect::<Vec<_>>(), [0, 0, 2, 1, 1]);
        assert!(answers.iter().all(|answer| answer.p < 0.01), "{answers:?}");
        assert_eq!(model.meanings()[0].show(cells[0].expected).to_string(), "small");
    }
}

#[test]
fn a_series_fills_gaps_and_blames_cells_too() {
    let options = Options { columns: Some(vec!["x0".into(), "x1".into()]), ..by_moments() };
    let model = fit(&related(2000, 0), &options).unwrap();
    let rows = Table::new([("x0", vec![1.0, 0.0]), ("x1", vec![f64::NAN, 9.0])]).unwrap();
    let fill = model.impute(&rows).unwrap().column("x1").unwrap()[0];
    let cell = model.unusual(&rows, 0).unwrap()[1].cell.unwrap();
    assert!((fill - 0.8).abs() < 0.15, "{fill}");
    assert!(cell.column == 1 && cell.expected.abs() < 0.15, "{cell:?}");
}

//! Filling gaps, with the best guess or at random.

use polydens::{Column, Imputer, Options, Table, fit, fit_bootstrap};

use crate::cases::{animals, by_moments, map, quick, related};
use crate::checks::{assert_close, mean_and_sd};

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
fn a_series_fills_gaps_and_blames_cells_too() {
    let options = Options { columns: Some(vec!["x0".into(), "x1".into()]), ..by_moments() };
    let model = fit(&related(2000, 0), &options).unwrap();
    let rows = Table::new([("x0", vec![1.0, 0.0]), ("x1", vec![f64::NAN, 9.0])]).unwrap();
    let fill = model.impute(&rows).unwrap().column("x1").unwrap()[0];
    let cell = model.unusual(&rows, 0).unwrap()[1].cell.unwrap();
    assert!((fill - 0.8).abs() < 0.15, "{fill}");
    assert!(cell.column == 1 && cell.expected.abs() < 0.15, "{cell:?}");
}

#[test]
fn a_series_fill_has_half_of_the_conditional_below_it() {
    let options = Options { columns: Some(vec!["x0".into(), "x1".into()]), ..by_moments() };
    let model = fit(&related(500, 0), &options).unwrap();
    let rows = map(&related(20, 1), |name, _, x| if name == "x1" { f64::NAN } else { x });
    let query = model.query().given_columns(["x0"]).unwrap();
    assert_close(&query.cdf(&model.impute(&rows).unwrap()).unwrap(), &[0.5; 20], 1e-7);
}

//! Finding unusual rows, with gaps or without, and the cell that is to blame.

use polydens::{Column, Model, Options, Table, fit};
use rand_distr::{Exp1, StandardNormal};

use crate::cases::{animals, column, draw, map, quick, related, take};
use crate::checks::{assert_close, mean_and_sd};

fn shares(model: &Model, rows: &Table<'_>) -> Vec<f64> {
    model.unusual(rows, 0).unwrap().iter().map(|answer| answer.p).collect()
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
fn a_labels_share_is_the_probability_of_those_that_are_no_likelier() {
    let cells = [["a"].repeat(120), ["b"].repeat(60), ["c"].repeat(20)].concat();
    let model = fit(&Table::new([("x", cells)]).unwrap(), &quick()).unwrap();
    let rows = Table::new([("x", vec!["a", "b", "c"])]).unwrap();
    let pdf = model.query().pdf(&rows).unwrap();
    assert_close(&shares(&model, &rows), &[1.0, pdf[1] + pdf[2], pdf[2]], 0.01);
}

#[test]
fn a_row_below_every_draw_counts_as_one_of_them() {
    let mut options = quick();
    options.bounds.push(("x".into(), "0:".parse().unwrap()));
    let model = fit(&column(&draw(Exp1, 200, 0)), &options).unwrap();
    assert_eq!(shares(&model, &column(&[-1.0])), [1.0 / 32_769.0]);
}

#[test]
fn a_heap_ranks_as_if_it_were_as_wide_as_its_columns_spread() {
    for unit in [1e-6, 1e6] {
        let heaped = |(row, z): (usize, f64)| if row % 5 == 0 { 0.0 } else { unit * (z + 1.0) };
        let values: Vec<f64> =
            draw(StandardNormal, 1000, 0).into_iter().enumerate().map(heaped).collect();
        let model = fit(&column(&values), &quick()).unwrap();
        assert_eq!(model.info().columns[0].heaps, [0.0]);

        let mut drawn = model.sample(10_000, 1).unwrap().column("x").unwrap().to_vec();
        drawn.sort_by(f64::total_cmp);
        let spread = drawn.iter().map(|x| (x - drawn[5000]).abs()).sum::<f64>() / 10_000.0;
        let heights = |values: &[f64]| -> Vec<f64> {
            let pdf = model.query().pdf(&column(values)).unwrap();
            values.iter().zip(pdf).map(|(&x, f)| if x == 0.0 { f / spread } else { f }).collect()
        };
        let (points, all) = ([0.0, 0.6, 2.5, -1.0].map(|x| x * unit), heights(&drawn));
        let share = |own: f64| all.iter().filter(|&&other| other <= own).count() as f64 / 10_000.0;
        let expected: Vec<f64> = heights(&points).into_iter().map(share).collect();
        assert_close(&shares(&model, &column(&points)), &expected, 0.05);
    }
}

#[test]
fn an_ordinary_rows_expected_value_is_near_its_conditional_median() {
    let table = |rows, seed| {
        Table::new([("x", draw(Exp1, rows, seed)), ("y", draw(Exp1, rows, seed + 1))]).unwrap()
    };
    let (model, rows) = (fit(&table(1000, 0), &quick()).unwrap(), table(200, 2));
    let medians = ["x", "y"].map(|other| {
        let query = model.query().given_columns([other]).unwrap();
        query.quantiles(&rows, &[0.5]).unwrap().remove(0)
    });
    let answers = model.unusual(&rows, 0).unwrap().into_iter().enumerate();
    let misses: Vec<f64> = answers
        .filter(|(_, answer)| answer.p >= 0.02)
        .map(|(row, answer)| (row, answer.cell.unwrap()))
        .map(|(row, cell)| (cell.expected - medians[1 - cell.column][row]).abs())
        .collect();
    // The values that are tried lie about 0.2 apart.
    let (miss, _) = mean_and_sd(&misses);
    assert!(miss < 0.2, "{miss}");
}

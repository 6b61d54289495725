//! Finding unusual rows, with gaps or without, and the cell that is to blame.

use polydens::{Column, Options, Table, fit};
use rand_distr::StandardNormal;

use crate::cases::{animals, draw, map, quick, related, take};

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

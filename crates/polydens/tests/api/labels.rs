//! The probabilities of labels are true probabilities, however they are asked for.

use polydens::{Column, Model, Options, Table, fit};
use rand_distr::{StandardNormal, StandardUniform};

use crate::cases::{animals, draw, on_threads, quick};
use crate::checks::{assert_close, assert_shares_follow};

const COATS: [&str; 3] = ["plain", "spotted", "striped"];

/// A `coat` and a `tame` flag, which both depend on the `size`.
fn cats(rows: usize, seed: u64) -> Table<'static> {
    let [size, first, second] = [0, 1, 2].map(|k| draw(StandardNormal, rows, 3 * seed + k));
    let coat = |row: usize| COATS[(size[row] + 0.3 * first[row] + 1.5).clamp(0.0, 2.0) as usize];
    let tame = |row: usize| if size[row] < second[row] { "yes" } else { "no" };
    let coats: Vec<_> = (0..rows).map(coat).collect();
    let flags: Vec<_> = (0..rows).map(tame).collect();
    Table::new([("coat", Column::from(coats)), ("tame", flags.into()), ("size", size.into())])
        .unwrap()
}

/// Every pair of labels at one `size`. The last of each column is one that was never seen.
fn every_pair(size: f64) -> Table<'static> {
    let coats = COATS.into_iter().chain(["tartan"]).flat_map(|coat| [coat; 3]);
    Table::new([
        ("coat", Column::from(coats.collect::<Vec<_>>())),
        ("tame", ["yes", "no", "maybe"].repeat(4).into()),
        ("size", vec![size; 12].into()),
    ])
    .unwrap()
}

fn of_coat() -> Options {
    Options { response: Some("coat".into()), ..quick() }
}

fn total(model: &Model, of: &[&str], given: &[&str], size: f64) -> f64 {
    let query = model.query().of(of).unwrap().given_columns(given).unwrap();
    let step = if of.contains(&"tame") { 1 } else { 3 };
    query.pdf(&every_pair(size)).unwrap().iter().step_by(step).sum()
}

#[test]
fn joint_marginal_and_response_probabilities_sum_to_one() {
    let rows = cats(1000, 0);
    let (joint, response) = (fit(&rows, &quick()).unwrap(), fit(&rows, &of_coat()).unwrap());
    for size in [-1.0, 0.4, 25.0, f64::NAN] {
        let exact = [
            total(&joint, &["coat"], &[], size),
            total(&joint, &["coat"], &["size"], size),
            total(&joint, &["coat"], &["size", "tame"], size),
            total(&response, &["coat"], &[], size),
        ];
        assert_close(&exact, &[1.0; 4], 1e-9);
        // These integrate the size or the labels out numerically.
        let pairs = [&[][..], &["size"]].map(|given| total(&joint, &["coat", "tame"], given, size));
        assert_close(&pairs, &[1.0; 2], 0.01);
    }
}

#[test]
fn a_label_response_classifies() {
    let (model, held) = (fit(&cats(1000, 0), &of_coat()).unwrap(), cats(2000, 1));
    let probabilities = model.query().pdf(&held).unwrap();
    // The best possible rule is right in 83% of rows, and the commonest label in 37%.
    let right = probabilities.iter().filter(|&&p| p > 0.5).count();
    assert!(right > 1580, "{right} of 2000");
}

#[test]
fn drawn_labels_follow_their_probabilities() {
    let model = fit(&cats(1000, 0), &quick()).unwrap();
    let query = model.given([("size", 0.4)]).unwrap().of(["coat"]).unwrap();
    assert_shares_follow(&query, "coat", &[0.0, 1.0, 2.0], 1.0);
}

#[test]
fn two_hundred_labels_keep_their_shares_and_their_effect() {
    let code = |u: &f64| (200.0 * u * u) as usize;
    let codes: Vec<usize> = draw(StandardUniform, 6000, 0).iter().map(code).collect();
    let noise = draw(StandardNormal, 6000, 1);
    let rent: Vec<f64> =
        codes.iter().zip(noise).map(|(&code, e)| e + if code == 1 { 5.0 } else { 0.0 }).collect();
    let towns = |codes: &[usize]| Column::labels(codes.iter().map(|code| Some(format!("t{code}"))));
    let rows = Table::new([("town", towns(&codes)), ("rent", rent.into())]).unwrap();
    let model = fit(&rows, &quick()).unwrap();
    assert_eq!(model.meanings()[0].labels().unwrap().len(), 200);

    let all = Table::new([("town", towns(&(0..=200).collect::<Vec<_>>()))]).unwrap();
    let probabilities = model.query().of(["town"]).unwrap().pdf(&all).unwrap();
    let share = |code| codes.iter().filter(|&&own| own == code).count() as f64 / 6000.0;
    assert_close(&[probabilities.iter().sum()], &[1.0], 1e-9);
    assert_close(&probabilities, &(0..=200).map(share).collect::<Vec<_>>(), 0.01);
    let query = model.given([("town", "t1")]).unwrap();
    assert_close(&query.quantiles(&Table::blank(1), &[0.5]).unwrap()[0], &[5.0], 0.1);
}

#[test]
fn a_mixed_table_gives_the_same_bytes_on_any_number_of_threads() {
    let whole = animals(900, 0);
    let holed = whole.iter().enumerate().map(|(j, (name, column))| {
        let mut values = column.values().to_vec();
        values.iter_mut().skip(j).step_by(7 + j).for_each(|value| *value = f64::NAN);
        (name, Column::new(values, column.meaning().clone()).unwrap())
    });
    let rows = Table::new(holed).unwrap();
    let everything = || {
        let model = fit(&rows, &quick()).unwrap();
        let drawn = polydens::Imputer::random(&model, 0, 1).fill(&rows).unwrap();
        let tables = [model.impute(&rows).unwrap(), drawn, model.sample(5000, 0).unwrap()];
        (model.to_json(), tables, model.log_pdf(&rows).unwrap(), model.unusual(&rows, 0).unwrap())
    };
    assert!(on_threads(1, everything) == on_threads(3, everything));
}

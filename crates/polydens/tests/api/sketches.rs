//! A fit to sketches is the fit to their rows.

use polydens::{BATCH_ROWS, Options, Sketch, fit, fit_sketch};

use crate::cases::{by_moments, by_weight, options, shops, take, weighted};
use crate::checks::assert_close;

fn pair() -> Options {
    Options { drop: vec!["size".into()], ..options(&[("share", "0:1")], &[]) }
}

#[test]
fn merged_sketches_give_the_model_of_one_pass() {
    let (rows, options) = (weighted(&shops(3000), |row| 0.5 + (row % 4) as f64), by_weight(pair()));
    let whole = Sketch::new(&rows, &options).unwrap();
    let [mut merged, empty, rest] = [0..1, 1..1, 1..3000].map(|part| {
        let sketch = Sketch::like(&whole, &take(&rows, part), Some("w")).unwrap();
        Sketch::from_json(&sketch.to_json()).unwrap()
    });
    merged.merge(&empty).unwrap();
    merged.merge(&rest).unwrap();
    assert_eq!(merged.info().rows, 3000);

    let expected = fit(&rows, &options).unwrap().log_pdf(&rows).unwrap();
    for sketch in [whole, merged] {
        let model = fit_sketch(&sketch, &by_moments()).unwrap();
        assert_close(&model.log_pdf(&rows).unwrap(), &expected, 1e-6);
    }
}

#[test]
fn sketches_made_apart_merge_if_their_references_are_given() {
    let rows = shops(500);
    let options = options(&[("share", "0:1")], &[("size", "gamma:5,1.5"), ("score", "normal:0,2")]);
    let mut merged = Sketch::new(&take(&rows, 0..3), &options).unwrap();
    merged.merge(&Sketch::new(&take(&rows, 3..500), &options).unwrap()).unwrap();

    let fixed = Options { order: Some(vec![4, 2, 3]), signed: true, ..by_moments() };
    let found = fit_sketch(&merged, &fixed).unwrap();
    let expected = fit(&rows, &Options { order: fixed.order, signed: true, ..options }).unwrap();
    assert_close(
        found.series().unwrap().coefficients(),
        expected.series().unwrap().coefficients(),
        1e-12,
    );
}

/// A large fit sums only the orders that a pilot sample calls for, which a sketch cannot do.
#[test]
fn a_large_fit_agrees_with_the_fit_to_its_full_sketch() {
    let rows = shops(2 * BATCH_ROWS + 77);
    let sketch = Sketch::new(&rows, &pair()).unwrap();
    let direct = fit(&rows, &pair()).unwrap();
    let sketched = fit_sketch(&sketch, &by_moments()).unwrap();
    let points = take(&rows, 0..5000);
    let [a, b] = [&direct, &sketched].map(|model| model.query().cdf(&points).unwrap());
    // The empirical CDF itself is uncertain by 0.5/√rows, or about 0.001.
    assert_close(&a, &b, 5e-4);
    let [a, b] = [&direct, &sketched].map(|model| model.query().score(&rows).unwrap());
    assert_close(&[a], &[b], 1e-3);
}

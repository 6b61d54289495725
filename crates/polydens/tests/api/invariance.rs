//! What must not change a fit: threads, units, rows of no weight and rows with gaps.

use polydens::{BATCH_ROWS, Options, Sketch, fit};

use crate::cases::{
    by_moments, by_weight, map, on_threads, options, shop_model, shops, take, weighted,
};
use crate::checks::{answers, assert_close};

#[track_caller]
fn assert_same_on_any_threads<T: PartialEq + Send>(job: impl Fn() -> T + Sync) {
    let [one, two, five] = [1, 2, 5].map(|threads| on_threads(threads, &job));
    assert!(one == two && one == five);
}

#[test]
fn threads_change_no_byte_of_a_fit() {
    let rows = weighted(&shops(9000), |row| 1.0 + (row % 3) as f64);
    let pair = Options { drop: vec!["size".into()], ..by_weight(by_moments()) };
    let splits = Options { splits: Some(8), order: Some(vec![5]), ..pair.clone() };
    for options in [by_weight(by_moments()), pair, splits] {
        assert_same_on_any_threads(|| fit(&rows, &options).unwrap().to_json());
    }
}

#[test]
fn threads_change_no_byte_of_a_large_fit_or_sketch() {
    let rows = shops(2 * BATCH_ROWS + 77);
    let options = Options { drop: vec!["size".into()], ..options(&[("share", "0:1")], &[]) };
    assert_same_on_any_threads(|| fit(&rows, &options).unwrap().to_json());
    assert_same_on_any_threads(|| Sketch::new(&rows, &options).unwrap().to_json());
}

#[test]
fn threads_change_no_bit_of_an_answer() {
    let model = shop_model(false);
    let rows = map(&shops(9000), |name, row, x| if row % 13 == name.len() { f64::NAN } else { x });
    assert_same_on_any_threads(|| answers(&model, &rows));
}

#[test]
fn units_do_not_matter() {
    let rows = shops(1000);
    let settings = [
        by_moments(),
        Options { signed: true, ..by_moments() },
        options(&[], &[("score", "normal"), ("size", "gamma")]),
        options(&[], &[("score", "beta"), ("size", "uniform")]),
    ];
    for options in settings {
        let options = Options { drop: vec!["share".into()], ..options };
        let model = fit(&rows, &options).unwrap();
        for (shift, scale) in [(0.0, 1e-140), (0.0, 1e140), (1e6, 1.0), (-273.15, 1.8)] {
            println!("{:?}, signed: {}, {shift} + {scale:e} x", options.references, options.signed);
            // A gamma reference starts at 0, so its column is only scaled.
            let moved =
                map(&rows, |name, _, x| x * scale + if name == "size" { 0.0 } else { shift });
            let other = fit(&moved, &options).unwrap();
            let densities: Vec<f64> =
                other.query().pdf(&moved).unwrap().iter().map(|f| f * scale * scale).collect();
            assert_close(&densities, &model.query().pdf(&rows).unwrap(), 1e-6);
            assert_close(
                &other.query().cdf(&moved).unwrap(),
                &model.query().cdf(&rows).unwrap(),
                1e-6,
            );
        }
    }
}

#[test]
fn a_zero_weight_equals_a_dropped_row() {
    let rows = weighted(&shops(900), |row| (row % 3) as f64);
    let wild = map(&rows, |name, row, x| if row % 3 == 0 && name != "w" { 1e9 } else { x });
    let kept = take(&rows, (0..900).filter(|row| row % 3 != 0));
    let options = by_weight(options(&[("share", "0:1")], &[]));
    assert_eq!(fit(&wild, &options).unwrap().to_json(), fit(&kept, &options).unwrap().to_json());
}

#[test]
fn equal_weights_of_any_size_equal_none() {
    let rows = shops(900);
    let options = Options { drop: vec!["size".into()], ..by_moments() };
    let expected = fit(&rows, &options).unwrap().log_pdf(&rows).unwrap();
    for weight in [1.0, 0.1, 1e-100, 1e100] {
        let model = fit(&weighted(&rows, |_| weight), &by_weight(options.clone())).unwrap();
        assert_close(&model.log_pdf(&rows).unwrap(), &expected, 1e-6);
    }
}

#[test]
fn a_row_with_a_gap_is_left_out_and_counted() {
    let rows =
        map(&shops(900), |name, row, x| if name == "size" && row < 40 { f64::NAN } else { x });
    let [model, complete] =
        [&rows, &take(&rows, 40..900)].map(|rows| fit(rows, &by_moments()).unwrap());
    assert_eq!(model.series().unwrap().coefficients(), complete.series().unwrap().coefficients());
    let origin = model.info().report.origin;
    assert!(matches!(origin, polydens::Origin::Rows { rows: 860, incomplete_rows: 40, .. }));
}

//! A refusal says what is wrong and where, and whether the call or the data is at fault.

use std::fmt::Debug;

use polydens::{BATCH_ROWS, Options, Result, Sketch, Table, fit, fit_sketch};

use crate::cases::{by_moments, by_weight, column, map, options, shop_model, shops, weighted};

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, is_usage: bool, phrase: &str) {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(phrase), "{error}");
    assert_eq!(error.is_usage(), is_usage, "{error}");
}

#[test]
fn a_bad_cell_is_named_by_row_and_column_even_in_a_later_batch() {
    let rows = weighted(&shops(BATCH_ROWS + 10), |_| 1.0);
    let options = by_weight(options(&[("share", "0:1")], &[("size", "gamma")]));
    let cases = [
        ("score", f64::NEG_INFINITY, "-inf is not finite"),
        ("share", 1.25, "1.25 is outside the bounds [0, 1]"),
        ("size", -2.0, "-2.0 is outside the bounds [0, inf]"),
        ("w", -1.0, "-1.0 is no weight"),
        ("w", f64::NAN, "NaN is no weight"),
    ];
    for (column, value, cause) in cases {
        let bad = map(
            &rows,
            |name, row, x| if (name, row) == (column, BATCH_ROWS + 4) { value } else { x },
        );
        let message = format!("row {}, column {column:?}: {cause}", BATCH_ROWS + 5);
        assert_refused(fit(&bad, &options), false, &message);
    }
}

#[test]
fn data_with_no_density_is_refused() {
    let refused = |values: &[f64], phrase| {
        assert_refused(fit(&column(values), &by_moments()), false, phrase);
    };
    refused(&[], "0 usable rows");
    refused(&[1.0], "a fit needs 2");
    refused(&[1.0, f64::NAN, f64::NAN], "2 rows had a gap");
    refused(&[2.5; 30], r#"column "x": every value is 2.5"#);
    for rest in [0.0, 1e-9] {
        let rows = weighted(&shops(50), |row| if row == 0 { 1.0 } else { rest });
        assert_refused(fit(&rows, &by_weight(by_moments())), false, r#"weights in column "w""#);
    }
}

#[test]
fn wrong_options_are_refused() {
    let order = |orders: &[usize]| Options { order: Some(orders.into()), ..by_moments() };
    let cases = [
        (options(&[("shar", "0:1")], &[]), r#"no column "shar" among "share", "size", "score""#),
        (options(&[("size", "0:"), ("size", "1:")], &[]), "is given bounds twice"),
        (options(&[("size", "0:")], &[("size", "normal")]), "a normal reference has no bounds"),
        (options(&[("size", "0:99")], &[("size", "gamma")]), "has no upper bound"),
        (options(&[], &[("score", "normal:0,-1")]), r#"column "score""#),
        (order(&[2, 2]), "2 orders for 3 columns"),
        (order(&[100]), "more than 100000 terms"),
        (order(&[500, 1, 1]), "order 500 is above the limit"),
        (Options { terms: Some(vec![vec![1, 1]]), ..by_moments() }, "there are 3 columns"),
        (Options { splits: Some(1), ..order(&[2]) }, "from 2 to 1000"),
    ];
    for (options, phrase) in cases {
        assert_refused(fit(&shops(50), &options), true, phrase);
    }
}

#[test]
fn wrong_queries_are_refused() {
    let (model, rows) = (shop_model(false), shops(3));
    let size = || model.query().of(["size"]).unwrap();
    assert_refused(model.query().of(["cost"]), true, r#"no column "cost""#);
    assert_refused(size().given([("size", 1.0)]), true, "named twice");
    assert_refused(model.given([("share", 2.0)]), true, "a finite value in [0.0, 1.0]");
    assert_refused(model.query().quantiles(&rows, &[0.5]), true, "about one column");
    assert_refused(size().quantiles(&rows, &[1.0]), true, "strictly between 0 and 1");
    assert_refused(size().given_columns(["share"]).unwrap().sampler(), true, "needs a given value");
    assert_refused(model.log_pdf(&Table::blank(2)), false, r#""share" is needed"#);
    assert_refused(model.query().score(&shops(0)), false, "no rows to score");
}

#[test]
fn unlike_sketches_are_refused_naming_the_difference() {
    let base = || Options { order: Some(vec![2]), ..options(&[("share", "0:1")], &[]) };
    let mut sketch = Sketch::new(&shops(50), &base()).unwrap();
    let before = sketch.to_json();
    let cases = [
        (50, Options { drop: vec!["size".into()], ..base() }, r#"the other "share", "score""#),
        (60, base(), r#"the reference of column "size""#),
        (50, Options { order: Some(vec![3]), ..base() }, "the other the orders [3, 3, 3]"),
    ];
    for (rows, options, phrase) in cases {
        assert_refused(sketch.merge(&Sketch::new(&shops(rows), &options).unwrap()), false, phrase);
    }
    assert_eq!(sketch.to_json(), before);
    let higher = Options { order: Some(vec![3]), ..by_moments() };
    assert_refused(fit_sketch(&sketch, &higher), true, "the sketch does not hold it");
    assert_refused(fit_sketch(&sketch, &base()), true, "takes no bounds or references");
}

//! The page's figures are right, and tell a good model from a bad one.

use polydens::{Column, Options, Table};
use polydens_report::page_with;

use crate::cases::{between, dots, fit, line, mixed, noise, of_response, page, quick};

fn mean_log_density(html: &str) -> f64 {
    between(html, "<dt>mean log density</dt><dd>", " ±").replace('−', "-").parse().unwrap()
}

/// The percentage of rows inside the 90% intervals or sets of a column.
fn coverage(html: &str, column: &str) -> f64 {
    let note = between(html, &format!("<b>{column}</b> <span>90% "), "</span>");
    between(note, "hold ", "%").parse().unwrap()
}

#[test]
fn the_mean_log_density_is_the_score() {
    let (model, rows) = (fit(&line(500, 1.0, 0), &quick()), line(400, 1.0, 1));
    let score = model.query().score(&rows).unwrap();
    assert!((mean_log_density(&page(&model, Some(&rows))) - score).abs() <= 0.005);
}

#[test]
fn calibration_tells_intervals_that_are_right_from_narrow_ones() {
    let model = fit(&line(3000, 1.0, 0), &of_response("y"));
    let held = |spread| coverage(&page(&model, Some(&line(3000, spread, 1))), "y");
    assert!((held(1.0) - 90.0).abs() <= 3.0);
    // A normal of twice the spread has 59% of its mass in such an interval.
    assert!((held(2.0) - 59.0).abs() <= 5.0);
}

#[test]
fn a_mixture_of_many_orders_is_calibrated_on_the_closest_column() {
    let table = |spread: f64, seed: u64| {
        let x = noise(1000, seed);
        let y = x.iter().zip(noise(1000, seed + 1)).map(|(x, e)| x + spread * e).collect();
        Table::new([("apart", noise(1000, seed + 2)), ("x", x), ("y", y)]).unwrap()
    };
    let model = fit(&table(0.1, 0), &Options::default());
    let (right, narrow) = (page(&model, Some(&table(0.1, 3))), page(&model, Some(&table(0.2, 3))));
    assert!(between(&right, "<b>y</b> <span>90% ", "</figure>").contains("CDF given x"));
    assert!((coverage(&right, "y") - 90.0).abs() <= 3.0);
    assert!((coverage(&narrow, "y") - 59.0).abs() <= 6.0);

    let headline: f64 = between(&narrow, "inside 90% intervals</dt><dd>", "%").parse().unwrap();
    let mean = ["apart", "x", "y"].map(|name| coverage(&narrow, name)).iter().sum::<f64>() / 3.0;
    assert!((headline - mean).abs() <= 1.0);
}

#[test]
fn the_expected_value_of_an_ordinary_row_is_its_conditional_median() {
    let model = fit(&line(3000, 0.2, 0), &quick());
    let html = page(&model, Some(&Table::new([("x", vec![1.0]), ("y", vec![1.25])]).unwrap()));
    let row = between(&html, "<tbody>", "</tr>");
    let median = if row.contains("<td>y</td>") { 1.0 } else { 1.25 / 1.04 };
    let expected: f64 = between(row, "</b></td><td>", "<").parse().unwrap();
    assert!((expected - median).abs() <= 0.04, "{row}");
}

#[test]
fn a_model_is_calibrated_on_its_own_draws_despite_ties() {
    let rows = mixed(500);
    for column in ["stars", "rain", "size"] {
        for options in [quick(), Options::default()] {
            let columns = Some(vec![column.into(), "income".into()]);
            let model = fit(&rows, &Options { columns, ..options });
            let held = coverage(&page(&model, Some(&model.sample(800, 1).unwrap())), column);
            assert!((held - 90.0).abs() <= 3.0, "{column}: {held}");
        }
    }
}

#[test]
fn a_spike_on_a_fine_grid_is_a_heap() {
    let debts: Vec<f64> = noise(1000, 0).iter().map(|x| (20_000.0 * x).round().max(0.0)).collect();
    let model = fit(&Table::new([("debt", debts)]).unwrap(), &quick());
    let html = page(&model, Some(&model.sample(3000, 1).unwrap()));
    assert!(html.contains("heap at 0") && (coverage(&html, "debt") - 90.0).abs() <= 3.0);
}

#[test]
fn the_page_does_not_claim_that_rows_are_held_out() {
    let rows = line(300, 1.0, 0);
    let model = fit(&rows, &quick());
    assert!(page(&model, Some(&rows)).contains("If they are the same rows"));
    assert!(page(&model, Some(&line(200, 1.0, 1))).contains("fair only if these were held out"));
}

#[test]
fn a_long_table_makes_a_small_page_that_still_finds_its_wild_row() {
    let model = fit(&Table::new([("x", noise(500, 0)), ("y", noise(500, 1))]).unwrap(), &quick());
    let mut x = noise(300_000, 2);
    x[299_998] = 40.0;
    let html = page(&model, Some(&Table::new([("x", x), ("y", noise(300_000, 3))]).unwrap()));
    assert!(html.len() < 150_000 && dots(&html) == 1000, "{} bytes", html.len());
    assert!(html.contains("<dd>300,000</dd>") && html.contains("a random 20,000 rows"));
    let first = between(&html, "<tbody>", "</tr>");
    assert!(first.contains("<td>299,999</td>") && first.contains("<b>40</b>"), "{first}");
}

#[test]
fn a_label_that_the_model_lacks_is_named() {
    let table = |labels: Vec<&str>| {
        Table::new([("x", noise(200, 0).into()), ("pet", Column::from(labels))]).unwrap()
    };
    let mut labels = ["cat", "dog"].repeat(100);
    let model = fit(&table(labels.clone()), &quick());
    labels[41] = "axolotl";
    let html = page(&model, Some(&table(labels)));
    assert!(between(&html, "<tbody>", "</tr>").contains("<b>axolotl</b>"));
    assert!(html.contains("“axolotl” in pet, are in 1 of 200 rows"));
    assert!(html.contains("<span>all others</span><span>0% (rows 0.5%)"));
}

#[test]
fn weights_count_when_they_are_named() {
    let table = |weights: Vec<f64>| {
        Table::new([("pet", Column::from(["cat", "dog"].repeat(100))), ("w", weights.into())])
            .unwrap()
    };
    let rows = table([3e200, 1e200].repeat(100));
    let model = fit(&rows, &Options { weights: Some("w".into()), ..quick() });
    let unweighted = page(&model, Some(&rows));
    assert!(unweighted.contains("(rows 50%)") && unweighted.contains("fitted with weights"));

    let options = polydens_report::Options { weights: Some("w".into()), ..Default::default() };
    let weighted = page_with(&model, Some(&rows), &options).unwrap();
    assert!(weighted.contains("(rows 75%)") && !weighted.contains("fitted with weights"));

    let refusal = page_with(&model, Some(&table([1.0, -1.0].repeat(100))), &options).unwrap_err();
    assert!(refusal.to_string().starts_with("row 2, column \"w\""), "{refusal}");
    assert!(page_with(&model, None, &options).unwrap_err().is_usage());
}

#[test]
fn rows_that_cannot_be_shown_are_refused() {
    let model = fit(&line(100, 1.0, 0), &quick());
    let refusal =
        |rows: Table<'_>| polydens_report::page(&model, Some(&rows), 0).unwrap_err().to_string();
    assert!(refusal(line(0, 1.0, 0)).contains("no rows"));
    assert!(refusal(Table::new([("x", vec![1.0])]).unwrap()).contains("\"y\""));
}

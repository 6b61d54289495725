//! Labels, dates and integers are modelled as such, and columns that only name rows are not.

use polydens::{
    BATCH_ROWS, Column, Kind, Meaning, Model, Options, POOLED_LABEL, Reason, Sketch, Table, fit,
    limits,
};
use rand_distr::StandardNormal;

use crate::cases::{animals, by_moments, draw, quick, rng};

fn beside_noise(name: &str, column: impl Into<Column<'static>>) -> Table<'static> {
    let column = column.into();
    let noise = draw(StandardNormal, column.values().len(), 1).into();
    Table::new([(name, column), ("noise", noise)]).unwrap()
}

fn texts(cells: impl Iterator<Item = String>) -> Column<'static> {
    Column::labels(cells.map(Some))
}

fn stating(name: &str, kind: Kind) -> Options {
    Options { kinds: vec![(name.into(), kind)], ..quick() }
}

fn reason(table: &Table<'_>) -> Option<Reason> {
    fit(table, &quick()).unwrap().info().report.set_aside.first().map(|column| column.reason)
}

#[test]
fn kinds_are_detected_stored_and_drawn() {
    let model = Model::from_json(&fit(&animals(400, 0), &quick()).unwrap().to_json()).unwrap();
    let kinds: Vec<_> = model.info().columns.iter().map(|column| column.kind).collect();
    assert_eq!(kinds, ["category", "continuous", "integer", "date"]);
    assert_eq!(model.meanings()[0].labels().unwrap(), ["small", "large"]);

    let rows = model.sample(500, 0).unwrap();
    assert!(rows.iter().map(|(_, column)| column.meaning()).eq(model.meanings()));
    for name in ["breed", "legs", "born"] {
        assert!(rows.column(name).unwrap().iter().all(|x| x.fract() == 0.0), "{name}");
    }
    assert!(rows.get("born").unwrap().text(0).unwrap().starts_with("201"));
}

#[test]
fn labels_and_dates_are_conditions() {
    let model = fit(&animals(400, 0), &quick()).unwrap();
    let median = |breed| {
        let query = model.given([("breed", breed), ("born", "2019-04-14")]).unwrap();
        query.of(["size"]).unwrap().quantiles(&Table::blank(1), &[0.5]).unwrap()[0][0]
    };
    assert!((median("small") - 10.0).abs() < 1.0 && (median("large") - 18.0).abs() < 1.0);
    assert_eq!(
        model.given([("legs", 2.5)]).unwrap().sample(1, 0).unwrap().column("legs").unwrap(),
        [2.5]
    );
    assert!(model.given([("born", "soon")]).unwrap_err().to_string().contains("ISO 8601"));
}

#[test]
fn a_label_is_matched_by_its_text_and_not_its_code_or_spelling() {
    let years = (0..300).map(|row| [2008.0, 2009.0, 2008.0][row % 3]).collect::<Vec<_>>();
    let model = fit(&beside_noise("year", years), &stating("year", Kind::Category)).unwrap();
    assert_eq!(model.meanings()[0].labels().unwrap(), ["2008", "2009"]);
    let query = model.query().of(["year"]).unwrap();
    let pdf = |column: Column<'_>| query.pdf(&Table::new([("year", column)]).unwrap()).unwrap();
    assert_eq!(pdf(vec![" 2009", "2008.0"].into()), pdf(vec![2009.0, 2008.0].into()));
    assert_eq!(query.tally().unseen, 0);

    let spellings = ["TRUE", "true", "Re\u{302}ve", "Rêve"].repeat(20);
    let model = fit(&beside_noise("word", spellings), &quick()).unwrap();
    assert_eq!(model.meanings()[0].labels().unwrap(), ["Rêve", "true"]);
}

#[test]
fn an_unseen_label_is_rare_and_as_a_condition_is_a_gap() {
    let model = fit(&animals(400, 0), &quick()).unwrap();
    let breeds = Column::labels([Some("giant"), None, Some("large")]);
    let rows = Table::new([("breed", breeds), ("size", vec![11.0; 3].into())]).unwrap();
    let alone = model.query().of(["breed"]).unwrap().pdf(&rows).unwrap();
    assert!(0.0 < alone[0] && alone[0] < 0.05 * alone[2], "{alone:?}");

    let query = model.query().of(["size"]).unwrap().given_columns(["breed"]).unwrap();
    let given = query.log_pdf(&rows).unwrap();
    assert_eq!((given[0], query.tally().unseen, query.tally().gaps), (given[1], 1, 1));
    let fixed = model.given([("breed", "giant")]).unwrap();
    let mut row = [0.0; 4];
    fixed.sampler().unwrap().fill(&mut rng(0), &mut row).unwrap();
    assert!(row.iter().all(|value| value.is_finite()));
    assert_eq!(fixed.of(["size"]).unwrap().log_pdf(&rows).unwrap()[0], given[1]);
}

#[test]
fn labels_have_no_order() {
    let rows = animals(200, 0);
    let query = fit(&rows, &quick()).unwrap().query().of(["breed"]).unwrap();
    let refusals = [
        query.cdf(&rows).err(),
        query.quantiles(&rows, &[0.5]).err(),
        query.summaries(&rows).err(),
    ];
    for refusal in refusals.map(Option::unwrap) {
        assert!(refusal.is_usage() && refusal.to_string().contains("\"breed\" holds labels"));
    }
}

#[test]
fn rare_labels_are_pooled_and_not_stored() {
    let job =
        |row: usize| if row < 6 { format!("secret {row}") } else { format!("job {}", row % 2) };
    let rows = beside_noise("job", texts((0..200).map(job)));
    let model = fit(&rows, &Options { min_count: Some(5), ..quick() }).unwrap();
    assert_eq!(model.meanings()[0].labels().unwrap(), ["job 0", "job 1", POOLED_LABEL]);
    assert!(!model.to_json().contains("secret"));
    let asked = Table::new([("job", vec!["secret 0", POOLED_LABEL])]).unwrap();
    let pdf = model.query().of(["job"]).unwrap().pdf(&asked).unwrap();
    assert_eq!(pdf[0], pdf[1]);
}

#[test]
fn columns_that_name_rows_are_set_aside_unless_asked_for() {
    let numbers = |value: fn(u32) -> u32| {
        Column::from((0..200).map(|row| f64::from(value(row))).collect::<Vec<_>>())
    };
    let remark = |row| format!("secret remark number {row}, written out in a good many words");
    for (name, column, expected) in [
        ("n", numbers(|row| row + 1), Reason::RowNumbers),
        ("n", numbers(|row| row * 7 % 200), Reason::RowNumbers),
        ("customerId", numbers(|row| 50_000 + row * row), Reason::Identifiers),
        ("who", texts((0..200).map(|row| format!("secret{row}"))), Reason::Identifiers),
        (
            "remark",
            texts((0..200).map(|row| if row % 3 == 0 { remark(row) } else { "ok".into() })),
            Reason::FreeText,
        ),
    ] {
        let rows = beside_noise(name, column);
        let model = fit(&rows, &quick()).unwrap();
        assert_eq!(model.info().report.set_aside[0].reason, expected, "{name}");
        assert!(model.columns() == ["noise"] && !model.to_json().contains("secret"));
        let asked = Options { columns: Some(vec![name.into(), "noise".into()]), ..quick() };
        assert_eq!(fit(&rows, &asked).unwrap().columns().len(), 2);
    }
    assert_eq!(reason(&beside_noise("void", vec![f64::NAN; 50])), Some(Reason::Empty));
}

#[test]
fn variables_that_look_like_row_numbers_are_kept() {
    for (name, values) in [
        ("when", (1850..2020).collect::<Vec<i32>>()),
        ("height", (140..200).collect()),
        ("income", (0..600).map(|row| row * row).collect()),
        ("age", (0..100).collect()),
        ("m", (1..=12).collect()),
        ("store_id", (0..200).map(|row| row % 8).collect()),
        ("paid", (0..200).map(|row| 3 * row).collect()),
    ] {
        let values: Vec<f64> = values.into_iter().map(f64::from).collect();
        assert_eq!(reason(&beside_noise(name, values)), None, "{name}");
    }
}

#[test]
fn a_late_fraction_makes_a_column_continuous() {
    let mut values: Vec<f64> = (0..BATCH_ROWS + 9).map(|row| (row % 97) as f64).collect();
    values[BATCH_ROWS + 4] = 0.5;
    let rows = Table::new([("x", values)]).unwrap();
    assert_eq!(fit(&rows, &quick()).unwrap().meanings(), [Meaning::Number]);
    let refusal = fit(&rows, &stating("x", Kind::Integer)).unwrap_err().to_string();
    assert_eq!(refusal, r#"row 131077, column "x": 0.5 is not a whole number"#);
}

#[test]
fn the_moment_estimator_says_which_columns_it_left_out() {
    let rows = animals(300, 0);
    let sketch = Sketch::from_json(&Sketch::new(&rows, &by_moments()).unwrap().to_json()).unwrap();
    assert!(sketch.info().to_string().contains("set aside: \"breed\" has labels"));
    for model in [fit(&rows, &by_moments()), polydens::fit_sketch(&sketch, &by_moments())] {
        let model = model.unwrap();
        assert_eq!(model.meanings(), [Meaning::Number, Meaning::Number, Meaning::Date]);
        assert_eq!(model.info().report.set_aside[0].reason, Reason::Labels);
    }
    let summary = fit(&rows, &by_moments()).unwrap().info().to_string();
    assert!(summary.contains("the whole numbers in \"legs\" as continuous"), "{summary}");
}

#[test]
fn too_many_labels_are_set_aside_or_refused() {
    let count = limits::LABELS + 1;
    let rows = beside_noise("town", texts((0..3 * count).map(|row| format!("t{}", row % count))));
    assert_eq!(reason(&rows), Some(Reason::ManyLabels));
    let refusal = fit(&rows, &stating("town", Kind::Category)).unwrap_err().to_string();
    assert!(refusal.contains("limit of 10000 labels"), "{refusal}");
}

#[test]
fn labels_that_look_alike_are_pointed_out() {
    let model = fit(&beside_noise("sex", ["male", "female", "Male"].repeat(30)), &quick()).unwrap();
    assert!(model.info().to_string().contains(r#"both "Male" and "male""#));
}

//! Tables written as JSON and read back.
#![cfg(feature = "json")]

mod common;

use common::{FAMILIES, family, from_moments, q};
use polydens_exact::{Error, Family, Measure, Normalisation, Pearson, Table};

const LEGENDRE: &str = r#"{
  "format": "polydens-table",
  "version": 1,
  "measure": {"family":"legendre","interval":["0","1"]},
  "normalisation": "orthonormal",
  "rows": [
    {"degree":0,"alpha":"1/2","beta":"1","squared_norm":"1","scale":"1","integers":["1"]},
    {"degree":1,"alpha":"1/2","beta":"1/12","squared_norm":"1","scale":"sqrt(3)","integers":["-1","2"]},
    {"degree":2,"alpha":"1/2","beta":"1/15","squared_norm":"1","scale":"sqrt(5)","integers":["1","-6","6"]}
  ]
}
"#;

#[test]
fn version_1_keeps_its_form() {
    let uniform = Measure::family_on(Family::Legendre, q("0"), q("1")).unwrap();
    let table = Table::new(uniform.basis(Normalisation::Orthonormal, 2).unwrap());
    assert_eq!(table.to_json(), LEGENDRE);
    assert_eq!(Table::from_json(LEGENDRE), Ok(table));
}

#[test]
fn every_kind_of_table_reads_back() {
    let unnamed = [
        Measure::from_pair(Pearson::gamma(q("1/2"), q("3"), q("-1"))).unwrap(),
        from_moments(&["1", "0", "1/6", "0", "1/15", "0", "1/28"]),
    ];
    for measure in FAMILIES.map(family).into_iter().chain(unnamed) {
        for basis in Normalisation::ALL.into_iter().flat_map(|form| measure.basis(form, 3)) {
            let table = Table::new(basis);
            assert_eq!(Table::from_json(&table.to_json()), Ok(table));
        }
    }
}

#[test]
fn no_digit_can_change_unnoticed() {
    for (position, digit) in LEGENDRE.match_indices(|c: char| c.is_ascii_digit()) {
        for other in ["0", "1", "7", "-1", ""].into_iter().filter(|&other| other != digit) {
            let mut changed = LEGENDRE.to_owned();
            changed.replace_range(position..=position, other);
            assert!(Table::from_json(&changed).is_err(), "{changed}");
        }
    }
}

#[test]
fn a_refusal_says_what_is_wrong() {
    let message = |from, to| Table::from_json(&LEGENDRE.replace(from, to)).unwrap_err().to_string();
    assert_eq!(
        message("\"version\": 1", "\"version\": 2"),
        "the table is of version 2, but this release reads version 1"
    );
    assert_eq!(
        message("sqrt(5)", "-sqrt(5)"),
        "the table is wrong at degree 2: it is not true that every route gives these coefficients"
    );
    assert!(message("\"-6\"", "\"-5\"").contains("orthogonal"));
    assert!(message("polydens-table", "model").contains("\"model\""));
    assert!(matches!(Table::from_json(&LEGENDRE[..200]), Err(Error::Json { .. })));
}

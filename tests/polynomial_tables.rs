//! `polydens table`.

use std::fs;
use std::process::Command;

use polydens_exact::Table;
use serde_json::Value;

use crate::harness::{Folder, assert_near};

/// The uniform distribution on (0, 1).
const UNIFORM: &str = "x,value\n1,1/2\n2,1/3\n3,1/4\n4,1/5\n5,1/6\n";

#[test]
fn every_format_keeps_its_form() {
    let folder = Folder::new();
    for format in ["csv", "json", "latex", "rust"] {
        let calls = [
            "jacobi:1/2,7/3 --degree 2",
            "laguerre --degree 1 --normalisation textbook",
            "legendre --gauss --degree 3 --interval 0:1e-9",
        ];
        let printed =
            calls.map(|call| folder.run(&format!("table {call} --format {format}")).stdout);
        insta::assert_snapshot!(format, printed.join("\n"));
    }
}

#[test]
fn coefficients_are_the_textbook_ones_on_any_interval() {
    let folder = Folder::new();
    let row = |call: &str| folder.run(call).stdout.lines().last().unwrap().to_owned();
    assert_eq!(
        row("table legendre --degree 3 --normalisation textbook"),
        "3,0,9/35,1/7,0,-3/2,0,5/2"
    );
    assert_eq!(
        row("table legendre --degree 2 --normalisation monic --interval -6:0"),
        "2,-3,12/5,36/5,6,6,1"
    );
    assert_eq!(row("table hermite-e --degree 2"), "2,0,2,1,-sqrt(1/2),0,sqrt(1/2)");
}

#[test]
fn json_is_the_committed_table_and_reads_back() {
    let call = "table jacobi:1/2,7/3 --degree 64 --normalisation textbook --format json";
    let printed = Table::from_json(&Folder::new().run(call).stdout).unwrap();
    assert_eq!(printed, Table::from_json(include_str!("../docs/tables/jacobi.json")).unwrap());
}

#[test]
fn rust_source_compiles_even_where_a_number_overflows() {
    let folder = Folder::new();
    folder.run("table hermite --degree 160 --normalisation textbook --format rust -o table.rs");
    folder.run("table laguerre --degree 200 --gauss --format rust -o rule.rs");
    assert!(folder.read("table.rs").contains("f64::INFINITY"));
    let checks = "const _: () = assert!(COEFFICIENTS[2][2] == 4.0 && NODES.len() == 200);";
    fs::write(folder.path("all.rs"), folder.read("table.rs") + &folder.read("rule.rs") + checks)
        .unwrap();
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--crate-type=lib", "--emit=metadata", "--out-dir"])
        .args([folder.path(""), folder.path("all.rs")]);
    assert!(rustc.status().unwrap().success());
}

#[test]
fn moments_give_what_their_family_gives() {
    let folder = Folder::new();
    for options in ["--degree 2", "--degree 2 --normalisation monic", "--degree 3 --gauss"] {
        let named = folder.run(&format!("table legendre --interval 0:1 {options}"));
        assert_eq!(
            folder.pipe(UNIFORM, &format!("table --moments - {options}")).stdout,
            named.stdout
        );
    }
    let rounded = folder.pipe("x,value\n1,0.5\n2,0.33333\n", "table --moments - --degree 1");
    assert!(rounded.stderr.contains("taken as exact"));
    assert_eq!(rounded.texts("alpha"), ["1/2", ""]);
}

#[test]
fn rules_of_any_size_give_the_mean() {
    let folder = Folder::new();
    for (family, mean) in [("jacobi:1/2,7/3", 11.0 / 29.0), ("laguerre:-1/2 --interval 1:3", 2.0)] {
        for count in [1, 100, 101, 10_000] {
            let rule = folder.run(&format!("table {family} --gauss --degree {count}"));
            let (nodes, weights) = (rule.numbers("node"), rule.numbers("weight"));
            assert_eq!(nodes.len(), count);
            assert_near(weights.iter().sum(), 1.0, 1e-13);
            assert_near(nodes.iter().zip(&weights).map(|(x, w)| x * w).sum(), mean, 1e-13);
        }
    }
    let json = folder.run("table hermite-e --gauss --degree 3 --format json").stdout;
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["nodes"][2], 3f64.sqrt());
}

#[test]
fn a_slow_proof_is_announced_and_can_be_skipped() {
    let folder = Folder::new();
    let call = "table hermite-e --degree 201 --normalisation monic --format json";
    let (proved, unproved) = (folder.run(call), folder.run(&format!("{call} --no-proof")));
    assert!(proved.stderr.contains("--no-proof") && unproved.stderr.is_empty());
    assert_eq!(proved.stdout, unproved.stdout);
}

#[test]
fn wrong_calls_and_bad_moments_are_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("uniform.csv", UNIFORM);
    folder.write("impossible.csv", "x,value\n1,1\n2,1/2\n");
    folder.write("joint.csv", "x,y,value\n1,0,1/2\n");
    for (call, status, word) in [
        ("--degree 3", 2, "FAMILY"),
        ("bessel --degree 3", 2, "chebyshev-t"),
        ("jacobi:-1,0 --degree 3", 2, "above -1"),
        ("legendre --degree 2001", 2, "2000"),
        ("legendre --degree 0 --gauss", 2, "1 to 100000 nodes"),
        ("legendre --degree 3 --interval 1:0", 2, "increasing"),
        ("legendre --degree 3 --interval 1", 2, "LO:HI"),
        ("legendre --degree 3 --gauss --interval 0:1e400", 2, "too large"),
        ("laguerre:5000 --degree 500 --gauss", 2, "999"),
        ("legendre --degree 1 --moments uniform.csv", 2, "--moments"),
        ("--moments uniform.csv --degree 1 --normalisation textbook", 2, "named family"),
        ("--moments uniform.csv --degree 3", 1, "[6]"),
        ("--moments impossible.csv --degree 1", 1, "no distribution"),
        ("--moments joint.csv --degree 0", 1, "2 columns"),
    ] {
        folder.refuses(&format!("table {call}"), status, &[word]);
    }
}

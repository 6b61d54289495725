//! Bad data exits with 1 and a wrong call with 2, and the message says what to put right.

use crate::harness::{Folder, pairs};

#[test]
fn bad_data_is_named_by_file_place_and_cause() {
    let folder = Folder::new();
    let good = pairs(0..50);
    for (text, options, words) in [
        (String::new(), "", &["empty"][..]),
        ("x,y\n".into(), "", &["row"]),
        ("name\nAnn\nBo\nCy\n".into(), "", &["column"]),
        (format!("{good}0.5,oops\n"), "", &["line 52", "\"y\"", "\"oops\""]),
        (format!("{good}0.5\n"), "", &["line 52", "expected 2"]),
        (format!("{good}0.5,\"0.5\n0.1,0.2\n"), "", &["line 52", "quote"]),
        (format!("{good}0.5,inf\n"), "", &["row 51", "y", "inf"]),
        (format!("{good}1.01,0.5\n"), "--bounds x=0:1", &["row 51", "x", "1.01"]),
        (format!("{good}0.5,-1\n"), "--weights y", &["row 51", "y", "-1"]),
    ] {
        folder.write("data.csv", text);
        for command in ["fit", "sketch"] {
            let call = format!("{command} data.csv {options} -o out.json");
            folder.refuses(&call, 1, &[&["data.csv"], words].concat());
            assert!(!folder.path("out.json").exists());
        }
    }
}

#[test]
fn a_stray_word_is_an_error_wherever_it_comes() {
    let folder = Folder::new();
    let rows = pairs(0..5000);
    folder.write("first.csv", rows.replacen('\n', "\nten,0.5\n", 1));
    folder.write("last.csv", rows + "ten,0.5\n");
    folder.refuses("fit first.csv", 1, &["line 2, column \"x\": \"ten\""]);
    folder.refuses("fit last.csv", 1, &["line 5002, column \"x\": \"ten\""]);
    folder.run("fit last.csv --drop x");
}

#[test]
fn unusable_files_are_named() {
    let folder = Folder::with_model();
    let model = folder.read("model.json");
    folder.write("cut.json", &model[..model.len() / 2]);
    folder.refuses("fit absent.csv", 1, &["absent.csv"]);
    folder.refuses("info cut.json", 1, &["cut.json"]);
    folder.refuses("pdf pairs.csv model.json", 1, &["pairs.csv", "model"]);
    folder.refuses("fit --sketch model.json", 1, &["model.json", "sketch"]);
    folder.refuses("pdf model.json penguins.csv", 1, &["penguins.csv", "\"x\"", "\"species\""]);
    folder.refuses("score model.json penguins.csv", 1, &["penguins.csv", "\"x\""]);
    folder.refuses("sample model.json -n 1 -o absent/rows.csv", 1, &["absent/rows.csv"]);
}

#[test]
fn wrong_calls_exit_with_2() {
    let folder = Folder::with_model();
    for (call, word) in [
        ("fit", "DATA"),
        ("fit pairs.csv --sketch model.json", "--sketch"),
        ("fit pairs.csv --method magic", "magic"),
        ("fit pairs.csv --bounds x", "--bounds"),
        ("fit pairs.csv --bounds x=1:0", "--bounds"),
        ("fit pairs.csv --reference x=cauchy", "cauchy"),
        ("fit pairs.csv --columns x,z", "z"),
        ("fit pairs.csv --order 1,2,3", "order"),
        ("fit penguins.csv --order 60", "terms"),
        ("fit pairs.csv --threads 0", "--threads"),
        ("pdf - -", "standard input"),
        ("pdf model.json pairs.csv --of z", "z"),
        ("pdf model.json pairs.csv --of x --given x", "x"),
        ("quantile model.json --of x --p 1.5", "between 0 and 1"),
        ("quantile model.json --p 0.5", "one"),
        ("quantile model.json --of x --p 0.5 --given y", "POINTS"),
        ("summary model.json --of x --append", "POINTS"),
        ("summary model.json pairs.csv", "--of"),
        ("sample model.json -n 5 --given x=high", "high"),
    ] {
        folder.refuses(call, 2, &[word]);
    }
}

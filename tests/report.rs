//! `report`, from files to a page.

use crate::harness::{Folder, pairs, visits};

#[test]
fn the_page_depends_on_the_seed_and_not_on_threads_or_pipes() {
    let folder = Folder::new();
    folder.write("visits.csv", visits(120));
    folder.run("fit visits.csv --effort quick -o visits.json");
    folder.run("report visits.json visits.csv --threads 1 -o page.html");
    let page = folder.read("page.html");
    assert!(page.starts_with("<!DOCTYPE html>") && page.contains("<h1>visits.json</h1>"));
    assert!(page.contains("<span>suite</span>") && !page.contains("guest-"));
    assert!(folder.pipe(&visits(120), "report visits.json - --threads 3").stdout == page);

    let body = |call| folder.run(call).stdout.split("<footer>").next().unwrap().to_owned();
    assert!(body("report visits.json") != body("report visits.json --seed 1"));
}

#[test]
fn the_title_can_be_chosen() {
    let page = Folder::with_model().run("report model.json --title Pairs").stdout;
    assert!(page.contains("<h1>Pairs</h1>"));
}

#[test]
fn a_report_that_fails_says_why_and_writes_nothing() {
    let folder = Folder::with_model();
    folder.write("bad.csv", pairs(0..50) + "0.5,oops\n");
    folder.write("none.csv", "x,y\n");
    for (call, status, words) in [
        ("model.json penguins.csv", 1, &["penguins.csv", "\"x\""][..]),
        ("model.json bad.csv", 1, &["bad.csv", "line 52", "\"oops\""]),
        ("model.json none.csv", 1, &["none.csv", "no rows"]),
        ("model.json pairs.csv --weights w", 1, &["\"w\""]),
        ("model.json pairs.csv --weights x", 2, &["\"x\" is modelled"]),
        ("model.json --weights w", 2, &["DATA"]),
        ("- -", 2, &["standard input"]),
    ] {
        folder.refuses(&format!("report {call} -o page.html"), status, words);
        assert!(!folder.path("page.html").exists());
    }
    folder.refuses("report model.json pairs.csv -o pairs.csv", 2, &["also an input"]);
}

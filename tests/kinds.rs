//! Labels, dates and gaps, from a file and back to one.

use crate::harness::{Folder, visits};

const FIT: &str = "fit --effort quick";

fn fitted() -> Folder {
    let folder = Folder::new();
    folder.write("visits.csv", visits(300));
    folder.run(&format!("{FIT} visits.csv -o model.json"));
    folder
}

/// The table with its dates, which are all in 2021, written in another way.
fn redated(csv: &str, write: impl Fn(&str, &str) -> String) -> String {
    let mut pieces = csv.split("2021-");
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, rest| text + &write(&rest[..2], &rest[3..5]) + &rest[5..])
}

#[test]
fn samples_have_the_tables_order_and_types_without_its_identifiers() {
    let folder = fitted();
    let info = folder.run("info model.json").stdout;
    assert!(info.contains("\"n\" has row numbers") && info.contains("\"guest\" has identifiers"));
    assert!(!folder.read("model.json").contains("guest-"));
    let rows = folder.run("sample model.json -n 200 --given room=suite,day=2021-03-04");
    assert_eq!(rows.header(), "room,day,member,nights,bill");
    assert_eq!(
        (rows.texts("room"), rows.texts("day")),
        (vec!["suite".into(); 200], vec!["2021-03-04".into(); 200])
    );
    assert!(rows.texts("member").iter().all(|flag| flag.parse::<bool>().is_ok()));
    assert!(rows.texts("nights").iter().all(|count| count.parse::<i32>().is_ok()));
}

#[test]
fn dates_come_back_as_dates_and_labels_have_no_quantiles() {
    let folder = fitted();
    let is_date = |text: &str| text.len() == 10 && text.starts_with("202");
    assert!(is_date(&folder.run("quantile model.json --of day --p 0.5").texts("q0.5")[0]));
    let summary = folder.run("summary model.json --of day");
    assert!(["mean", "median", "mode"].iter().all(|name| is_date(&summary.texts(name)[0])));
    assert!(summary.texts("region")[0].split([':', ';']).all(is_date));
    assert!((50.0..150.0).contains(&summary.numbers("sd")[0]));
    for call in ["quantile model.json --p 0.5", "summary model.json", "cdf model.json visits.csv"] {
        folder.refuses(&format!("{call} --of room"), 2, &["\"room\" holds labels"]);
    }
    let unseen = folder.pipe("room\nattic\n", "pdf model.json - --of room");
    assert!(unseen.numbers("pdf")[0] > 0.0 && unseen.stderr.contains("1 row had a label"));
}

#[test]
fn dates_read_alike_in_any_order_that_the_file_or_its_owner_tells() {
    let folder = fitted();
    for text in [
        redated(&visits(300), |month, day| format!("{day}/{month}/2021")),
        redated(&visits(300), |month, day| format!("{month}/{day}/21")),
        redated(&visits(300), |month, day| format!("2021-{month}-{day} 00:00:00")),
    ] {
        assert!(folder.pipe(&text, &format!("{FIT} -")).stdout == folder.read("model.json"));
    }
    let unclear = format!("day\n{}", "03/04/2021\n".repeat(2000));
    folder.write("unclear.csv", &unclear);
    folder.refuses("fit unclear.csv", 1, &["line 2", "03/04/2021", "--dates day-first"]);
    let first = |options: &str, text: &str| {
        folder.write("days.csv", text);
        folder.run(&format!("cdf model.json days.csv --of day {options}")).numbers("cdf")[0]
    };
    assert_eq!(first("--dates day-first", &unclear), first("", "day\n2021-04-03\n"));
    assert_eq!(first("", &(unclear + "03/14/2021\n")), first("", "day\n2021-03-04\n"));
}

#[test]
fn a_stray_word_makes_labels_only_on_request() {
    let folder = Folder::new();
    folder.write(
        "doors.csv",
        format!("doors,day\n{}5+,soon\n", "2,2021-03-04\n4,2021-03-09\n".repeat(30)),
    );
    folder.refuses("fit doors.csv --drop day", 1, &["line 62", "\"5+\"", "--kind"]);
    folder.refuses("fit doors.csv --drop doors", 1, &["line 62", "\"soon\" is not a date"]);
    let fit = folder.run("fit doors.csv --drop day --kind doors=category");
    assert!(fit.stderr.contains("3 labels: 2, 4, 5+"), "{}", fit.stderr);
}

#[test]
fn formulas_are_written_as_text_and_read_back_as_the_same_labels() {
    let folder = Folder::new();
    folder.pipe(
        &visits(200).replace("suite", "\"=SUM(1,2)\"").replace("bill", "@bill"),
        &format!("{FIT} - -o model.json"),
    );
    let rows = folder.run("sample model.json -n 3 --given room==SUM(1,2)");
    assert!(rows.header().ends_with(",'@bill"));
    assert_eq!(rows.texts("room"), ["'=SUM(1,2)"; 3]);
    assert_eq!(folder.pipe(&rows.stdout, "logpdf model.json -").stderr, "");
}

#[test]
fn impute_changes_only_gaps_and_spells_them_as_their_column_does() {
    let folder = Folder::new();
    let text = redated(&visits(300), |month, day| format!("{day}/{month}/2021"));
    let text = text.replace(',', ";").replace('.', ",").replace(";guest-7;", ";;");
    let filled = folder.pipe(&text, "impute - --effort quick");
    for (position, name) in text.lines().next().unwrap().split(';').enumerate() {
        let before = text.lines().skip(1).map(|line| line.split(';').nth(position).unwrap());
        for (before, after) in before.zip(filled.texts(name)) {
            match (before, name) {
                ("", "bill") => assert!(after.contains(','), "{after}"),
                ("", "day") => assert!(after.ends_with("/2021"), "{after}"),
                ("", "room") => assert!(after == "suite" || after == "single", "{after}"),
                _ => assert_eq!(before, after),
            }
        }
    }
    assert_eq!(filled.texts("n").len(), 300);
}

#[test]
fn draws_are_stacked_and_differ_only_in_the_gaps() {
    let folder = fitted();
    for source in ["--model model.json", "--effort quick"] {
        let call = format!("impute visits.csv --draws 2 {source}");
        let stacked = folder.run(&call);
        assert_eq!(stacked.header(), "draw,row,n,guest,room,day,member,nights,bill");
        assert_eq!(stacked.numbers("draw"), [[1.0; 300], [2.0; 300]].concat());
        assert_eq!(stacked.numbers("row"), stacked.numbers("n"));
        let bills = stacked.numbers("bill");
        let changed = (0..300).filter(|&row| bills[row] != bills[row + 300]).count();
        assert_eq!(changed, visits(300).matches(",\n").count());
        assert_eq!(stacked.stdout, folder.run(&format!("{call} --threads 1")).stdout);
    }
}

#[test]
fn unusual_names_the_cell_and_its_expected_value() {
    let rows = "room,day,member,nights,bill\nsuite,2021-06-01,true,3,800\nsuite,2035-06-01,true,3,800\n,,,,\n";
    let answers = fitted().pipe(rows, "unusual model.json -");
    let p = answers.numbers("p");
    assert!(p[0] > 0.05 && p[1] < 0.01 && p[2] == 1.0, "{p:?}");
    assert_eq!(answers.texts("column")[1..], ["day", ""]);
    assert!(answers.texts("expected")[1].starts_with("2021-"));
}

#[test]
fn a_spelling_of_a_gap_is_a_label_on_request() {
    let folder = Folder::new();
    folder.write("visits.csv", visits(100).replace("suite", "?"));
    let rooms = |options| folder.run(&format!("impute visits.csv {options}")).texts("room");
    assert!(!rooms("").contains(&"?".into()) && rooms("--label ?").contains(&"?".into()));
}

//! A table gives the same result however it was saved.

use crate::harness::{Folder, PENGUINS, assert_near};

const FIT: &str = "fit penguins.csv --effort quick";

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    PENGUINS.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

fn forms() -> Vec<(&'static str, Vec<u8>)> {
    let index = |line: usize| line.checked_sub(1).map(|row| row.to_string()).unwrap_or_default();
    let texts = [
        ("byte-order mark", format!("\u{feff}{PENGUINS}")),
        ("CRLF", PENGUINS.replace('\n', "\r\n")),
        ("CR", PENGUINS.replace('\n', "\r")),
        ("tabs", PENGUINS.replace(',', "\t")),
        ("decimal commas", PENGUINS.replace(',', ";").replace('.', ",")),
        ("padding", PENGUINS.replace(',', " , ")),
        ("blank lines", PENGUINS.replace('\n', "\n\n")),
        ("empty cells", PENGUINS.replace("NA", "")),
        ("title", format!("Palmer penguins,,,,,,,\n,,,,,,,\n{PENGUINS}")),
        ("quotes", each_line(|_, line| format!("\"{}\"", line.replace(',', "\",\"")))),
        ("index", each_line(|number, line| format!("{},{line}", index(number)))),
    ];
    let utf16 = format!("\u{feff}{PENGUINS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(|(form, text)| (form, text.into())).chain([("UTF-16", utf16)]).collect()
}

#[test]
fn every_form_gives_the_same_model_and_answers() {
    let folder = Folder::new();
    folder.write("model.json", folder.run(FIT).stdout);
    let results = || [FIT, "logpdf model.json penguins.csv"].map(|call| folder.run(call).stdout);
    let clean = results();
    for (form, bytes) in forms() {
        folder.write("penguins.csv", bytes);
        assert!(results() == clean, "{form}");
    }
}

#[test]
fn a_table_without_a_header_loses_no_row() {
    let folder = Folder::with_model();
    folder.write("bare.csv", folder.read("pairs.csv").split_once('\n').unwrap().1);
    let fit = folder.run("fit bare.csv --order 3 -o bare.json");
    assert!(fit.stderr.contains("no header"), "{}", fit.stderr);
    let named = folder.run("pdf model.json pairs.csv").stdout;
    assert_eq!(folder.run("pdf bare.json bare.csv").stdout, named);
}

#[test]
fn every_command_takes_a_stated_separator() {
    let folder = Folder::with_model();
    let clean = folder.read("pairs.csv");
    let aligned: String = clean.lines().map(|line| format!("  {line} \r\n")).collect();
    for call in [
        "fit - --order 2",
        "sketch - --order 2",
        "score model.json -",
        "logpdf model.json - --append",
        "quantile model.json - --of y --p 0.5",
        "sample model.json - --of y -n 1",
    ] {
        let expected = folder.pipe(&clean, call).stdout;
        for (separator, text) in [
            ("space", aligned.replace(',', "   ")),
            ("space", format!("# {}", clean.replace(',', " "))),
            ("|", clean.replace(',', "|")),
        ] {
            let found = folder.pipe(&text, &format!("{call} --separator {separator}")).stdout;
            assert!(found == expected, "{call} --separator {separator}");
        }
    }
    let moments = "x value\n0 1\n1 3/8\n2 1/6\n";
    folder.pipe(moments, "fit --moments - --bounds x=0:1 --separator space");
}

#[test]
fn a_table_whose_separator_is_not_detected_names_the_option() {
    let folder = Folder::new();
    for (text, separator) in
        [("1,5;2,5\n3,25;4,5\n2,5;1,5\n", "semicolon"), ("x y\n1.5 2\n3 4.5\n2 1\n", "space")]
    {
        let refusal = folder.attempt("fit -", text);
        assert_eq!(refusal.status, Some(1));
        assert!(refusal.stderr.contains("--separator"), "{}", refusal.stderr);
        folder.pipe(text, &format!("fit - --separator {separator}"));
    }
}

#[test]
fn an_ambiguous_file_names_the_option_that_settles_it() {
    let folder = Folder::with_model();
    let pdf =
        |text: &str, options| folder.pipe(text, &format!("pdf model.json - {options}")).stdout;
    folder.write("commas.csv", "x;y\n1,005;1\n");
    folder.refuses("pdf model.json commas.csv", 1, &["line 2", "--decimal"]);
    assert_eq!(pdf("x;y\n1,005;1\n", "--decimal comma"), pdf("x,y\n1.005,1\n", ""));
    assert_eq!(pdf("x;y\n1,005;1\n", "--decimal point"), pdf("x,y\n1005,1\n", ""));
    for (header, names) in [("yes", "0,1"), ("no", "column1,column2")] {
        folder.pipe("0,1\n0.5,2\n1.5,4\n3,3\n", &format!("fit - --header {header} -o other.json"));
        assert_eq!(folder.run("sample other.json -n 1").header(), names);
    }
}

#[test]
fn columns_are_found_by_name() {
    let folder = Folder::with_model();
    let pdf = |points| folder.pipe(points, "pdf model.json -").stdout;
    assert_eq!(pdf("note,Y,X\nfine,0.4,0.2\n"), pdf("x,y\n0.2,0.4\n"));
}

#[test]
fn a_row_of_gaps_is_answered() {
    let folder = Folder::with_model();
    let two = folder.pipe("x,y\n,\n0.5,\n,\n", "pdf model.json -").numbers("pdf");
    let one = folder.pipe("x\n\n0.5\n\"\"\n", "pdf model.json - --of x").numbers("pdf");
    for densities in [&one, &two] {
        assert_eq!(densities.len(), 3);
        assert_near(densities[0], 1.0, 1e-12);
        assert_near(densities[2], 1.0, 1e-12);
    }
    assert_near(one[1], two[1], 1e-12);
    assert_eq!(folder.pipe("x,y\n", "pdf model.json - --append").stdout, "x,y,pdf\n");
}

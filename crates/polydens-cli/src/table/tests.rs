use super::*;

fn open(bytes: impl AsRef<[u8]>) -> Result<Rows, TableError> {
    TableFile::stream(std::io::Cursor::new(bytes.as_ref().to_vec()), &Reading::default())
}

fn numbers(rows: &Rows, names: &[&str]) -> Result<Batch, TableError> {
    Batch::of(rows.layout(), names.iter().map(|&name| (name, Parse::Numbers)))
}

/// The named columns of a file, printed so that gaps compare equal.
fn read(bytes: impl AsRef<[u8]>, names: &[&str]) -> Result<String, TableError> {
    let mut rows = open(bytes)?;
    let mut batch = numbers(&rows, names)?;
    rows.read(&mut batch, usize::MAX)?;
    Ok(format!(
        "{:?}",
        batch.table().unwrap().columns().map(|(_, values)| values).collect::<Vec<_>>()
    ))
}

fn refusal(text: impl AsRef<[u8]>, names: &[&str]) -> String {
    read(text, names).unwrap_err().to_string()
}

fn survey(text: &str) -> Vec<Parse> {
    let (survey, rows) = (Survey::of(open(text).unwrap()).unwrap(), open(text).unwrap());
    (0..rows.layout().columns.len())
        .map(|position| survey.column(position).parse(rows.layout()))
        .collect()
}

#[test]
fn every_way_of_saving_a_table_reads_alike() {
    for text in [
        "x,y\n1.5,2\n3,NA\n5,6.25\n",
        "\u{feff}x,y\r\n1.5,2\r\n3,\r\n5,6.25",
        "x,y\r1.5,2\r3,\r5,6.25\r",
        "x;y\n1,5;2\n3;\n5;6,25\n",
        "x\ty\n1.5\t2\n3\t\n5\t6.25\n",
        "\"x\",\"y\"\n\"1,5\",\"2\"\n\"3\",\"\"\n\"5\",\"6,25\"\n",
        "x , \"y\"\n 1.5 , 2\n 3 , n/a\n 5 , 6.25\n",
        "\n\nx,y\n\n1.5,2\n   \n3,\n5,6.25\n\n\n",
        "x,y\n1.5,2,\n3,,\n5,6.25,\n",
        "x,y,\n1.5,2\n3,\n5,6.25\n",
        ",x,y\n0,1.5,2\n1,3,\n2,5,6.25\n",
        "Survey of 2020\nx,y\n1.5,2\n3,\n5,6.25\n",
        "Survey,\n,\nx,y\n1.5,2\n3,\n5,6.25\n",
        "Made by,Ann\n\nx,y\n1.5,2\n3,\n5,6.25\n",
        "# one, two\n# three\nx,y\n1.5,2\n3,\n5,6.25\n",
        "# x,y\n1.5,2\n3,nan\n5,6.25\n",
        "sep=;\nx;y\n1.5;2\n3;\n5;6.25\n",
        "y,note,x\n2,\"a, \"\"b\"\"\nc\",1.5\n,d,3\n6.25,e,5\n",
        "x,,y\n1.5,a,2\n3,b,\n5,c,6.25\n",
        "x,2020,y\n1.5,7,2\n3,8,\n5,9,6.25\n",
    ] {
        let found = read(text, &["x", "y"]).map_err(|error| error.to_string());
        assert_eq!(found.as_deref(), Ok("[[1.5, 3.0, 5.0], [2.0, NaN, 6.25]]"), "{text:?}");
    }
}

#[test]
fn decodes_utf16_and_windows_text() {
    let text = "größe\tlänge\r\n1\t2\r\n";
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    for bytes in [
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        assert_eq!(read(bytes, &["größe", "länge"]).unwrap(), "[[1.0], [2.0]]");
    }
}

#[test]
fn a_first_line_of_numbers_is_a_row_unless_it_counts_the_columns() {
    assert_eq!(read("1,2\n3,4\n", &["column2"]).unwrap(), "[[2.0, 4.0]]");
    assert_eq!(read("a,2\nb,4\n", &["column2"]).unwrap(), "[[2.0, 4.0]]");
    assert_eq!(read("0,1\n3,4\n", &["1"]).unwrap(), "[[4.0]]");
    assert_eq!(read("land,2019,2020\nPeru,3,4\n", &["2020"]).unwrap(), "[[4.0]]");
}

#[test]
fn a_title_is_skipped_above_a_single_column_too() {
    for title in ["Masses\n\n", "# Masses\n", "sep=,\n"] {
        assert_eq!(read(format!("{title}x\n1\n2\n"), &["x"]).unwrap(), "[[1.0, 2.0]]");
    }
}

#[test]
fn empty_rows_are_rows() {
    assert_eq!(read("x,y\n,\n1,2\n,\n", &["x"]).unwrap(), "[[NaN, 1.0, NaN]]");
    assert_eq!(read("x\n\n1\n\n\n2\n\n", &["x"]).unwrap(), "[[NaN, 1.0, NaN, NaN, 2.0]]");
    assert_eq!(read("x\r\n1\r\n\r\n2\r\n\"\"\r\n", &["x"]).unwrap(), "[[1.0, NaN, 2.0, NaN]]");
    assert_eq!(read("x,y\n", &["x"]).unwrap(), "[[]]");
}

#[test]
fn dashes_under_the_header_are_no_row_unless_they_may_be_gaps() {
    for dashes in ["-,-", "--- , -----", "----+----", "---:,:---"] {
        let text = format!("x,y\n{dashes}\n1,2\n3,4\n");
        assert_eq!(read(&text, &["x"]).unwrap(), "[[1.0, 3.0]]");
        assert!(open(text).unwrap().layout().notices[0].starts_with("line 2 has only dashes"));
    }
    assert_eq!(read("x,y\n-,-\n1,-\n3,4\n", &["x"]).unwrap(), "[[NaN, 1.0, 3.0]]");
    assert_eq!(read("x,y\n,-\n1,2\n3,4\n", &["x"]).unwrap(), "[[NaN, 1.0, 3.0]]");
    assert_eq!(read("x,y\n-,2\n1,2\n3,4\n", &["x"]).unwrap(), "[[NaN, 1.0, 3.0]]");
    assert_eq!(read("x,y\n-,-\n", &["x"]).unwrap(), "[[NaN]]");
    assert_eq!(read("x\n-\n1\n3\n", &["x"]).unwrap(), "[[NaN, 1.0, 3.0]]");
}

#[test]
fn batches_are_full_until_the_last_and_may_stop_at_the_last_value() {
    let mut rows = open("x,y\n1,2\n,\n,\n3,4\n5,6\n,\n,\n").unwrap().trimming_end();
    let mut batch = numbers(&rows, &["x"]).unwrap();
    let mut batches = Vec::new();
    while rows.read(&mut batch, 2).unwrap() {
        batches.extend(batch.table().unwrap().columns().map(|(_, values)| format!("{values:?}")));
    }
    assert_eq!(batches, ["[1.0, NaN]", "[NaN, 3.0]", "[5.0]"]);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, message) in [
        ("", "the file is empty"),
        ("x,y\n1,2\n\n3,oops\n", "line 4, column \"y\": \"oops\" is not a number"),
        ("x,y\ncm,kg\n1,2\n3,4\n", "line 2, column \"x\": \"cm\" is not a number"),
        ("x,y\n1,2\n3\n", "line 3, which starts with \"3\": found 1 cell(s), expected 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2, which starts with \"1\": found 4 cell(s)"),
        ("x;y\n1,234;2\n5,678;3\n", "line 2, column \"x\": \"1,234\" has a comma that could"),
        ("1,5;2,5\n3,25;4,5\n", "add a header line"),
        ("x,x,y\n1,2,3\n", "more than one column is named \"x\""),
        ("x,z\n1,2\n", "there is no column \"y\" among \"x\", \"z\""),
        ("PK\u{3}\u{4}\0\0\n", "not a usable xlsx workbook"),
        ("BZh\u{3}\0\0\n", "not a text table"),
    ] {
        let found = refusal(text, &["x", "y"]);
        assert!(found.contains(message), "{text:?}: {found}");
    }
}

#[test]
fn a_known_name_matches_another_spelling_only_when_that_is_safe() {
    let mut rows = open("BODY Mass,x\n1,2\n").unwrap();
    rows.layout_mut().match_spellings(&["body_mass".into(), "x".into(), "X".into()]);
    assert_eq!(rows.layout().position("body_mass").unwrap(), 0);
    assert!(!rows.layout().has_column("X"));
}

#[test]
fn only_columns_of_mostly_words_or_codes_are_labels() {
    let found = survey(
        "kind,x,zip,day\na,oops,01234,2021-03-04\nb,2,90210,soon\n3,3,10001,2021-03-05\nb,4,10001,\n",
    );
    assert!(matches!(
        found[..],
        [Parse::Labels(_), Parse::Numbers, Parse::Labels(_), Parse::Dates(_)]
    ));
}

#[test]
fn numbers_in_an_accountants_dress_do_not_make_labels() {
    assert_eq!(survey("x,y\n(3.5),1.5-\n(2),7-\n(1),2-\n4,3\n"), [Parse::Numbers, Parse::Numbers]);
}

#[test]
fn none_is_a_label_unless_the_numbers_use_it_for_a_gap() {
    let keeps =
        |text| matches!(&survey(text)[0], Parse::Labels(kept) if kept.contains(&"none".into()));
    assert!(keeps("pain,x\nmild,1\nNone,NA\nmild,3\n"));
    assert!(!keeps("pain,x\nmild,1\nNone,None\nmild,3\n"));
}

#[test]
fn a_first_line_of_labels_or_dates_may_be_a_row() {
    for (text, first) in [
        ("a,u\nb,u\na,v\n", "column1"),
        ("kind,sort\nb,u\na,v\n", "kind"),
        ("2021-03-04,1\n2021-03-05,2\n", "column1"),
        ("land,2021-03-04,2021-03-05\nPeru,1,2\nChad,3,4\n", "land"),
    ] {
        assert_eq!(open(text).unwrap().layout().names().next(), Some(first), "{text}");
    }
}

#[test]
fn a_column_whose_numbers_start_late_is_numeric() {
    let text = format!("x,y\n1,oops\n{}1,2\n1,3\n", "1,\n".repeat(5000));
    assert_eq!(survey(&text), [Parse::Numbers, Parse::Numbers]);
}

#[test]
fn no_short_text_makes_the_reader_panic_or_outnumber_its_lines() {
    const PIECES: [&str; 7] = ["1", "x", ",", ";", "\"", "\n", "\r"];
    for code in 0..PIECES.len().pow(5) {
        let piece = |place| PIECES[code / PIECES.len().pow(place) % PIECES.len()];
        let text: String = (0..5).map(piece).collect();
        let Ok(mut rows) = open(&text) else { continue };
        let count = std::iter::from_fn(|| rows.advance().ok().filter(|&more| more)).count();
        assert!(count <= text.split(['\n', '\r']).count(), "{text:?}");
    }
}

#[test]
fn na_and_minus_are_labels_beside_others_like_them() {
    let keeps = |text, word: &str| matches!(&survey(text)[0], Parse::Labels(kept) if kept.contains(&word.into()));
    assert!(keeps("land,x\nDE,1\nNA,\nUS,3\n", "na"));
    assert!(!keeps("land,x\nDE,1\nNA,NA\nUS,3\n", "na"));
    assert!(!keeps("land,x\nPeru,1\nNA,2\nChad,3\n", "na"));
    assert!(keeps("sign,x\n+,1\n-,2\n+,3\n", "-"));
    assert!(!keeps("grade,x\nA,1\n-,2\nB,3\n", "-"));
}

#[test]
fn codes_and_levels_are_labels() {
    let is_labels = |cells: String| matches!(survey(&format!("x\n{cells}"))[0], Parse::Labels(_));
    assert!(is_labels("90210\n10001\n".repeat(900) + "01234\n"));
    assert!(is_labels("1234567890123456789\n1234567890123456791\n".into()));
    assert!(is_labels("0\n1\n2\n3+\n".repeat(10)));
    assert!(!is_labels("90210\n10001\n".repeat(900)));
    assert!(!is_labels("100000000000000000000\n1234567890123456800000\n".into()));
    assert!(!is_labels("0\n1\n2\n".repeat(10) + "3+\n"));
}

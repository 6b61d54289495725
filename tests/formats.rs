//! gzip, Parquet and xlsx give what CSV gives, and damaged or huge ones are refused.

use std::fs;
use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use parquet::file::reader::{FileReader, SerializedFileReader};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use zip::write::SimpleFileOptions;

use crate::harness::{Folder, visits};

const FIT: &str = "fit --effort quick";

fn gzip(bytes: impl Read) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).unwrap();
    packed
}

/// A workbook of `(name, rows as XML)`, whose style 1 is a date.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: &str| {
        archive.start_file(path, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: usize, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="r{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let (mut names, mut links) = (String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        add(
            &format!("xl/worksheets/{id}.xml"),
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    add(
        "_rels/.rels",
        &format!("<Relationships>{}</Relationships>", link(0, "officeDocument", "xl/workbook.xml")),
    );
    add("xl/workbook.xml", &format!("<workbook><sheets>{names}</sheets></workbook>"));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
    );
    archive.finish().unwrap().into_inner()
}

/// CSV with no quotes as the rows of a sheet, in the cell types that a spreadsheet gives them.
fn sheet(csv: &str) -> String {
    let cell = |text: &str| match (
        text.parse::<f64>(),
        text.parse::<bool>(),
        polydens::Meaning::Date.parse(text),
    ) {
        _ if text.is_empty() => "<c></c>".into(),
        (Ok(number), ..) => format!("<c><v>{number}</v></c>"),
        (_, Ok(flag), _) => format!(r#"<c t="b"><v>{}</v></c>"#, u8::from(flag)),
        (.., Some(days)) => format!(r#"<c s="1"><v>{}</v></c>"#, days + 25_569.0),
        _ => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    csv.lines()
        .map(|line| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>()))
        .collect()
}

/// A folder with `visits.csv`, its `model.json`, and `rows.*`: one sample in each format.
fn sampled() -> Folder {
    let folder = Folder::new();
    folder.write("visits.csv", visits(200));
    folder.run(&format!("{FIT} visits.csv -o model.json"));
    for name in ["rows.csv", "rows.csv.gz", "rows.parquet"] {
        folder.run(&format!("sample model.json -n 100 -o {name}"));
    }
    let rows = sheet(&folder.read("rows.csv"));
    folder.write("rows.xlsx", workbook(&[("Notes", &sheet("Made up")), ("Data", &rows)]));
    folder
}

fn parquet_types(folder: &Folder, name: &str) -> Vec<String> {
    let file = SerializedFileReader::new(fs::File::open(folder.path(name)).unwrap()).unwrap();
    let columns = file.metadata().file_metadata().schema_descr().columns().iter();
    columns
        .map(|column| format!("{} {}", column.physical_type(), column.converted_type()))
        .collect()
}

#[test]
fn every_format_gives_the_same_results_from_a_file_or_a_pipe() {
    let folder = sampled();
    for call in [FIT, "logpdf model.json --append", "impute --model model.json"] {
        // A sheet cannot tell 5.0 from 5.
        let plain = |text: String| text.replace(".0,", ",").replace(".0\n", "\n");
        let expected = plain(folder.run(&format!("{call} rows.csv")).stdout);
        for name in ["rows.csv.gz", "rows.parquet", "rows.xlsx"] {
            assert!(
                plain(folder.run(&format!("{call} {name}")).stdout) == expected,
                "{call} {name}"
            );
            let piped = folder.pipe(&fs::read(folder.path(name)).unwrap(), &format!("{call} -"));
            assert!(plain(piped.stdout) == expected, "{call} - < {name}");
        }
    }
    let mut unpacked = String::new();
    GzDecoder::new(fs::File::open(folder.path("rows.csv.gz")).unwrap())
        .read_to_string(&mut unpacked)
        .unwrap();
    assert_eq!(unpacked, folder.read("rows.csv"));
}

#[test]
fn parquet_has_each_columns_own_type() {
    let folder = sampled();
    let modelled = ["BYTE_ARRAY UTF8", "INT32 DATE", "BOOLEAN NONE", "INT64 NONE", "DOUBLE NONE"];
    assert_eq!(parquet_types(&folder, "rows.parquet"), modelled);
    folder.run("impute visits.csv --model model.json -o filled.parquet");
    let passed_on = ["INT64 NONE", "BYTE_ARRAY UTF8"];
    assert_eq!(parquet_types(&folder, "filled.parquet"), [&passed_on[..], &modelled].concat());
    folder.run("sample model.json -n 0 -o none.parquet");
    assert_eq!(folder.run("pdf model.json none.parquet").stdout, "pdf\n");
}

#[test]
fn a_workbook_names_its_sheets_and_rows() {
    let folder = sampled();
    assert!(folder.run("score model.json rows.xlsx").stderr.contains("the sheet \"Data\""));
    folder.refuses("fit rows.xlsx --sheet Other", 1, &["\"Notes\", \"Data\""]);
    folder.write("slip.xlsx", workbook(&[("A", &sheet("Title\n\nx,y\n1,2\n2,ten\n3,5\n4,6"))]));
    folder.refuses("fit slip.xlsx", 1, &["row 5, column \"y\": \"ten\""]);
}

#[test]
fn a_damaged_file_is_refused_or_read_and_never_crashes() {
    let (folder, mut rng) = (sampled(), ChaCha8Rng::seed_from_u64(0));
    for name in ["rows.csv.gz", "rows.parquet", "rows.xlsx"] {
        let whole = fs::read(folder.path(name)).unwrap();
        folder.write("damaged", &whole[..whole.len() - 30]);
        folder.refuses("score model.json damaged", 1, &["damaged"]);
        for _ in 0..60 {
            let mut bytes = whole.clone();
            bytes[rng.random_range(0..whole.len())] = rng.random();
            folder.write("damaged", bytes);
            let outcome = folder.attempt("score model.json damaged", "");
            assert!(
                matches!(outcome.status, Some(0 | 1)) && !outcome.stderr.contains("panicked"),
                "{outcome:?}"
            );
        }
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_that_limit() {
    let folder = Folder::new();

    let row =
        |cells: usize| (0..cells).map(|cell| format!("c{cell}")).collect::<Vec<_>>().join(",");
    for (bytes, limit) in [
        (gzip(b"x\n".chain(std::io::repeat(b'1').take(40 << 20))), "16 MB"),
        (format!("{}\n", row(20_001)).repeat(2).into(), "20000 cells"),
        (format!("{}\n{}\n", row(201), ["1.5"; 201].join(",")).into(), "limit is 200"),
        (workbook(&[("A", &sheet(&"a".repeat(40 << 20)))]), "16 MB"),
    ] {
        folder.write("huge", bytes);
        folder.refuses("fit huge", 1, &[limit]);
    }
    fs::File::create(folder.path("huge")).unwrap().set_len(257 << 20).unwrap();
    folder.refuses("info huge", 1, &["256 MB"]);
}

#[test]
fn parquet_numbers_read_as_their_text_does() {
    let folder = Folder::new();
    folder.write("visits.csv", visits(200));
    folder.run(&format!("{FIT} visits.csv --columns nights,bill -o model.json"));
    let line = |row: u32| match row % 1000 {
        7 => ",NaN\n".to_owned(),
        8 => "3,\n".to_owned(),
        _ => format!("{},{}\n", 1 + row % 5, 100.0 + f64::from(row).sqrt()),
    };
    // More rows than are decoded at a time.
    folder.write("rows.csv", format!("nights,bill\n{}", (0..9000).map(line).collect::<String>()));
    folder.run("logpdf model.json rows.csv --append -o rows.parquet");
    assert_eq!(parquet_types(&folder, "rows.parquet")[..2], ["INT64 NONE", "DOUBLE NONE"]);
    for call in [
        "logpdf model.json",
        "score model.json",
        "sketch --columns nights,bill",
        "fit --effort quick --columns nights --kind nights=category",
    ] {
        let [text, typed] =
            ["rows.csv", "rows.parquet"].map(|name| folder.run(&format!("{call} {name}")).stdout);
        assert!(text == typed, "{call}");
    }
}

#[test]
fn a_stated_decimal_comma_leaves_stored_numbers_alone() {
    let folder = Folder::with_model();
    let rows = "x,y\n0.5,1.125\n0.25,0.5\n1.005,1\n";
    folder.write("rows.xlsx", workbook(&[("A", &sheet(rows))]));
    let expected = folder.pipe(rows, "logpdf model.json -").texts("logpdf");
    folder.pipe(rows, "pdf model.json - --append -o rows.parquet");
    for call in ["rows.xlsx", "rows.parquet", "rows.parquet --append"] {
        let found = folder.run(&format!("logpdf model.json {call} --decimal comma"));
        assert_eq!(found.texts("logpdf"), expected, "{call}");
    }
}

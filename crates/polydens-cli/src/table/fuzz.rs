//! Seeded damage to what the parsers read. They may refuse it, but must not panic or hang.

use std::io::Cursor;

use polydens::Meaning;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const TABLE: &str = "Survey\nx,day,at,word\n1.5,03/04/2021,9:05,=a\n\"2,5\",2021-04-13 10:00Z,3:09 PM,\"b\"\"\"\nNA,14 Mar 2021,,é\n";
const PIECES: [&str; 22] = [
    ",", ";", "\t", "\"", "\n", "\r", " ", "/", "-", ".", ":", "'", "#", "0", "31", "9999", "e400",
    "é", "\u{feff}", "−", "NA", "\0",
];

fn damaged(text: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..5) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..3));
        match PIECES.choose(rng).filter(|_| rng.random_bool(0.9)) {
            Some(piece) => drop(bytes.splice(start..end, piece.bytes())),
            None => bytes.insert(start, rng.random()),
        }
    }
    bytes
}

/// Reads every column in the way that a fit would, and counts the rows.
fn count_rows(bytes: &[u8]) -> Result<usize, TableError> {
    let open = || TableFile::stream(Cursor::new(bytes.to_vec()), &Reading::default());
    let (survey, layout) = (Survey::of(open()?)?, open()?.layout().clone());
    let mut count = 0;
    for (position, name) in layout.names().enumerate() {
        let mut batch = Batch::of(&layout, [(name, survey.column(position).parse(&layout))])?;
        if open()?.read(&mut batch, usize::MAX).is_ok() {
            count = count.max(batch.table().unwrap().len());
        }
    }
    Ok(count)
}

#[test]
fn a_damaged_table_never_has_more_rows_than_lines() {
    let (mut rng, mut read) = (ChaCha8Rng::seed_from_u64(0), 0);
    for _ in 0..400 {
        let bytes = damaged(TABLE, &mut rng);
        if let Ok(rows) = count_rows(&bytes) {
            assert!(rows <= bytes.split(|byte| b"\n\r".contains(byte)).count(), "{bytes:?}");
            read += 1;
        }
    }
    assert!(read > 50, "only {read} got past the layout");
}

#[test]
fn a_damaged_cell_that_is_read_is_written_back_as_itself() {
    let (mut rng, spelling) = (ChaCha8Rng::seed_from_u64(0), Spelling::default());
    let cells = ["-1,234.5", "13/04/2021 3:09 PM", "2021-04-13T10:00:00.5+02:00", "9:05", "'=1"];
    for cell in cells.iter().cycle().take(50_000) {
        let bytes = damaged(cell, &mut rng);
        if let Cell::Number(number) = spelling.number(&bytes) {
            assert_eq!(
                spelling.number(spelling.write(number, &Meaning::Number).as_bytes()),
                Cell::Number(number)
            );
        }
        if let Some(Dated::At(value, form)) = spelling.date(&bytes) {
            let text = spelling.write(value, &form);
            assert_eq!(form.parse(&text).map(|value| spelling.write(value, &form)), Some(text));
        }
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(formula::unshield(&formula::shield(&text)), text);
    }
}

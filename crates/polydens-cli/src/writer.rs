//! Results as a table: CSV, or Parquet if the output's name says so.

mod parquet;
mod storage;

use std::fs::File;
use std::io::Write;

use anyhow::Result;
use flate2::write::GzEncoder;
use polydens::Meaning;
use rayon::prelude::*;

use self::storage::Storage;
use crate::messages::{WrongCall, note};
use crate::output::Output;
use crate::table::{Column, Spelling, formula};

/// Printing numbers costs more than most queries, so threads share it in pieces of this size.
const ROWS_PER_PIECE: usize = 2048;

/// The lines of one piece of the output.
pub struct Lines(csv::Writer<Vec<u8>>);

impl Lines {
    /// Writes a cell as it is.
    pub fn text(&mut self, cell: impl AsRef<[u8]>) -> csv::Result<()> {
        self.0.write_field(cell)
    }

    pub fn texts<'a>(&mut self, mut cells: impl Iterator<Item = &'a [u8]>) -> csv::Result<()> {
        cells.try_for_each(|cell| self.text(cell))
    }

    /// Writes a label or a name, so that a spreadsheet keeps it as text.
    pub fn label(&mut self, label: &str) -> csv::Result<()> {
        self.text(formula::shield(label).as_bytes())
    }

    /// Writes the shortest digits that read back as exactly `value`.
    pub fn number(&mut self, value: f64) -> csv::Result<()> {
        self.text(zmij::Buffer::new().format(value))
    }

    /// Writes a value of a model's column.
    pub fn value(&mut self, value: f64, meaning: &Meaning) -> csv::Result<()> {
        match meaning {
            Meaning::Number => self.number(value),
            Meaning::Integer if value == f64::from(value as i32) => {
                self.text(itoa::Buffer::new().format(value as i32))
            }
            Meaning::Labels(labels) => {
                self.label(labels.get(value as usize).map_or("", String::as_str))
            }
            _ => self.text(meaning.show(value).to_string()),
        }
    }
}

/// A column of the output.
#[derive(Clone)]
pub struct Field {
    name: String,
    spelling: Spelling,
    /// What is known of its type before any cell is seen.
    storage: Storage,
    is_kept: bool,
}

impl Field {
    /// A column of the input, whose cells are passed on.
    pub fn kept(column: &Column) -> Self {
        let storage = if column.is_text { Storage::Text } else { Storage::Unknown };
        Self { name: column.name.clone(), spelling: column.spelling, storage, is_kept: true }
    }

    pub fn new(name: impl Into<String>, meaning: &Meaning) -> Self {
        Self { storage: Storage::of(meaning), ..Self::text(name) }
    }

    pub fn text(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            spelling: Spelling::default(),
            storage: Storage::Text,
            is_kept: false,
        }
    }
}

/// Writes a header and then rows.
pub struct TableWriter {
    fields: Vec<Field>,
    sink: Sink,
    /// The header is held back until there are rows, so that a refused call prints nothing.
    owes_header: bool,
}

enum Sink {
    Csv(Output),
    Gzip(Box<GzEncoder<Output>>),
    Parquet { text: File, output: Output },
}

impl TableWriter {
    /// A table of `fields`. A new one is renamed if it would clash with another.
    pub fn new(output: Output, mut fields: Vec<Field>) -> Result<Self> {
        for position in 0..fields.len() {
            if !fields[position].is_kept {
                fields[position].name = free_name(&fields, position);
            }
        }
        let sink = match output.extension().as_deref() {
            Some("parquet" | "pq") => Sink::Parquet { text: tempfile::tempfile()?, output },
            Some("gz") => Sink::Gzip(GzEncoder::new(output, flate2::Compression::default()).into()),
            Some("xlsx") => {
                return Err(WrongCall(
                    "workbooks are not written; name a .csv or .parquet file".into(),
                )
                .into());
            }
            _ => Sink::Csv(output),
        };
        Ok(Self { fields, owes_header: !matches!(sink, Sink::Parquet { .. }), sink })
    }

    /// Writes `count` rows, each of the cells that `fill` gives for its index.
    pub fn write_rows(
        &mut self,
        count: usize,
        fill: impl Fn(usize, &mut Lines) -> csv::Result<()> + Sync,
    ) -> Result<()> {
        self.write_header()?;
        let pieces = (0..count).into_par_iter().step_by(ROWS_PER_PIECE);
        let pieces = pieces.map(|start| render(start..count.min(start + ROWS_PER_PIECE), &fill));
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        pieces.iter().try_for_each(|piece| self.write(piece))
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_header()?;
        match self.sink {
            Sink::Csv(output) => output.finish(),
            Sink::Gzip(encoder) => encoder.finish()?.finish(),
            Sink::Parquet { text, mut output } => {
                parquet::transcode(&text, &self.fields, &mut output)?;
                output.finish()
            }
        }
    }

    fn write_header(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.owes_header) {
            return Ok(());
        }
        let names = || self.fields.iter().map(|field| field.name.as_str());
        let line = render(0..1, |_, line| names().try_for_each(|name| line.label(name)))?;
        self.write(&line)
    }

    fn write(&mut self, lines: &[u8]) -> Result<()> {
        Ok(match &mut self.sink {
            Sink::Csv(output) => output.write_all(lines),
            Sink::Gzip(encoder) => encoder.write_all(lines),
            Sink::Parquet { text, .. } => text.write_all(lines),
        }?)
    }
}

/// The name of the field at `position`, with a number after it if a kept or earlier one has it.
fn free_name(fields: &[Field], position: usize) -> String {
    let rivals = || fields.iter().enumerate().filter(|&(k, field)| field.is_kept || k < position);
    let wanted = &fields[position].name;
    let (mut name, mut copy) = (wanted.clone(), 1);
    while rivals().any(|(_, field)| field.name == name) {
        copy += 1;
        name = format!("{wanted}_{copy}");
    }
    if copy > 1 {
        note(format_args!("there is already a column {wanted:?}; the new one is {name:?}"));
    }
    name
}

fn render(
    rows: std::ops::Range<usize>,
    fill: impl Fn(usize, &mut Lines) -> csv::Result<()>,
) -> Result<Vec<u8>> {
    let mut lines = Lines(csv::Writer::from_writer(Vec::new()));
    for row in rows {
        fill(row, &mut lines)?;
        lines.0.write_record(None::<&[u8]>)?;
    }
    Ok(lines.0.into_inner()?)
}

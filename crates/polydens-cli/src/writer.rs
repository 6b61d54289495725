//! Results as CSV.

use anyhow::Result;
use rayon::prelude::*;

use crate::messages::note;
use crate::output::Output;

/// Printing numbers costs more than most queries, so threads share it in pieces of this size.
const ROWS_PER_PIECE: usize = 2048;

/// The lines of one piece of the output.
pub struct Lines(csv::Writer<Vec<u8>>);

impl Lines {
    pub fn text(&mut self, cell: impl AsRef<[u8]>) -> csv::Result<()> {
        self.0.write_field(cell)
    }

    pub fn texts<'a>(&mut self, mut cells: impl Iterator<Item = &'a [u8]>) -> csv::Result<()> {
        cells.try_for_each(|cell| self.text(cell))
    }

    /// Writes the shortest digits that read back as exactly `value`.
    pub fn number(&mut self, value: f64) -> csv::Result<()> {
        self.text(zmij::Buffer::new().format(value))
    }
}

/// Writes a header and then rows.
pub struct TableWriter {
    output: Output,
    /// Held back until there are rows, so that a refused call prints nothing.
    header: Option<Vec<String>>,
}

impl TableWriter {
    /// A table of the `kept` input columns and then the `new` ones, renamed where they would clash.
    pub fn new(output: Output, kept: Vec<String>, new: &[impl AsRef<str>]) -> Self {
        let mut header = kept;
        for wanted in new.iter().map(AsRef::as_ref) {
            let (mut name, mut copy) = (wanted.to_owned(), 1);
            while header.contains(&name) {
                copy += 1;
                name = format!("{wanted}_{copy}");
            }
            if copy > 1 {
                note(format_args!("there is already a column {wanted:?}; the new one is {name:?}"));
            }
            header.push(name);
        }
        Self { output, header: Some(header) }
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
        pieces.iter().try_for_each(|piece| self.output.write(piece))
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_header()?;
        self.output.finish()
    }

    fn write_header(&mut self) -> Result<()> {
        let Some(header) = self.header.take() else { return Ok(()) };
        let line = render(0..1, |_, line| header.iter().try_for_each(|name| line.text(name)))?;
        self.output.write(&line)
    }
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

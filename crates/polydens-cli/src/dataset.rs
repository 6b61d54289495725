//! A table in a file, as a source of rows that can be scanned more than once.

use std::fs::File;
use std::io::Seek;

use anyhow::{Context, Result};
use polydens::{BATCH_ROWS, Options, Source, Table};

use crate::input::{Input, Reading};
use crate::messages::note;
use crate::table::{Batch, Layout, Rows, Survey, TableError};

/// The DATA of `fit`, `sketch` and `score`.
pub struct Dataset {
    file: File,
    layout: Layout,
    numeric_columns: Vec<String>,
}

impl Dataset {
    /// Opens a table whose columns are yet to be chosen, and says which will be passed over.
    pub fn to_model(input: &Input, reading: Reading, options: &Options) -> Result<Self> {
        let mut dataset = Self::open(input, reading)?;
        let survey = dataset.rows().and_then(Survey::of).context(input.clone())?;
        let unasked = survey.set_aside.iter().filter(|column| !options.drop.contains(&column.name));
        let reasons: Vec<_> = unasked.map(|column| column.description.as_str()).collect();
        if options.columns.is_none() && !reasons.is_empty() {
            note(format_args!("{input}: set aside {}", reasons.join(", ")));
        }
        dataset.numeric_columns = survey.numeric;
        Ok(dataset)
    }

    /// Opens a table to be read by the `columns` of a model or a sketch.
    pub fn with_columns(input: &Input, reading: Reading, columns: &[String]) -> Result<Self> {
        let mut dataset = Self::open(input, reading)?;
        dataset.layout.match_spellings(columns);
        Ok(dataset)
    }

    fn open(input: &Input, reading: Reading) -> Result<Self> {
        let mut file = input.rewindable().context(input.clone())?;
        file.rewind().context(input.clone())?;
        let layout = input.announce(Rows::open(&file, reading.separator))?.layout().clone();
        Ok(Self { file, layout, numeric_columns: Vec::new() })
    }

    fn rows(&self) -> Result<Rows<'_>, TableError> {
        (&self.file).rewind()?;
        Ok(Rows::with_layout(self.layout.clone(), &self.file)?.trimming_end())
    }
}

impl Source for Dataset {
    fn numeric_columns(&self) -> Vec<String> {
        self.numeric_columns.clone()
    }

    fn has_column(&self, name: &str) -> bool {
        self.layout.has_column(name)
    }

    fn scan(
        &self,
        columns: &[String],
        visit: &mut dyn FnMut(&Table<'_>) -> polydens::Result<()>,
    ) -> polydens::Result<()> {
        let mut batch = Batch::of(&self.layout, columns)?;
        let mut rows = self.rows()?;
        while rows.read(&mut batch, BATCH_ROWS)? {
            visit(&as_table(&batch)?)?;
        }
        Ok(())
    }
}

/// Lends the numbers of a batch to the library.
pub fn as_table(batch: &Batch) -> polydens::Result<Table<'_>> {
    match batch.columns().next() {
        Some(_) => Table::new(batch.columns()),
        None => Ok(Table::blank(batch.len())),
    }
}

impl From<TableError> for polydens::Error {
    fn from(error: TableError) -> Self {
        Self::Source(Box::new(error))
    }
}

//! A table in a file, as a source of rows that can be scanned more than once.

mod kept;

use std::collections::HashMap;
use std::sync::{Mutex, Once};

use anyhow::{Context, Result};
use polydens::{BATCH_ROWS, Kind, Meaning, Options, Source, Visit};

use self::kept::Kept;
use crate::input::Input;
use crate::messages::note;
use crate::table::{Batch, Parse, Reading, Rows, Survey, TableError, TableFile};

/// The DATA of a command that reads it more than once.
pub struct Dataset {
    pub input: Input,
    pub file: TableFile,
    /// How each column is read; one that is not here holds numbers.
    parses: HashMap<String, Parse>,
    candidates: Vec<String>,
    totals_notice: Once,
    /// Only a table that is fitted is scanned often enough to keep any of it.
    kept: Option<Mutex<Kept>>,
}

impl Dataset {
    /// Opens a table whose columns are yet to be chosen.
    pub fn to_model(input: &Input, reading: &Reading, options: &Options) -> Result<Self> {
        let mut dataset = Self { kept: Some(Mutex::default()), ..Self::open(input, reading)? };
        let survey = dataset.file.rows().and_then(Survey::of).context(input.clone())?;
        let layout = &dataset.file.layout;
        for (position, column) in layout.columns.iter().enumerate() {
            let (name, evidence) = (&column.name, survey.column(position));
            let stated = options.kinds.iter().find(|(stated, _)| stated == name);
            let parse = match stated.map(|&(_, kind)| kind) {
                _ if options.weights.as_ref() == Some(name) => Parse::Numbers,
                Some(Kind::Continuous | Kind::Integer) => Parse::Numbers,
                Some(Kind::Category) => evidence.as_labels(layout),
                Some(Kind::Date) => evidence.as_dates(),
                None => evidence.parse(layout),
            };
            dataset.parses.insert(name.clone(), parse);

            let is_unasked =
                options.columns.is_none() && !options.drop.contains(name) && stated.is_none();
            if column.is_unnamed() && stated.is_none() {
                if is_unasked && evidence.values() > 0 {
                    note(format_args!(
                        "{input}: set aside column {}, which has no name",
                        position + 1
                    ));
                }
                continue;
            }
            dataset.candidates.push(name.clone());
            if let Some(reason) = evidence.reason_for_labels().filter(|_| is_unasked) {
                note(format_args!("{input}: column {name:?} is read as text, since {reason}"));
            }
        }
        Ok(dataset)
    }

    /// Opens a table to be read by the columns of a model or a sketch.
    pub fn with_columns(
        input: &Input,
        reading: &Reading,
        columns: &[String],
        meanings: &[Meaning],
    ) -> Result<Self> {
        let mut dataset = Self::open(input, reading)?;
        dataset.file.layout.match_spellings(columns);
        dataset.parses = columns.iter().cloned().zip(meanings.iter().map(Parse::of)).collect();
        Ok(dataset)
    }

    fn open(input: &Input, reading: &Reading) -> Result<Self> {
        let (file, totals_notice) = (input.table(reading)?, Once::new());
        Ok(Self {
            input: input.clone(),
            file,
            parses: HashMap::new(),
            candidates: Vec::new(),
            totals_notice,
            kept: None,
        })
    }

    /// As [`Input::check_end`], but only for the first reading that gets that far.
    pub fn check_end(&self, rows: &Rows) {
        self.totals_notice.call_once(|| self.input.check_end(rows));
    }

    /// Refuses a table that lacks one of these columns, and suggests the header that was meant.
    pub fn require<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Result<()> {
        let find = |name| self.file.layout.position(name).map(drop);
        names.into_iter().try_for_each(find).context(self.input.clone())
    }

    /// An empty batch for these columns.
    pub fn batch(&self, columns: &[String]) -> Result<Batch, TableError> {
        let parse = |name| self.parses.get(name).cloned().unwrap_or(Parse::Numbers);
        Batch::of(&self.file.layout, columns.iter().map(|name| (name.as_str(), parse(name))))
    }
}

impl Source for Dataset {
    fn candidates(&self) -> Vec<String> {
        self.candidates.clone()
    }

    fn has_column(&self, name: &str) -> bool {
        self.file.layout.has_column(name)
    }

    fn scan(&self, columns: &[String], visit: Visit<'_>) -> polydens::Result<()> {
        let mut kept = self.kept.as_ref().and_then(|kept| kept.try_lock().ok());
        if let Some(kept) = &mut kept {
            kept.prepare(columns);
            for batch in &kept.batches {
                if visit(&batch.table_of(|name| columns.iter().any(|asked| asked == name))?)?
                    .is_break()
                {
                    return Ok(());
                }
            }
            if kept.is_whole {
                return Ok(());
            }
        }

        let (mut batch, mut rows) = (self.batch(columns)?, self.file.rows()?.trimming_end());
        rows.skip(kept.as_ref().map_or(0, |kept| kept.rows()))?;
        while rows.read(&mut batch, BATCH_ROWS)? {
            let is_last = batch.len() < BATCH_ROWS && batch.has_room();
            let flow = visit(&batch.table()?)?;
            kept = kept.filter(|kept| kept.admits(columns, &batch));
            if let Some(kept) = &mut kept {
                kept.batches.push(std::mem::replace(&mut batch, self.batch(columns)?));
                kept.is_whole = is_last;
            }
            if is_last {
                break;
            } else if flow.is_break() {
                return Ok(());
            }
        }
        self.check_end(&rows);
        Ok(())
    }
}

impl From<TableError> for polydens::Error {
    fn from(error: TableError) -> Self {
        Self::Source(Box::new(error))
    }
}

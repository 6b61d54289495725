//! What the first lines of a file say about the table in it.

use super::TableError;
use super::cell::{DecimalMark, unpadded};
use super::dialect::{Dialect, Separator};
use super::header::Start;
use super::records::Record;

/// How much of a file [`Layout::detect`] is given.
pub const HEAD_BYTES: usize = 1 << 20;
const SAMPLE_RECORDS: usize = 1000;

/// One column of a file.
#[derive(Clone, Debug)]
pub struct Column {
    /// Empty if the header leaves the column unnamed.
    pub name: String,
    /// How a model spells the name, if differently.
    alias: Option<String>,
    pub mark: Option<DecimalMark>,
}

impl Column {
    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.alias.as_deref() == Some(name)
    }
}

/// All that is needed to read a file's rows.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) dialect: Dialect,
    /// How many records come before the first row.
    pub(super) records_above: usize,
    pub(super) columns: Vec<Column>,
    notices: Vec<String>,
}

impl Layout {
    /// Works out the layout from a file's first [`HEAD_BYTES`], or from all of a shorter one.
    pub(super) fn detect(head: &[u8], separator: Option<Separator>) -> Result<Self, TableError> {
        let dialect = Dialect::of(head, separator);
        let records = sample(dialect, head)?;
        let start = Start::find(&records).ok_or(TableError::Empty)?;
        let (Start::Header(top) | Start::NumberedHeader(top) | Start::FirstRow(top)) = start;
        let first = &records[top];
        if first.cells().flatten().any(|byte| matches!(byte, 0..=8)) {
            return Err(TableError::NotText);
        }

        let mut notices = Vec::new();
        if records[..top].iter().any(|record| !record.is_empty_from(0)) {
            notices
                .push(format!("the table starts on line {}; text above is skipped", first.line()));
        }
        if separator.is_none() && looks_spaced(&records[top..]) {
            notices.push(
                "read as one column; if spaces part the cells, give --separator space".into(),
            );
        }
        let (names, records_above) = match start {
            Start::Header(_) => (names_in(first), top + 1),
            Start::NumberedHeader(_) => {
                notices.push(format!("line {} is taken as the header, not as a row", first.line()));
                (names_in(first), top + 1)
            }
            // `1,5;2,5` splits as evenly on its commas as on its semicolon.
            Start::FirstRow(_)
                if separator.is_none()
                    && first.cells().flatten().any(|byte| b";\t".contains(byte)) =>
            {
                return Err(TableError::UnclearSeparator);
            }
            Start::FirstRow(_) => {
                notices.push("there is no header, so the columns are column1, column2, …".into());
                ((1..=first.len()).map(|number| format!("column{number}")).collect(), top)
            }
        };
        let columns = with_marks(names, &records[records_above..]);
        Ok(Self { dialect, records_above, columns, notices })
    }

    /// What was assumed about the file, for its owner to check.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.answers_to(name))
    }

    /// The position of the one column called `name`.
    pub fn position(&self, name: &str) -> Result<usize, TableError> {
        let mut matches = self.columns.iter().enumerate().filter(|(_, c)| c.answers_to(name));
        match (matches.next(), matches.next()) {
            (Some((position, _)), None) => Ok(position),
            (Some(_), Some(_)) => Err(TableError::RepeatedName(name.into())),
            (None, _) => Err(TableError::NoSuchColumn {
                name: name.into(),
                present: self.names().map(|present| format!("{present:?}")).collect(),
            }),
        }
    }

    /// Lets `Body Mass` stand for `body_mass`, where the file has no closer match.
    pub fn match_spellings(&mut self, known: &[String]) {
        let folded = |name: &str| name.to_uppercase().replace(' ', "_");
        let lacking: Vec<_> = known.iter().filter(|name| !self.has_column(name)).collect();
        for column in self.columns.iter_mut().filter(|column| !known.contains(&column.name)) {
            let mut alike = lacking.iter().filter(|name| folded(name) == folded(&column.name));
            if let (Some(&name), None) = (alike.next(), alike.next()) {
                column.alias = Some(name.clone());
            }
        }
    }

    /// Whether `record` has a cell for each column, give or take separators at the end of a line.
    pub(super) fn admits(&self, record: &Record) -> bool {
        match self.columns.get(record.len()..) {
            Some(lacking) => lacking.iter().all(|column| column.name.is_empty()),
            None => record.is_empty_from(self.columns.len()),
        }
    }
}

fn sample(dialect: Dialect, head: &[u8]) -> Result<Vec<Record>, TableError> {
    let mut stream = dialect.records(head);
    let mut records = Vec::new();
    while records.len() < SAMPLE_RECORDS {
        let mut record = Record::default();
        match stream.read(&mut record) {
            Ok(true) => records.push(record),
            Err(error) if records.is_empty() => return Err(error),
            // The head may end inside a quote. A true fault shows again when the rows are read.
            Ok(false) | Err(_) => break,
        }
    }
    Ok(records)
}

/// Whether most records are one cell of several words.
fn looks_spaced(records: &[Record]) -> bool {
    let spaced =
        |record: &&Record| record.len() == 1 && record.cell(0).trim_ascii().contains(&b' ');
    2 * records.iter().filter(spaced).count() > records.len().max(2)
}

fn names_in(header: &Record) -> Vec<String> {
    // NumPy writes its header as a comment.
    let uncommented = |position| {
        let cell = header.cell(position);
        cell.strip_prefix(b"# ").filter(|_| position == 0).unwrap_or(cell)
    };
    let name = |position| unpadded(&String::from_utf8_lossy(uncommented(position))).to_owned();
    (0..header.len()).map(name).collect()
}

/// Gives each column the decimal mark that its own cells show, or else that of the whole table.
fn with_marks(names: Vec<String>, rows: &[Record]) -> Vec<Column> {
    let common = DecimalMark::used_in(rows.iter().flat_map(Record::cells));
    let column = |(position, name)| {
        let own = DecimalMark::used_in(rows.iter().map(|row| row.cell(position)));
        Column { name, alias: None, mark: own.or(common) }
    };
    names.into_iter().enumerate().map(column).collect()
}

//! What the first lines of a file say about the table in it.

use super::cell::{CODES_FOR_NOTHING, Cell, DecimalMark, WORDS_FOR_NOTHING, is_gap, unpadded};
use super::dates::DateOrder;
use super::header::Start;
use super::record::{Record, Records};
use super::{Reading, Spelling, TableError, formula};

/// How much text the dialect and the layout are worked out from.
pub(super) const HEAD_BYTES: usize = 1 << 20;
const SAMPLE_RECORDS: usize = 1000;

/// The first records of a file.
pub(super) struct Sample(Vec<Record>);

impl Sample {
    pub fn of(stream: &mut impl Records) -> Result<Self, TableError> {
        let (mut records, mut bytes) = (Vec::new(), 0);
        while records.len() < SAMPLE_RECORDS && bytes <= HEAD_BYTES {
            let mut record = Record::default();
            match stream.read(&mut record) {
                Ok(true) => bytes += record.text_len() + record.len(),
                Err(error) if records.is_empty() => return Err(error),
                // A head may end inside a quote. A true fault shows again when the rows are read.
                Ok(false) | Err(_) => break,
            }
            records.push(record);
        }
        Ok(Self(records))
    }
}

/// One column of a file.
#[derive(Clone, Debug)]
pub struct Column {
    /// Empty if the header leaves the column unnamed.
    pub name: String,
    /// How a model spells the name, if differently.
    alias: Option<String>,
    pub spelling: Spelling,
    /// Whether the file's own schema says that it holds text.
    pub is_text: bool,
    /// Its first cell that is not a gap, among the first rows.
    first_value: String,
}

impl Column {
    /// pandas gives such names to an index that had none.
    pub fn is_unnamed(&self) -> bool {
        matches!(self.name.as_str(), "" | "Unnamed: 0" | "__index_level_0__")
    }

    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.alias.as_deref() == Some(name)
    }
}

/// All that is needed to read a file's rows.
#[derive(Clone, Debug)]
pub struct Layout {
    /// How many records come before the first row.
    pub(super) records_above: usize,
    pub columns: Vec<Column>,
    /// What was assumed about the file, for its owner to check.
    pub notices: Vec<String>,
    /// The words for nothing that stand among the file's numbers.
    pub(super) gap_words: Vec<&'static str>,
    /// The spellings of a gap that the file's owner says are labels.
    pub(super) stated_labels: Vec<String>,
    /// The columns with dates whose order of day and month is still open.
    pub(super) ambiguous_dates: Vec<usize>,
}

impl Layout {
    /// The layout of delimited text.
    pub(super) fn of_text(Sample(records): &Sample, reading: &Reading) -> Result<Self, TableError> {
        let start = Start::find(records, reading.header).ok_or(TableError::Empty)?;
        let top = start.top();
        let has = |test: fn(&u8) -> bool| records[top].cells().flatten().any(test);
        if has(|byte| matches!(byte, 0..=8)) {
            return Err(TableError::NotText);
        }
        // `1,5;2,5` splits as evenly on its commas as on its semicolon.
        if reading.separator.is_none()
            && start == Start::FirstRow(top)
            && has(|byte| b";\t".contains(byte))
        {
            return Err(TableError::UnclearSeparator);
        }
        let mut layout = Self::starting(records, start, reading);
        if reading.separator.is_none() && looks_spaced(&records[top..]) {
            layout.notices.push(
                "read as one column; if spaces part the cells, give --separator space".into(),
            );
        }
        Ok(layout)
    }

    /// The layout of a format that has cells of its own.
    pub(super) fn of_cells(
        Sample(records): &Sample,
        reading: &Reading,
    ) -> Result<Self, TableError> {
        let start = Start::find(records, reading.header).ok_or(TableError::Empty)?;
        Ok(Self::starting(records, start, reading))
    }

    /// The layout of a format whose first record is always the names.
    pub(super) fn of_named(Sample(records): &Sample, reading: &Reading) -> Self {
        Self::starting(records, Start::Header(0), reading)
    }

    fn starting(records: &[Record], start: Start, reading: &Reading) -> Self {
        let top = start.top();
        let (first, place, mut notices) = (&records[top], records[top].place(), Vec::new());
        if records[..top].iter().any(|record| !record.is_empty_from(0)) {
            notices.push(format!("the table starts on {place}; text above is skipped"));
        }
        let (names, records_above) = match start {
            Start::Header(_) => (names_in(first), top + 1),
            Start::UnderlinedHeader(_) => {
                let place = records[top + 1].place();
                notices.push(format!("{place} has only dashes, and is skipped; if it is a row of gaps, empty its cells"));
                (names_in(first), top + 2)
            }
            Start::NumberedHeader(_) => {
                notices.push(format!(
                    "{place} is taken as the header; if it is a row, give --header no"
                ));
                (names_in(first), top + 1)
            }
            Start::FirstRow(_) => {
                notices.push(format!(
                    "there is no header, so the columns are column1, column2, …; if {place} is one, give --header yes"
                ));
                ((1..=first.len()).map(|number| format!("column{number}")).collect(), top)
            }
        };
        let rows = &records[records_above..];
        let lead = |position| DecimalMark::lead_of_point(rows.iter().map(|row| row.cell(position)));
        let leads: Vec<_> = (0..names.len()).map(lead).collect();
        // A column that shows no mark has that of the others.
        let common = DecimalMark::favoured_by(leads.iter().sum());
        let column = |(position, name): (usize, String)| {
            let mark = reading.decimal.or(DecimalMark::favoured_by(leads[position])).or(common);
            let first_value = rows.iter().map(|row| row.text(position)).find(|text| !is_gap(text));
            let (spelling, first_value) =
                (Spelling { mark, ..Spelling::default() }, first_value.unwrap_or_default().into());
            Column { name, alias: None, spelling, is_text: false, first_value }
        };
        let columns: Vec<_> = names.into_iter().enumerate().map(column).collect();
        let gap_words = gap_words(&columns, rows);
        let (stated_labels, ambiguous_dates) = (reading.label.clone(), Vec::new());
        let mut layout =
            Self { records_above, columns, notices, gap_words, stated_labels, ambiguous_dates };
        layout.order_dates(rows, reading.dates);
        layout
    }

    /// Gives each column the order that its own dates show, or else that of the other columns.
    fn order_dates(&mut self, rows: &[Record], stated: Option<DateOrder>) {
        let shown = |position| rows.iter().find_map(|row| DateOrder::shown_by(&row.text(position)));
        let orders: Vec<_> =
            (0..self.columns.len()).map(|position| stated.or_else(|| shown(position))).collect();
        let common = orders.iter().find_map(|&order| order);
        for (position, (column, own)) in self.columns.iter_mut().zip(orders).enumerate() {
            column.spelling.settle_dates(own.or(common), &column.first_value);
            if common.is_none() && DateOrder::matters_to(&column.first_value) {
                self.ambiguous_dates.push(position);
            }
        }
    }

    /// Takes `order` for the dates that had none.
    pub(super) fn settle_dates(&mut self, order: DateOrder) {
        for position in self.ambiguous_dates.drain(..) {
            let column = &mut self.columns[position];
            column.spelling.settle_dates(Some(order), &column.first_value);
        }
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
            (None, _) => Err(TableError::NoSuchColumn(Box::new(polydens::Error::UnknownColumn {
                column: name.into(),
                known: self.names().map(String::from).collect(),
            }))),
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
    let name = |position| {
        formula::unshield(unpadded(&String::from_utf8_lossy(uncommented(position)))).to_owned()
    };
    (0..header.len()).map(name).collect()
}

fn gap_words(columns: &[Column], rows: &[Record]) -> Vec<&'static str> {
    let is_numeric = |&position: &usize| {
        let cells = || rows.iter().map(|row| columns[position].spelling.number(row.cell(position)));
        cells().all(|cell| cell != Cell::Word) && cells().any(|cell| cell != Cell::Gap)
    };
    let numeric: Vec<usize> = (0..columns.len()).filter(is_numeric).collect();
    let cells =
        || numeric.iter().flat_map(|&position| rows.iter().map(move |row| row.cell(position)));
    let is_used =
        |word: &&str| cells().any(|cell| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes()));
    WORDS_FOR_NOTHING.into_iter().chain(CODES_FOR_NOTHING).filter(is_used).collect()
}

//! Which columns of a table hold numbers.

use super::TableError;
use super::cell::Cell;
use super::error::excerpt;
use super::rows::Rows;

/// A column is judged by this many values, however far down they start.
const VALUES_JUDGED: usize = 1000;

/// The columns that can be modelled, and the reason against each of the others.
#[derive(Debug, Default)]
pub struct Survey {
    pub numeric: Vec<String>,
    pub set_aside: Vec<SetAside>,
}

/// A column that is not modelled unless it is asked for.
#[derive(Debug)]
pub struct SetAside {
    pub name: String,
    /// The column and the reason, for a person.
    pub description: String,
}

#[derive(Clone, Default)]
struct Evidence {
    numbers: usize,
    words: usize,
    first_word: Option<String>,
}

impl Evidence {
    fn values(&self) -> usize {
        self.numbers + self.words
    }

    fn add(&mut self, cell: Cell, text: &[u8]) {
        match cell {
            Cell::Number(_) | Cell::Ambiguous => self.numbers += 1,
            Cell::Word => {
                self.words += 1;
                self.first_word.get_or_insert_with(|| excerpt(text));
            }
            Cell::Gap => {}
        }
    }
}

impl Survey {
    /// A column is numeric if at least half its values are numbers. Any word in it is then an
    /// error when the column is read, so a typing slip cannot make a column disappear.
    pub fn of(mut rows: Rows<'_>) -> Result<Self, TableError> {
        let columns = rows.layout().columns.clone();
        let mut evidence = vec![Evidence::default(); columns.len()];
        let mut undecided: Vec<_> = (0..columns.len()).collect();
        let mut rows_seen = 0;
        while !undecided.is_empty() && rows.advance()? {
            rows_seen += 1;
            undecided.retain(|&position| {
                let (column, text) = (&columns[position], rows.current().cell(position));
                evidence[position].add(Cell::read(text, column.mark), text);
                let seen =
                    if column.name.is_empty() { rows_seen } else { evidence[position].values() };
                seen < VALUES_JUDGED
            });
        }

        let mut survey = Self::default();
        for (number, (column, evidence)) in (1..).zip(columns.into_iter().zip(evidence)) {
            let name = column.name;
            let description = match &evidence.first_word {
                _ if name.is_empty() && evidence.values() == 0 => continue,
                // pandas gives this name to an index that it once saved without one.
                _ if name.is_empty() || name == "Unnamed: 0" => {
                    format!("column {number} (no name)")
                }
                Some(word) if evidence.words > evidence.numbers => {
                    format!("{name:?} (text, such as {word:?})")
                }
                None if evidence.numbers == 0 && rows_seen > 0 => format!("{name:?} (no values)"),
                _ => {
                    survey.numeric.push(name);
                    continue;
                }
            };
            survey.set_aside.push(SetAside { name, description });
        }
        Ok(survey)
    }
}

//! The first batches of a table, kept so that a fit's later scans need not parse them again.

use crate::table::Batch;

/// The most memory that is spent on them.
const MOST_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Kept {
    columns: Vec<String>,
    pub batches: Vec<Batch>,
    /// Whether they are all of the table.
    pub is_whole: bool,
}

impl Kept {
    /// Starts again, unless the batches have all these `columns`.
    pub fn prepare(&mut self, columns: &[String]) {
        if !columns.iter().all(|name| self.columns.contains(name)) {
            *self = Self { columns: columns.to_vec(), ..Self::default() };
        }
    }

    pub fn rows(&self) -> usize {
        self.batches.iter().map(Batch::len).sum()
    }

    /// Whether the `batch` of these `columns` may come next. One that its text cut short may not,
    /// since fewer columns would have been cut elsewhere.
    pub fn admits(&self, columns: &[String], batch: &Batch) -> bool {
        let bytes: usize = self.batches.iter().chain([batch]).map(Batch::bytes).sum();
        columns == self.columns && batch.has_room() && bytes <= MOST_BYTES
    }
}

//! How large a model and its parts may be. Past these, a call is refused before it takes the memory.

/// The most columns in a model.
pub const COLUMNS: usize = polydens_basis::IndexSet::MAX_COLUMNS;

/// The most labels of one column.
pub const LABELS: usize = 10_000;

/// The most bytes in a label.
pub const LABEL_BYTES: usize = 1000;

/// The most bytes in the file of a model or a sketch.
pub const FILE_BYTES: usize = 256 << 20;

/// The most draws that a Bayesian model keeps.
pub const SAVED_DRAWS: usize = 400;

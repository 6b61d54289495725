//! How a column's values were recorded.

/// What is known beforehand of a column's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// Numbers, whose grid and heaps the rows will show.
    #[default]
    Detected,
    /// Numbers that may take any value.
    Continuous,
    /// Whole numbers.
    Integer,
    /// This many labels, as codes from 0, the commonest first.
    Labels(usize),
}

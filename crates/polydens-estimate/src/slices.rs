//! Picking values out of a slice.

/// Some `rows` of a column, or nothing of one that is empty.
pub(crate) fn take(values: &[f64], rows: &[usize]) -> Vec<f64> {
    if values.is_empty() { Vec::new() } else { rows.iter().map(|&row| values[row]).collect() }
}

/// The position of the first least value.
pub(crate) fn position_of_least(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, i| if values[i] < values[best] { i } else { best })
}

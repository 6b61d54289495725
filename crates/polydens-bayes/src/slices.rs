//! Small operations on slices of numbers.

use polydens_basis::lanes;

/// Adds `by` times `vector` to `sum`.
pub(crate) fn add_multiple(sum: &mut [f64], by: f64, vector: &[f64]) {
    lanes::update(sum, vector, move |sum, value| value.mul_add(by, sum));
}

/// The first position where the running sum of `masses` passes `level`, if it ever does.
pub(crate) fn position_past(
    masses: impl IntoIterator<Item = f64>,
    mut level: f64,
) -> Option<usize> {
    masses.into_iter().position(|mass| {
        level -= mass;
        level < 0.0
    })
}

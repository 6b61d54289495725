//! A series' terms regrouped as one series in a chosen column for each term of the others.

use std::collections::BTreeMap;

use polydens_basis::{IndexSet, Split};

/// The right products of `split` that differ only in `column`, each list by ascending degree.
///
/// `terms` holds everything below each of its terms, so entry `k` of a list has degree `k`.
pub(crate) fn fibres(terms: &IndexSet, split: &Split, column: usize) -> Vec<Vec<usize>> {
    let mut fibres = BTreeMap::<_, Vec<usize>>::new();
    for (term, position) in terms.iter().zip(split.right_positions()) {
        if split.left().group().iter().all(|&left| term[left] == 0) {
            fibres.entry((&term[..column], &term[column + 1..])).or_default().push(position);
        }
    }
    fibres.into_values().collect()
}

//! Choosing each column's order from each term's share of the loss.

use polydens_basis::{Degree, IndexSet};

use crate::slices::position_of_least;

/// The orders of least loss, and how the loss varies about them.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub orders: Vec<usize>,
    /// For each column, the loss at each of its orders with the others as chosen.
    pub profiles: Vec<Vec<f64>>,
}

/// Minimises the sum of `losses` over the sets of `degree` that `terms`, itself such a set, holds.
pub(crate) fn select(terms: &IndexSet, degree: Degree, losses: &[f64]) -> Selection {
    let mut orders = match degree {
        Degree::Tensor => best_box(terms, losses),
        _ => common_orders(terms, position_of_least(&by_common_order(terms, degree, losses))),
    };
    let inside = |(term, _): &(&[usize], &f64)| degree.admits(&orders, term);
    let mut loss: f64 = terms.iter().zip(losses).filter(inside).map(|(_, loss)| loss).sum();
    // One column at a time until none gains; a best box passes through unchanged.
    loop {
        let before = orders.clone();
        let mut profiles = Vec::new();
        for column in 0..orders.len() {
            let mut profile = by_own_order(terms, degree, losses, &orders, column);
            let rest = loss - profile[orders[column]];
            let best = position_of_least(&profile);
            if profile[best] < profile[orders[column]] - 1e-12 * loss.abs() {
                orders[column] = best;
            }
            profile.iter_mut().for_each(|part| *part += rest);
            loss = profile[orders[column]];
            profiles.push(profile);
        }
        if orders == before {
            return Selection { orders, profiles };
        }
    }
}

/// `order` for each column that `terms` allows it in.
fn common_orders(terms: &IndexSet, order: usize) -> Vec<usize> {
    terms.orders().iter().map(|&ceiling| order.min(ceiling)).collect()
}

/// For each term, the least common order whose set holds it.
pub(crate) fn entry_orders(terms: &IndexSet, degree: Degree) -> Vec<usize> {
    let highest = terms.orders().iter().copied().max().unwrap_or(0);
    let candidates: Vec<_> = (0..highest).map(|order| common_orders(terms, order)).collect();
    terms
        .iter()
        .map(|term| candidates.partition_point(|orders| !degree.admits(orders, term)))
        .collect()
}

/// The total of `values` over the set of each common order.
pub(crate) fn by_common_order(terms: &IndexSet, degree: Degree, values: &[f64]) -> Vec<f64> {
    let entries = entry_orders(terms, degree);
    cumulate(entries.iter().copied().zip(values), entries.iter().copied().max().unwrap_or(0))
}

/// The loss of the terms that involve `column`, at each of its orders.
fn by_own_order(
    terms: &IndexSet,
    degree: Degree,
    losses: &[f64],
    orders: &[usize],
    column: usize,
) -> Vec<f64> {
    let with = |order| [&orders[..column], &[order], &orders[column + 1..]].concat();
    let candidates: Vec<_> = (0..=terms.orders()[column]).map(with).collect();
    let entry = |term| candidates.partition_point(|orders| !degree.admits(orders, term));
    let involved = terms.iter().zip(losses).filter(|(term, _)| term[column] > 0);
    cumulate(involved.map(|(term, loss)| (entry(term), loss)), terms.orders()[column])
}

/// Running totals, up to order `highest`, of values that each enter at some order.
pub(crate) fn cumulate<'v>(
    entries: impl Iterator<Item = (usize, &'v f64)>,
    highest: usize,
) -> Vec<f64> {
    let mut totals = vec![0.0; highest + 1];
    entries
        .filter(|&(order, _)| order <= highest)
        .for_each(|(order, value)| totals[order] += value);
    (0..highest).for_each(|order| totals[order + 1] += totals[order]);
    totals
}

/// In a tensor set, a running sum along each column in turn gives the loss of every box.
fn best_box(terms: &IndexSet, losses: &[f64]) -> Vec<usize> {
    let (mut totals, mut stride) = (losses.to_vec(), 1);
    for (column, order) in terms.orders().iter().enumerate().rev() {
        for (position, _) in terms.iter().enumerate().filter(|(_, term)| term[column] > 0) {
            totals[position] += totals[position - stride];
        }
        stride *= order + 1;
    }
    terms.term(position_of_least(&totals)).to_vec()
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_choice_is_the_best_box_and_no_one_order_improves_any_set() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for degree in
            [Degree::Tensor, Degree::Total, Degree::Euclidean, Degree::Hyperbolic].repeat(5)
        {
            let terms = IndexSet::new(degree, &[7, 4, 9]).unwrap();
            let mut draw = |term: &[usize]| {
                rng.random_range(-1.0..1.0) + 0.2 * (term.iter().sum::<usize>() as f64 - 5.0)
            };
            let losses: Vec<f64> = terms.iter().map(&mut draw).collect();
            let loss = |orders: &[usize]| -> f64 {
                IndexSet::new(degree, orders).unwrap().gather(&terms, &losses).iter().sum()
            };
            let Selection { orders, profiles } = select(&terms, degree, &losses);
            for (column, profile) in profiles.iter().enumerate() {
                for (order, found) in profile.iter().enumerate() {
                    let mut other = orders.clone();
                    other[column] = order;
                    assert!((found - loss(&other)).abs() < 1e-9 && *found >= loss(&orders) - 1e-9);
                }
            }
            assert!(
                degree != Degree::Tensor
                    || terms.iter().all(|other| loss(other) >= loss(&orders) - 1e-9)
            );
        }
    }
}

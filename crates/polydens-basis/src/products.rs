//! The distinct products of some columns' polynomials that a set of terms needs.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::{Block, IndexSet, lanes};

/// Products over a group of columns, each one multiplication away from an earlier one.
///
/// The constant is first, and those that more terms share come sooner.
#[derive(Clone, Debug)]
pub struct Products {
    group: Vec<usize>,
    steps: Vec<Step>,
}

/// The product `parent`, times the polynomial of `degree` in `column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Step {
    parent: usize,
    column: usize,
    degree: usize,
}

impl Products {
    /// The products over `group` that `terms` need, and the position of each term's own.
    pub fn new(terms: &IndexSet, group: &[usize]) -> (Self, Vec<usize>) {
        if let &[column] = group {
            // One column's table of values is its table of products already.
            let step = |degree| Step { parent: 0, column, degree };
            let steps = (0..=terms.orders()[column]).map(step).collect();
            return (
                Self { group: vec![column], steps },
                terms.iter().map(|t| t[column]).collect(),
            );
        }
        let (mut steps, mut found) = (vec![Step::default()], HashMap::new());
        let mut locate = |term: &[usize]| {
            group.iter().filter(|&&column| term[column] > 0).fold(0, |parent, &column| {
                let step = Step { parent, column, degree: term[column] };
                *found.entry(step).or_insert_with(|| {
                    steps.push(step);
                    steps.len() - 1
                })
            })
        };
        let positions: Vec<usize> = terms.iter().map(&mut locate).collect();

        let mut uses = vec![0; steps.len()];
        positions.iter().for_each(|&position| uses[position] += 1);
        for (position, step) in steps.iter().enumerate().rev() {
            uses[step.parent] = uses[position].max(uses[step.parent]);
        }
        // The sort is stable, so parents stay ahead of their children.
        let mut sorted: Vec<usize> = (0..steps.len()).collect();
        sorted.sort_by_key(|&position| Reverse(uses[position]));
        let mut rank = vec![0; steps.len()];
        sorted.iter().enumerate().for_each(|(new, &old)| rank[old] = new);
        let moved = |&old: &usize| Step { parent: rank[steps[old].parent], ..steps[old] };
        let products = Self { group: group.to_vec(), steps: sorted.iter().map(moved).collect() };
        (products, positions.iter().map(|&old| rank[old]).collect())
    }

    /// The number of products.
    #[allow(clippy::len_without_is_empty, reason = "the constant is always there")]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// The columns that the products run over.
    pub fn group(&self) -> &[usize] {
        &self.group
    }

    /// Every product for `rows` rows, where `tables[j]` holds column `j`'s values by degree.
    pub fn evaluate<'b>(&self, rows: usize, tables: &'b [Block], out: &'b mut Block) -> &'b Block {
        if let &[column] = self.group.as_slice() {
            return &tables[column];
        }
        out.reshape(rows, self.len());
        out.column_mut(0).fill(1.0);
        lanes::vectorized(
            #[inline(always)]
            || {
                for (position, step) in self.steps.iter().enumerate().skip(1) {
                    let (product, [parent]) = out.column_from(position, [step.parent]);
                    let factor = tables[step.column].column(step.degree);
                    for ((product, parent), factor) in product.iter_mut().zip(parent).zip(factor) {
                        *product = parent * factor;
                    }
                }
            },
        );
        out
    }
}

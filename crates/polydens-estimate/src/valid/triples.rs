//! Products of sparse series through the list of terms whose triple product has a mean.

use std::ops::Range;

use faer::Mat;
use polydens_basis::{Axis, IndexSet};

use super::grid::weighted_values;

pub(crate) struct Triples {
    list: Vec<Triple>,
    multiplicand: Vec<f64>,
}

/// Three terms in ascending order, and their product's mean over the number of ways it is listed.
struct Triple {
    terms: [u32; 3],
    weight: f64,
}

impl Triples {
    /// `None` if there are more than `most`.
    pub fn new(axes: &[Axis], terms: &IndexSet, most: usize) -> Option<Self> {
        let means = |(axis, &order): (&Axis, _)| triple_means(&weighted_values(axis, order).0);
        let means = axes.iter().zip(terms.orders()).map(means).collect();
        let mut search = Search { tree: Tree::new(terms), means, list: Vec::new(), most };
        search.descend(0, [0; 3], 1.0)?;
        Some(Self { list: search.list, multiplicand: Vec::new() })
    }

    pub fn set(&mut self, series: &[f64], square: &mut [f64]) {
        series.clone_into(&mut self.multiplicand);
        self.times(series, square);
    }

    pub fn times(&self, b: &[f64], product: &mut [f64]) {
        let a = &self.multiplicand;
        product.fill(0.0);
        for Triple { terms, weight } in &self.list {
            let [l, m, n] = terms.map(|term| term as usize);
            product[l] += weight * (a[m] * b[n] + a[n] * b[m]);
            product[m] += weight * (a[l] * b[n] + a[n] * b[l]);
            product[n] += weight * (a[l] * b[m] + a[m] * b[l]);
        }
    }
}

/// `E[Pₗ Pₘ Pₙ]` as entry `(m, n)` of matrix `l`, with rounding noise in place of a zero removed.
fn triple_means(values: &Mat<f64>) -> Vec<Mat<f64>> {
    let size = values.ncols();
    let mean = |l: usize, m: usize, n: usize| {
        let products = values.row_iter().map(|node| node[l] * node[m] * node[n]);
        let (sum, magnitude) = products.fold((0.0, 0.0), |(s, a), p: f64| (s + p, a + p.abs()));
        if sum.abs() > 1e-11 * magnitude.max(1.0) { sum } else { 0.0 }
    };
    let triangle = |l: usize, m: usize, n: usize| l.abs_diff(m) <= n && n <= l + m;
    (0..size)
        .map(|l| {
            Mat::from_fn(size, size, |m, n| if triangle(l, m, n) { mean(l, m, n) } else { 0.0 })
        })
        .collect()
}

/// The terms by shared prefixes. The nodes of the last level are the terms, in order.
struct Tree {
    /// For each level and node, its degree in that column.
    degrees: Vec<Vec<usize>>,
    /// For each level and parent, its nodes.
    children: Vec<Vec<Range<usize>>>,
}

impl Tree {
    fn new(terms: &IndexSet) -> Self {
        let levels = terms.columns();
        let mut tree =
            Self { degrees: vec![Vec::new(); levels], children: vec![Vec::new(); levels] };
        tree.children[0].push(0..0);
        let mut last: &[usize] = &[];
        for term in terms.iter() {
            let shared = term.iter().zip(last).take_while(|(a, b)| a == b).count();
            for (level, &degree) in term.iter().enumerate().skip(shared) {
                let node = tree.degrees[level].len();
                tree.degrees[level].push(degree);
                match tree.children[level].last_mut() {
                    Some(siblings) if level == shared => siblings.end += 1,
                    _ => tree.children[level].push(node..node + 1),
                }
            }
            last = term;
        }
        tree
    }
}

/// Walks three paths down the tree together, leaving any branch where the mean becomes zero.
struct Search {
    tree: Tree,
    means: Vec<Vec<Mat<f64>>>,
    list: Vec<Triple>,
    most: usize,
}

impl Search {
    fn descend(&mut self, level: usize, parents: [usize; 3], mean: f64) -> Option<()> {
        if level == self.means.len() {
            let [l, m, n] = parents;
            let listings = [1.0, 2.0, 6.0][usize::from(l == m) + usize::from(m == n)];
            self.list
                .push(Triple { terms: parents.map(|term| term as u32), weight: mean / listings });
            return (self.list.len() <= self.most).then_some(());
        }
        let [first, second, third] =
            parents.map(|parent| self.tree.children[level][parent].clone());
        for l in first {
            for m in second.start.max(l)..second.end {
                for n in third.start.max(m)..third.end {
                    let degrees = &self.tree.degrees[level];
                    let factor = self.means[level][degrees[l]][(degrees[m], degrees[n])];
                    if factor != 0.0 {
                        self.descend(level + 1, [l, m, n], mean * factor)?;
                    }
                }
            }
        }
        Some(())
    }
}

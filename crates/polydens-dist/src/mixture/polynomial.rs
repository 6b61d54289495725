//! Sparse polynomials in a link's parents.

use std::sync::LazyLock;

use polydens_basis::{Basis, Block, Reference, lanes};

use super::Student;

/// One function of one parent: its value `z` at degree 0, and else Legendre's polynomial of a
/// bounded `u(z)`, so that nothing but the linear part grows outside the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Factor {
    /// The parent.
    pub column: usize,
    /// Which function of it.
    pub degree: usize,
}

impl Factor {
    /// The highest degree.
    pub const MAX_DEGREE: usize = 10;
}

/// A product of factors, which adds to one of a polynomial's outputs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// The output.
    pub output: usize,
    /// The factors; with none, the term is constant.
    pub factors: Vec<Factor>,
}

/// Several sparse polynomials in the same parents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial {
    /// Each term, with its coefficient.
    pub terms: Vec<(Term, f64)>,
}

/// Writes a parent's factors up to at least `degree`, from its standardised `values`.
pub fn tabulate_parent(values: &[f64], degree: usize, table: &mut Block, spare: &mut Block) {
    static BASES: LazyLock<Vec<Basis>> = LazyLock::new(|| {
        (0..=Factor::MAX_DEGREE).map(|degree| Basis::new(Reference::UNIFORM, degree)).collect()
    });
    static SQUASH: LazyLock<Student> =
        LazyLock::new(|| Student::new(8).expect("8 is even and in range"));
    table.reshape(values.len(), 1);
    if degree > 0 {
        spare.reshape(values.len(), 1);
        lanes::update(spare.column_mut(0), values, |_, z| z * (1.0 / 1.4));
        SQUASH.to_unit(spare.column_mut(0));
        BASES[degree.min(Factor::MAX_DEGREE)].tabulate(spare.column(0), table);
    }
    table.column_mut(0).copy_from_slice(values);
}

impl Term {
    /// Adds `coefficient` times the term to each row's sum. `tables[j]` holds column `j`'s factors.
    pub fn add_to(&self, sums: &mut [f64], coefficient: f64, tables: &[Block]) {
        let values = |factor: &Factor| tables[factor.column].column(factor.degree);
        match self.factors.as_slice() {
            [] => lanes::map(sums, move |sum| sum + coefficient),
            [a] => lanes::update(sums, values(a), move |sum, a| a.mul_add(coefficient, sum)),
            [a, b] => lanes::combine(sums, values(a), values(b), move |sum, a, b| {
                (a * b).mul_add(coefficient, sum)
            }),
            factors => {
                for (tile, sums) in sums.chunks_mut(Block::ROWS).enumerate() {
                    let product = &mut [coefficient; Block::ROWS][..sums.len()];
                    for factor in factors {
                        lanes::update(
                            product,
                            &values(factor)[tile * Block::ROWS..],
                            |product, a| product * a,
                        );
                    }
                    lanes::update(sums, product, |sum, product| sum + product);
                }
            }
        }
    }
}

impl Polynomial {
    /// The number of outputs that have a term, and of those before them.
    pub fn outputs(&self) -> usize {
        self.terms.iter().map(|(term, _)| term.output.saturating_add(1)).max().unwrap_or(0)
    }

    /// Every factor of every term.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        self.terms.iter().flat_map(|(term, _)| &term.factors)
    }

    /// Adds output `k` to column `first + k` of `out`.
    pub fn add_to(&self, out: &mut Block, first: usize, tables: &[Block]) {
        for (term, coefficient) in &self.terms {
            term.add_to(out.column_mut(first + term.output), *coefficient, tables);
        }
    }
}

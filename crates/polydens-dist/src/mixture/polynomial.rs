//! Sparse polynomials in a link's parents.

use std::sync::LazyLock;

use polydens_basis::lanes::{self, Tiled};
use polydens_basis::{Basis, Block, Reference};

use super::Student;
use crate::Error;

/// One function of one parent.
///
/// Of a number it is the value `z` at degree 0, and else Legendre's polynomial of a bounded `u(z)`,
/// so that nothing but the linear part grows outside the data. Of a label it is the indicator of
/// class `degree`, which is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Factor {
    /// The parent.
    pub column: usize,
    /// Which function of it.
    pub degree: usize,
}

impl Factor {
    /// The highest degree of a number's factors.
    pub const MAX_DEGREE: usize = 10;

    #[inline(always)]
    fn tile<const WIDTH: usize>(self, tables: &[Block], first: usize) -> &[f64; WIDTH] {
        tables[self.column].tile(self.degree, first)
    }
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

/// Writes a label parent's indicators of the classes 1 to `degree`, from its `classes`.
pub fn tabulate_label(classes: &[f64], degree: usize, table: &mut Block) {
    table.reshape(classes.len(), degree + 1);
    table.column_mut(0).copy_from_slice(classes);
    for k in 1..=degree {
        lanes::update(table.column_mut(k), classes, move |_, class| f64::from(class == k as f64));
    }
}

impl Term {
    /// Adds `coefficient` times the term to each row's sum. `tables[j]` holds column `j`'s factors.
    pub fn add_to(&self, sums: &mut [f64], coefficient: f64, tables: &[Block]) {
        let terms = std::iter::once((self, coefficient));
        lanes::tiled(sums.len(), Sum { terms, tables, sums, adds: true });
    }
}

/// Terms of one output, summed in registers.
struct Sum<'a, T> {
    terms: T,
    tables: &'a [Block],
    sums: &'a mut [f64],
    /// Whether to add to the sums, or to overwrite them.
    adds: bool,
}

impl<'a, T: Iterator<Item = (&'a Term, f64)> + Clone> Tiled for Sum<'a, T> {
    #[inline(always)]
    fn tile<const WIDTH: usize>(&mut self, first: usize) {
        let tables = self.tables;
        let mut sums =
            if self.adds { *lanes::tile::<WIDTH>(self.sums, first) } else { [0.0; WIDTH] };
        // Short products get loops of their own, which leave the registers to the sums.
        for (term, coefficient) in self.terms.clone() {
            match term.factors[..] {
                [] => {
                    for sum in &mut sums {
                        *sum += coefficient;
                    }
                }
                [a] => {
                    let a = a.tile::<WIDTH>(tables, first);
                    for lane in 0..WIDTH {
                        sums[lane] = a[lane].mul_add(coefficient, sums[lane]);
                    }
                }
                [a, b] => {
                    let (a, b) = (a.tile::<WIDTH>(tables, first), b.tile::<WIDTH>(tables, first));
                    for lane in 0..WIDTH {
                        sums[lane] = (a[lane] * coefficient).mul_add(b[lane], sums[lane]);
                    }
                }
                [a, b, c] => {
                    let (a, b) = (a.tile::<WIDTH>(tables, first), b.tile::<WIDTH>(tables, first));
                    let c = c.tile::<WIDTH>(tables, first);
                    for lane in 0..WIDTH {
                        sums[lane] = (a[lane] * coefficient * b[lane]).mul_add(c[lane], sums[lane]);
                    }
                }
                _ => {
                    let mut product = [coefficient; WIDTH];
                    for factor in &term.factors {
                        let values = factor.tile::<WIDTH>(tables, first);
                        for lane in 0..WIDTH {
                            product[lane] *= values[lane];
                        }
                    }
                    for lane in 0..WIDTH {
                        sums[lane] += product[lane];
                    }
                }
            }
        }
        self.sums[first..][..WIDTH].copy_from_slice(&sums);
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
        for run in self.terms.chunk_by(|a, b| a.0.output == b.0.output) {
            sum_terms(run, out.column_mut(first + run[0].0.output), tables, true);
        }
    }

    /// Sorts each output's terms by length, so that the processor can foresee which loop is next.
    pub(super) fn arrange(&mut self) {
        self.terms.sort_by_key(|(term, _)| (term.output, term.factors.len()));
    }

    /// Writes a polynomial of one output.
    pub(super) fn write(&self, out: &mut [f64], tables: &[Block]) {
        sum_terms(&self.terms, out, tables, false);
    }

    /// Writes output `k` as column `k + 1` of `out`, which has at most 64, and `lead` as column 0.
    pub(super) fn write_after(&self, lead: f64, out: &mut Block, tables: &[Block]) {
        let mut written = 0_u64;
        for run in self.terms.chunk_by(|a, b| a.0.output == b.0.output) {
            let column = 1 + run[0].0.output;
            sum_terms(run, out.column_mut(column), tables, written >> column & 1 == 1);
            written |= 1 << column;
        }
        for column in (0..out.columns()).filter(|column| written >> column & 1 == 0) {
            lanes::fill(out.column_mut(column), if column == 0 { lead } else { 0.0 });
        }
    }

    /// The value of a polynomial of one output, if it reads no parent.
    pub(super) fn constant(&self) -> Option<f64> {
        self.terms.iter().map(|(term, value)| term.factors.is_empty().then_some(value)).sum()
    }

    /// Checks that no sum can overflow, with at most `unbounded` factors of degree 0 in a term.
    pub(super) fn check(&self, outputs: usize, unbounded: usize) -> Result<(), Error> {
        let sized = |(term, value): &(Term, f64)| value.abs() < 1e15 && term.factors.len() <= 32;
        Error::unless(
            self.outputs() <= outputs && self.terms.iter().all(sized),
            "a link's terms must be in range",
        )?;
        let linear = |term: &Term| term.factors.iter().filter(|factor| factor.degree == 0).count();
        Error::unless(
            self.terms.iter().all(|(term, _)| linear(term) <= unbounded),
            "only a location or log odds may have unbounded factors, and only one in a term",
        )
    }
}

fn sum_terms(terms: &[(Term, f64)], sums: &mut [f64], tables: &[Block], adds: bool) {
    let terms = terms.iter().map(|(term, coefficient)| (term, *coefficient));
    lanes::tiled(sums.len(), Sum { terms, tables, sums, adds });
}

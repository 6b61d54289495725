//! A product of links, in some order of the columns.

use polydens_basis::Block;

use super::{Step, tabulate_label, tabulate_parent};
use crate::Error;

/// A joint density of warped columns, as each one's link to those before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    weight: f64,
    steps: Vec<Step>,
    /// For each step, the highest degree of its column that a later one reads, if any does.
    degrees: Vec<Option<usize>>,
    /// For each step, the columns that it reads.
    parents: Vec<Vec<usize>>,
}

impl Chain {
    /// A chain with a `weight` in its member.
    ///
    /// # Errors
    ///
    /// If a number is out of range, or a link reads a factor that no step before it has.
    pub fn new(weight: f64, mut steps: Vec<Step>) -> Result<Self, Error> {
        Error::unless((1e-100..1e100).contains(&weight), "a chain's weight must be positive")?;
        steps.iter_mut().for_each(Step::arrange);
        let (mut degrees, mut parents) = (vec![None; steps.len()], Vec::new());
        for (index, step) in steps.iter().enumerate() {
            step.check()?;
            for factor in step.factors() {
                let parent = steps[..index].iter().position(|step| step.column() == factor.column);
                let parent =
                    parent.ok_or(Error::Malformed("a link's parents must come before it"))?;
                let offered = steps[parent].offers(factor.degree);
                Error::unless(offered, "a factor's degree must be one that its parent has")?;
                degrees[parent] = degrees[parent].max(Some(factor.degree));
            }
            let mut columns: Vec<usize> = step.factors().map(|factor| factor.column).collect();
            columns.sort_unstable();
            columns.dedup();
            parents.push(columns);
        }
        Ok(Self { weight, steps, degrees, parents })
    }

    /// Its share of its member, up to scale.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The columns that `step` reads.
    pub(super) fn parents(&self, step: usize) -> &[usize] {
        &self.parents[step]
    }

    /// The steps that `step` reads.
    pub(super) fn parent_steps(&self, step: usize) -> impl Iterator<Item = usize> {
        (0..step).filter(move |&earlier| self.parents[step].contains(&self.steps[earlier].column()))
    }

    /// Whether a later step reads `step`.
    pub(super) fn is_read(&self, step: usize) -> bool {
        self.degrees[step].is_some()
    }

    /// Makes the standardised `values` of `step` known to the steps after it.
    pub(super) fn record(
        &self,
        step: usize,
        values: &[f64],
        tables: &mut [Block],
        spare: &mut Block,
    ) {
        self.tabulate(step, values, &mut tables[self.steps[step].column()], spare);
    }

    /// Records one standardised `value` of `step` for each of `rows` rows.
    pub(super) fn record_repeated(
        &self,
        step: usize,
        value: f64,
        rows: usize,
        tables: &mut [Block],
        spare: &mut Block,
    ) {
        if self.is_read(step) {
            let table = &mut tables[self.steps[step].column()];
            self.tabulate(step, &[value], spare, table);
            table.broadcast(rows, spare);
        }
    }

    fn tabulate(&self, step: usize, values: &[f64], table: &mut Block, spare: &mut Block) {
        match (self.degrees[step], &self.steps[step]) {
            (None, _) => {}
            (Some(degree), Step::Number(..)) => tabulate_parent(values, degree, table, spare),
            (Some(degree), Step::Label(_)) => tabulate_label(values, degree, table),
        }
    }
}

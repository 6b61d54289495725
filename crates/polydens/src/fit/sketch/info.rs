//! A sketch described for a person.

use std::fmt;

use serde::Serialize;

use super::Sketch;
use crate::SetAside;
use crate::fit::moments::degree_name;
use crate::text::{describe_rows, printable, write_notes, write_table};

/// A sketch's description.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SketchInfo {
    /// The rows that were summed.
    pub rows: u64,
    /// The number of equally weighted rows that they are worth.
    pub effective_rows: f64,
    /// The rows that were left out for having a gap.
    pub incomplete_rows: u64,
    /// The number of terms.
    pub terms: usize,
    /// The name of the rule that shapes them.
    pub degree: &'static str,
    /// Each column's name.
    pub columns: Vec<String>,
    /// Each column's highest degree.
    pub orders: Vec<usize>,
    /// Each column's reference density, in words.
    pub references: Vec<String>,
    /// The columns that were passed over.
    pub set_aside: Vec<SetAside>,
}

impl Sketch {
    /// What was summed, for a person or as JSON.
    pub fn info(&self) -> SketchInfo {
        SketchInfo {
            rows: self.sums.totals().rows,
            effective_rows: self.sums.totals().effective_rows(),
            incomplete_rows: self.incomplete_rows,
            terms: self.sums.terms().len(),
            degree: degree_name(&self.terms),
            columns: self.columns.clone(),
            set_aside: self.set_aside.clone(),
            orders: self.sums.terms().orders().to_vec(),
            references: self.sums.axes().iter().map(|axis| format!("{:.4}", axis.law())).collect(),
        }
    }
}

impl fmt::Display for SketchInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "sketch:  sums of {} terms ({})", self.terms, self.degree)?;
        writeln!(
            f,
            "rows:    {}\n",
            describe_rows(self.rows, 0, self.effective_rows, self.incomplete_rows)
        )?;
        let line = |((name, order), reference): ((&String, &usize), &String)| {
            vec![printable(name), order.to_string(), reference.clone()]
        };
        let lines = self.columns.iter().zip(&self.orders).zip(&self.references).map(line);
        write_table(f, &["column", "order", "reference"], lines)?;
        write_notes(f, &self.set_aside, &[])
    }
}

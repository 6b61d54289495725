//! A posterior's diagnostics and terms, as lines of text.

use std::fmt;

use crate::PosteriorReport;
use crate::text::{printable, write_table};

/// The text lists the likeliest terms, down to this probability, and no more than this many.
const LEAST_SHOWN: f64 = 0.25;
const MOST_SHOWN: usize = 30;

impl PosteriorReport {
    pub(super) fn write_diagnostics(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { chains, draws, warmup, bulk_size, tail_size, divergences, .. } = self;
        let verdict = if self.converged { "converged" } else { "NOT CONVERGED" };
        let r_hat = if self.r_hat < 1e3 { format!("{:.3}", self.r_hat) } else { "huge".into() };
        writeln!(f, "chains:  {chains} of {draws} draws after {warmup} of warm-up, {verdict}")?;
        if f.alternate() {
            return Ok(());
        }
        writeln!(
            f,
            "checks:  R-hat {r_hat}, effective size {bulk_size:.0} (bulk) and {tail_size:.0} (tail), {divergences} divergences"
        )?;
        let kinds = [
            ("births", self.birth_acceptance),
            ("deaths", self.death_acceptance),
            ("swaps", self.swap_acceptance),
        ];
        let rate =
            |(kind, share): (&str, Option<f64>)| Some(format!("{:.0}% of {kind}", 100.0 * share?));
        let rates: Vec<String> = kinds.into_iter().filter_map(rate).collect();
        if !rates.is_empty() {
            writeln!(f, "moves:   {} accepted", rates.join(", "))?;
        }
        Ok(())
    }

    /// Writes nothing if every term is certain, as with a fixed order.
    pub(super) fn write_terms(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.terms.iter().all(|term| term.probability == 1.0) {
            return Ok(());
        }
        let mut terms: Vec<_> =
            self.terms.iter().filter(|term| term.probability >= LEAST_SHOWN).collect();
        terms.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        terms.truncate(MOST_SHOWN);
        let lines = terms
            .iter()
            .map(|term| vec![format!("{:.2}", term.probability), printable(&term.term)]);
        writeln!(f)?;
        write_table(f, &["probability", "term"], lines)?;
        match self.terms.len() - terms.len() {
            0 => Ok(()),
            rest => writeln!(f, "({rest} more terms are in the JSON form)"),
        }
    }
}

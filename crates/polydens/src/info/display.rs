//! A model's description as lines of text.

use std::fmt;
use std::iter::repeat;

use super::{ColumnInfo, Info, MixtureInfo};
use crate::text::{describe_rows, printable, write_notes, write_table};
use crate::{Meaning, Origin};

impl Info {
    fn write_method(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, terms, report, .. } = self;
        write!(f, "method:  {}, ", printable(&report.method))?;
        match self.mixture {
            _ if report.posterior.is_some() => {
                let base = if self.mixture.is_some() { "a link" } else { "a bare series" };
                write!(f, "the posterior of {base} with about {terms} terms")?
            }
            Some(MixtureInfo { chains, links, .. }) => {
                let (chains, links) = (counted(chains, "chain"), counted(links, "link"));
                write!(f, "a mixture of {chains} with {links} and {}", counted(*terms, "term"))?
            }
            None => write!(f, "a {form} series of {}", counted(*terms, "term"))?,
        }
        if let Some(degree) = &report.degree {
            write!(f, " ({})", printable(degree))?;
        }
        if let Some(penalty) = report.penalty {
            write!(f, " with roughness penalty {}", rounded(penalty, 2))?;
        }
        if let Some(response) = &self.response {
            write!(f, ", for {} given the rest", printable(response))?;
        }
        writeln!(f)
    }

    fn write_origin(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.report.origin {
            Origin::Rows { rows, effective_rows, incomplete_rows } => {
                let with_gaps = self.report.rows_with_gaps;
                write!(
                    f,
                    "rows:    {}",
                    describe_rows(rows, with_gaps, effective_rows, incomplete_rows)
                )?;
                if let Some(sampled) = self.report.sampled_rows {
                    write!(f, "; {sampled} were used")?;
                }
                writeln!(f)
            }
            Origin::Moments { moments, lost_to_rounding, uncertainty } => {
                write!(f, "moments: {moments} known")?;
                if uncertainty > 0.0 {
                    write!(
                        f,
                        ", whose rounding moves no coefficient by more than {uncertainty:.1e}"
                    )?;
                }
                if lost_to_rounding > 0 {
                    write!(f, "; {lost_to_rounding} higher ones have too few digits to use")?;
                }
                writeln!(f)
            }
        }
    }

    /// Each column's loss near its best order.
    fn write_order_losses(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nestimated loss above the least, by one column's order:")?;
        let line = |(column, losses): (&ColumnInfo, &Vec<f64>)| {
            let best =
                (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0);
            let near = losses.iter().enumerate().skip(best.saturating_sub(2)).take(5);
            let cells = near.map(|(order, loss)| format!("{order:>3}: {:.4}", loss - losses[best]));
            [printable(&column.name)].into_iter().chain(cells).collect()
        };
        write_table(f, self.columns.iter().zip(&self.report.order_losses).map(line))
    }

    fn write_order_checks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let checks = &self.report.order_checks;
        let best = checks
            .iter()
            .min_by(|a, b| a.splits.total_cmp(&b.splits))
            .map_or(0, |check| check.order);
        let heading = ["order", "closed form", "splits", "standard error", "Kolmogorov-Smirnov"];
        let lines = checks.iter().take(best.saturating_mul(2).saturating_add(5)).map(|check| {
            let figures =
                [check.closed_form, check.splits, check.standard_error, check.kolmogorov_smirnov];
            [check.order.to_string()]
                .into_iter()
                .chain(figures.map(|figure| format!("{figure:.5}")))
                .collect()
        });
        writeln!(f, "\nestimated loss, less a constant, by common order:")?;
        write_table(f, [heading.map(String::from).to_vec()].into_iter().chain(lines))
    }

    fn write_columns(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut heading = vec!["column", "kind", "5%", "median", "95%"];
        if self.mixture.is_none() {
            heading.extend(["order", "reference"]);
        } else if self.columns.iter().any(|column| column.values().is_some()) {
            heading.push("values");
        }
        let lines = self.columns.iter().map(|column| {
            let start = [printable(&column.name), column.kind.to_owned()];
            let end = column
                .order
                .map(|order| order.to_string())
                .into_iter()
                .chain(column.reference.clone());
            let quantiles = column.shown_quantiles().chain(repeat(String::new())).take(3);
            start.into_iter().chain(quantiles).chain(column.values()).chain(end).collect()
        });
        writeln!(f)?;
        write_table(
            f,
            [heading.iter().map(|&name| name.to_owned()).collect()].into_iter().chain(lines),
        )
    }
}

/// The alternate form, `{:#}`, is the brief one.
impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (report, is_brief) = (&self.report, f.alternate());
        self.write_method(f)?;
        self.write_origin(f)?;
        report.posterior.iter().try_for_each(|posterior| posterior.write_diagnostics(f))?;
        self.write_columns(f)?;
        if let Some(posterior) = report.posterior.as_ref().filter(|_| !is_brief) {
            posterior.write_terms(f)?;
        }
        write_notes(f, &report.set_aside, &report.warnings)?;
        if !report.order_losses.is_empty() && !is_brief {
            self.write_order_losses(f)?;
        }
        if !report.order_checks.is_empty() {
            self.write_order_checks(f)?;
        }
        Ok(())
    }
}

impl ColumnInfo {
    /// Its labels, its heaps, or a grid that its kind does not already tell of.
    fn values(&self) -> Option<String> {
        if let Some(labels) = self.meaning.labels() {
            return Some(describe_labels(labels));
        }
        let heaps: Vec<_> = self.heaps.iter().map(|&heap| self.meaning.label(heap)).collect();
        match (&self.meaning, self.step) {
            (Meaning::Integer | Meaning::Date, Some(1.0)) => None,
            (Meaning::Number | Meaning::Integer, Some(step)) => Some(format!("grid of {step}")),
            (Meaning::Date, Some(step)) => Some(format!("grid of {step} days")),
            (_, Some(step)) => Some(format!("grid of {step} s")),
            (_, None) => (!heaps.is_empty()).then(|| format!("heaped at {}", first_few(&heaps))),
        }
    }

    /// The quantiles, short enough to read at a glance.
    fn shown_quantiles(&self) -> impl Iterator<Item = String> {
        self.quantiles.iter().map(|&x| match &self.meaning {
            Meaning::Number => rounded(x, digits_to_tell_apart(&self.quantiles)),
            meaning => meaning.show(x.round()).to_string(),
        })
    }
}

/// How many labels there are, and the commonest.
fn describe_labels(labels: &[String]) -> String {
    format!("{}: {}", counted(labels.len(), "label"), first_few(labels))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn first_few(texts: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = texts.iter().take(SHOWN).map(|text| printable(text.as_ref())).collect();
    shown.join(", ") + if texts.len() > SHOWN { ", …" } else { "" }
}

/// Three significant digits of the values' spread, however far they are from zero.
fn digits_to_tell_apart(values: &[f64]) -> usize {
    let (low, high) = polydens_basis::lanes::range(values);
    3 + (low.abs().max(high.abs()) / (high - low)).log10().ceil().clamp(0.0, 14.0) as usize
}

fn rounded(x: f64, digits: usize) -> String {
    let short: f64 = format!("{x:.*e}", digits - 1).parse().unwrap_or(x);
    format!("{short:?}").trim_end_matches(".0").to_owned()
}

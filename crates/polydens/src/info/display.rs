//! A model's description as lines of text.

use std::fmt;

use super::{ColumnInfo, Info, MixtureInfo, Trend};
use crate::Origin;
use crate::text::{counted, describe_rows, printable, rounded, write_notes, write_table};

impl Info {
    fn write_subject(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = match (&self.response, &self.columns[..]) {
            (_, [only]) => format!("distribution of {}", only.name),
            (Some(response), all) => {
                let others = counted(all.len().saturating_sub(1), "other column");
                format!("distribution of {response}, given {others}")
            }
            (None, all) => format!("joint distribution of {} columns", all.len()),
        };
        write!(f, "model:   the {}", printable(&subject))?;
        if f.alternate() {
            write!(f, ", by the method {}", printable(&self.report.method))?;
        }
        writeln!(f, "{}", if self.form == "signed" { "; its density can be negative" } else { "" })
    }

    fn write_trends(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (k, Trend { columns, rank_correlation }) in self.trends.iter().enumerate() {
            let [first, second] = columns.each_ref().map(|name| printable(name));
            let heading = if k == 0 { "\ntrends:  " } else { "         " };
            let way = if *rank_correlation > 0.0 { "rises" } else { "falls" };
            writeln!(
                f,
                "{heading}{first} {way} with {second} (rank correlation {rank_correlation:.2})"
            )?;
        }
        Ok(())
    }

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
        write_table(f, &[], self.columns.iter().zip(&self.report.order_losses).map(line))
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
        write_table(f, &heading, lines)
    }
}

/// The alternate form, `{:#}`, is the brief one.
impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (report, is_brief) = (&self.report, f.alternate());
        self.write_subject(f)?;
        if !is_brief {
            self.write_method(f)?;
        }
        self.write_origin(f)?;
        report.posterior.iter().try_for_each(|posterior| posterior.write_diagnostics(f))?;
        self.write_columns(f)?;
        self.write_trends(f)?;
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

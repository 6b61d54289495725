//! A model described for a person.

use std::fmt;

use polydens_dist::Form;
use serde::Serialize;

use crate::{Model, Origin, Report, Table};

/// The probabilities of [`ColumnInfo::quantiles`].
const SHOWN: [f64; 3] = [0.05, 0.5, 0.95];

/// A model's description. It displays as a few lines of text, and serialises with more detail.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// `squared` or `signed`.
    pub form: &'static str,
    /// The number of terms.
    pub terms: usize,
    /// The share of the reference in a squared series.
    pub floor: Option<f64>,
    /// Each modelled column.
    pub columns: Vec<ColumnInfo>,
    /// How the model was fitted.
    #[serde(flatten)]
    pub report: Report,
}

/// One column of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnInfo {
    /// Its name.
    pub name: String,
    /// How its values are modelled.
    pub kind: &'static str,
    /// Its reference density, in words.
    pub reference: String,
    /// Its highest degree.
    pub order: usize,
    /// The model's 5%, 50% and 95% quantiles of it.
    pub quantiles: Vec<f64>,
}

impl Info {
    pub(crate) fn new(model: &Model, report: &Report) -> Self {
        let series = model.series();
        let column = |(j, name): (usize, &String)| {
            let quantiles = model
                .query()
                .of([name])
                .and_then(|query| query.quantiles(&Table::blank(1), &SHOWN));
            ColumnInfo {
                name: name.clone(),
                kind: "continuous",
                reference: format!("{:.4}", series.axes()[j].law()),
                order: series.terms().orders()[j],
                quantiles: quantiles.unwrap_or_default().concat(),
            }
        };
        let (form, floor) = match series.form() {
            Form::Signed => ("signed", None),
            Form::Squared { floor } => ("squared", Some(floor)),
        };
        let columns = model.columns().iter().enumerate().map(column).collect();
        Self { form, terms: series.terms().len(), floor, columns, report: report.clone() }
    }

    fn write_origin(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.report.origin {
            Origin::Rows { rows, effective_rows, incomplete_rows } => {
                writeln!(f, "rows:    {}", describe_rows(rows, effective_rows, incomplete_rows))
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
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, terms, report, .. } = self;
        write!(
            f,
            "method:  {}, a {form} series of {terms} terms ({})",
            printable(&report.method),
            printable(&report.degree)
        )?;
        if let Some(penalty) = report.penalty {
            write!(f, " with roughness penalty {}", rounded(penalty, 2))?;
        }
        writeln!(f)?;
        self.write_origin(f)?;

        let heading = ["column", "kind", "order", "5%", "median", "95%", "reference"];
        let lines = self.columns.iter().map(|column| {
            let start = [printable(&column.name), column.kind.to_owned(), column.order.to_string()];
            let quantiles = column
                .quantiles
                .iter()
                .map(|&x| rounded(x, digits_to_tell_apart(&column.quantiles)));
            start.into_iter().chain(quantiles).chain([column.reference.clone()]).collect()
        });
        writeln!(f)?;
        write_table(f, [heading.map(String::from).to_vec()].into_iter().chain(lines))?;
        if !report.order_losses.is_empty() {
            self.write_order_losses(f)?;
        }
        if !report.order_checks.is_empty() {
            self.write_order_checks(f)?;
        }
        Ok(())
    }
}

pub(crate) fn describe_rows(rows: u64, effective: f64, incomplete: u64) -> String {
    let mut text = rows.to_string();
    if (effective - rows as f64).abs() >= 0.5 {
        text += &format!(", worth {effective:.0} after weighting");
    }
    if incomplete > 0 {
        text += &format!("; {incomplete} more had gaps and were left out");
    }
    text
}

/// Text from a file, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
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

pub(crate) fn write_table(
    f: &mut fmt::Formatter<'_>,
    lines: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let lines: Vec<Vec<String>> = lines.collect();
    let width = |k: usize| {
        lines.iter().filter_map(|line| line.get(k)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for line in &lines {
        let padded = line
            .iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count()));
        writeln!(f, "{}", padded.collect::<String>().trim_end())?;
    }
    Ok(())
}

//! A model described for a person.

use std::fmt;

use polydens_dist::mixture::Domain;
use polydens_dist::{Form, Series, Workspace};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::Serialize;

use crate::{Model, Origin, Report, Table};

/// The probabilities of [`ColumnInfo::quantiles`].
const SHOWN: [f64; 3] = [0.05, 0.5, 0.95];

/// A model's description. It displays as a few lines of text, and serialises with more detail.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// `mixture`, or a `squared` or `signed` series.
    pub form: &'static str,
    /// The number of terms.
    pub terms: usize,
    /// The share of the reference in a squared series.
    pub floor: Option<f64>,
    /// The size of a mixture.
    pub mixture: Option<MixtureInfo>,
    /// The column that a conditional model is about.
    pub response: Option<String>,
    /// Each modelled column.
    pub columns: Vec<ColumnInfo>,
    /// How the model was fitted.
    #[serde(flatten)]
    pub report: Report,
}

/// The size of a mixture of chains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MixtureInfo {
    /// The separate fits that it averages.
    pub members: usize,
    /// The chains in all of them.
    pub chains: usize,
    /// The links in all of those, which the time of a query grows with.
    pub links: usize,
}

/// One column of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnInfo {
    /// Its name.
    pub name: String,
    /// How its values are modelled.
    pub kind: &'static str,
    /// In a series, its reference density in words.
    pub reference: Option<String>,
    /// In a series, its highest degree.
    pub order: Option<usize>,
    /// The model's 5%, 50% and 95% quantiles of it; a mixture's are those of 4,000 draws.
    pub quantiles: Vec<f64>,
}

impl Info {
    pub(crate) fn new(model: &Model, report: &Report) -> Self {
        let (series, mixture) = (model.series(), model.mixture());
        let column = |((j, name), quantiles): ((usize, &String), _)| ColumnInfo {
            name: name.clone(),
            kind: match mixture.map(|mixture| &mixture.domains()[j]) {
                Some(Domain::Constant(_)) => "constant",
                _ => "continuous",
            },
            reference: series.map(|series| format!("{:.4}", series.axes()[j].law())),
            order: series.map(|series| series.terms().orders()[j]),
            quantiles,
        };
        let columns =
            model.columns().iter().enumerate().zip(quantiles(model)).map(column).collect();
        let (form, floor) = match series.map(Series::form) {
            Some(Form::Signed) => ("signed", None),
            Some(Form::Squared { floor }) => ("squared", Some(floor)),
            None => ("mixture", None),
        };
        let chains =
            mixture.iter().flat_map(|mixture| mixture.members()).flat_map(|member| &member.chains);
        let links = chains.clone().flat_map(|chain| chain.steps());
        let link_terms = links.clone().map(|link| link.terms());
        Self {
            form,
            terms: series.map_or_else(|| link_terms.sum(), |series| series.terms().len()),
            floor,
            mixture: mixture.map(|mixture| MixtureInfo {
                members: mixture.members().len(),
                chains: chains.count(),
                links: links.count(),
            }),
            response: model.response().map(String::from),
            columns,
            report: report.clone(),
        }
    }

    fn write_method(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, terms, report, .. } = self;
        write!(f, "method:  {}, ", printable(&report.method))?;
        match self.mixture {
            Some(MixtureInfo { chains, links, .. }) => {
                write!(f, "a mixture of {chains} chains with {links} links and {terms} terms")?
            }
            None => write!(f, "a {form} series of {terms} terms")?,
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
                write!(f, "rows:    {}", describe_rows(rows, effective_rows, incomplete_rows))?;
                if let Some(sampled) = self.report.sampled_rows {
                    write!(f, "; a random {sampled} were used")?;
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
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = &self.report;
        self.write_method(f)?;
        self.write_origin(f)?;

        let heading = ["column", "kind", "5%", "median", "95%", "order", "reference"];
        let heading = &heading[..if self.mixture.is_some() { 5 } else { 7 }];
        let lines = self.columns.iter().map(|column| {
            let start = [printable(&column.name), column.kind.to_owned()];
            let end = column
                .order
                .map(|order| order.to_string())
                .into_iter()
                .chain(column.reference.clone());
            let quantiles = column
                .quantiles
                .iter()
                .map(|&x| rounded(x, digits_to_tell_apart(&column.quantiles)));
            start.into_iter().chain(quantiles).chain(end).collect()
        });
        writeln!(f)?;
        write_table(
            f,
            [heading.iter().map(|&name| name.to_owned()).collect()].into_iter().chain(lines),
        )?;
        if !report.order_losses.is_empty() {
            self.write_order_losses(f)?;
        }
        if !report.order_checks.is_empty() {
            self.write_order_checks(f)?;
        }
        Ok(())
    }
}

/// Each column's quantiles at [`SHOWN`].
fn quantiles(model: &Model) -> Vec<Vec<f64>> {
    const DRAWS: usize = 4000;
    let Some(mixture) = model.mixture() else {
        let exact = |name| model.query().of([name])?.quantiles(&Table::blank(1), &SHOWN);
        return model
            .columns()
            .iter()
            .map(|name| exact(name).unwrap_or_default().concat())
            .collect();
    };
    // Integrating out all other columns, for each in turn, would take longer than many fits.
    let mut columns = vec![vec![0.0; DRAWS]; model.columns().len()];
    let drawn = mixture.sampler(&(0..columns.len()).collect::<Vec<_>>(), &[]).and_then(|sampler| {
        sampler.fill(&mut ChaCha8Rng::seed_from_u64(0), &mut columns, &mut Workspace::default())
    });
    let pick = |mut values: Vec<f64>| {
        values.sort_unstable_by(f64::total_cmp);
        drawn.iter().flat_map(|()| SHOWN).map(|p| values[(p * DRAWS as f64) as usize]).collect()
    };
    columns.into_iter().map(pick).collect()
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

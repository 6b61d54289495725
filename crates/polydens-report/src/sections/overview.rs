//! The top of the page: what was fitted, and what to know before looking.

use std::collections::BTreeMap;

use polydens::{Origin, SetAside};

use super::score::Scores;
use crate::subject::{Data, Subject};
use crate::text::{self, count, counted};
use crate::view::{Figure, Page, Section};

pub fn page(
    subject: &Subject<'_>,
    scores: Option<&Scores<'_>>,
    coverage: Option<Figure>,
    title: Option<&str>,
    sections: Vec<Section>,
) -> Page {
    let report = &subject.info.report;
    let mut figures = vec![Figure::new(text::name(&report.method), "method")];
    figures.push(match report.origin {
        Origin::Rows { rows, .. } => Figure::new(count(rows), "rows fitted"),
        Origin::Moments { moments, .. } => Figure::new(count(moments as u64), "known moments"),
        _ => Figure::new("unknown", "origin"),
    });
    if let Some(scores) = scores {
        figures.push(Figure::new(count(scores.data.sample.total), "rows compared"));
        figures.push(scores.headline());
    }
    figures.extend(coverage);

    let mut warnings: Vec<String> = report.warnings.iter().map(|text| sentence(text)).collect();
    warnings.extend(subject.data.as_ref().and_then(|data| missing_weights(subject, data)));
    warnings.extend(subject.data.as_ref().and_then(|data| unseen_labels(subject, data)));
    let notes = [about_data(subject)].into_iter().chain(set_aside(&report.set_aside)).collect();

    let title = title.map_or_else(|| "A fitted distribution".into(), text::name);
    Page { title, lead: lead(subject), figures, warnings, notes, sections, seed: subject.seed }
}

fn lead(subject: &Subject<'_>) -> String {
    let width = subject.axes.len();
    let what = match subject.response {
        Some(response) if width > 1 => {
            let given = if width == 2 {
                subject.name(1 - response)
            } else {
                format!("{} other columns", width - 1)
            };
            format!("The distribution of {} given {given}", subject.name(response))
        }
        _ if width == 1 => format!("The distribution of {}", subject.name(0)),
        _ => format!("The joint distribution of {width} columns"),
    };
    let terms = counted(subject.info.terms, "polynomial term");
    match subject.info.form {
        "posterior" => format!("{what}, averaged over draws of about {terms}."),
        "signed" => format!("{what}, in {terms}. Its density can be negative."),
        _ => format!("{what}, in {terms}."),
    }
}

fn about_data(subject: &Subject<'_>) -> String {
    let Some(Data { sample, is_weighted, .. }) = &subject.data else {
        return "This page shows the model alone, and holds no rows.".into();
    };
    let mut text = if is_likely_fitted(subject) {
        "The table has as many rows as the fit had. If they are the same rows, the checks flatter \
         the model; held-out rows are a fairer test."
    } else {
        "A model cannot tell which rows it was fitted to. The checks below are fair only if these \
         were held out."
    }
    .to_owned();
    if (sample.records.len() as u64) < sample.total {
        text += &format!(" The plots use a random {}.", counted(sample.records.len(), "row"));
    }
    if *is_weighted {
        text += " Rows count by their weights, and lighter ones are less likely to get a dot.";
    }
    text
}

/// Whether the data has as many rows as the fit was given.
fn is_likely_fitted(subject: &Subject<'_>) -> bool {
    let total = subject.data.as_ref().map(|data| data.sample.total);
    matches!(subject.info.report.origin, Origin::Rows { rows, incomplete_rows, .. }
        if total == Some(rows) || total == Some(rows + incomplete_rows))
}

fn missing_weights(subject: &Subject<'_>, data: &Data) -> Option<String> {
    let Origin::Rows { rows, effective_rows, .. } = subject.info.report.origin else { return None };
    let text = "The model was fitted with weights, but these rows count equally, so the two need \
        not agree. Name the column of weights to compare like with like.";
    (!data.is_weighted && rows as f64 - effective_rows >= 0.5).then(|| text.into())
}

fn unseen_labels(subject: &Subject<'_>, data: &Data) -> Option<String> {
    let records = &data.sample.records;
    let mut strange = records.iter().filter_map(|record| record.unseen.first());
    let (column, label) = strange.next()?;
    Some(format!(
        "Labels that the model does not have, such as “{}” in {}, are in {} of {} and lower the \
         log density.",
        text::name(label),
        subject.name(*column),
        count(1 + strange.count() as u64),
        counted(records.len(), "row"),
    ))
}

/// A sentence for each reason that columns were passed over.
fn set_aside(columns: &[SetAside]) -> Vec<String> {
    let mut names = BTreeMap::<String, Vec<String>>::new();
    for column in columns {
        names.entry(column.reason.to_string()).or_default().push(text::name(&column.name));
    }
    let sentence = |(reason, names): (String, Vec<String>)| {
        format!("Not modelled: {} ({reason}).", names.join(", "))
    };
    names.into_iter().map(sentence).collect()
}

fn sentence(message: &str) -> String {
    let message = text::plain(message);
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

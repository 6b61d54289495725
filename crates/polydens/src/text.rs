//! Pieces of the summaries that are written for a person.

use std::fmt;

use crate::SetAside;

pub(crate) fn describe_rows(rows: u64, with_gaps: u64, effective: f64, incomplete: u64) -> String {
    let mut text = rows.to_string();
    if with_gaps > 0 {
        text += &format!(" ({with_gaps} with gaps)");
    }
    if (effective - rows as f64).abs() >= 0.5 {
        text += &format!(", worth {effective:.0} after weighting");
    }
    if incomplete > 0 {
        text += &format!("; {incomplete} more had gaps and were left out");
    }
    text
}

/// As in `1 row` and `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `x` to this many significant digits.
pub(crate) fn rounded(x: f64, digits: usize) -> String {
    let short: f64 = format!("{x:.*e}", digits - 1).parse().unwrap_or(x);
    format!("{short:?}").trim_end_matches(".0").to_owned()
}

/// Text from a file, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Aligned columns, under the `heading` unless that is empty.
pub(crate) fn write_table(
    f: &mut fmt::Formatter<'_>,
    heading: &[&str],
    lines: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let heading = (!heading.is_empty()).then(|| heading.iter().map(|&name| name.into()).collect());
    let lines: Vec<Vec<String>> = heading.into_iter().chain(lines).collect();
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

/// What was set aside or looks like a slip, below a summary.
pub(crate) fn write_notes(
    f: &mut fmt::Formatter<'_>,
    set_aside: &[SetAside],
    warnings: &[String],
) -> fmt::Result {
    if !set_aside.is_empty() || !warnings.is_empty() {
        writeln!(f)?;
    }
    set_aside.iter().try_for_each(|column| writeln!(f, "set aside: {column}"))?;
    warnings.iter().try_for_each(|warning| writeln!(f, "warning: {}", printable(warning)))
}

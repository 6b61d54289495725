//! The file of `fit --moments`: on each row, a power for every column and the moment's `value`.

use anyhow::{Context, Result};
use polydens::KnownMoments;

use crate::input::Input;
use crate::table::{Reading, Rows};

const VALUE: &str = "value";

pub fn read(input: &Input, reading: &Reading) -> Result<KnownMoments> {
    parse(input.rows(reading)?).context(input.clone())
}

fn parse(mut rows: Rows) -> Result<KnownMoments> {
    rows.layout_mut().match_spellings(&[VALUE.into()]);
    let value_position = rows.layout().position(VALUE)?;
    let names = rows.layout().names().map(String::from).enumerate();
    let variables: Vec<_> =
        names.filter(|(position, name)| *position != value_position && !name.is_empty()).collect();

    let mut moments = Vec::new();
    while rows.advance()? {
        if rows.current().is_empty_from(0) {
            continue;
        }
        let power = |(position, name): &(usize, String)| {
            let (place, text) = (rows.current().place(), rows.plain_text(*position));
            whole_number(&text).with_context(|| {
                format!("{place}, column {name:?}: {text:?} is not a power such as 0, 1 or 2")
            })
        };
        let powers = variables.iter().map(power).collect::<Result<Vec<usize>>>()?;
        // The value stays text, because the library reads `3/8` and `0.1` exactly.
        moments.push((powers, rows.plain_text(value_position)));
    }
    Ok(KnownMoments::parse(variables.into_iter().map(|(_, name)| name).collect(), moments)?)
}

/// Reads `2`, and also the `2.0` or `2e0` of a program that has only floats.
fn whole_number(text: &str) -> Option<usize> {
    let number: f64 = text.parse().ok()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

//! A posterior's terms, written for a person.

use polydens_bayes::Part;
use polydens_dist::mixture::{Factor, Labels};

use crate::Meaning;

/// As in `P2(x) P1(y)`, from its degree in each column.
pub(super) fn of_series_term(degrees: &[usize], names: &[String]) -> String {
    let factors = degrees.iter().zip(names).filter(|&(&degree, _)| degree > 0);
    factors.map(|(&degree, name)| polynomial(degree, name)).collect::<Vec<_>>().join(" ")
}

/// As in `location: P2(x) sex=male`.
pub(super) fn of_link_term(
    part: Part,
    factors: &[Factor],
    response: usize,
    names: &[String],
    meanings: &[Meaning],
) -> String {
    let factor =
        |&Factor { column, degree }: &Factor| match (meanings[column].labels(), &names[column]) {
            (Some(labels), name)
                if degree + 1 == Labels::MAX_CLASSES && labels.len() > degree + 1 =>
            {
                format!("{name}=(a rare label)")
            }
            (Some(labels), name) => format!("{name}={}", labels[degree]),
            (None, name) if degree == 0 => name.clone(),
            (None, name) => polynomial(degree, name),
        };
    let (title, own) = match part {
        Part::Location => ("location", None),
        Part::LogScale => ("log-scale", None),
        Part::Series(degree) => ("series", Some(polynomial(degree, &names[response]))),
    };
    let product = own.into_iter().chain(factors.iter().map(factor)).collect::<Vec<_>>().join(" ");
    format!("{title}: {}", if product.is_empty() { "1" } else { &product })
}

fn polynomial(degree: usize, name: &str) -> String {
    format!("P{degree}({name})")
}

//! A column's name, meaning and reference, as both formats store them.

use polydens_basis::{Axis, Law, Warp};
use serde::{Deserialize, Serialize};

use super::{Damage, read_ends, write_ends};
use crate::error::check_distinct;
use crate::table::labels::Codes;
use crate::{Meaning, limits};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Column {
    name: String,
    #[serde(default)]
    meaning: Meaning,
    /// A mixture's columns have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reference: Option<Reference>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "family", rename_all = "snake_case", deny_unknown_fields)]
enum Reference {
    Uniform {
        low: f64,
        high: f64,
    },
    Beta {
        p: f64,
        q: f64,
        low: f64,
        high: f64,
    },
    Gamma {
        shape: f64,
        scale: f64,
        origin: f64,
    },
    Normal {
        mean: f64,
        sd: f64,
    },
    Warped {
        centre: f64,
        width: f64,
        location: f64,
        spread: f64,
        low: Option<f64>,
        high: Option<f64>,
    },
}

pub(super) fn write(names: &[String], meanings: &[Meaning], axes: &[Axis]) -> Vec<Column> {
    let reference = |axis: &Axis| match axis.law() {
        Law::Uniform { low, high } => Reference::Uniform { low, high },
        Law::Beta { p, q, low, high } => Reference::Beta { p, q, low, high },
        Law::Gamma { shape, scale, origin } => Reference::Gamma { shape, scale, origin },
        Law::Normal { mean, sd } => Reference::Normal { mean, sd },
        Law::Warped { warp: Warp { centre, width, location, spread }, low, high } => {
            let (low, high) = write_ends((low, high));
            Reference::Warped { centre, width, location, spread, low, high }
        }
    };
    let column = |(j, name): (usize, &String)| Column {
        name: name.clone(),
        meaning: meanings[j].clone(),
        reference: axes.get(j).map(reference),
    };
    names.iter().enumerate().map(column).collect()
}

/// The columns of a file, checked.
pub(super) struct Columns {
    pub names: Vec<String>,
    pub meanings: Vec<Meaning>,
    pub axes: Vec<Axis>,
}

pub(super) fn read(columns: Vec<Column>) -> Result<Columns, Damage> {
    columns.iter().try_for_each(check_labels)?;
    let meanings = columns.iter().map(|column| column.meaning.clone()).collect();
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    check_distinct(&names)?;
    let read = |(name, reference): (String, Reference)| {
        let law = match reference {
            Reference::Uniform { low, high } => Law::Uniform { low, high },
            Reference::Beta { p, q, low, high } => Law::Beta { p, q, low, high },
            Reference::Gamma { shape, scale, origin } => Law::Gamma { shape, scale, origin },
            Reference::Normal { mean, sd } => Law::Normal { mean, sd },
            Reference::Warped { centre, width, location, spread, low, high } => {
                let (low, high) = read_ends((low, high));
                Law::Warped { warp: Warp { centre, width, location, spread }, low, high }
            }
        };
        Axis::new(law).map_err(|cause| format!("column {name:?}: {cause}"))
    };
    let referenced =
        columns.into_iter().filter_map(|column| Some((column.name, column.reference?)));
    Ok(Columns { names, meanings, axes: referenced.map(read).collect::<Result<_, _>>()? })
}

fn check_labels(Column { name, meaning, reference }: &Column) -> Result<(), Damage> {
    let Some(labels) = meaning.labels() else { return Ok(()) };
    let is_sound = reference.is_none()
        && (1..=limits::LABELS).contains(&labels.len())
        && Codes::new(labels).distinct() == labels.len();
    if is_sound {
        Ok(())
    } else {
        let limit = limits::LABELS;
        Err(format!("column {name:?} needs from 1 to {limit} different labels, and no reference")
            .into())
    }
}

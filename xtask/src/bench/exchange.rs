//! Handing tables to a peer's script, which reads them with `exchange.py`.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use polydens::{Column, Table};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::python;

/// What `script` answers, given a file of the named `tables` and then any `counts`.
pub fn ask<T: DeserializeOwned>(
    script: &str,
    tables: &[(&str, &Table<'_>)],
    counts: &[usize],
) -> Result<T> {
    let tables: BTreeMap<_, Vec<_>> =
        tables.iter().map(|(name, table)| (name, table.iter().map(to_json).collect())).collect();
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, serde_json::to_vec(&tables)?)?;
    let counts = counts.iter().map(usize::to_string);
    python::run(script, [file.path().display().to_string()].into_iter().chain(counts))
}

/// A gap of either kind becomes null.
fn to_json((name, column): (&str, &Column<'_>)) -> Value {
    if column.meaning().labels().is_some() {
        let cells: Vec<_> = (0..column.values().len()).map(|row| column.text(row)).collect();
        json!({ "name": name, "kind": "labels", "cells": cells })
    } else {
        json!({ "name": name, "kind": "numbers", "cells": column.values() })
    }
}

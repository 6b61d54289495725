//! A folder of tables, each split into `NAME.train.csv` and `NAME.test.csv`.

use std::collections::BTreeSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use polydens::{Column, Meaning, Model, Options, Source, Table};

#[derive(clap::Args)]
pub struct Folder {
    /// The folder of NAME.train.csv and NAME.test.csv files for `tables`, `mixed` or `posteriors`
    #[arg(long = "folder", value_name = "FOLDER", requires = "suites")]
    path: Option<PathBuf>,

    /// The tables to use; all in the folder by default
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "path")]
    names: Vec<String>,
}

pub struct Split {
    pub name: String,
    pub train: Table<'static>,
    pub test: Table<'static>,
}

impl Folder {
    /// Hands the tables to `run`, or with no folder says how to give `suite` one.
    pub fn offer(&self, suite: &str, run: impl FnOnce(&[Split]) -> Result<()>) -> Result<()> {
        let Some(folder) = &self.path else {
            println!(
                "\nSkipped `{suite}`, which needs NAME.train.csv and NAME.test.csv files: \
                 `cargo xtask bench {suite} --folder FOLDER [--names A,B]`"
            );
            return Ok(());
        };
        let names = if self.names.is_empty() { names_in(folder)? } else { self.names.clone() };
        run(&names.into_iter().map(|name| Split::read(folder, name)).collect::<Result<Vec<_>>>()?)
    }
}

impl Split {
    fn read(folder: &Path, name: String) -> Result<Self> {
        let part = |part| {
            let path = folder.join(format!("{name}.{part}.csv"));
            read(&path).with_context(|| format!("reading {}", path.display()))
        };
        let (train, test) = (part("train")?, part("test")?);
        ensure!(train.candidates() == test.candidates(), "the files of {name} differ in columns");
        Ok(Self { name, train, test })
    }

    /// A model of every column, since with fewer its scores would not compare with the peers'.
    pub fn fit(&self, options: &Options) -> Result<Model> {
        let model = polydens::fit(&self.train, options)?;
        ensure!(model.columns() == self.train.candidates(), "polydens set a column aside");
        Ok(model)
    }
}

/// `measure` of each table in turn.
pub fn measure_each<T>(splits: &[Split], measure: impl Fn(&Split) -> Result<T>) -> Result<Vec<T>> {
    let announced = |split: &Split| {
        eprintln!("measuring {}", split.name);
        measure(split).with_context(|| format!("measuring {}", split.name))
    };
    splits.iter().map(announced).collect()
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(folder).with_context(|| format!("listing {}", folder.display()))? {
        let file = entry?.file_name();
        names.extend(file.to_string_lossy().strip_suffix(".train.csv").map(String::from));
    }
    ensure!(!names.is_empty(), "{} holds no NAME.train.csv", folder.display());
    Ok(names.into_iter().collect())
}

/// The whole file in memory, so that no time includes reading it.
fn read(path: &Path) -> Result<Table<'static>> {
    let source = polydens_cli::open_table(path)?;
    let names = source.candidates();
    let mut pieces = vec![Vec::new(); names.len()];
    source.scan(&names, &mut |batch| {
        for (pieces, (_, column)) in pieces.iter_mut().zip(batch.iter()) {
            pieces.push(Column::new(column.values().to_vec(), column.meaning().clone())?);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let columns = pieces.iter().map(|pieces| join(pieces)).collect::<Result<Vec<_>>>()?;
    Ok(Table::new(names.into_iter().zip(columns))?)
}

fn join(pieces: &[Column<'_>]) -> Result<Column<'static>> {
    let meaning = pieces.first().context("there are no rows")?.meaning();
    if let Meaning::Labels(_) = meaning {
        // Each batch has its own codes.
        let texts =
            pieces.iter().flat_map(|piece| (0..piece.values().len()).map(|row| piece.text(row)));
        return Ok(Column::labels(texts));
    }
    let values: Vec<f64> = pieces.iter().flat_map(Column::values).copied().collect();
    Ok(Column::new(values, meaning.clone())?)
}

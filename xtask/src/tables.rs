//! `cargo xtask tables`: the reference tables in `docs/tables`, each proved before it is written.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use polydens_exact::{Measure, Normalisation, Table};

use crate::python;

const DEGREE: usize = 64;
const FAMILIES: [&str; 8] = [
    "legendre",
    "chebyshev-t",
    "chebyshev-u",
    "gegenbauer:3/2",
    "jacobi:1/2,7/3",
    "laguerre",
    "hermite",
    "hermite-e",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing, and fail if the committed tables are stale
    #[arg(long)]
    check: bool,

    /// Also compare the tables with SymPy's polynomials
    #[arg(long)]
    sympy: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = crate::root().join("docs/tables");
    if !arguments.check {
        write(&folder, DEGREE)?;
    }
    check(&folder, DEGREE)?;
    println!("{} tables to degree {DEGREE} are proved and current", FAMILIES.len());
    if arguments.sympy {
        let rows: usize = python::run("sympy_tables.py", FAMILIES.map(|name| path(&folder, name)))?;
        println!("SymPy agrees with all {rows} rows");
    }
    Ok(())
}

fn write(folder: &Path, degree: usize) -> Result<()> {
    fs::create_dir_all(folder)?;
    for family in FAMILIES {
        let table = table(family, degree)?;
        table.prove()?;
        fs::write(path(folder, family), table.to_json())?;
    }
    Ok(())
}

fn check(folder: &Path, degree: usize) -> Result<()> {
    let mut others: BTreeSet<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    for family in FAMILIES {
        let (path, table) = (path(folder, family), table(family, degree)?);
        let committed = fs::read_to_string(&path).unwrap_or_default();
        // By lines, since git may have changed their ends.
        let is_current = committed.lines().eq(table.to_json().lines());
        ensure!(is_current, "{} is stale; run `cargo xtask tables`", path.display());
        ensure!(Table::from_json(&committed)? == table, "{} reads back wrongly", path.display());
        others.remove(&path);
    }
    ensure!(others.is_empty(), "nothing generates {others:?}");
    Ok(())
}

fn table(family: &str, degree: usize) -> Result<Table> {
    Ok(Table::new(Measure::family(family.parse()?)?.basis(Normalisation::Textbook, degree)?))
}

fn path(folder: &Path, family: &str) -> PathBuf {
    let name = family.split_once(':').map_or(family, |(name, _)| name);
    folder.join(name).with_extension("json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_of_the_tables_is_stable() {
        insta::assert_snapshot!(
            FAMILIES.map(|family| table(family, 2).unwrap().to_json()).concat()
        );
    }

    #[test]
    fn a_changed_missing_or_extra_table_fails_the_check() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, hermite) = (folder.path(), folder.path().join("hermite.json"));
        let complaint = || check(folder, 3).unwrap_err().to_string();
        write(folder, 3).unwrap();
        check(folder, 3).unwrap();

        fs::copy(&hermite, folder.join("extra.json")).unwrap();
        assert!(complaint().contains("extra.json"));
        fs::write(&hermite, fs::read_to_string(&hermite).unwrap().replace("-3", "-5")).unwrap();
        assert!(complaint().contains("hermite.json is stale"));
        fs::remove_file(&hermite).unwrap();
        assert!(complaint().contains("hermite.json is stale"));
    }
}

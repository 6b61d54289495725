//! The rows, files and models that the operations work on.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use polydens::{Method, Model, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use tempfile::TempDir;

use super::catalogue::{Operation, options};

/// The models are fitted to the last so many rows, which no query sees.
const TRAINING_ROWS: usize = 20_000;
const GAP_SHARE: f64 = 0.1;

/// A folder with one table of so many columns, whole and with holes.
pub struct Workbench {
    folder: TempDir,
    whole: Vec<Vec<f64>>,
    holes: Vec<Vec<f64>>,
}

/// The first rows of the table, and any model that an operation names.
pub struct Case<'a> {
    bench: &'a Workbench,
    pub rows: Table<'a>,
    model: Option<Model>,
    file: String,
}

impl Workbench {
    pub fn new(columns: usize, rows: usize) -> Result<Self> {
        let mut rng = ChaCha8Rng::seed_from_u64(columns as u64);
        let whole = generate(columns, rows.max(TRAINING_ROWS) + TRAINING_ROWS, &mut rng);
        let mut holes = whole.clone();
        let cells = holes.iter_mut().flatten();
        cells.filter(|_| rng.random_bool(GAP_SHARE)).for_each(|cell| *cell = f64::NAN);
        holes[0][0] = f64::NAN;
        let bench = Self { folder: TempDir::new()?, whole, holes };
        for (name, columns) in [("whole.bin", &bench.whole), ("holes.bin", &bench.holes)] {
            let bytes: Vec<u8> = columns.iter().flatten().flat_map(|x| x.to_le_bytes()).collect();
            fs::write(bench.folder().join(name), bytes)?;
        }
        Ok(bench)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn columns(&self) -> usize {
        self.whole.len()
    }

    /// Makes the files that the `operation` reads at so many `rows`, unless they are there.
    pub fn case(&self, operation: &Operation, rows: usize) -> Result<Case<'_>> {
        let has_holes = operation.call.contains("HOLES");
        let (columns, kind) =
            if has_holes { (&self.holes, "holes") } else { (&self.whole, "whole") };
        let (rows, file) = (table(columns, |all| &all[..rows])?, format!("{kind}-{rows}.csv"));
        if !self.folder().join(&file).exists() {
            write_csv(&rows, &self.folder().join(&file))?;
        }
        let name = operation.call.split(' ').find(|word| word.ends_with(".json"));
        Ok(Case { bench: self, rows, model: name.map(|name| self.model(name)).transpose()?, file })
    }

    fn model(&self, name: &str) -> Result<Model> {
        let path = self.folder().join(name);
        if !path.exists() {
            let method = if name == "moments.json" { Method::Moments } else { Method::Auto };
            let training = table(&self.whole, |all| &all[all.len() - TRAINING_ROWS..])?;
            polydens::fit(&training, &options(method, name == "response.json"))?.save(&path)?;
        }
        Ok(Model::load(path)?)
    }
}

impl Case<'_> {
    pub fn model(&self) -> Result<&Model> {
        self.model.as_ref().context("the operation names no model")
    }

    /// The size of the rows in memory, and of the model's file.
    pub fn bytes(&self) -> usize {
        let model = self.model.as_ref().map_or(0, |model| model.to_json().len());
        model + self.rows.len() * self.bench.columns() * size_of::<f64>()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.bench.folder().join(name)
    }

    /// The words of an operation's `call`, with the blanks filled in.
    pub fn arguments(&self, call: &str) -> Vec<String> {
        let word = |word: &str| match word {
            "ROWS" | "HOLES" => self.file.clone(),
            "COUNT" => self.rows.len().to_string(),
            "REST" => self.rows.iter().skip(1).map(|(name, _)| name).collect::<Vec<_>>().join(","),
            _ => word.to_owned(),
        };
        call.split(' ').map(word).collect()
    }
}

/// Rows from three groups. Each column leans on two shared factors, one of them by a curve, and is
/// then left alone, skewed or given heavy tails. Values have seven decimals, as in a file.
fn generate(columns: usize, rows: usize, rng: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
    let mut normals =
        |count: usize| -> Vec<f64> { (0..count).map(|_| rng.sample(StandardNormal)).collect() };
    let [groups, first, second] = [(); 3].map(|()| normals(rows));
    let column = |j: usize| {
        let (shape, noise) = (normals(5), normals(rows));
        let value = |row: usize| {
            let group = usize::from(groups[row] > -0.5) + usize::from(groups[row] > 0.8);
            let pull = shape[3] * first[row] + shape[4] * (1.5 * second[row]).sin();
            let z = 0.8 * shape[group] + 0.5 * pull + 0.4 * noise[row];
            let value = [z, (0.6 * z).exp(), (0.8 * z).sinh()][(j + 1) % 3];
            (value * 1e7).round() / 1e7
        };
        (0..rows).map(value).collect()
    };
    (0..columns).map(column).collect()
}

fn table<'a>(columns: &'a [Vec<f64>], rows: impl Fn(&'a [f64]) -> &'a [f64]) -> Result<Table<'a>> {
    Ok(Table::new(columns.iter().enumerate().map(|(j, all)| (format!("c{j}"), rows(all))))?)
}

fn write_csv(table: &Table<'_>, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let (names, columns): (Vec<_>, Vec<_>) = table.columns().unzip();
    writeln!(file, "{}", names.join(","))?;
    for row in 0..table.len() {
        let cells: Vec<_> = columns.iter().map(|column| column[row].to_string()).collect();
        writeln!(file, "{}", cells.join(","))?;
    }
    Ok(file.flush()?)
}

//! Seeded tables, and short ways to write options.

use std::path::{Path, PathBuf};

use polydens::{Column, Effort, Meaning, Model, Options, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, Distribution, Gamma, StandardNormal};

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn draw(law: impl Distribution<f64>, rows: usize, seed: u64) -> Vec<f64> {
    rng(seed).sample_iter(law).take(rows).collect()
}

/// Three dependent columns: `share` in (0, 1), `size` above 0, and `score` anywhere.
pub fn shops(rows: usize) -> Table<'static> {
    let share = draw(Beta::new(2.0, 4.0).unwrap(), rows, 1);
    let (base, noise) =
        (draw(Gamma::new(5.0, 1.0).unwrap(), rows, 2), draw(StandardNormal, rows, 3));
    let size = (0..rows).map(|row| base[row] * (1.0 + share[row])).collect();
    let score = (0..rows).map(|row| noise[row] + 4.0 * share[row] - 2.0).collect();
    Table::new([("share", share), ("size", size), ("score", score)]).unwrap()
}

/// A fit to [`shops`] with one column bounded, one half bounded and one not.
pub fn shop_model(signed: bool) -> Model {
    let options = Options { signed, ..options(&[("share", "0:1"), ("size", "0:")], &[]) };
    polydens::fit(&shops(2000), &options).unwrap()
}

/// A `size` that depends on the `breed`, a count of `legs`, and the day on which each was `born`.
pub fn animals(rows: usize, seed: u64) -> Table<'static> {
    let noise = draw(StandardNormal, 3 * rows, seed);
    let is_large = |row: usize| noise[row] > 0.5;
    let breed: Vec<_> =
        (0..rows).map(|row| if is_large(row) { "large" } else { "small" }).collect();
    let size = |row| noise[rows + row] + if is_large(row) { 18.0 } else { 10.0 };
    let day = |row: usize| (18_000.0 + 90.0 * noise[2 * rows + row]).round();
    Table::new([
        ("breed", Column::from(breed)),
        ("size", (0..rows).map(size).collect::<Vec<_>>().into()),
        ("legs", (0..rows).map(|row| (row % 5) as f64).collect::<Vec<_>>().into()),
        ("born", Column::new((0..rows).map(day).collect::<Vec<_>>(), Meaning::Date).unwrap()),
    ])
    .unwrap()
}

/// Four columns that share one factor, and have a correlation of 0.8.
pub fn related(rows: usize, seed: u64) -> Table<'static> {
    let factor = draw(StandardNormal, rows, 100 + seed);
    let column = |j: u64| {
        let noise = draw(StandardNormal, rows, 1000 + 4 * seed + j);
        (format!("x{j}"), factor.iter().zip(noise).map(|(f, e)| f + 0.5 * e).collect::<Vec<_>>())
    };
    Table::new((0..4).map(column)).unwrap()
}

/// A file that version 1 of the formats wrote. These are never regenerated.
pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

pub fn column(values: &[f64]) -> Table<'_> {
    Table::new([("x", values)]).unwrap()
}

/// Options with these bounds and references, each as `(column, text)`.
pub fn options(bounds: &[(&str, &str)], references: &[(&str, &str)]) -> Options {
    Options {
        bounds: bounds.iter().map(|&(name, text)| (name.into(), text.parse().unwrap())).collect(),
        references: references
            .iter()
            .map(|&(name, text)| (name.into(), text.parse().unwrap()))
            .collect(),
        ..by_moments()
    }
}

/// The table with each cell replaced by `change(column, row, value)`.
pub fn map(table: &Table<'_>, change: impl Fn(&str, usize, f64) -> f64) -> Table<'static> {
    Table::new(table.columns().map(|(name, values)| {
        let changed = values.iter().enumerate().map(|(row, &value)| change(name, row, value));
        (name, changed.collect::<Vec<_>>())
    }))
    .unwrap()
}

pub fn take(table: &Table<'_>, rows: impl Iterator<Item = usize> + Clone) -> Table<'static> {
    let taken = |values: &[f64]| rows.clone().map(|row| values[row]).collect::<Vec<_>>();
    Table::new(table.columns().map(|(name, values)| (name, taken(values)))).unwrap()
}

/// The table with a column of weights named `w`.
pub fn weighted(table: &Table<'_>, weight: impl Fn(usize) -> f64) -> Table<'static> {
    let columns = table.columns().map(|(name, values)| (name, values.to_vec()));
    Table::new(columns.chain([("w", (0..table.len()).map(weight).collect())])).unwrap()
}

pub fn by_weight(options: Options) -> Options {
    Options { weights: Some("w".into()), ..options }
}

pub fn by_moments() -> Options {
    Options { method: Some(polydens::Method::Moments), ..Options::default() }
}

pub fn quick() -> Options {
    Options { effort: Some(Effort::Quick), ..Options::default() }
}

pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

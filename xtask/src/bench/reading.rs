//! Reading a CSV file into columns, beside pandas' `read_csv`. Both use one thread.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use polydens::{Meaning, Source};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::python;

const ROWS: usize = 500_000;
const RUNS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Cells {
    Floats,
    Rounded,
    Counts,
    Labels,
    Dates,
    /// Rounded numbers, of which a tenth are `NA`.
    Gappy,
}

impl Cells {
    fn draw(self, rng: &mut ChaCha8Rng) -> String {
        const LABELS: [&str; 5] = ["Adelie", "Chinstrap", "Gentoo", "King", "\"Little, blue\""];
        let x: f64 = rng.random();
        match self {
            Self::Floats => (100.0 * x).to_string(),
            Self::Gappy if x < 0.1 => "NA".into(),
            Self::Rounded | Self::Gappy => format!("{:.2}", 100.0 * x),
            Self::Counts => format!("{:.0}", 5000.0 * x),
            Self::Labels => LABELS[rng.random_range(0..LABELS.len())].into(),
            Self::Dates => Meaning::Date.show(18_000.0 + 2000.0 * x).to_string(),
        }
    }
}

pub fn run() -> Result<()> {
    use Cells::{Counts, Dates, Floats, Gappy, Labels, Rounded};
    println!("| table of {ROWS} rows | MB | polydens CPU ms | pandas CPU ms (ratio) |");
    println!("|---|---|---|---|");
    compare("8 columns of full floats", &[Floats; 8])?;
    compare("8 columns of short numbers", &[Rounded, Counts].repeat(4))?;
    compare("numbers, labels and gaps", &[Labels, Rounded, Gappy, Counts].repeat(2))?;
    compare("the same with dates", &[Labels, Rounded, Gappy, Dates].repeat(2))
}

fn compare(name: &str, columns: &[Cells]) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    write(file.as_file(), columns)?;
    let dates = (0..columns.len()).filter(|&j| columns[j] == Cells::Dates).map(|j| format!("c{j}"));
    let peer: f64 =
        python::run("read_csv.py", [file.path().display().to_string()].into_iter().chain(dates))?;
    let own = (0..RUNS)
        .try_fold(f64::INFINITY, |least, _| read(file.path()).map(|time| least.min(time)))?;
    let megabytes = fs::metadata(&file)?.len() as f64 / 1e6;
    println!(
        "| {name} | {megabytes:.0} | {:.0} | {:.0} ({:.1}×) |",
        1e3 * own,
        1e3 * peer,
        peer / own
    );
    Ok(())
}

fn write(file: &File, columns: &[Cells]) -> Result<()> {
    let (mut file, mut rng) = (BufWriter::new(file), ChaCha8Rng::seed_from_u64(0));
    let names: Vec<_> = (0..columns.len()).map(|j| format!("c{j}")).collect();
    writeln!(file, "{}", names.join(","))?;
    for _ in 0..ROWS {
        let cells: Vec<_> = columns.iter().map(|cells| cells.draw(&mut rng)).collect();
        writeln!(file, "{}", cells.join(","))?;
    }
    Ok(file.flush()?)
}

/// The CPU seconds that it takes to detect the file's form and read all its columns.
fn read(path: &Path) -> Result<f64> {
    let (start, mut rows) = (ProcessTime::now(), 0);
    let table = polydens_cli::open_table(path)?;
    table.scan(&table.candidates(), &mut |batch| {
        rows += batch.len();
        Ok(ControlFlow::Continue(()))
    })?;
    ensure!(rows == ROWS, "{rows} rows were read");
    Ok(start.elapsed().as_secs_f64())
}

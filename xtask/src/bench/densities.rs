//! Fitting a million rows and then scoring each, beside a binned kernel estimate.

use std::fs;

use anyhow::Result;
use polydens::{Method, Options, Table};
use rayon::ThreadPoolBuilder;
use serde::Deserialize;

use super::timing::fastest;
use super::truths::{TRUTHS, Truth};
use crate::python;

const ROWS: usize = 1_000_000;
/// The kernel estimate's grid points in each column, by number of columns.
const GRIDS: [usize; 3] = [1024, 256, 64];

#[derive(Deserialize)]
struct Peer {
    /// Seconds with the usual interpolators, and with one that exploits the even grid.
    usual: f64,
    tuned: f64,
    error: f64,
}

pub fn run() -> Result<()> {
    println!(
        "| columns | density | polydens ms | FFTKDE ms (ratio) | tuned FFTKDE ms (ratio) | two threads | FFTKDE error | polydens error |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (columns, grid) in (1..).zip(GRIDS) {
        TRUTHS
            .iter()
            .filter(|truth| truth.suits(columns))
            .try_for_each(|truth| compare(truth, columns, grid))?;
    }
    Ok(())
}

fn compare(truth: &Truth, columns: usize, grid: usize) -> Result<()> {
    let drawn = truth.draw(columns, ROWS);
    let exact: Vec<f64> =
        (0..ROWS).map(|row| truth.pdf(drawn.iter().map(|column| column[row]))).collect();

    let file = tempfile::NamedTempFile::new()?;
    fs::write(
        &file,
        drawn.iter().flatten().chain(&exact).flat_map(|x| x.to_le_bytes()).collect::<Vec<u8>>(),
    )?;
    let peer: Peer = python::run(
        "fftkde.py",
        [file.path().display().to_string(), columns.to_string(), grid.to_string()],
    )?;

    let table = Table::new(
        drawn.iter().enumerate().map(|(j, column)| (format!("x{j}"), column.as_slice())),
    )?;
    let options = Options { method: Some(Method::Moments), ..Options::default() };
    let fit_and_score = || polydens::fit(&table, &options)?.log_pdf(&table);
    let squared_miss = |(log, exact): (&f64, &f64)| (log.exp() - exact).powi(2);
    let misses: f64 = fit_and_score()?.iter().zip(&exact).map(squared_miss).sum();
    let error = (misses / exact.iter().map(|f| f * f).sum::<f64>()).sqrt();
    let on = |threads| -> Result<f64> {
        Ok(ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?
            .install(|| fastest(7, fit_and_score)))
    };
    let (one, two) = (on(1)?, on(2)?);
    println!(
        "| {columns} | {} | {:.1} | {:.0} ({:.1}×) | {:.0} ({:.1}×) | {:.2}× | {:.2}% | {:.2}% |",
        truth.name,
        1e3 * one,
        1e3 * peer.usual,
        peer.usual / one,
        1e3 * peer.tuned,
        peer.tuned / one,
        one / two,
        100.0 * peer.error,
        100.0 * error
    );
    Ok(())
}

//! `cargo xtask study`: the moment paper's examples and simulation, written into their docs page.

mod dirichlet;
mod grid;
mod kernel;
mod methods;
mod orders;
pub mod page;
mod sampling;
mod truths;

use anyhow::Result;

use self::page::Page;

pub fn run() -> Result<()> {
    let mut page = Page::open(crate::root().join("docs/moment-paper.md"))?;
    dirichlet::study(&mut page)?;
    orders::study(&mut page)?;
    sampling::study(&mut page)?;
    methods::study(&mut page)?;
    page.save()
}

/// The mean and standard deviation of `values`.
fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0)).sqrt())
}

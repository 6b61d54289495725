//! `cargo xtask study`: the papers' examples and simulations, written into their docs pages.

mod bands;
mod conditional;
mod dirichlet;
mod grid;
mod kernel;
mod methods;
mod orders;
mod sampling;
mod statistics;
mod truths;

use anyhow::Result;

use crate::page::Page;

#[derive(clap::Args)]
pub struct Arguments {
    /// The studies to run; all of them by default
    studies: Vec<Study>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Study {
    /// The moment paper's examples and simulation
    Moments,
    /// The Bayesian paper's table and plots, and Geweke's test of the sampler
    Bayes,
    /// How often credible bands hold the true density
    Bands,
}

pub fn run(Arguments { studies }: &Arguments) -> Result<()> {
    let studies =
        if studies.is_empty() { clap::ValueEnum::value_variants() } else { studies.as_slice() };
    studies.iter().try_for_each(|study| match study {
        Study::Moments => rewrite("moment-paper.md", moments),
        Study::Bayes => rewrite("bayes-paper.md", conditional::study),
        Study::Bands => rewrite("bayes.md", bands::study),
    })
}

fn rewrite(name: &str, study: fn(&mut Page) -> Result<()>) -> Result<()> {
    let mut page = Page::open(crate::root().join("docs").join(name))?;
    study(&mut page)?;
    page.save()
}

fn moments(page: &mut Page) -> Result<()> {
    dirichlet::study(page)?;
    orders::study(page)?;
    sampling::study(page)?;
    methods::study(page)
}

//! Effective draws per CPU second from the Bayesian paper's model of degree 10, beside nutpie.

use std::fs;

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use polydens_basis::{Axis, Degree, IndexSet, Law};
use polydens_bayes::{SeriesModel, Settings, Spread};
use rayon::ThreadPoolBuilder;
use serde::Deserialize;
use serde_json::json;

use crate::{python, sine};

const ROWS: usize = 1000;
const ORDER: usize = 10;
const SAMPLES: u64 = 5;
const SETTINGS: Settings = Settings { chains: 4, warmup: 300, draws: Some(1000), seed: 0 };

#[derive(Deserialize)]
struct Peer {
    /// What ArviZ makes of our draws.
    ours: Figures,
    runs: Vec<PeerRun>,
}

#[derive(Deserialize)]
struct PeerRun {
    name: String,
    seconds: f64,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Deserialize)]
struct Figures {
    r_hat: f64,
    bulk_size: f64,
    tail_size: f64,
}

pub fn run() -> Result<()> {
    println!(
        "| sample | polydens | its R-hat | nutpie | its R-hat | nutpie's best settings | ratio |"
    );
    println!("|---|---|---|---|---|---|---|");
    (0..SAMPLES).try_for_each(compare)
}

fn compare(seed: u64) -> Result<()> {
    let [x, y] = sine::draw(ROWS, seed);
    let axes = vec![Axis::new(Law::Uniform { low: -1.0, high: 1.0 })?; 2];
    let model =
        SeriesModel::new(axes, 1, IndexSet::new(Degree::Total, &[ORDER; 2])?, Spread::Unit, None)?;
    let (pool, start) = (ThreadPoolBuilder::new().num_threads(1).build()?, ProcessTime::now());
    let posterior = model.posterior(&[&x, &y], &[1.0; ROWS])?;
    let run = pool.install(|| posterior.sample(&SETTINGS, &|_, _| ()))?;
    let (seconds, own) = (start.elapsed().as_secs_f64(), run.convergence);

    let draws: Vec<Vec<_>> = run
        .chains
        .iter()
        .map(|chain| chain.iter().map(|draw| &draw.coefficients).collect())
        .collect();
    let (terms, mode): (Vec<_>, _) = (model.terms().collect(), posterior.mode()?.coefficients);
    let problem = json!({ "x": x, "y": y, "terms": terms, "mode": mode, "warmup": SETTINGS.warmup, "draws": draws });
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, serde_json::to_vec(&problem)?)?;
    let Peer { ours, runs } = python::run("nutpie_series.py", [file.path()])?;
    let pairs =
        [(own.r_hat, ours.r_hat), (own.bulk_size, ours.bulk_size), (own.tail_size, ours.tail_size)];
    ensure!(
        pairs.iter().all(|(a, b)| (a / b - 1.0).abs() < 1e-4),
        "our diagnostics are not ArviZ's: {pairs:?}"
    );

    let (rate, speed) =
        (own.bulk_size / seconds, |run: &PeerRun| run.figures.bulk_size / run.seconds);
    if let Some(best) = runs.iter().max_by(|a, b| speed(a).total_cmp(&speed(b))) {
        let (theirs, PeerRun { name, figures, .. }) = (speed(best), best);
        println!(
            "| {} | {rate:.0} | {:.3} | {theirs:.0} | {:.3} | {name} | {:.1} |",
            seed + 1,
            own.r_hat,
            figures.r_hat,
            rate / theirs
        );
    }
    Ok(())
}

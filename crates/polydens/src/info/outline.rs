//! Where a model's columns lie, and which of them move together.

use polydens_dist::Workspace;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::Trend;
use crate::{Meaning, Model, Table};

/// The probabilities of [`ColumnInfo::quantiles`](super::ColumnInfo::quantiles).
const SHOWN: [f64; 3] = [0.05, 0.5, 0.95];
const DRAWS: usize = 4000;
const MOST_TRENDS: usize = 3;
/// A weaker correlation is hard to see in a plot.
const LEAST_CORRELATION: f64 = 0.3;

pub(super) struct Outline {
    pub quantiles: Vec<Vec<f64>>,
    pub trends: Vec<Trend>,
}

impl Outline {
    pub fn of(model: &Model) -> Self {
        let Some(draws) = mixture_draws(model) else {
            let exact = |name| model.query().of([name])?.quantiles(&Table::blank(1), &SHOWN);
            let quantiles = model.columns().iter().map(|name| exact(name).unwrap_or_default());
            return Self { quantiles: quantiles.map(|q| q.concat()).collect(), trends: Vec::new() };
        };
        let trends = trends(model, &draws);
        Self { quantiles: draws.into_iter().zip(model.meanings()).map(quantiles).collect(), trends }
    }
}

/// Integrating out all other columns, for each in turn, would take longer than many fits.
fn mixture_draws(model: &Model) -> Option<Vec<Vec<f64>>> {
    let mut columns = vec![vec![0.0; DRAWS]; model.columns().len()];
    let sampler = model.mixture()?.sampler(&(0..columns.len()).collect::<Vec<_>>(), &[]).ok()?;
    sampler
        .fill(&mut ChaCha8Rng::seed_from_u64(0), &mut columns, &mut Workspace::default())
        .ok()?;
    Some(columns)
}

fn quantiles((mut draws, meaning): (Vec<f64>, &Meaning)) -> Vec<f64> {
    if meaning.labels().is_some() {
        return Vec::new();
    }
    draws.sort_unstable_by(f64::total_cmp);
    SHOWN.map(|p| meaning.snap(draws[(p * DRAWS as f64) as usize])).to_vec()
}

fn trends(model: &Model, draws: &[Vec<f64>]) -> Vec<Trend> {
    let ordered = (0..draws.len()).filter(|&j| model.meanings()[j].labels().is_none());
    let mut columns: Vec<_> =
        ordered.map(|j| (&model.columns()[j], unit_ranks(&draws[j]))).collect();
    let may_lead = |name: &str| model.response().is_none_or(|response| response == name);
    columns.sort_by_key(|(name, _)| !may_lead(name));

    let mut trends = Vec::new();
    for (k, (first, own)) in columns.iter().enumerate().filter(|(_, (name, _))| may_lead(name)) {
        for (second, other) in &columns[k + 1..] {
            let rank_correlation: f64 = own.iter().zip(other).map(|(a, b)| a * b).sum();
            if rank_correlation.abs() >= LEAST_CORRELATION {
                let columns = [first, second].map(|name| name.to_string());
                trends.push(Trend { columns, rank_correlation });
            }
        }
    }
    trends.sort_by(|a, b| b.rank_correlation.abs().total_cmp(&a.rank_correlation.abs()));
    trends.truncate(MOST_TRENDS);
    trends
}

/// Ranks, shared among ties, with mean 0 and length 1; or all 0 if the values are all the same.
fn unit_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for ties in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let above = values.len() - below - ties.len();
        ties.iter().for_each(|&row| ranks[row] = below as f64 - above as f64);
        below += ties.len();
    }
    let length = ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt().max(1.0);
    ranks.into_iter().map(|rank| rank / length).collect()
}

//! The error of the beta and gamma CDFs over the whole range of shapes, against mpmath.

use anyhow::Result;
use polydens_basis::Reference;

use super::{ask, cell, epsilons, worst};
use crate::page::Page;

const SHAPES: [f64; 9] = [0.001, 0.01, 0.3, 1.0, 2.5, 17.0, 130.0, 511.0, 1000.0];
/// Standard deviations from the mean.
const SCORES: [f64; 11] = [-20.0, -8.0, -3.0, -1.0, -0.2, 0.0, 0.2, 1.0, 3.0, 8.0, 30.0];
/// Distances from an end of the support.
const GAPS: [f64; 6] = [f64::EPSILON / 2.0, 1e-9, 1e-3, 4e-3, 0.3, 0.9];

pub fn measure(page: &mut Page) -> Result<()> {
    let (mut gammas, mut betas) = (Vec::new(), Vec::new());
    for p in SHAPES {
        gammas.push((vec![p], Reference::gamma(p)?));
        for q in SHAPES {
            betas.push((vec![p, q], Reference::beta(p, q)?));
        }
    }
    let rows = [row("gamma", &gammas)?, row("beta", &betas)?];
    page.table("cdfs", &["density", "points", "absolute error", "relative error"], &rows)
}

fn row(name: &str, densities: &[(Vec<f64>, Reference)]) -> Result<Vec<String>> {
    let cases: Vec<_> = densities
        .iter()
        .flat_map(|(shapes, reference)| {
            points(reference).map(move |u| (shapes, u, reference.cdf(u)))
        })
        .collect();
    let exact: Vec<f64> = ask("cdfs", cases.iter().map(|&(shapes, u, _)| (shapes, u)))?;
    let error = |size: fn(f64) -> f64| {
        cell(worst(
            cases
                .iter()
                .zip(&exact)
                .map(|(&(.., found), &exact)| epsilons(found, exact, size(exact))),
        ))
    };
    Ok(vec![name.into(), cases.len().to_string(), error(|_| 1.0), error(|exact| exact)])
}

fn points(reference: &Reference) -> impl Iterator<Item = f64> {
    let (pair, (low, high)) = (reference.pearson(), reference.extent());
    let (mean, variance) = (pair.recurrence(0).0, pair.recurrence(1).1);
    let central = SCORES.map(|score| mean + score * variance.sqrt());
    let outer = GAPS.into_iter().flat_map(move |gap| [low + gap, high - gap]);
    outer.chain(central).filter(move |&u| low < u && u < high)
}

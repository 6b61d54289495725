//! The error of Gauss rules, against correctly rounded ones.

use anyhow::Result;
use polydens_basis::{Family, GaussRule};
use rayon::prelude::*;

use super::{FAMILIES, ask, cell, epsilons, exact_measure, name, numbers, worst};
use crate::page::Page;

const COUNTS: [usize; 2] = [100, 400];

pub fn measure(page: &mut Page) -> Result<()> {
    let cases: Vec<_> = FAMILIES.iter().flat_map(|&family| COUNTS.map(|n| (family, n))).collect();
    let peers = ask("rules", cases.iter().map(|&(family, count)| (name(family), count)))?;
    let rows: Vec<_> = cases.into_par_iter().zip(peers).map(row).collect::<Result<_>>()?;
    let heading =
        ["family", "nodes", "polydens nodes", "polydens weights", "scipy nodes", "scipy weights"];
    page.table("rules", &heading, &rows)
}

fn row(((family, count), scipy): ((Family, usize), [Vec<Option<f64>>; 2])) -> Result<Vec<String>> {
    let exact = exact_measure(family)?.gauss_rule(count)?;
    let (ours, [nodes, weights]) = (GaussRule::of_family(family, count)?, scipy.map(numbers));
    let error = |found: &[f64], exact: &[f64]| {
        cell(worst(found.iter().zip(exact).map(|(&found, &exact)| epsilons(found, exact, exact))))
    };
    Ok(vec![
        format!("`{}`", name(family)),
        count.to_string(),
        error(ours.nodes(), &exact.nodes),
        error(ours.weights(), &exact.weights),
        error(&nodes, &exact.nodes),
        error(&weights, &exact.weights),
    ])
}

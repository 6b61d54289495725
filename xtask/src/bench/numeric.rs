//! The default estimator on numeric tables, beside a Gaussian mixture, a flow and a vine copula.

use anyhow::{Result, ensure};
use polydens::{Column, Options, Source, Table};
use serde::Deserialize;

use super::exchange::ask;
use super::folder::{Split, measure_each};
use super::markdown::{print_table, rounded, with_ratio};
use super::timing::{TIMED_ROWS, timed};

const MICROSECONDS: f64 = 1e6;

/// All times are in seconds, and those to score and sample are per row.
struct Comparison {
    joint: Own,
    response: Own,
    mixture: MixtureSearch,
    flow: Option<Flow>,
    vine_sample: f64,
}

struct Own {
    log_density: f64,
    fit: f64,
    score: f64,
    sample: f64,
}

#[derive(Deserialize)]
struct MixtureSearch {
    log_density: f64,
    fit: f64,
    chosen: Mixture,
    largest: Mixture,
}

#[derive(Deserialize)]
struct Mixture {
    components: usize,
    score: f64,
}

#[derive(Deserialize)]
struct Flow {
    log_density: f64,
    fit: f64,
    sample: f64,
}

pub fn run(splits: &[Split]) -> Result<()> {
    let comparisons = measure_each(splits, compare)?;
    println!(
        "\nOne thread each, and no time includes reading or writing files. Times per row are over \
         at least {TIMED_ROWS} rows. A ratio is the peer's time over that of polydens."
    );
    if comparisons.iter().any(|comparison| comparison.flow.is_none()) {
        println!("The flow is left out: it needs torch and zuko in the peers' Python.");
    }
    print_densities((splits, &comparisons));
    print_times((splits, &comparisons));
    Ok(())
}

fn compare(split: &Split) -> Result<Comparison> {
    let Split { train, test, .. } = split;
    for (name, column) in train.iter().chain(test.iter()) {
        let is_whole = column.values().iter().all(|value| value.is_finite());
        ensure!(
            is_whole && column.meaning().labels().is_none(),
            "column {name:?} has labels or gaps, which are for the suite `mixed`"
        );
    }
    let many = repeat(test, TIMED_ROWS.div_ceil(test.len()))?;
    let tables = [("train", train), ("test", test), ("timed", &many)];
    Ok(Comparison {
        joint: measure_own(split, None, &many)?,
        response: measure_own(split, train.candidates().pop(), &many)?,
        mixture: ask("gaussian_mixture.py", &tables, &[])?,
        flow: ask("spline_flow.py", &tables, &[])?,
        vine_sample: ask("vine_copula.py", &tables, &[])?,
    })
}

fn repeat(table: &Table<'_>, times: usize) -> Result<Table<'static>> {
    let columns = table.iter().map(|(name, column)| {
        Ok((name, Column::new(column.values().repeat(times), column.meaning().clone())?))
    });
    Ok(Table::new(columns.collect::<Result<Vec<_>>>()?)?)
}

fn measure_own(split: &Split, response: Option<String>, many: &Table<'_>) -> Result<Own> {
    let options = Options { response, ..Options::default() };
    let (model, fit) = timed(|| split.fit(&options))?;
    let (_, score) = timed(|| Ok(model.log_pdf(many)?))?;
    let (_, sample) = timed(|| match model.response() {
        Some(_) => Ok(model.query().draws(many, 1, 0)?.collect()),
        None => Ok(vec![model.sample(many.len(), 0)?]),
    })?;
    let (log_density, rows) = (model.query().score(&split.test)?, many.len() as f64);
    Ok(Own { log_density, fit, score: score / rows, sample: sample / rows })
}

fn print_densities(measured: (&[Split], &[Comparison])) {
    print_table(
        "Held-out mean log density of whole rows, with the lead of polydens:",
        ["polydens", "Gaussian mixture (lead)", "flow (lead)"],
        measured,
        |Comparison { joint, mixture, flow, .. }| {
            let with_lead = |peer: f64| format!("{peer:.3} ({:+.3})", joint.log_density - peer);
            [
                format!("{:.3}", joint.log_density),
                with_lead(mixture.log_density),
                or_dash(flow.as_ref().map(|flow| with_lead(flow.log_density))),
            ]
        },
    );
    print_table(
        "polydens alone, on the last column given the rest:",
        ["log density", "fit s", "score µs per row", "sample µs per row"],
        measured,
        |Comparison { response, .. }| {
            [
                format!("{:.3}", response.log_density),
                rounded(response.fit),
                rounded(MICROSECONDS * response.score),
                rounded(MICROSECONDS * response.sample),
            ]
        },
    );
}

fn print_times(measured: (&[Split], &[Comparison])) {
    print_table(
        "Seconds to fit the joint density. From 5,000 rows, the target is 2×:",
        ["polydens", "mixture search (ratio)", "flow (ratio)"],
        measured,
        |Comparison { joint, mixture, flow, .. }| {
            let flow = flow.as_ref().map(|flow| with_ratio(flow.fit, joint.fit));
            [rounded(joint.fit), with_ratio(mixture.fit, joint.fit), or_dash(flow)]
        },
    );
    print_table(
        "Microseconds to score a whole row. The target is 1× beside the chosen mixture:",
        ["polydens", "chosen mixture (ratio)", "components", "largest (ratio)", "components"],
        measured,
        |Comparison { joint, mixture: MixtureSearch { chosen, largest, .. }, .. }| {
            let own = MICROSECONDS * joint.score;
            [
                rounded(own),
                with_ratio(MICROSECONDS * chosen.score, own),
                chosen.components.to_string(),
                with_ratio(MICROSECONDS * largest.score, own),
                largest.components.to_string(),
            ]
        },
    );
    print_table(
        "Microseconds to sample a whole row. The target is 10×:",
        ["polydens", "vine (ratio)", "flow (ratio)"],
        measured,
        |Comparison { joint, flow, vine_sample, .. }| {
            let own = MICROSECONDS * joint.sample;
            let flow = flow.as_ref().map(|flow| with_ratio(MICROSECONDS * flow.sample, own));
            [rounded(own), with_ratio(MICROSECONDS * vine_sample, own), or_dash(flow)]
        },
    );
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "–".into())
}

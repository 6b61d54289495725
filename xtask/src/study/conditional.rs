//! The Bayesian paper's table of errors, its plots of densities, and its check of the sampler.

use anyhow::Result;
use polydens::{BayesOptions, Method, Model, Options, Prior, Table};
use polydens_bayes::geweke::Test;
use rayon::prelude::*;

use super::statistics::mean_and_sd;
use crate::page::Page;
use crate::plot::{Chart, GREY, INK};
use crate::sine;

const SAMPLES: u64 = 5;
const PLACES: [f64; 6] = [-0.9, -0.5, -0.1, 0.1, 0.5, 0.9];
const STEPS: usize = 101;
const SIZES: [usize; 4] = [500, 1000, 2000, 5000];
const SIMULATIONS: usize = 20_000;

/// The paper's rows, its degree or none for varying terms, and its mean absolute and root mean square errors.
const PUBLISHED: [(usize, Option<usize>, [f64; 2]); 14] = [
    (500, Some(5), [0.2484, 0.3364]),
    (500, Some(10), [0.1018, 0.1376]),
    (500, Some(15), [0.1957, 0.2797]),
    (500, Some(20), [0.3384, 0.4568]),
    (1000, Some(5), [0.2061, 0.2873]),
    (1000, Some(10), [0.0748, 0.1057]),
    (1000, Some(15), [0.1283, 0.1832]),
    (1000, Some(20), [0.2287, 0.3513]),
    (1000, None, [0.1816, 0.2459]),
    (2000, Some(5), [0.1939, 0.2756]),
    (2000, Some(10), [0.0538, 0.0776]),
    (2000, Some(15), [0.0656, 0.0907]),
    (2000, Some(20), [0.1194, 0.1723]),
    (5000, None, [0.0491, 0.0728]),
];

pub fn study(page: &mut Page) -> Result<()> {
    let published = |&(rows, order, [absolute, square]): &(usize, Option<usize>, [f64; 2])| {
        let terms = order.map_or("varying".into(), |order| format!("degree {order}"));
        let start = [rows.to_string(), terms, format!("{absolute:.4}"), format!("{square:.4}")];
        Ok(start.into_iter().chain(measure(rows, &as_published(order)?)?).collect())
    };
    let heading =
        ["rows", "terms", "the paper's MAE", "the paper's RMSE", "MAE", "RMSE", "converged"];
    page.table(
        "published",
        &heading,
        &PUBLISHED.iter().map(published).collect::<Result<Vec<_>>>()?,
    )?;

    let by_default = |rows: usize| {
        Ok([rows.to_string()].into_iter().chain(measure(rows, &default_options()?)?).collect())
    };
    let lines = SIZES.into_iter().map(by_default).collect::<Result<Vec<_>>>()?;
    page.table("default", &["rows", "MAE", "RMSE", "converged"], &lines)?;

    let mut charts = Vec::new();
    let models = [("degree 10", as_published(Some(10))?), ("varying terms", as_published(None)?)];
    for (name, options) in models.into_iter().chain([("the default", default_options()?)]) {
        let model = fit(1000, 0, &options)?;
        for x in [-0.5, 0.1, 0.9] {
            charts.push(section(name, &model, x)?);
        }
    }
    page.figure("conditional-densities", &charts, 3)?;
    page.table(
        "geweke",
        &["terms", "acceptance ratio", "means tested", "largest z-score"],
        &geweke()?,
    )
}

fn default_options() -> Result<Options> {
    let bounds = vec![("x".into(), "-1:1".parse()?), ("y".into(), "-1:1".parse()?)];
    Ok(Options {
        method: Some(Method::Bayes),
        response: Some("y".into()),
        bounds,
        ..Options::default()
    })
}

/// The paper's 1,000 draws, from two chains so that they can be compared.
fn as_published(order: Option<usize>) -> Result<Options> {
    let (chains, warmup, draws, prior) = (Some(2), Some(500), Some(500), Some(Prior::Unit));
    let bayes = BayesOptions { chains, warmup, draws, prior, ..BayesOptions::default() };
    Ok(Options { order: order.map(|order| vec![order]), bayes, ..default_options()? })
}

fn fit(rows: usize, seed: u64, options: &Options) -> Result<Model> {
    let [x, y] = sine::draw(rows, seed);
    Ok(polydens::fit(&Table::new([("x", x), ("y", y)])?, options)?)
}

fn responses() -> Vec<f64> {
    (0..STEPS).map(|step| 2.0 * step as f64 / (STEPS - 1) as f64 - 1.0).collect()
}

/// The two errors, each with its spread between samples, and how many of the fits converged.
fn measure(rows: usize, options: &Options) -> Result<[String; 3]> {
    let (x, y): (Vec<f64>, Vec<f64>) =
        PLACES.into_iter().flat_map(|x| responses().into_iter().map(move |y| (x, y))).unzip();
    let points = Table::new([("x", &x[..]), ("y", &y[..])])?;
    let errors = |seed: u64| {
        let model = fit(rows, seed, options)?;
        let densities = model.query().pdf(&points)?;
        let misses = || (0..x.len()).map(|k| (densities[k] - sine::pdf(x[k], y[k])).abs());
        let [absolute, square] =
            [1, 2].map(|power| misses().map(|miss| miss.powi(power)).sum::<f64>() / x.len() as f64);
        Ok((
            [absolute, square.sqrt()],
            model.posterior().is_some_and(|posterior| posterior.converged),
        ))
    };
    let results = (0..SAMPLES).into_par_iter().map(errors).collect::<Result<Vec<_>>>()?;
    let [absolute, square] = [0, 1].map(|k| {
        let (mean, sd) = mean_and_sd(&results.iter().map(|result| result.0[k]).collect::<Vec<_>>());
        format!("{mean:.4} ± {sd:.4}")
    });
    Ok([
        absolute,
        square,
        format!("{} of {SAMPLES}", results.iter().filter(|result| result.1).count()),
    ])
}

/// The density at one `x`, with its 90% band and the truth.
fn section(name: &str, model: &Model, x: f64) -> Result<Chart> {
    let (y, query) = (responses(), model.given([("x", x)])?);
    let points = Table::new([("y", &y[..])])?;
    let (lower, upper): (Vec<f64>, Vec<f64>) =
        query.band(0.9, |draw| draw.pdf(&points))?.into_iter().unzip();
    let curve = |values: Vec<f64>| y.iter().copied().zip(values).collect::<Vec<_>>();
    let chart = Chart::new(&format!("{name}, x = {x}"), "y", "density").within(-1.0..1.0, 0.0..3.2);
    Ok(chart
        .paths("90% band", vec![curve(lower), curve(upper)])
        .colour(GREY)
        .line("truth", y.iter().map(|&y| (y, sine::pdf(x, y))))
        .colour(INK)
        .line("posterior mean", curve(query.pdf(&points)?))
        .colour(0))
}

fn geweke() -> Result<Vec<Vec<String>>> {
    let line = |(varies, is_spoilt): (bool, bool)| {
        let scores = Test { varies, is_spoilt, simulations: SIMULATIONS, seed: 1 }.scores()?;
        let largest = scores.iter().map(|score| score.abs()).fold(0.0, f64::max);
        let (terms, ratio) =
            (if varies { "varying" } else { "fixed" }, if is_spoilt { "wrong" } else { "right" });
        Ok(vec![terms.into(), ratio.into(), scores.len().to_string(), format!("{largest:.1}")])
    };
    [(false, false), (true, false), (false, true), (true, true)].into_iter().map(line).collect()
}

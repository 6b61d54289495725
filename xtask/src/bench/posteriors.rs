//! The default posterior of each table's last column, beside the default estimator's conditional.

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use polydens::{Method, Options};

use super::folder::{Split, measure_each};
use super::markdown::{print_table, rounded};

pub fn run(splits: &[Split]) -> Result<()> {
    let results = measure_each(splits, measure)?;
    print_table(
        "The held-out log density of the last column, given the rest:",
        ["`--response`", "`--method bayes`", "CPU seconds", "R-hat", "converged"],
        (splits, &results),
        Clone::clone,
    );
    Ok(())
}

fn measure(Split { train, test, .. }: &Split) -> Result<[String; 5]> {
    let response = train.iter().last().map(|(name, _)| name.to_owned());
    let options = Options { response, ..Options::default() };
    let (mixture, start) = (polydens::fit(train, &options)?, ProcessTime::now());
    let model = polydens::fit(train, &Options { method: Some(Method::Bayes), ..options })?;
    let seconds = start.elapsed().as_secs_f64();
    let posterior = model.posterior().context("the model has no posterior")?;
    Ok([
        format!("{:.3}", mixture.query().score(test)?),
        format!("{:.3}", model.query().score(test)?),
        rounded(seconds),
        format!("{:.3}", posterior.r_hat),
        if posterior.converged { "yes" } else { "no" }.into(),
    ])
}

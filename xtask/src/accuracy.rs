//! `cargo xtask accuracy`: the float layer's errors beside its peers', written into their page.

mod cdfs;
mod rules;
mod values;

use std::fs;

use anyhow::Result;
use polydens_basis::Family;
use polydens_exact::{Measure, Rational};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::page::Page;
use crate::python;

/// The parameters are exact in binary, so that everyone is asked about the same polynomials.
const FAMILIES: [Family; 8] = [
    Family::Legendre,
    Family::ChebyshevT,
    Family::ChebyshevU,
    Family::Gegenbauer(1.5),
    Family::Jacobi(0.5, 2.375),
    Family::Laguerre(0.0),
    Family::Hermite,
    Family::HermiteE,
];

pub fn run() -> Result<()> {
    let mut page = Page::open(crate::root().join("docs/accuracy.md"))?;
    values::measure(&mut page)?;
    rules::measure(&mut page)?;
    cdfs::measure(&mut page)?;
    page.save()
}

fn rational(x: f64) -> Rational {
    Rational::from_float(x).expect("points and parameters are finite")
}

fn name(family: Family) -> String {
    family.map(|&parameter| rational(parameter)).to_string()
}

fn exact_measure(family: Family) -> Result<Measure> {
    Ok(Measure::family(family.map(|&parameter| rational(parameter)))?)
}

/// The peers' answer to each question.
fn ask<T: DeserializeOwned>(
    topic: &str,
    questions: impl Iterator<Item = impl Serialize>,
) -> Result<Vec<T>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, serde_json::to_vec(&questions.collect::<Vec<_>>())?)?;
    python::run("polynomial_accuracy.py", [topic.as_ref(), file.path().as_os_str()])
}

/// A peer's numbers, with NaN for those that were not finite.
fn numbers(printed: Vec<Option<f64>>) -> Vec<f64> {
    printed.into_iter().map(|number| number.unwrap_or(f64::NAN)).collect()
}

/// The error as a share of `size`, in units of `f64::EPSILON`. It is infinite after an overflow.
fn epsilons(found: f64, exact: f64, size: f64) -> f64 {
    let error = (found - exact).abs() / size.abs().max(f64::MIN_POSITIVE) / f64::EPSILON;
    if error.is_nan() { f64::INFINITY } else { error }
}

fn worst(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().fold(0.0, f64::max)
}

fn cell(error: f64) -> String {
    match error {
        0.0 => "0".into(),
        ..10.0 => format!("{error:.1}"),
        ..1e5 => format!("{error:.0}"),
        f64::INFINITY => "overflow".into(),
        _ => format!("{error:.0e}"),
    }
}

//! Exact coefficients, float evaluation and Gauss rules, each on one thread.

use anyhow::Result;
use polydens_basis::{Family, GaussRule, Normalisation::Textbook, Polynomials};
use polydens_exact::Measure;

use super::markdown::rounded;
use super::timing::fastest;
use crate::python;

const POINTS: usize = 1_000_000;
const DEGREE: usize = 30;

pub fn run() -> Result<()> {
    println!("| job | peer | peer ms | polydens ms | ratio |\n|---|---|---|---|---|");
    for degree in [100, 500] {
        exact("Legendre", ["0", "0"], degree)?;
        exact("Jacobi(1/2, 7/3)", ["1/2", "7/3"], degree)?;
    }
    floats()?;
    [100, 1_000].into_iter().try_for_each(gauss)
}

fn exact(name: &str, [a, b]: [&str; 2], degree: usize) -> Result<()> {
    let family: polydens_exact::Family = format!("jacobi:{a},{b}").parse()?;
    let all =
        || anyhow::Ok(Measure::family(family.clone())?.basis(Textbook, degree)?.polynomials());
    all()?;
    let seconds = fastest(5_000 / degree, all);
    // For parameters as short as these, ours come in lowest terms, as the peers' do.
    for (script, label) in [("sympy", "pure SymPy"), ("flint", "python-flint")] {
        let peer = Peer::time(label, script, degree, &[a, b])?;
        peer.print(&format!("exact {name} to degree {degree}"), seconds);
    }
    Ok(())
}

fn floats() -> Result<()> {
    let points: Vec<f64> =
        (0..POINTS).map(|i| 2.0 * i as f64 / (POINTS - 1) as f64 - 1.0).collect();
    let coefficients: Vec<f64> = (0..=DEGREE).map(|n| 1.0 / (n + 1) as f64).collect();
    let legendre = Polynomials::new(Family::Legendre, Textbook, DEGREE)?;
    let (values, quick) = (legendre.values(), legendre.quick_series(&coefficients)?);
    let size = format!("degree {DEGREE} at {POINTS} points");

    let peer = Peer::time("numpy `legval`", "legval", DEGREE, &[&POINTS.to_string()])?;
    let time = fastest(20, || filled(POINTS, |out| quick.fill(&points, out)));
    peer.print(&format!("series of {size}, `quick_series`"), time);
    let time =
        fastest(20, || filled(POINTS, |out| values.fill_series(&coefficients, &points, out)));
    peer.print(&format!("series of {size}, to the last digit"), time);

    let peer = Peer::time("numpy `legvander`", "legvander", DEGREE, &[&POINTS.to_string()])?;
    let new_table = || filled((DEGREE + 1) * POINTS, |out| values.fill(&points, out));
    let mut table = new_table();
    peer.print(
        &format!("all values to {size}, reusing a buffer"),
        fastest(7, || values.fill(&points, &mut table)),
    );
    values.grid(&points)?;
    peer.print(&format!("all values to {size}, `grid`"), fastest(7, || values.grid(&points)));
    // Mostly page faults, which numpy and `grid` avoid by asking Linux for huge pages.
    peer.print(&format!("all values to {size}, into a new `Vec`"), fastest(7, new_table));
    Ok(())
}

fn filled(
    length: usize,
    fill: impl Fn(&mut [f64]) -> Result<(), polydens_basis::Error>,
) -> Vec<f64> {
    let mut out = vec![0.0; length];
    fill(&mut out).expect("the length is right");
    out
}

fn gauss(nodes: usize) -> Result<()> {
    let rule = || GaussRule::of_family(Family::Jacobi(0.5, 7.0 / 3.0), nodes);
    rule()?;
    let peer = Peer::time("scipy `roots_jacobi`", "roots_jacobi", nodes, &["1/2", "7/3"])?;
    peer.print(&format!("Gauss-Jacobi(1/2, 7/3) rule of {nodes} nodes"), fastest(100, rule));
    Ok(())
}

struct Peer {
    label: &'static str,
    seconds: f64,
}

impl Peer {
    fn time(label: &'static str, job: &str, size: usize, numbers: &[&str]) -> Result<Self> {
        let seconds =
            python::run("polynomial_speed.py", [job, &size.to_string()].iter().chain(numbers))?;
        Ok(Self { label, seconds })
    }

    fn print(&self, job: &str, seconds: f64) {
        let (label, ratio) = (self.label, self.seconds / seconds);
        println!(
            "| {job} | {label} | {} | {} | {ratio:.1}× |",
            rounded(1e3 * self.seconds),
            rounded(1e3 * seconds)
        );
    }
}

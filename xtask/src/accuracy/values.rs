//! The error of a polynomial's value, by family, degree and position.

use std::f64::consts::PI;
use std::ops::Range;

use anyhow::Result;
use polydens_basis::Normalisation::{Orthonormal, Textbook};
use polydens_basis::{Family, Polynomials};
use polydens_exact::Surd;
use rayon::prelude::*;

use super::{FAMILIES, ask, cell, epsilons, exact_measure, name, numbers, rational, worst};
use crate::page::Page;
use crate::plot::{Chart, Point};

/// All even, so that Laguerre's two normalisations have the same sign.
const DEGREES: [usize; 7] = [4, 10, 16, 30, 100, 300, 1000];
const TABULATED: [usize; 3] = [10, 100, 1000];
const METHODS: [&str; 5] = ["polydens", "quick_series", "scipy", "numpy", "monomials"];
/// The plots' range of errors. A correctly rounded value is drawn at its lower end.
const SHOWN: [f64; 2] = [0.25, 1e7];

/// One polynomial's errors at the [`points`], for each of the [`METHODS`] that has it.
struct Errors {
    family: Family,
    degree: usize,
    by_method: [Option<Vec<f64>>; 5],
}

type PeerValues = (Vec<Option<f64>>, Option<Vec<Option<f64>>>);

pub fn measure(page: &mut Page) -> Result<()> {
    let cases: Vec<_> = FAMILIES.iter().flat_map(|&family| DEGREES.map(|n| (family, n))).collect();
    let peers = ask("values", cases.iter().map(|&(family, n)| (name(family), n, points(family))))?;
    let compare = |((family, degree), peers)| Errors::new(family, degree, peers);
    let all: Vec<_> = cases.into_par_iter().zip(peers).map(compare).collect::<Result<_>>()?;

    let tabulated = all.iter().filter(|errors| TABULATED.contains(&errors.degree));
    let rows: Vec<_> = tabulated.map(Errors::row).collect();
    page.table("values", &[&["family", "degree"], &METHODS[..]].concat(), &rows)?;
    page.figure(
        "error-by-degree",
        &all.chunks(DEGREES.len()).map(by_degree).collect::<Vec<_>>(),
        2,
    )?;

    let highest = |index: usize| &all[(index + 1) * DEGREES.len() - 1];
    let [legendre, jacobi, laguerre] = [0, 4, 5].map(highest);
    let charts = [
        legendre.by_position("x", -1.0..1.0, |x| x),
        laguerre.by_position("x", 1e-12..1e3, |x| x).log_x(),
        jacobi.by_position("distance from −1", 1e-12..1.0, |x| 1.0 + x).log_x(),
        jacobi.by_position("distance from 1", 1e-12..1.0, |x| 1.0 - x).log_x(),
    ];
    page.figure("error-by-position", &charts, 2)
}

/// Ascending points: 100 spaced like Chebyshev's, and 30 more towards each finite end.
///
/// On an infinite support they go about as far as the orthonormal values stay finite.
fn points(family: Family) -> Vec<f64> {
    let spread = (0..100).map(|i| (PI * (f64::from(i) + 0.3) / 100.0).cos());
    let gaps = (7..=36).map(|k| 10f64.powf(-f64::from(k) / 3.0));
    let mut points: Vec<f64> = match family {
        Family::Hermite | Family::HermiteE => spread.map(|u| 30.0 * u).collect(),
        Family::Laguerre(_) => spread.map(|u| 500.0 * (1.0 + u)).chain(gaps).collect(),
        _ => spread.chain(gaps.flat_map(|gap| [gap - 1.0, 1.0 - gap])).collect(),
    };
    points.sort_by(f64::total_cmp);
    points
}

impl Errors {
    fn new(family: Family, degree: usize, (scipy, numpy): PeerValues) -> Result<Self> {
        let points = points(family);
        let basis = exact_measure(family)?.basis(Textbook, degree)?;
        let polynomial = basis.polynomial(degree)?;
        let inverse_norm = Surd::from_signed_square(basis.squared_norms()[degree].recip());
        let exact: Vec<_> = points.iter().map(|&x| polynomial.value_at(&rational(x))).collect();
        let textbook: Vec<_> = exact.iter().map(Surd::to_f64).collect();
        let orthonormal: Vec<_> =
            exact.iter().map(|value| (value * &inverse_norm).to_f64()).collect();

        let floats = Polynomials::new(family, Orthonormal, degree)?;
        let tables: Vec<_> = points.iter().map(|&x| floats.values().at(x)).collect();
        // Relative error has no bound near a zero, so the size is that of the oscillation.
        let swell = |values: &Vec<f64>| (values[degree - 1] / values[degree]).hypot(1.0);
        let errors = |found: Vec<f64>, exact: &[f64]| {
            let error = |i: usize| epsilons(found[i], exact[i], exact[i] * swell(&tables[i]));
            (0..points.len()).map(error).collect()
        };

        let quick = floats.quick_series(&[vec![0.0; degree], vec![1.0]].concat())?;
        let monomials: Vec<_> = polynomial.coefficients().iter().map(Surd::to_f64).collect();
        let horner = |&x: &f64| monomials.iter().rev().fold(0.0, |sum: f64, &c| sum.mul_add(x, c));
        let by_method = [
            Some(errors(tables.iter().map(|values| values[degree]).collect(), &orthonormal)),
            Some(errors(points.iter().map(|&x| quick.at(x)).collect(), &orthonormal)),
            Some(errors(numbers(scipy), &textbook)),
            numpy.map(|found| errors(numbers(found), &textbook)),
            Some(errors(points.iter().map(horner).collect(), &textbook)),
        ];
        Ok(Self { family, degree, by_method })
    }

    fn worst(&self, method: usize) -> Option<f64> {
        self.by_method[method].clone().map(worst)
    }

    fn row(&self) -> Vec<String> {
        let cells = (0..METHODS.len()).map(|method| self.worst(method).map_or("–".into(), cell));
        [format!("`{}`", name(self.family)), self.degree.to_string()]
            .into_iter()
            .chain(cells)
            .collect()
    }

    fn by_position(&self, label: &str, range: Range<f64>, place: fn(f64) -> f64) -> Chart {
        let title = format!("{}, degree {}", name(self.family), self.degree);
        let curve = |method: usize| {
            let errors = self.by_method[method].iter().flatten().copied();
            points(self.family).into_iter().map(place).zip(errors).collect()
        };
        chart(Chart::new(&title, label, "error / ε"), range, self.family == FAMILIES[0], curve)
    }
}

fn by_degree(family: &[Errors]) -> Chart {
    let curve = |method| {
        family
            .iter()
            .filter_map(|errors| Some((errors.degree as f64, errors.worst(method)?)))
            .collect()
    };
    let frame = Chart::new(&name(family[0].family), "degree", "worst error / ε");
    chart(frame.log_x().legend_left(), 3.0..1100.0, family[0].family == FAMILIES[0], curve)
}

/// Adds each method's `curve`, as far as it is in view.
fn chart(
    frame: Chart,
    range: Range<f64>,
    has_legend: bool,
    curve: impl Fn(usize) -> Vec<Point>,
) -> Chart {
    let [least, most] = SHOWN;
    let frame = frame.log_y().within(range.clone(), 0.5 * least..most);
    METHODS.iter().enumerate().fold(frame, |chart, (method, label)| {
        let shown =
            curve(method).into_iter().filter(|(x, error)| range.contains(x) && *error <= most);
        chart.line(
            if has_legend { label } else { "" },
            shown.map(|(x, error)| (x, error.max(least))),
        )
    })
}

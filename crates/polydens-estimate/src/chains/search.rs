//! Finding the terms that a polynomial would gain most from.

use std::collections::BTreeSet;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};
use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Factor, Polynomial, Term};

use super::parents::Parents;
use super::scoring::Slopes;

/// The outputs of a series that can come to depend on the parents before they have a term.
const OPEN_OUTPUTS: usize = 6;
const MOST_FACTORS: usize = 6;
const ROUGH_ROWS: usize = 2048;

/// Score-tests each present term times one more factor, and returns the most promising.
pub(super) fn candidates(
    polynomial: &Polynomial,
    parents: &Parents,
    slopes: &Slopes,
    [scores, sizes]: &mut [Block; 2],
) -> Vec<Term> {
    let outputs = slopes.gradient.columns();
    let present = || polynomial.terms.iter().map(|(term, _)| term);
    let mut stems: BTreeSet<Term> =
        (0..outputs.min(OPEN_OUTPUTS)).map(|output| Term { output, factors: Vec::new() }).collect();
    if outputs == 1 {
        stems.extend(
            parents
                .columns
                .iter()
                .map(|&column| Term { output: 0, factors: vec![Factor { column, degree: 1 }] }),
        );
    }
    let can_grow = |term: &&Term| {
        term.factors.len() < MOST_FACTORS.min(parents.columns.len())
            && term.factors.iter().all(|factor| factor.degree > 0)
    };
    stems.extend(present().filter(can_grow).cloned());
    let stems: Vec<Term> = stems.into_iter().collect();

    parents.tabulate(stems.iter(), scores);
    // A score's standard error need only be rough, so the first rows stand for them all.
    let rough = parents.rows().min(ROUGH_ROWS);
    let total = |rows: usize| slopes.information[..rows].iter().sum::<f64>();
    let scale = total(parents.rows()) / total(rough);
    sizes.reshape(rough, stems.len());
    for (k, stem) in stems.iter().enumerate() {
        lanes::combine(
            sizes.column_mut(k),
            scores.column(k),
            &slopes.information,
            |_, value, by| value * value * by * scale,
        );
        lanes::update(scores.column_mut(k), slopes.gradient.column(stem.output), |value, by| {
            value * by
        });
    }
    let [factors, squares] = parents.matrices();
    let [scores, sizes] = [(scores, factors), (sizes, squares)].map(|(stems, factors)| {
        let mut sums = Mat::zeros(stems.columns(), factors.ncols());
        matmul(
            &mut sums,
            Accum::Replace,
            stems.matrix().transpose(),
            factors.subrows(0, stems.rows()),
            1.0,
            Par::Seq,
        );
        sums
    });

    let costs: Vec<f64> =
        (0..factors.ncols()).map(|place| parents.cost(parents.factor(place))).collect();
    let mut promising = Vec::new();
    for (k, stem) in stems.iter().enumerate() {
        let threshold = parents.threshold(stem);
        for (place, cost) in costs.iter().enumerate() {
            let merit =
                scores[(k, place)].powi(2) / ((sizes[(k, place)] + 1e-9) * (threshold + cost));
            if merit > 0.5
                && stem.factors.iter().all(|factor| factor.column != parents.factor(place).column)
            {
                promising.push((merit, k, place));
            }
        }
    }
    promising.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut known: BTreeSet<Term> = present().cloned().collect();
    let grow = |(_, k, place): (f64, usize, usize)| {
        let mut term = stems[k].clone();
        term.factors.push(parents.factor(place));
        term.factors.sort_unstable();
        known.insert(term.clone()).then_some(term)
    };
    promising.into_iter().filter_map(grow).take(16 + polynomial.terms.len().min(100)).collect()
}

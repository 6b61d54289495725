//! Finding the terms that a polynomial would gain most from.

use polydens_dist::mixture::{Factor, Polynomial, Term};

use super::panel::{Panel, add_products};
use super::parents::Parents;
use super::slopes::Slopes;

/// The outputs of a series that can come to depend on the parents before they have a term.
const OPEN_OUTPUTS: usize = 6;
const MOST_FACTORS: usize = 6;
/// The parents that may enter a product before they have a bounded term of their own.
const OPEN_PARENTS: usize = 12;

/// A term's output and factors, to be multiplied by one more.
type Stem<'a> = (usize, &'a [Factor]);

/// Score-tests each present term times one more factor, and returns the most promising.
///
/// The polynomial's terms are in order.
pub(super) fn candidates(
    polynomial: &Polynomial,
    parents: &Parents,
    slopes: &Slopes,
    panel: &mut Panel,
) -> Vec<Term> {
    let offers = &parents.offers;
    let leads =
        if slopes.outputs() == 1 { leading_parents(polynomial, parents) } else { Vec::new() };
    let can_grow = |(_, factors): &Stem| {
        factors.len() < MOST_FACTORS.min(parents.columns.len())
            && factors.iter().all(|factor| factor.degree > 0)
    };
    let mut stems: Vec<Stem> = (0..slopes.outputs().min(OPEN_OUTPUTS))
        .map(|output| (output, &[][..]))
        .chain(leads.chunks(1).map(|lead| (0, lead)))
        .chain(polynomial.terms.iter().map(|(term, _)| (term.output, term.factors.as_slice())))
        .filter(can_grow)
        .collect();
    stems.sort_unstable();
    stems.dedup();

    let (mut scores, mut sizes) = (vec![0.0; stems.len() * offers.len()], vec![0.0; stems.len()]);
    for run in parents.runs() {
        panel.reshape(run.len(), stems.len());
        for (k, &(output, factors)) in stems.iter().enumerate() {
            parents.weigh(factors, slopes.roots(output), run.clone(), panel.column_mut(k));
            add_products(&[panel.column(k)], &[panel.column(k)], false, &mut sizes[k..]);
            parents.weigh(factors, slopes.gradient(output), run.clone(), panel.column_mut(k));
        }
        let left: Vec<_> = (0..stems.len()).map(|k| panel.column(k)).collect();
        let right: Vec<_> =
            offers.iter().map(|offer| parents.rough(offer.factor, run.clone())).collect();
        add_products(&left, &right, false, &mut scores);
    }

    let costs: Vec<f64> = offers.iter().map(|offer| parents.cost(offer.factor)).collect();
    let mut promising = Vec::new();
    for (k, &(output, factors)) in stems.iter().enumerate() {
        let threshold = parents.threshold(output, factors);
        for ((offer, cost), score) in offers.iter().zip(&costs).zip(&scores[k * offers.len()..]) {
            // A score's variance need only be rough, so stem and factor count as independent.
            let bar = (sizes[k] * offer.size + 1e-9) * (threshold + cost);
            let is_new = || factors.iter().all(|factor| factor.column != offer.factor.column);
            if score * score > 0.5 * bar && is_new() {
                promising.push((score * score / bar, k, offer.factor));
            }
        }
    }
    promising.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));

    let (mut found, most) = (Vec::new(), 12 + polynomial.terms.len().min(100));
    for (_, k, factor) in promising {
        let mut term = Term { output: stems[k].0, factors: [stems[k].1, &[factor]].concat() };
        term.factors.sort_unstable();
        let is_present = polynomial.terms.binary_search_by(|(known, _)| known.cmp(&term)).is_ok();
        if !is_present && !found.contains(&term) {
            found.push(term);
        }
        if found.len() == most {
            break;
        }
    }
    found
}

/// The first bounded factor of each parent, or of those with the largest coefficients.
fn leading_parents(polynomial: &Polynomial, parents: &Parents) -> Vec<Factor> {
    let mut columns = parents.columns.clone();
    if columns.len() > OPEN_PARENTS {
        let mut strengths = vec![0.0; parents.tables.len()];
        for (term, coefficient) in &polynomial.terms {
            term.factors.iter().for_each(|factor| strengths[factor.column] += coefficient.abs());
        }
        columns.retain(|&column| strengths[column] > 0.0);
        columns.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        columns.truncate(OPEN_PARENTS);
    }
    columns.into_iter().map(|column| Factor { column, degree: 1 }).collect()
}

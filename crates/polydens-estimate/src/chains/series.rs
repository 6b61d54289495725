//! Fitting a link's series, once its location and scale are settled.

use polydens_basis::{Basis, Block, Reference, lanes};
use polydens_dist::mixture::{Link, Polynomial, Term};

use super::linear::constant;
use super::scoring::{Scorer, has_gained};

const ROUNDS: usize = 6;

/// Fisher scoring from `q = 1`, where `units` holds each row's `v`.
///
/// A row where `q` is negative gets only the floor, which keeps `q` positive.
pub(super) fn fit_series(scorer: &mut Scorer, units: &[f64], weights: &[f64]) -> Polynomial {
    let (rows, size) = (units.len(), weights.iter().sum::<f64>());
    let degree = ((0.8 * size.sqrt()) as usize).clamp(2, Link::MAX_DEGREE);
    let (mut legendre, mut outputs) = <(Block, Block)>::default();
    Basis::new(Reference::UNIFORM, degree).tabulate(units, &mut legendre);
    let root_and_norm = |outputs: &Block| {
        let (mut root, mut norm) = (vec![0.0; rows], vec![0.0; rows]);
        lanes::sum_products(&mut root, outputs.columns(), |k| {
            (outputs.column(k), legendre.column(k + 1))
        });
        outputs.row_dots(outputs, &mut norm);
        lanes::map(&mut root, |sum| (1.0 + sum).max(0.0));
        lanes::map(&mut norm, |sum| 1.0 + sum);
        (root, norm)
    };
    let log_likelihood = |outputs: &Block| {
        let (mut logs, norm) = root_and_norm(outputs);
        lanes::update(
            &mut logs,
            &norm,
            #[inline(always)]
            |q, norm| lanes::ln_normal((q * q / norm).mul_add(1.0 - Link::FLOOR, Link::FLOOR)),
        );
        lanes::dot(&logs, weights)
    };

    let roots: Vec<Term> = (0..degree).map(constant).collect();
    let (mut series, mut last, mut spare) = (Polynomial::default(), 0.0, vec![0.0; rows]);
    outputs.reshape(rows, 0);
    for _ in 0..ROUNDS {
        let (mut pull, norm) = root_and_norm(&outputs);
        let mut ratio = pull.clone();
        lanes::update(&mut ratio, &norm, |q, norm| q / norm);
        lanes::combine(&mut pull, &norm, weights, |q, norm, weight| {
            2.0 * weight * q / q.mul_add(q, Link::FLOOR * norm)
        });
        lanes::combine(&mut spare, weights, &norm, |_, weight, norm| 4.0 * weight / norm);
        scorer.slopes.share_information(degree, &spare);
        for k in 0..degree {
            let mut direction = legendre.column(k + 1);
            if k < outputs.columns() {
                spare.copy_from_slice(direction);
                lanes::combine(&mut spare, &ratio, outputs.column(k), |value, ratio, output| {
                    value - ratio * output
                });
                direction = &spare;
            }
            scorer.slopes.set_gradient(k, &pull, direction, |pull, direction| pull * direction);
        }
        let now = scorer.improve(&mut series, (&roots, &[]), (&mut outputs, last), log_likelihood);
        if !has_gained(last, now, size) {
            break;
        }
        last = now;
    }
    series
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chains::parents::Parents;
    use crate::testing::{assert_close, middles};

    #[test]
    fn rows_weighted_by_a_squared_series_give_it_back() {
        let (units, parents, truth) = (middles(1000), Parents::new(1000, 1), [0.4, 0.2]);
        let root = |v: f64| {
            1.0 + truth[0] * 3f64.sqrt() * v + truth[1] * 5f64.sqrt() * (1.5 * v * v - 0.5)
        };
        let weights: Vec<f64> = units.iter().map(|&v| 20.0 * root(v).powi(2)).collect();
        let series = fit_series(&mut Scorer::new(&parents), &units, &weights);
        assert!(series.outputs() >= truth.len());
        for (term, found) in series.terms {
            assert_close(found, truth.get(term.output).copied().unwrap_or(0.0), 0.005);
        }
    }
}

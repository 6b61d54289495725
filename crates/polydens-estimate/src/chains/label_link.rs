//! Fitting the link of a label: a sparse logistic regression.

use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{LabelLink, Labels, Polynomial, Term};

use super::linear::constant;
use super::parents::Parents;
use super::scoring::Scorer;

const ROUNDS: usize = 12;
/// What a round must gain to be worth another, besides a thousandth for each row.
const LEAST_GAIN: f64 = 0.5;
/// Rows' worth of the label's overall shares that each fit is given, which keeps its odds finite.
const PRIOR_ROWS: f64 = 0.5;

/// The link of `column`, whose rows have these `classes`.
pub(super) fn fit_label_link(
    column: usize,
    labels: &Labels,
    parents: &Parents,
    classes: &[f64],
    weights: &[f64],
) -> LabelLink {
    let (rows, outputs, size) = (classes.len(), labels.classes() - 1, weights.iter().sum::<f64>());
    let (total, prior) = (labels.shares().iter().sum::<f64>(), PRIOR_ROWS / (size + PRIOR_ROWS));
    let mut targets = Block::default();
    targets.reshape(rows, outputs + 1);
    for k in 0..=outputs {
        let overall = prior * labels.shares()[k] / total;
        lanes::combine(targets.column_mut(k), classes, weights, move |_, class, weight| {
            weight * if class == k as f64 { 1.0 - prior + overall } else { overall }
        });
    }
    let log_count = |k: usize| targets.column(k).iter().sum::<f64>().ln();
    let roots: Vec<Term> = (0..outputs).map(constant).collect();
    let start = |term: &Term| (term.clone(), log_count(term.output + 1) - log_count(0));
    let mut link = LabelLink {
        column,
        classes: outputs + 1,
        log_odds: Polynomial { terms: roots.iter().map(start).collect() },
    };
    if parents.offers.is_empty() {
        return link;
    }

    let (mut log_odds, mut probabilities) = <(Block, Block)>::default();
    log_odds.fill(rows, outputs, 0.0);
    link.log_odds.add_to(&mut log_odds, 0, &parents.tables);
    let log_likelihood = |log_odds: &Block, probabilities: &mut Block| {
        let mut sums = vec![0.0; rows];
        LabelLink::place_at(log_odds, probabilities);
        for k in 0..=outputs {
            lanes::combine(
                &mut sums,
                probabilities.column(k),
                targets.column(k),
                #[inline(always)]
                |sum, probability, target| lanes::ln_normal(probability).mul_add(target, sum),
            );
        }
        sums.iter().sum::<f64>()
    };
    let (mut scorer, mut spare) = (Scorer::with_free_constants(parents), vec![0.0; rows]);
    let mut last = log_likelihood(&log_odds, &mut probabilities);
    for _ in 0..ROUNDS {
        scorer.slopes.reshape(rows, outputs, false);
        for k in 0..outputs {
            let own = probabilities.column(k + 1);
            lanes::combine(&mut spare, own, weights, |_, p, weight| weight * p * (1.0 - p));
            scorer.slopes.set_information(k, &spare);
            lanes::combine(&mut spare, own, weights, |_, p, weight| weight * p);
            scorer
                .slopes
                .set_gradient(k, targets.column(k + 1), &spare, |seen, expected| seen - expected);
        }
        let now = scorer.improve(
            &mut link.log_odds,
            (&roots, &roots),
            (&mut log_odds, last),
            |log_odds| log_likelihood(log_odds, &mut probabilities),
        );
        if now < last + LEAST_GAIN + size / 1000.0 {
            break;
        }
        last = now;
    }
    link
}

#[cfg(test)]
mod tests {
    use polydens_dist::mixture::Scaling;

    use super::*;
    use crate::Measure;
    use crate::chains::frame::Frame;
    use crate::chains::sample::Sample;
    use crate::chains::warping::Warping;

    #[test]
    fn a_label_gets_its_weighted_shares_within_each_class_of_its_parent() {
        const ROWS: usize = 9000;
        let shares = [[0.6, 0.3, 0.1], [0.2, 0.2, 0.6], [0.1, 0.7, 0.2]];
        // Each pair of classes has equally many rows, so only the weights tell the shares.
        let [given, own] =
            [1, 3].map(|run| (0..ROWS).map(|row| (row / run % 3) as f64).collect::<Vec<_>>());
        let weights: Vec<f64> = (0..ROWS).map(|row| shares[row % 3][row / 3 % 3]).collect();
        let sample = Sample::of(&[&given, &own], &weights, Measure::Labels(3));
        let frame = Frame::new(&sample, Warping::Straight).unwrap();
        let mut parents = Parents::new(ROWS, 2);
        parents.push(&frame, 0, Scaling::IDENTITY, &(0..ROWS).collect::<Vec<_>>());
        let labels = Labels::new(vec![1.0; 3], 1e-4).unwrap();
        let link = fit_label_link(1, &labels, &parents, &sample.columns[1], &sample.weights);

        let mut probabilities = Block::default();
        link.place(50, &parents.tables, &mut probabilities);
        for (row, &given) in sample.columns[0][..50].iter().enumerate() {
            let loss = |(class, share): (usize, f64)| {
                share * (share / probabilities.column(class)[row]).ln()
            };
            let divergence: f64 = shares[given as usize].into_iter().enumerate().map(loss).sum();
            // The rounds end once one gains under a thousandth for each row, so a few are left.
            assert!(divergence < 0.005, "{divergence} in class {given}");
        }
    }
}

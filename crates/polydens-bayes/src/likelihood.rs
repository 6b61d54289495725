//! Each row's log density, as a function of a few outputs.

mod bare;
mod on_link;
mod squared;

use std::fmt::Debug;
use std::ops::Range;

use polydens_basis::Block;
use polydens_dist::mixture::Placed;

pub(crate) use self::bare::Bare;
pub(crate) use self::on_link::OnLink;

/// One chunk of rows, and what is wanted of it.
#[derive(Clone)]
pub(crate) struct Request<'a> {
    pub rows: Range<usize>,
    pub responses: &'a [f64],
    pub weights: &'a [f64],
    /// Whether to replace each output by the weighted log density's slope in it.
    pub slopes: bool,
    /// Whether a row where `q` is negative gets only the floor.
    pub positive: bool,
    pub softening: Softening,
}

/// What is added to the series' floor, to lower the walls at the zeros of `q`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Softening {
    pub of_logs: f64,
    pub of_slopes: f64,
}

/// The buffers of one chunk.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub outputs: Block,
    pub logs: Vec<f64>,
    placed: Placed,
    polynomials: Block,
    derivatives: Block,
}

pub(crate) trait Likelihood: Debug + Send + Sync {
    /// Each output's value when it has no term. Those after the last term's may be left out.
    fn offsets(&self) -> &[f64];

    /// How many outputs can never be left out.
    fn least_outputs(&self) -> usize;

    /// Writes each row's log density, up to a constant of its own, from the outputs.
    fn evaluate(&self, request: Request, scratch: &mut Scratch);

    /// Adds each row's weighted Fisher information between outputs `a` and `b` to column
    /// [`pair`]`(a, b)` of `sums`. All outputs are there, and may be spoilt.
    fn add_information(&self, request: Request, scratch: &mut Scratch, sums: &mut Block);
}

/// Where two outputs stand in a triangle of all pairs.
pub(crate) fn pair(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

#[cfg(test)]
mod tests {
    use polydens_basis::{Basis, GaussRule, Reference};
    use polydens_dist::mixture::{Link, Polynomial, Student};

    use super::*;

    /// Checks the information at these `outputs` by a Gauss rule over responses in (−1, 1).
    fn assert_information(
        likelihood: &dyn Likelihood,
        rule: &GaussRule,
        outputs: &[f64],
        tolerance: f64,
    ) {
        let (rows, count) = (rule.nodes().len(), outputs.len());
        let loaded = || {
            let mut scratch = Scratch::default();
            scratch.outputs.reshape(rows, count);
            (0..count).for_each(|k| scratch.outputs.column_mut(k).fill(outputs[k]));
            scratch
        };
        let request = Request {
            rows: 0..rows,
            responses: rule.nodes(),
            weights: &vec![3.0; rows],
            slopes: true,
            positive: false,
            softening: Softening::default(),
        };
        let (mut sums, mut scratch) = (Block::default(), loaded());
        sums.fill(rows, pair(count, 0), 0.0);
        likelihood.add_information(request.clone(), &mut loaded(), &mut sums);
        likelihood.evaluate(Request { weights: &vec![1.0; rows], ..request }, &mut scratch);

        let mass = |i: usize| rule.weights()[i] * scratch.logs[i].exp();
        let total: f64 = (0..rows).map(mass).sum();
        for (a, b) in (0..count).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let [first, second] = [a, b].map(|k| scratch.outputs.column(k));
            let mean = (0..rows).map(|i| mass(i) * first[i] * second[i]).sum::<f64>() / total;
            let found = sums.column(pair(a, b))[0] / 3.0;
            assert!((found - mean).abs() < tolerance, "({a}, {b}): {found}, not {mean}");
        }
    }

    #[test]
    fn a_series_information_is_the_mean_product_of_its_slopes() {
        let rule = GaussRule::new(Reference::UNIFORM, 40);
        let bare = Bare::new(&Basis::new(Reference::UNIFORM, 2), rule.nodes());
        assert_information(&bare, &rule, &[0.5, 0.2, -0.3], 1e-10);
    }

    #[test]
    fn a_links_information_is_the_mean_product_of_its_slopes() {
        let link = Link {
            column: 0,
            location: Polynomial::default(),
            log_scale: Polynomial::default(),
            log_scale_limits: (-5.0, 5.0),
            student: Student::new(8).unwrap(),
            series: Polynomial::default(),
            ends: (-1.0, 1.0),
        };
        let rule = GaussRule::new(Reference::UNIFORM, 100);
        assert_information(&OnLink::new(link, 2), &rule, &[0.1, -0.4, 1.0, 0.3, 0.1], 0.01);
    }
}

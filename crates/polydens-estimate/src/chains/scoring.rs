//! The one step that fits locations, scales and series: damped Fisher scoring that adds and drops terms.

use std::collections::BTreeMap;

use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::triangular::matmul;
use faer::{Accum, Mat, Par};
use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Polynomial, Term};

use super::parents::Parents;
use super::search::candidates;
use super::shrink::shrink;

/// The rows whose products are summed while they are in cache.
const RUN: usize = 512;

/// Each row's weighted log likelihood, to second order in a polynomial's outputs.
#[derive(Default)]
pub(super) struct Slopes {
    /// The derivative by each output.
    pub gradient: Block,
    /// The expected curvature, which all outputs share.
    pub information: Vec<f64>,
}

/// Takes steps for one link, in buffers that it keeps.
pub(super) struct Scorer<'a> {
    pub parents: &'a Parents,
    pub slopes: Slopes,
    buffers: [Block; 2],
}

/// A term on its way from one coefficient to another.
struct Move {
    term: Term,
    start: f64,
    goal: f64,
    ridge: f64,
}

impl<'a> Scorer<'a> {
    pub fn new(parents: &'a Parents) -> Self {
        Self { parents, slopes: Slopes::default(), buffers: Default::default() }
    }

    /// Improves `polynomial` by the current [`slopes`](Self::slopes), and writes its new `values`.
    ///
    /// The `roots` are always tried. The step is halved until `log_likelihood` of the values gains.
    pub fn improve(
        &mut self,
        polynomial: &mut Polynomial,
        roots: &[Term],
        values: &mut Block,
        mut log_likelihood: impl FnMut(&Block) -> f64,
    ) {
        let found = candidates(polynomial, self.parents, &self.slopes, &mut self.buffers);
        let mut starts: BTreeMap<Term, f64> =
            found.into_iter().chain(roots.iter().cloned()).map(|term| (term, 0.0)).collect();
        starts.extend(polynomial.terms.drain(..));
        let mut moves: Vec<Move> = starts
            .into_iter()
            .map(|(term, start)| Move { term, start, goal: 0.0, ridge: 0.0 })
            .collect();
        moves.chunk_by_mut(|a, b| a.term.output == b.term.output).for_each(|moves| self.aim(moves));
        moves.retain(|step| step.goal != 0.0);

        let mut merit_at = |share: f64| {
            let moved =
                moves.iter().map(|step| (step, step.start + share * (step.goal - step.start)));
            polynomial.terms = moved
                .clone()
                .filter(|moved| moved.1 != 0.0)
                .map(|(step, value)| (step.term.clone(), value))
                .collect();
            values.fill(self.parents.rows(), self.slopes.gradient.columns(), 0.0);
            polynomial.add_to(values, 0, &self.parents.tables);
            log_likelihood(values)
                - 0.5 * moved.map(|(step, value)| step.ridge * value * value).sum::<f64>()
        };
        let before = merit_at(0.0);
        let _ = [1.0, 0.5, 0.25, 0.1, 0.0].into_iter().find(|&share| merit_at(share) >= before);
    }

    /// Sets the goals of one output's terms.
    fn aim(&mut self, moves: &mut [Move]) {
        let [values, weighted] = &mut self.buffers;
        self.parents.tabulate(moves.iter().map(|step| &step.term), values);
        let mut gram = Mat::zeros(moves.len(), moves.len());
        for (run, information) in self.slopes.information.chunks(RUN).enumerate() {
            weighted.reshape(information.len(), moves.len());
            for k in 0..moves.len() {
                lanes::combine(
                    weighted.column_mut(k),
                    &values.column(k)[run * RUN..],
                    information,
                    |_, a, b| a * b,
                );
            }
            let (left, right) = (
                weighted.matrix().transpose(),
                values.matrix().subrows(run * RUN, information.len()),
            );
            matmul(
                &mut gram,
                TriangularLower,
                Accum::Add,
                left,
                Rectangular,
                right,
                Rectangular,
                1.0,
                Par::Seq,
            );
        }
        let gram = Mat::from_fn(moves.len(), moves.len(), |i, j| gram[(i.max(j), i.min(j))]);

        let starts: Vec<f64> = moves.iter().map(|step| step.start).collect();
        let gradient = self.slopes.gradient.column(moves[0].term.output);
        let target = |k: usize| {
            lanes::dot(values.column(k), gradient) + lanes::dot(gram.col_as_slice(k), &starts)
        };
        let thresholds: Vec<f64> =
            moves.iter().map(|step| self.parents.threshold(&step.term)).collect();
        let (goals, ridges) =
            shrink(gram.as_ref(), &(0..moves.len()).map(target).collect::<Vec<_>>(), &thresholds);
        for (step, (goal, ridge)) in moves.iter_mut().zip(goals.into_iter().zip(ridges)) {
            (step.goal, step.ridge) = (goal, ridge);
        }
    }
}

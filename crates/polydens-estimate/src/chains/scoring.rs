//! The one step that fits every polynomial: damped Fisher scoring that adds and drops terms.

use polydens_basis::Block;
use polydens_dist::mixture::{Polynomial, Term};

use super::panel::{Panel, add_products};
use super::parents::Parents;
use super::search::candidates;
use super::shrink::{Shrunk, shrink};
use super::slopes::Slopes;

/// Raises the Gram matrix's diagonal by more than single precision can have spoilt it.
const DAMPING: f64 = 2e-6;

/// The log evidence that the first terms beyond the plain ones must have.
const LEAST_EVIDENCE: f64 = 2.0;
/// A goal beyond this comes of overflow, and no step is taken.
const LARGEST: f64 = 1e9;

/// Whether a round on rows of this total weight gained enough to be worth another.
pub(super) fn has_gained(last: f64, now: f64, size: f64) -> bool {
    now >= last + 2.0 + size / 1000.0
}

/// Takes steps for one link, in buffers that it keeps.
pub(super) struct Scorer<'a> {
    pub parents: &'a Parents,
    pub slopes: Slopes,
    /// Whether constant terms escape shrinkage, as they must where 0 is no natural value.
    has_free_constants: bool,
    panel: Panel,
}

/// A term on its way from one coefficient to another.
struct Move {
    term: Term,
    start: f64,
    goal: Shrunk,
    threshold: f64,
}

impl<'a> Scorer<'a> {
    pub fn new(parents: &'a Parents) -> Self {
        Self {
            parents,
            slopes: Slopes::default(),
            has_free_constants: false,
            panel: Panel::default(),
        }
    }

    pub fn with_free_constants(parents: &'a Parents) -> Self {
        Self { has_free_constants: true, ..Self::new(parents) }
    }

    /// Improves `polynomial` by the current [`slopes`](Self::slopes), and writes its new `values`.
    ///
    /// The `roots` are always tried. The `plain` terms, which are in order, need only their own
    /// evidence. The step is shortened until `log_likelihood` of the values, which was `before`,
    /// gains. Returns what it is then.
    pub fn improve(
        &mut self,
        polynomial: &mut Polynomial,
        (roots, plain): (&[Term], &[Term]),
        (values, before): (&mut Block, f64),
        mut log_likelihood: impl FnMut(&Block) -> f64,
    ) -> f64 {
        let mut moves = self.plan(polynomial, roots, plain);
        let price = |step: &Move| match (step.start, step.goal.coefficient) {
            (0.0, _) => 0.0,
            (_, 0.0) => step.threshold,
            _ => step.goal.ridge * step.start * step.start,
        };
        let bar = before - 0.5 * moves.iter().map(price).sum::<f64>();
        moves.retain(|step| step.start != 0.0 || step.goal.coefficient != 0.0);
        let mut reached = before;
        for share in [1.0, 0.5, 0.2, 0.0] {
            let moved = moves
                .iter()
                .map(|step| (step, step.start + share * (step.goal.coefficient - step.start)));
            let kept = moved.clone().filter(|moved| moved.1 != 0.0);
            polynomial.terms = kept.map(|(step, value)| (step.term.clone(), value)).collect();
            values.fill(self.parents.rows(), polynomial.outputs().max(values.columns()), 0.0);
            polynomial.add_to(values, 0, &self.parents.tables);
            reached = log_likelihood(values);
            let penalty: f64 = moved.map(|(step, value)| step.goal.ridge * value * value).sum();
            if reached - 0.5 * penalty >= bar {
                break;
            }
        }
        reached
    }

    /// Takes the terms out of `polynomial`, adds those worth a try, and sets the goal of each.
    fn plan(&mut self, polynomial: &mut Polynomial, roots: &[Term], plain: &[Term]) -> Vec<Move> {
        let found = candidates(polynomial, self.parents, &self.slopes, &mut self.panel);
        let new = found.into_iter().chain(roots.iter().cloned()).map(|term| (term, 0.0));
        let begin = |(term, start): (Term, f64)| {
            let is_free = self.has_free_constants && term.factors.is_empty();
            let threshold =
                if is_free { 1e-3 } else { self.parents.threshold(term.output, &term.factors) };
            Move { term, start, goal: Shrunk::default(), threshold }
        };
        let mut moves: Vec<Move> = polynomial.terms.drain(..).chain(new).map(begin).collect();
        moves.sort_by(|a, b| a.term.cmp(&b.term));
        moves.dedup_by(|a, b| a.term == b.term);
        self.aim_all(&mut moves);

        // Among many idle terms some pass by chance, so together they must clear a further bar.
        let is_extra = |step: &Move| plain.binary_search(&step.term).is_err();
        let extras = || moves.iter().filter(|step| is_extra(step));
        let evidence: f64 = extras().map(|step| step.goal.evidence).sum();
        if evidence != 0.0 && evidence < LEAST_EVIDENCE && extras().all(|step| step.start == 0.0) {
            moves.retain(|step| !is_extra(step));
            self.aim_all(&mut moves);
        }

        if !moves.iter().all(|step| step.goal.coefficient.abs() < LARGEST) {
            moves.iter_mut().for_each(|step| {
                step.goal = Shrunk { coefficient: step.start, ..Shrunk::default() }
            });
        }
        moves
    }

    fn aim_all(&mut self, moves: &mut [Move]) {
        moves.chunk_by_mut(|a, b| a.term.output == b.term.output).for_each(|moves| self.aim(moves));
    }

    /// Sets the goals of one output's terms.
    fn aim(&mut self, moves: &mut [Move]) {
        let (count, output, panel) = (moves.len(), moves[0].term.output, &mut self.panel);
        let (mut gram, mut slopes) = (vec![0.0; count * count], vec![0.0; count]);
        for run in self.parents.runs() {
            panel.reshape(run.len(), count + 1);
            for (k, step) in moves.iter().enumerate() {
                let roots = self.slopes.roots(output);
                self.parents.weigh(&step.term.factors, roots, run.clone(), panel.column_mut(k));
            }
            self.slopes.write_residuals(output, run, panel.column_mut(count));
            let columns: Vec<_> = (0..count).map(|k| panel.column(k)).collect();
            add_products(&columns, &columns, true, &mut gram);
            add_products(&[panel.column(count)], &columns, false, &mut slopes);
        }

        let starts: Vec<f64> = moves.iter().map(|step| step.start).collect();
        let mut equations = Vec::with_capacity(count * (count + 1));
        for (i, slope) in slopes.into_iter().enumerate() {
            gram[i * count + i] = gram[i * count + i].mul_add(1.0 + DAMPING, 1e-18);
            let row = (0..count).map(|j| gram[i.max(j) * count + i.min(j)]);
            let held: f64 = row.clone().zip(&starts).map(|(entry, start)| entry * start).sum();
            equations.extend(row.chain([slope + held]));
        }
        let thresholds: Vec<f64> = moves.iter().map(|step| step.threshold).collect();
        for (step, fitted) in moves.iter_mut().zip(shrink(equations, &starts, &thresholds)) {
            step.goal = fitted;
        }
    }
}

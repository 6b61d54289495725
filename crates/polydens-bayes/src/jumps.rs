//! Births, deaths and swaps of terms, and changes of reference.
//!
//! A parabola along a [`Line`] first guesses a move's odds, and only a move that passes at those
//! odds pays for a grid. The acceptance ratio undoes the guess, so the posterior stays exact.

mod grid;
mod line;
mod schedule;
mod swap;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use self::grid::Grid;
pub(crate) use self::line::Line;
pub(crate) use self::schedule::Schedule;
use crate::Draw;
use crate::evaluator::{Evaluator, Surveyed};
use crate::information::Information;
use crate::metric::Inverse;

/// How many moves of one kind were proposed, and how many were taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moves {
    /// Those that passed the first guess at their odds.
    pub proposed: u64,
    /// Those that were then accepted.
    pub accepted: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Birth,
    Death,
    Swap,
}

/// A run of moves between two Hamiltonian steps.
pub(crate) struct Jumps<'a, 'p> {
    pub evaluator: &'a mut Evaluator<'p>,
    pub information: &'a mut Information<'p>,
    /// Of the current terms.
    pub inverse: &'a mut Inverse,
    pub current: &'a mut Surveyed,
    pub proposal: &'a mut Surveyed,
    pub rng: &'a mut ChaCha8Rng,
    /// By [`Kind`].
    pub moves: &'a mut [Moves; 3],
}

impl Jumps<'_, '_> {
    /// Tries as many terms as the `schedule` says, and lets it learn from them if it `learns`.
    pub fn run(&mut self, schedule: &mut Schedule, learns: bool) {
        if self.evaluator.posterior.likelihoods.len() > 1 {
            self.try_reference();
        }
        for _ in 0..schedule.tries() {
            let (term, swaps) = (schedule.pick(self.rng), self.rng.random::<bool>());
            let found = self.current.draw.terms.binary_search(&term);
            let chance = match (found, swaps) {
                (Ok(position), false) => self.try_death(position),
                (Err(_), false) => self.try_birth(term),
                (Err(_), true) => self.try_swap(term, schedule),
                (Ok(_), true) => 0.0,
            };
            if learns {
                schedule.observe(term, chance, found.is_ok());
            }
        }
        if learns {
            schedule.revise();
        }
    }

    /// A Metropolis step to the reference before or after the current one.
    fn try_reference(&mut self) {
        let step = if self.rng.random::<bool>() { 1 } else { -1 };
        let next = self.current.draw.reference.checked_add_signed(step);
        let count = self.evaluator.posterior.likelihoods.len();
        let Some(reference) = next.filter(|&next| next < count) else { return };
        self.proposal.draw = Draw { reference, ..self.current.draw.clone() };
        self.evaluator.survey(self.proposal);
        if self.rng.random::<f64>() < (self.proposal.log - self.current.log).exp() {
            std::mem::swap(self.current, self.proposal);
        }
    }

    /// Returns the guessed chance of the move, as a death's and a swap's tries do.
    fn try_birth(&mut self, term: usize) -> f64 {
        let line = Line::of_absent(term, &self.current.draw.terms, self.inverse, self.information);
        let chance = line.guess(line.peak_without(self.evaluator, self.current)).exp();
        if self.rng.random::<f64>() < chance {
            let grid = line.grid(self.evaluator, self.current);
            self.proposal.draw = line.at(&self.current.draw, grid.sample(self.rng));
            self.evaluator.survey(self.proposal);
            let log_ratio = self.log_birth_ratio(&line, &grid, self.current, self.proposal);
            if self.settle(Kind::Birth, log_ratio) {
                self.inverse.insert(line.position, &line.direction, line.curvature);
            }
        }
        chance
    }

    fn try_death(&mut self, position: usize) -> f64 {
        let (prior, terms) = (&self.evaluator.posterior.prior, &self.current.draw.terms);
        let line =
            Line::of_present(prior, terms[position], position, self.inverse.column(position));
        let chance =
            (-line.guess(line.peak_with(&self.current.draw, &self.current.gradient))).exp();
        if self.rng.random::<f64>() < chance {
            self.proposal.draw = line.foot(&self.current.draw);
            self.evaluator.survey(self.proposal);
            // The very grid that the matching birth would build.
            let grid = line.grid(self.evaluator, self.proposal);
            let log_ratio = -self.log_birth_ratio(&line, &grid, self.proposal, self.current);
            if self.settle(Kind::Death, log_ratio) {
                self.inverse.remove(line.position, &line.direction, line.curvature);
            }
        }
        chance
    }

    /// The log of the acceptance ratio of the birth from `foot` to `point`; a death has its inverse.
    fn log_birth_ratio(&self, line: &Line, grid: &Grid, foot: &Surveyed, point: &Surveyed) -> f64 {
        let birth = line.guess(line.peak_without(self.evaluator, foot)).min(0.0);
        let death = (-line.guess(line.peak_with(&point.draw, &point.gradient))).min(0.0);
        let proposal = birth + grid.log_pdf(point.draw.coefficients[line.position]);
        point.log - foot.log + line.log_prior + death - proposal
    }

    /// Accepts the proposal or not, and says which.
    fn settle(&mut self, kind: Kind, log_ratio: f64) -> bool {
        let is_accepted = self.rng.random::<f64>() < log_ratio.exp();
        if is_accepted {
            std::mem::swap(self.current, self.proposal);
        }
        self.moves[kind as usize].proposed += 1;
        self.moves[kind as usize].accepted += u64::from(is_accepted);
        is_accepted
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_sizes_follow_the_prior, one_row};
    use crate::{Settings, Spread};

    #[test]
    fn with_no_data_the_number_of_terms_follows_its_prior() {
        let posterior = one_row(3, Spread::Unit, Some(1.0), 0.0);
        let settings = Settings { draws: Some(15_000), ..Settings::default() };
        let run = posterior.sample(&settings, &|_, _| ()).unwrap();
        let sizes: Vec<usize> = run.chains.iter().flatten().map(|draw| draw.terms.len()).collect();
        assert_sizes_follow_the_prior(&sizes, posterior.terms());
    }
}

//! The posterior's mode, by damped Fisher scoring.

use std::slice;

use polydens_basis::lanes;

use crate::evaluator::{Evaluator, Surveyed};
use crate::information::Information;
use crate::jumps::Line;
use crate::metric::Metric;
use crate::slices::add_multiple;
use crate::{Draw, Error, Posterior};

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 30;
/// The search ends when a whole step promises less than this gain in log density.
const TOLERANCE: f64 = 1e-3;

impl Posterior {
    /// The likeliest coefficients of the starting terms, among those that keep `q` positive at the
    /// rows. A model that starts with no term takes on the likeliest, one by one.
    ///
    /// Each zero of `q` at a row is a wall, and the modes behind the walls are mostly far worse.
    ///
    /// # Errors
    ///
    /// If the likelihood overflows.
    pub fn mode(&self) -> Result<Draw, Error> {
        let mut evaluator = Evaluator::new(self);
        evaluator.positive = true;
        let mut draw = climb(&mut evaluator, self.start.clone())?;
        while self.start.terms.is_empty()
            && let Some(larger) = with_likeliest_term(&mut evaluator, &draw)?
        {
            draw = climb(&mut evaluator, larger)?;
        }
        Ok(draw)
    }
}

fn climb(evaluator: &mut Evaluator, mut draw: Draw) -> Result<Draw, Error> {
    let mut gradient = Vec::new();
    for _ in 0..MOST_STEPS {
        let log = evaluator.gradient(&draw, &mut gradient);
        let mut information = Information::new(evaluator, slice::from_ref(&draw));
        let step = Metric::new(&mut information, &draw.terms)?.inverse.times(&gradient);
        let promise = 0.5 * lanes::dot(&step, &gradient);
        if !(log + promise).is_finite() {
            return Err(Error::Overflow);
        }
        let shortened = |halvings: i32| {
            let (mut moved, share) = (draw.clone(), 0.5f64.powi(halvings));
            add_multiple(&mut moved.coefficients, share, &step);
            let gain = evaluator.value(&moved) - log;
            (gain > 0.5 * share * promise).then_some(moved)
        };
        match (0..MOST_HALVINGS).find_map(shortened) {
            Some(moved) if promise > TOLERANCE => draw = moved,
            _ => break,
        }
    }
    Ok(draw)
}

/// `draw` with one more term, whose coefficient is 0, if any term seems likelier than not.
fn with_likeliest_term(evaluator: &mut Evaluator, draw: &Draw) -> Result<Option<Draw>, Error> {
    let mut information = Information::new(evaluator, slice::from_ref(draw));
    let inverse = Metric::new(&mut information, &draw.terms)?.inverse;
    let mut point = Surveyed { draw: draw.clone(), ..Surveyed::default() };
    evaluator.survey(&mut point);
    let absent = (0..evaluator.posterior.terms()).filter(|term| !draw.terms.contains(term));
    let lines = absent.map(|term| Line::of_absent(term, &draw.terms, &inverse, &mut information));
    let guesses = lines.map(|line| (line.guess(line.peak_without(evaluator, &point)), line));
    let best = guesses.filter(|guess| guess.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
    Ok(best.map(|(_, line)| line.at(draw, 0.0)))
}

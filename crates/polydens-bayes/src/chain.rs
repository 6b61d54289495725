//! One Markov chain: its warm-up, and its sweeps.

use std::mem::take;
use std::slice;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::evaluator::{Evaluator, Surveyed};
use crate::information::Information;
use crate::jumps::{Jumps, Moves, Schedule};
use crate::metric::Metric;
use crate::nuts::{self, Outcome, Point};
use crate::region::Region;
use crate::step_size::StepSize;
use crate::{Draw, Error, Posterior};

const FIRST_STEP_SIZE: f64 = 0.3;
/// The shares of the warm-up after which the information is refreshed.
const WINDOWS: [f64; 3] = [0.1, 0.3, 0.7];
/// The draws of a window that the information is averaged over.
const ANCHORS: usize = 8;
/// The leaps that are tried before each sweep.
const LEAPS: usize = 4;

/// What a chain's sweeps have done.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub gradients: u64,
    pub divergences: u64,
    pub moves: [Moves; 3],
}

pub(crate) struct Chain<'p> {
    pub draw: Draw,
    pub tally: Tally,
    step_size: f64,
    evaluator: Evaluator<'p>,
    information: Information<'p>,
    metric: Metric,
    /// Where the last trajectory ended, if nothing has moved since.
    last: Option<Point>,
    schedule: Schedule,
    surveys: [Surveyed; 2],
    rng: ChaCha8Rng,
}

impl<'p> Chain<'p> {
    /// A chain at `draw`, with the information at `anchor`.
    pub fn new(
        posterior: &'p Posterior,
        draw: Draw,
        anchor: &Draw,
        rng: ChaCha8Rng,
    ) -> Result<Self, Error> {
        let mut evaluator = Evaluator::new(posterior);
        let mut information = Information::new(&mut evaluator, slice::from_ref(anchor));
        Ok(Self {
            metric: Metric::new(&mut information, &draw.terms)?,
            draw,
            tally: Tally::default(),
            step_size: FIRST_STEP_SIZE,
            evaluator,
            information,
            last: None,
            schedule: Schedule::new(&posterior.prior),
            surveys: Default::default(),
            rng,
        })
    }

    /// Tunes the step size, the information and how often each term is tried.
    pub fn warm_up(&mut self, sweeps: usize, advance: &(dyn Fn() + Sync)) -> Result<(), Error> {
        // No step size mends the gap between the softened and the true density, so it is left out.
        self.evaluator.is_tuning = true;
        let mut done = 0;
        for end in WINDOWS.map(|share| (share * sweeps as f64) as usize).into_iter().chain([sweeps])
        {
            let (mut tuner, mut anchors) = (StepSize::new(self.step_size), Vec::new());
            let spacing = ((end - done) / (2 * ANCHORS)).max(1);
            for left in (0..end - done).rev() {
                self.step_size = tuner.trial();
                let outcome = self.sweep(true)?;
                tuner.observe(outcome.acceptance / outcome.steps as f64);
                if left % spacing == 0 && left / spacing < ANCHORS {
                    anchors.push(self.draw.clone());
                }
                advance();
            }
            (self.step_size, done) = (tuner.settled(), end);
            if end < sweeps && !anchors.is_empty() {
                self.information = Information::new(&mut self.evaluator, &anchors);
                self.metric = Metric::new(&mut self.information, &self.draw.terms)?;
            }
        }
        (self.tally, self.evaluator.is_tuning, self.last) = (Tally::default(), false, None);
        Ok(())
    }

    /// Moves the rows within their cells, then the terms, and then the coefficients.
    pub fn sweep(&mut self, learns: bool) -> Result<Outcome, Error> {
        if !self.evaluator.posterior.radii.is_empty() {
            self.evaluator.move_within_cells(&self.draw, &mut self.rng);
            self.last = None;
        }
        if self.evaluator.posterior.prior.varies() {
            self.jump(learns)?;
            self.last = None;
        }
        let Self { evaluator, metric, step_size, draw, last, rng, tally, .. } = self;
        let outcome = nuts::transition(evaluator, (metric, *step_size), (draw, last), rng);
        tally.gradients += outcome.steps as u64;
        tally.divergences += u64::from(outcome.diverged);
        Ok(outcome)
    }

    /// Tries to leap between random pairs of `regions`, if there are any.
    pub fn leap(&mut self, regions: &[Region]) -> Result<(), Error> {
        if regions.is_empty() {
            return Ok(());
        }
        let Self { evaluator, information, metric, draw, last, rng, .. } = self;
        for _ in 0..LEAPS {
            let [from, to] = [(); 2].map(|()| &regions[rng.random_range(0..regions.len())]);
            if from.try_leap(to, evaluator, draw, rng)? {
                (*metric, *last) = (Metric::new(information, &draw.terms)?, None);
            }
        }
        Ok(())
    }

    fn jump(&mut self, learns: bool) -> Result<(), Error> {
        let Self { evaluator, information, metric, surveys: [current, proposal], rng, .. } = self;
        let (before, inverse, moves) =
            (self.draw.terms.clone(), &mut metric.inverse, &mut self.tally.moves);
        current.draw = take(&mut self.draw);
        evaluator.survey(current);
        Jumps { evaluator, information, inverse, current, proposal, rng, moves }
            .run(&mut self.schedule, learns);
        self.draw = take(&mut current.draw);
        if self.draw.terms != before {
            *metric = Metric::new(information, &self.draw.terms)?;
        }
        Ok(())
    }
}

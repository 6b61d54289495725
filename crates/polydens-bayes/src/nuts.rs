//! The no-U-turn transition, with multinomial draws from its trajectory.

use std::rc::Rc;

use polydens_basis::lanes;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::Draw;
use crate::evaluator::Evaluator;
use crate::metric::Metric;
use crate::slices::add_multiple;

/// Under a dense mass matrix a sound trajectory turns long before 2⁸ steps.
const MOST_DOUBLINGS: usize = 8;
/// An energy error beyond this is a divergence.
const DIVERGENCE: f64 = 1000.0;

/// How one transition went.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub steps: usize,
    /// The sum over the steps of the chance that Metropolis would have accepted each.
    pub acceptance: f64,
    pub diverged: bool,
}

#[derive(Clone)]
pub(crate) struct Point {
    position: Vec<f64>,
    momentum: Vec<f64>,
    force: Vec<f64>,
    /// The momentum and the force, times the inverse of the mass matrix.
    velocity: Vec<f64>,
    acceleration: Vec<f64>,
    log: f64,
}

/// A stretch of the trajectory, with its ends in the order of time.
struct Tree {
    ends: [Rc<Point>; 2],
    chosen: Rc<Point>,
    momenta: Vec<f64>,
    log_weight: f64,
}

struct Trajectory<'a, 'p> {
    evaluator: &'a mut Evaluator<'p>,
    metric: &'a Metric,
    /// The terms and the reference, which stay.
    draw: &'a Draw,
    rng: &'a mut ChaCha8Rng,
    step_size: f64,
    energy: f64,
    outcome: Outcome,
}

/// Moves `draw`'s coefficients, and leaves its terms. `last` is the point at `draw`, if known.
pub(crate) fn transition(
    evaluator: &mut Evaluator,
    (metric, step_size): (&Metric, f64),
    (draw, last): (&mut Draw, &mut Option<Point>),
    rng: &mut ChaCha8Rng,
) -> Outcome {
    let position = draw.coefficients.clone();
    let evaluate = || {
        let mut force = Vec::new();
        (evaluator.force(draw, &position, &mut force), force)
    };
    let (log, force) = last.take().map_or_else(evaluate, |point| (point.log, point.force));
    let momentum = metric.momentum(rng);
    let [velocity, acceleration] = [&momentum, &force].map(|vector| metric.inverse.times(vector));
    let start = Point { position, momentum, force, velocity, acceleration, log };
    let (energy, outcome) = (start.energy(), Outcome::default());
    let mut trajectory = Trajectory { evaluator, metric, draw, rng, step_size, energy, outcome };

    let mut tree = Tree::leaf(start, 0.0);
    for depth in 0..MOST_DOUBLINGS {
        let side = usize::from(trajectory.rng.random::<bool>());
        let Some(branch) = trajectory.grow(&tree.ends[side], side, depth) else { break };
        // Favouring the new half moves the draw further, and keeps the balance.
        let takes = trajectory.rng.random::<f64>() < (branch.log_weight - tree.log_weight).exp();
        if tree.join(branch, side, takes) {
            break;
        }
    }
    let outcome = trajectory.outcome;
    draw.coefficients.clone_from(&tree.chosen.position);
    *last = Some(Rc::unwrap_or_clone(tree.chosen));
    outcome
}

impl Trajectory<'_, '_> {
    /// The `2^depth` steps on from `from`, forward if `side` is 1, unless they turn or diverge.
    fn grow(&mut self, from: &Point, side: usize, depth: usize) -> Option<Tree> {
        let Some(depth) = depth.checked_sub(1) else {
            let point =
                self.leapfrog(from, if side == 1 { self.step_size } else { -self.step_size });
            let gain = self.energy - point.energy();
            let is_sound = gain.is_finite() && gain > -DIVERGENCE;
            self.outcome.steps += 1;
            self.outcome.acceptance += if is_sound { gain.min(0.0).exp() } else { 0.0 };
            self.outcome.diverged |= !is_sound;
            return is_sound.then(|| Tree::leaf(point, gain));
        };
        let mut tree = self.grow(from, side, depth)?;
        let branch = self.grow(&tree.ends[side], side, depth)?;
        let takes =
            self.rng.random::<f64>() * (1.0 + (tree.log_weight - branch.log_weight).exp()) < 1.0;
        (!tree.join(branch, side, takes)).then_some(tree)
    }

    fn leapfrog(&mut self, from: &Point, step: f64) -> Point {
        let mut point = from.clone();
        point.kick(0.5 * step);
        add_multiple(&mut point.position, step, &point.velocity);
        point.log = self.evaluator.force(self.draw, &point.position, &mut point.force);
        point.acceleration = self.metric.inverse.times(&point.force);
        point.kick(0.5 * step);
        point
    }
}

impl Point {
    fn energy(&self) -> f64 {
        0.5 * lanes::dot(&self.momentum, &self.velocity) - self.log
    }

    fn kick(&mut self, time: f64) {
        add_multiple(&mut self.momentum, time, &self.force);
        add_multiple(&mut self.velocity, time, &self.acceleration);
    }
}

impl Tree {
    fn leaf(point: Point, log_weight: f64) -> Self {
        let (momenta, point) = (point.momentum.clone(), Rc::new(point));
        Self { ends: [point.clone(), point.clone()], chosen: point, momenta, log_weight }
    }

    /// Adds `branch` on one `side`, and returns whether the whole has turned back on itself.
    fn join(&mut self, branch: Self, side: usize, takes_its_choice: bool) -> bool {
        let turns = |ends: [&Point; 2], momenta: [&[f64]; 2]| {
            let advance = |end: &Point| momenta.iter().map(|p| lanes::dot(p, &end.velocity)).sum();
            ends.into_iter().map(advance).any(|advance: f64| advance <= 0.0)
        };
        let (near, far) = (&branch.ends[1 - side], &branch.ends[side]);
        let (inner, outer) = (&self.ends[side], &self.ends[1 - side]);
        // Each half with the other's nearest point too, lest a turn hide at the seam.
        let has_turned = turns([outer, far], [&self.momenta, &branch.momenta])
            || turns([outer, near], [&self.momenta, &near.momentum])
            || turns([inner, far], [&inner.momentum, &branch.momenta]);

        add_multiple(&mut self.momenta, 1.0, &branch.momenta);
        let gap = (self.log_weight - branch.log_weight).abs();
        self.log_weight = self.log_weight.max(branch.log_weight) + (-gap).exp().ln_1p();
        self.ends[side] = far.clone();
        if takes_its_choice {
            self.chosen = branch.chosen;
        }
        has_turned
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Spread;
    use crate::testing::one_row;

    /// Long steps under a poor mass matrix give the points of a trajectory very unequal weights.
    #[test]
    fn coarse_trajectories_still_draw_standard_normals() {
        const DRAWS: u32 = 100_000;
        let posterior = one_row(1, Spread::Unit, None, 0.0);
        let metric = Metric::of_rows(&[vec![1.0, 0.0], vec![0.0, 16.0]]).unwrap();
        let (mut evaluator, mut rng) = (Evaluator::new(&posterior), ChaCha8Rng::seed_from_u64(0));
        let (mut draw, mut last, mut variances) = (posterior.start.clone(), None, [0.0; 2]);
        for _ in 0..DRAWS {
            transition(&mut evaluator, (&metric, 1.5), (&mut draw, &mut last), &mut rng);
            lanes::update(&mut variances, &draw.coefficients, |sum, x| {
                sum + x * x / f64::from(DRAWS)
            });
        }
        assert!(variances.iter().all(|variance| (variance - 1.0).abs() < 0.05), "{variances:?}");
    }
}

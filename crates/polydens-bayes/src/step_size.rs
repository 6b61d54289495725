//! Tuning the Hamiltonian step size, by Hoffman and Gelman's dual averaging.

/// The mean acceptance to aim for.
const TARGET: f64 = 0.7;
/// Their `γ`: the smaller it is, the further a shortfall moves the size.
const SHRINKAGE: f64 = 0.1;
/// Their `t₀`, which steadies the first steps.
const DELAY: f64 = 10.0;
/// Their `κ`: how fast the mean forgets early sizes.
const FORGETTING: f64 = 0.75;
/// The mass matrix makes the posterior's scale about 1, so no longer step is of use.
const LONGEST: f64 = 2.0;

pub(crate) struct StepSize {
    centre: f64,
    count: f64,
    shortfall: f64,
    log: f64,
    mean_log: f64,
}

impl StepSize {
    pub fn new(size: f64) -> Self {
        let log = size.ln();
        Self { centre: log, count: 0.0, shortfall: 0.0, log, mean_log: log }
    }

    /// The size to try next.
    pub fn trial(&self) -> f64 {
        self.log.exp()
    }

    /// The size to keep.
    pub fn settled(&self) -> f64 {
        self.mean_log.exp()
    }

    pub fn observe(&mut self, acceptance: f64) {
        self.count += 1.0;
        self.shortfall += (TARGET - acceptance - self.shortfall) / (self.count + DELAY);
        self.log = (self.centre - self.count.sqrt() / SHRINKAGE * self.shortfall).min(LONGEST.ln());
        self.mean_log += (self.log - self.mean_log) * self.count.powf(-FORGETTING);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_settles_where_the_acceptance_is_on_target() {
        let acceptance = |size: f64| (-4.0 * size * size).exp();
        for first in [0.02, 1.5] {
            let mut tuner = StepSize::new(first);
            (0..2000).for_each(|_| tuner.observe(acceptance(tuner.trial())));
            let reached = acceptance(tuner.settled());
            assert!((reached - TARGET).abs() < 0.02, "{reached} from {first}");
        }
    }
}

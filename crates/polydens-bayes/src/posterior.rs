//! A likelihood and a prior together.

use crate::Error;
use crate::design::Design;
use crate::evaluator::Evaluator;
use crate::likelihood::Likelihood;
use crate::prior::Prior;
use crate::tether::Tether;

/// Some of a model's terms, their coefficients, and its reference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draw {
    /// The terms' positions in the model's list, ascending.
    pub terms: Vec<usize>,
    /// One coefficient for each.
    pub coefficients: Vec<f64>,
    /// Which of the model's references it has. Only a link with varying terms has more than one.
    pub reference: usize,
}

/// The posterior of a [`SeriesModel`](crate::SeriesModel) or a [`LinkModel`](crate::LinkModel).
#[derive(Debug)]
pub struct Posterior {
    pub(crate) design: Design,
    /// One for each reference. They have the same outputs, and equal priors.
    pub(crate) likelihoods: Vec<Box<dyn Likelihood>>,
    pub(crate) prior: Prior,
    pub(crate) tethers: Vec<Tether>,
    /// Each row's response as the likelihood reads it, or the middle of its cell.
    pub(crate) responses: Vec<f64>,
    /// Each cell's half width; empty if there are no cells.
    pub(crate) radii: Vec<f64>,
    /// The floor under which a trajectory does not feel a row's density fall.
    pub(crate) softening: f64,
    /// Whether a new coefficient's grid takes a pass over the rows at each node, as it must among
    /// walls. Otherwise it follows the parabola, which costs nothing.
    pub(crate) measures_grids: bool,
    /// Whether chains leap between the regions that they have seen, from their first doubling on.
    pub(crate) leaps: bool,
    /// Where the search for the mode begins.
    pub(crate) start: Draw,
}

impl Posterior {
    /// The number of terms that a draw may have.
    pub fn terms(&self) -> usize {
        self.prior.candidates.len()
    }

    /// The log density of `draw`'s coefficients given the rest, up to a constant, and its gradient.
    ///
    /// # Errors
    ///
    /// If the draw is not one of this model's.
    pub fn log_density(&self, draw: &Draw) -> Result<(f64, Vec<f64>), Error> {
        self.check(draw)?;
        let mut gradient = Vec::new();
        let log = Evaluator::new(self).gradient(draw, &mut gradient);
        Ok((log, gradient))
    }

    /// How many outputs a row has.
    pub(crate) fn outputs(&self) -> usize {
        self.likelihoods[0].offsets().len()
    }

    fn check(&self, Draw { terms, coefficients, reference }: &Draw) -> Result<(), Error> {
        Error::unless(
            *reference < self.likelihoods.len(),
            "a draw's reference must be the model's",
        )?;
        let mut candidates = self.prior.candidates.iter().enumerate();
        Error::unless(
            terms.len() == coefficients.len()
                && coefficients.iter().all(|value| value.is_finite())
                && terms.is_sorted_by(|a, b| a < b)
                && terms.last().is_none_or(|&last| last < self.terms())
                && candidates
                    .all(|(j, term)| term.weight.is_some() || terms.binary_search(&j).is_ok()),
            "a draw needs ascending terms, with all the fixed ones, and a finite coefficient for each",
        )
    }
}

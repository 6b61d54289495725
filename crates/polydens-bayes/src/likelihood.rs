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

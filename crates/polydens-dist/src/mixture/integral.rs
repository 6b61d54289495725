//! Integrating a chain over the unobserved columns that observed ones depend on.
//!
//! The variables are the hidden links' residuals `r`, in which the prior is a product however the
//! columns curve. A [`Cloud`] of weighted points grows by batches, each a lattice stretched by a
//! Gauss–Newton fit where the weights are heaviest, as in Raftery and Bao's incremental mixture
//! importance sampling. Nothing is random, and the lanes run across the points of one row.
//! With only one or two observed links, a [`Margin`] answers for all but the rarest rows.

mod cloud;
mod lattice;
mod margin;
mod nodes;
mod proposal;
mod route;
mod swarm;
mod table;
mod tangent;
mod walker;

pub(super) use self::cloud::Cloud;
pub(super) use self::lattice::{Tails, kronecker_steps, primes};
pub(super) use self::margin::Margin;
pub(super) use self::proposal::Proposal;
pub(super) use self::route::{Role, Route};
pub(super) use self::swarm::Swarm;
pub(super) use self::table::Estimate;
pub(super) use self::tangent::{Start, Tangent};
pub(super) use self::walker::{Coordinates, Readings, Site, Visit, Walker};

/// The buffers that all clouds share.
#[derive(Debug, Default)]
pub(super) struct Tools {
    pub walker: Walker,
    lattices: lattice::Lattices,
    tangent: Tangent,
    spare: polydens_basis::Block,
}

/// `eˣ` for a share of a sum, so `x` is at most about 0. It is kept clear of the subnormal
/// numbers that slow a processor down.
#[inline(always)]
pub(super) fn share(log: f64) -> f64 {
    polydens_basis::lanes::exp_normal(if log > -300.0 { log } else { -300.0 })
}

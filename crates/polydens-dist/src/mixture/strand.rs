//! A chain in its place in a mixture.

use std::ops::Range;

use super::integral::Swarm;
use super::rounding::{Rounding, coarse_steps};
use super::{Chain, Domain, Member, Mixture, Spline};

/// Where a chain is, and what follows from that.
#[derive(Debug, PartialEq)]
pub struct Seat {
    member: usize,
    position: usize,
    log_weight: f64,
    coarse: Vec<bool>,
    swarm: Swarm,
}

/// Chains that are conditioned together: all of them, or with a response one member's.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// Its share of every answer.
    pub weight: f64,
    pub parts: Range<usize>,
}

/// A chain with all that is needed to evaluate it.
#[derive(Clone, Copy)]
pub struct Strand<'a> {
    pub chain: &'a Chain,
    pub frame: usize,
    /// The log of its share of its pool.
    pub log_weight: f64,
    /// For each step, whether an integral over it must round to its cells.
    pub coarse: &'a [bool],
    pub swarm: &'a Swarm,
    domains: &'a [Domain],
    warps: &'a [Spline],
}

/// Numbers the chains of all `members`, and pools them; `apart` keeps each member to itself.
pub fn arrange(
    members: &[Member],
    domains: &[Domain],
    frames: &[Vec<Spline>],
    apart: bool,
) -> (Vec<Seat>, Vec<Pool>) {
    let total: f64 = members.iter().map(|member| member.weight).sum();
    let (mut seats, mut pools) = (Vec::new(), Vec::new());
    for (index, member) in members.iter().enumerate() {
        let (start, weight) = (seats.len(), member.weight / total);
        let size: f64 = member.chains.iter().map(Chain::weight).sum();
        let log_scale = if apart { 0.0 } else { weight.ln() } - size.ln();
        seats.extend(member.chains.iter().enumerate().map(|(position, chain)| Seat {
            member: index,
            position,
            log_weight: chain.weight().ln() + log_scale,
            coarse: coarse_steps(chain, domains, &frames[member.frame]),
            swarm: Swarm::new(
                start + position,
                weight * chain.weight() / size,
                chain.steps().len(),
            ),
        }));
        pools.push(Pool { weight, parts: start..seats.len() });
    }
    if !apart {
        pools = vec![Pool { weight: 1.0, parts: 0..seats.len() }];
    }
    (seats, pools)
}

impl Mixture {
    /// Chain `k`, counting through all the members.
    #[inline]
    pub(super) fn strand(&self, k: usize) -> Strand<'_> {
        let Seat { member, position, log_weight, ref coarse, ref swarm } = self.0.seats[k];
        let Member { frame, ref chains, .. } = self.members()[member];
        let (domains, warps) = (self.domains(), &self.frames()[frame]);
        Strand { chain: &chains[position], frame, log_weight, coarse, swarm, domains, warps }
    }

    pub(super) fn strands(&self) -> impl ExactSizeIterator<Item = Strand<'_>> {
        (0..self.0.seats.len()).map(|k| self.strand(k))
    }

    pub(super) fn pools(&self) -> &[Pool] {
        &self.0.pools
    }
}

impl<'a> Strand<'a> {
    /// How many columns the mixture has.
    pub fn columns(self) -> usize {
        self.domains.len()
    }

    pub fn rounding(self, step: usize) -> Rounding<'a> {
        let step = &self.chain.steps()[step];
        let (domain, warp) = (&self.domains[step.column()], &self.warps[step.column()]);
        Rounding { domain, warp, scaling: step.scaling() }
    }
}

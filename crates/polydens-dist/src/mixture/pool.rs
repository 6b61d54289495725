//! The chains that are conditioned together, and sums of their densities in logs.

use polydens_basis::{Block, lanes};

use super::{Chain, Member, Mixture};

/// Chains that are conditioned together: all of them, or with a response one member's.
#[derive(Debug)]
pub(super) struct Pool<P> {
    /// Its share of every answer.
    pub weight: f64,
    pub parts: Vec<Part<P>>,
}

/// One chain of a pool, with a query's plan for it.
#[derive(Debug)]
pub(super) struct Part<P> {
    member: usize,
    chain: usize,
    pub frame: usize,
    /// The log of its share of the pool.
    pub log_weight: f64,
    pub plan: P,
}

impl Mixture {
    /// Sorts the chains into pools, and plans each.
    pub(super) fn pools<P>(&self, mut plan: impl FnMut(&Chain) -> P) -> Vec<Pool<P>> {
        let members: Vec<(usize, &Member)> = self.members().iter().enumerate().collect();
        let weigh = |members: &[(usize, &Member)]| members.iter().map(|(_, m)| m.weight).sum();
        let total: f64 = weigh(&members);
        let size = if self.response().is_some() { 1 } else { members.len() };
        let pool = |pooled: &[(usize, &Member)]| {
            let (weight, mut parts) = (weigh(pooled), Vec::new());
            for &(member, Member { weight: share, frame, chains }) in pooled {
                let scale =
                    (share / weight).ln() - chains.iter().map(Chain::weight).sum::<f64>().ln();
                parts.extend(chains.iter().enumerate().map(|(index, chain)| Part {
                    member,
                    chain: index,
                    frame: *frame,
                    log_weight: chain.weight().ln() + scale,
                    plan: plan(chain),
                }));
            }
            Pool { weight: weight / total, parts }
        };
        members.chunks(size).map(pool).collect()
    }

    pub(super) fn chain<P>(&self, part: &Part<P>) -> &Chain {
        &self.members()[part.member].chains[part.chain]
    }
}

/// `eˣ` for a share of a sum, kept clear of the subnormal numbers that slow a processor down.
#[inline(always)]
pub(super) fn share(log: f64) -> f64 {
    lanes::exp(if log > -300.0 { log } else { -300.0 })
}

/// Writes the log of each row's sum of exponentials. At most [`Block::ROWS`] rows, all finite.
pub(super) fn log_sum(logs: &Block, out: &mut [f64]) {
    out.copy_from_slice(logs.column(0));
    if logs.columns() == 1 {
        return;
    }
    for k in 1..logs.columns() {
        lanes::update(out, logs.column(k), |top, log| if log > top { log } else { top });
    }
    let sums = &mut [0.0; Block::ROWS][..out.len()];
    for k in 0..logs.columns() {
        lanes::combine(
            sums,
            logs.column(k),
            out,
            #[inline(always)]
            |sum, log, top| sum + share(log - top),
        );
    }
    lanes::update(
        out,
        sums,
        #[inline(always)]
        |top, sum| top + lanes::ln_normal(sum),
    );
}

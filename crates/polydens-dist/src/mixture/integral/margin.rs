//! One chain's integral where it has only one or two observed links, read from tables.
//!
//! No observation moves the first link's ancestors, so one [`Swarm`](super::Swarm) of them serves every row.
//! The second link has a table for each of some fixed values of the first. Each table is made when
//! first needed: a few rows pay for a few, and no answer depends on which were asked before.

use std::sync::OnceLock;

use super::nodes::{Nodes, REACH};
use super::table::{Estimate, Table, View};
use super::{Role, Route, Site, Walker};
use crate::mixture::Chain;

/// The values of the first link that the second is tabulated at.
const SLICES: usize = 65;
/// A cell of this radius or more has a table of its own, since its middle cannot stand for it.
const WIDE: f64 = 0.05;
/// Wide cells' middles are at least a width apart, so no two share a slot.
const WIDE_SLOTS: usize = (REACH / WIDE) as usize + 2;

#[derive(Debug)]
pub struct Margin {
    first: usize,
    /// The first link's own table, unless it has a closed form and is no part of the integral.
    alone: Option<OnceLock<Table>>,
    second: Option<usize>,
    /// The second link's tables: by the first's class, or by its node and then its wide cell.
    slices: Vec<OnceLock<Box<Table>>>,
}

impl Margin {
    /// The margin of a `route` that has one or two observed links.
    pub fn new(chain: &Chain, route: &Route) -> Option<Self> {
        let mut observed = route.walk.iter().filter(|(_, role)| !matches!(role, Role::Hidden(_)));
        let (&(first, role), second) = (observed.next()?, observed.next().map(|link| link.0));
        let slots =
            chain.steps()[first].label().map_or(SLICES + WIDE_SLOTS, |link| 1 + link.classes);
        let slices = (0..second.map_or(0, |_| slots)).map(|_| OnceLock::new()).collect();
        Some(Self { first, alone: (role == Role::Dependent).then(OnceLock::new), second, slices })
    }

    /// The integral at one row, per standardised unit of each dependent link.
    pub fn estimate(
        &self,
        Site { strand, readings, row, .. }: Site,
        walker: &mut Walker,
    ) -> Estimate {
        let (steps, swarm) = (strand.chain.steps(), strand.swarm);
        let first = &steps[self.first];
        let cell @ (middle, radius) = readings.standard(first, row);
        let alone = self.alone.as_ref().map_or(Estimate::default(), |table| {
            View::Of(table.get_or_init(|| swarm.tabulate(strand, self.first, walker)))
                .over(first, cell)
        });
        let Some(second) = self.second else { return alone };

        let mut slice = |slot: usize, cell: &dyn Fn() -> (f64, f64)| -> &Table {
            self.slices[slot].get_or_init(|| {
                let given = swarm.given(strand, self.first, cell(), walker);
                Box::new(given.tabulate(strand, second, walker))
            })
        };
        let is_reached = first.number().is_none_or(|link| {
            middle.abs() <= REACH && (link.ends.0..=link.ends.1).contains(&middle)
        });
        let view = match first.number() {
            None => View::Of(slice((middle + 1.0) as usize, &|| cell)),
            Some(_) if radius >= WIDE && is_reached => {
                View::Of(slice(SLICES + ((middle + REACH) / (2.0 * WIDE)) as usize, &|| cell))
            }
            Some(link) => {
                let nodes = Nodes::new(SLICES, link.ends);
                let stencil = nodes.stencil(middle);
                let at = |node: usize| slice(node, &|| (nodes.value(node), 0.0));
                View::Between([0, 1, 2, 3].map(|k| stencil.first + k).map(at), stencil)
            }
        };
        let both = alone.times(view.over(&steps[second], readings.standard(&steps[second], row)));
        Estimate { is_remote: both.is_remote || !is_reached, ..both }
    }
}

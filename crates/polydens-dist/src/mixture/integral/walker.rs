//! Evaluating a route's links, across rows or across the points of one row.

use polydens_basis::{Block, lanes};

use super::{Role, Route};
use crate::mixture::{Chain, Placed};

/// One chain's integrand at one row.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub chain: &'a Chain,
    pub route: &'a Route,
    /// A block of rows in the chain's frame.
    pub warped: &'a Block,
    pub row: usize,
}

impl Site<'_> {
    /// The log of the volume that the dependent links' scalings make 1.
    pub fn log_spreads(self) -> f64 {
        let dependent = self.route.walk.iter().filter(|(_, role)| *role == Role::Dependent);
        dependent.map(|&(step, _)| self.chain.scalings()[step].spread.ln()).sum()
    }
}

/// What a point's coordinates are, and so what its density is per unit of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coordinates {
    /// The hidden links' residuals.
    Residuals,
    /// The hidden columns' standardised values.
    Values,
}

/// What a walk along a chain carries from link to link.
#[derive(Debug, Default)]
pub struct Walker {
    pub tables: Vec<Block>,
    pub placed: Placed,
    spare: [Block; 2],
}

impl Walker {
    /// Makes room for the tables of this many columns.
    pub fn reserve(&mut self, columns: usize) {
        self.tables.resize_with(self.tables.len().max(columns), Block::default);
    }

    /// Makes the standardised `values` of link `step` known to the links after it.
    pub fn record(&mut self, chain: &Chain, step: usize, values: &[f64]) {
        chain.record(step, values, &mut self.tables, &mut self.spare[1]);
    }

    /// Adds the log density of the route's direct links at each of the `warped` rows to `sums`.
    pub fn score(&mut self, chain: &Chain, route: &Route, warped: &Block, sums: &mut [f64]) {
        self.reserve(warped.columns());
        let Self { tables, placed, spare } = self;
        let column = |step: usize| warped.column(chain.links()[step].column);
        for &(step, role) in &route.walk {
            if role == Role::Dependent && route.direct.last() > Some(&step) {
                let ([values, spare], scaling) = (&mut *spare, chain.scalings()[step]);
                values.reshape(sums.len(), 1);
                lanes::update(values.column_mut(0), column(step), move |_, z| scaling.apply(z));
                chain.record(step, values.column(0), tables, spare);
            }
        }
        for &step in &route.direct {
            chain.observe(step, column(step), sums, tables, (placed, spare));
        }
    }

    /// Writes the log of the integrand at each of the `points`.
    ///
    /// `visit` sees each link that it includes, placed, with its standardised values.
    pub fn walk(
        &mut self,
        site @ Site { chain, route, warped, row }: Site,
        (points, coordinates): (&Block, Coordinates),
        logs: &mut [f64],
        mut visit: impl FnMut(usize, Role, &Placed, &[f64]),
    ) {
        self.reserve(warped.columns());
        let Self { tables, placed, spare: [values, spare] } = self;
        values.reshape(logs.len(), 1);
        let values = values.column_mut(0);
        logs.fill(0.0);
        for &(step, role) in &route.walk {
            let (link, scaling) = (&chain.links()[step], chain.scalings()[step]);
            if role != Role::Known {
                link.place(logs.len(), tables, placed);
            }
            if let Role::Hidden(index) = role {
                values.copy_from_slice(points.column(index));
                if coordinates == Coordinates::Residuals {
                    placed.restore(values);
                    lanes::update(logs, placed.log_scales(), |log, stretch| log + stretch);
                }
                chain.record(step, values, tables, spare);
            } else {
                let value = scaling.apply(warped.column(link.column)[row]);
                chain.record_repeated(step, value, logs.len(), tables, spare);
                if role == Role::Known {
                    continue;
                }
                values.fill(value);
            }
            link.add_log_pdf(placed, values, logs);
            visit(step, role, placed, values);
        }
        let spreads = site.log_spreads();
        lanes::map(logs, move |log| log - spreads);
    }
}

//! How well each chain explains the observed columns of a row.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::warped::Warped;
use crate::mixture::integral::{Cloud, Route, Site, Table, Tools, share};
use crate::mixture::{Chain, Domain, Mixture};

/// No point of an integral carries more than this much of an answer.
const GRAIN: f64 = 1e-3;
/// The same for one chain's tabulated density, whose error the other chains dilute.
const TABLE_GRAIN: f64 = 4e-3;

/// Each chain's weight times its density of some observed columns.
#[derive(Debug)]
pub struct Evidence {
    pub mixture: Mixture,
    pub observed: Vec<usize>,
    pub parts: Vec<Part>,
    pub pools: Vec<Pool>,
}

/// One chain, and the plan for it.
#[derive(Debug)]
pub struct Part {
    member: usize,
    chain: usize,
    pub frame: usize,
    /// The log of its share of its pool.
    pub log_weight: f64,
    pub route: Route,
    /// The lone observed link, and its integral.
    table: Option<(usize, Table)>,
}

/// Chains that are conditioned together: all of them, or with a response one member's.
#[derive(Debug)]
pub struct Pool {
    /// Its share of every answer.
    pub weight: f64,
    pub parts: Range<usize>,
}

/// A block of rows, and what is known of each chain at one of them.
#[derive(Debug, Default)]
pub struct Rows {
    pub warped: Warped,
    pub tools: Tools,
    pub clouds: Vec<Cloud>,
    /// By row, each chain's log evidence.
    pub logs: Block,
    /// Each chain's share of the answer for the row.
    pub shares: Vec<f64>,
    /// A one-row block at a table's node.
    node: Block,
}

impl Part {
    fn is_integrated(&self) -> bool {
        !self.route.is_closed() && self.table.is_none()
    }
}

impl Evidence {
    pub fn new(mixture: &Mixture, observed: &[usize], route: impl Fn(&Chain) -> Route) -> Self {
        let (members, apart) = (mixture.members(), mixture.response().is_some());
        let total: f64 = members.iter().map(|member| member.weight).sum();
        let (mut parts, mut pools) = (Vec::new(), Vec::new());
        for (index, member) in members.iter().enumerate() {
            let (start, weight) = (parts.len(), member.weight / total);
            let log_scale = if apart { 0.0 } else { weight.ln() }
                - member.chains.iter().map(Chain::weight).sum::<f64>().ln();
            parts.extend(member.chains.iter().enumerate().map(|(position, chain)| Part {
                member: index,
                chain: position,
                frame: member.frame,
                log_weight: chain.weight().ln() + log_scale,
                route: route(chain),
                table: None,
            }));
            pools.push(Pool { weight, parts: start..parts.len() });
        }
        if !apart {
            pools = vec![Pool { weight: 1.0, parts: 0..parts.len() }];
        }
        Self { mixture: mixture.clone(), observed: observed.to_vec(), parts, pools }
    }

    /// For densities alone: with one varying column observed, tables take the clouds' place.
    pub fn tabulated(mixture: &Mixture, observed: &[usize]) -> Self {
        let mut evidence = Self::new(mixture, observed, |chain| Route::new(chain, observed, &[]));
        let varies = |&&column: &&usize| matches!(mixture.domains()[column], Domain::Range { .. });
        if observed.iter().filter(varies).count() == 1 {
            for k in 0..evidence.parts.len() {
                let links = evidence.chain(k).links();
                let lone = evidence.parts[k].route.walk.last();
                evidence.parts[k].table =
                    lone.map(|&(step, _)| (step, Table::new(links[step].ends)));
            }
        }
        evidence
    }

    pub fn chain(&self, k: usize) -> &Chain {
        let part = &self.parts[k];
        &self.mixture.members()[part.member].chains[part.chain]
    }

    /// Chain `k`'s integrand at one row.
    pub fn site<'a>(&'a self, k: usize, warped: &'a Warped, row: usize) -> Site<'a> {
        let Part { route, frame, .. } = &self.parts[k];
        Site { chain: self.chain(k), route, warped: &warped.values[*frame], row }
    }

    /// Starts a block with these `indices` of the `points`, and each chain's weight and slopes.
    pub fn load(
        &self,
        points: &[impl AsRef<[f64]>],
        indices: impl ExactSizeIterator<Item = usize> + Clone,
        Rows { warped, logs, .. }: &mut Rows,
    ) {
        warped.begin(&self.mixture, indices.len());
        logs.reshape(indices.len(), self.parts.len());
        warped.add(&self.mixture, points, &self.observed, indices);
        for (k, &Part { frame, log_weight, .. }) in self.parts.iter().enumerate() {
            lanes::update(logs.column_mut(k), warped.log_slopes.column(frame), move |_, slope| {
                slope + log_weight
            });
        }
    }

    /// Adds chain `k`'s closed-form links to its logs, and leaves them recorded.
    pub fn score(&self, k: usize, Rows { warped, tools, logs, .. }: &mut Rows) {
        let Site { chain, route, warped, .. } = self.site(k, warped, 0);
        tools.walker.score(chain, route, warped, logs.column_mut(k));
    }

    /// Adds every row's integrals to the logs.
    pub fn integrate_block(&self, rows: &mut Rows) {
        (0..self.parts.len()).for_each(|k| self.look_up(k, rows));
        if self.parts.iter().any(Part::is_integrated) {
            (0..rows.logs.rows()).for_each(|row| self.integrate(row, rows));
        }
    }

    fn look_up(&self, k: usize, Rows { warped, tools, clouds, logs, node, .. }: &mut Rows) {
        let Some((step, table)) = &self.parts[k].table else { return };
        let site = self.site(k, warped, 0);
        let (column, scaling) = (site.chain.links()[*step].column, site.chain.scalings()[*step]);
        clouds.resize_with(clouds.len().max(1), Cloud::default);
        node.reshape(1, site.warped.columns());
        for (log, &z) in logs.column_mut(k).iter_mut().zip(site.warped.column(column)) {
            *log += table.at(scaling.apply(z), |value| {
                node.column_mut(column)[0] = scaling.invert(value);
                let (site, cloud) = (Site { warped: node, ..site }, &mut clouds[0]);
                cloud.begin(site, tools);
                while cloud.refine(site, tools, 1.0, TABLE_GRAIN) {}
                cloud.log_mass()
            });
        }
    }

    /// Adds one row's integrals to its logs, spending points where they matter, and sets its shares.
    fn integrate(&self, row: usize, Rows { warped, tools, clouds, logs, shares, .. }: &mut Rows) {
        clouds.resize_with(clouds.len().max(self.parts.len()), Cloud::default);
        shares.resize(self.parts.len(), 0.0);
        for Pool { weight, parts } in &self.pools {
            let open = || parts.clone().filter(|&k| self.parts[k].is_integrated());
            open().for_each(|k| clouds[k].begin(self.site(k, warped, row), tools));
            // The pools' errors are averaged, so each may be coarser than the whole.
            let (grain, mut growing) = (GRAIN / weight.sqrt(), true);
            while std::mem::take(&mut growing) {
                parts.clone().for_each(|k| shares[k] = logs.column(k)[row]);
                open().for_each(|k| shares[k] += clouds[k].log_mass());
                normalise(&mut shares[parts.clone()]);
                for k in open() {
                    growing |= clouds[k].refine(self.site(k, warped, row), tools, shares[k], grain);
                }
            }
            open().for_each(|k| logs.column_mut(k)[row] += clouds[k].log_mass());
            shares[parts.clone()].iter_mut().for_each(|share| *share *= weight);
        }
    }

    /// Conditions on each run of equal rows in the `span`, and hands `visit` the run, its row of the
    /// block, and its shares and clouds.
    pub fn for_each_run(
        &self,
        points: &[impl AsRef<[f64]>],
        span: Range<usize>,
        rows: &mut Rows,
        mut visit: impl FnMut(Range<usize>, usize, &mut Rows),
    ) {
        let same = |a: usize, b: usize| {
            self.observed.iter().all(|&j| points[j].as_ref()[a] == points[j].as_ref()[b])
        };
        let mut starts = [span.start; Block::ROWS + 1];
        while starts[0] < span.end {
            let mut len = 0;
            while len < Block::ROWS && starts[len] < span.end {
                let start = starts[len];
                len += 1;
                starts[len] =
                    (start + 1..span.end).find(|&row| !same(start, row)).unwrap_or(span.end);
            }
            self.load(points, starts[..len].iter().copied(), rows);
            (0..self.parts.len()).for_each(|k| self.score(k, rows));
            for row in 0..len {
                self.integrate(row, rows);
                visit(starts[row]..starts[row + 1], row, rows);
            }
            starts[0] = starts[len];
        }
    }
}

/// Replaces logs by shares that sum to 1.
fn normalise(logs: &mut [f64]) {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    lanes::map(
        logs,
        #[inline(always)]
        move |log| share(log - top),
    );
    let inverse = logs.iter().sum::<f64>().recip();
    lanes::map(logs, move |share| share * inverse);
}

/// Writes the log of each row's sum of exponentials over some `columns` of finite `logs`.
pub fn log_sum(logs: &Block, columns: Range<usize>, out: &mut [f64]) {
    out.copy_from_slice(logs.column(columns.start));
    if columns.len() == 1 {
        return;
    }
    for k in columns.clone().skip(1) {
        lanes::update(out, logs.column(k), |top, log| if log > top { log } else { top });
    }
    let sums = &mut [0.0; Block::ROWS][..out.len()];
    for k in columns {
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

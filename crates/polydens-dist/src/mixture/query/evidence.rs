//! How well each chain explains the observed columns of a row.

mod integrals;

use std::ops::Range;

use polydens_basis::{Block, lanes};

use self::integrals::Integrals;
use super::warped::Warped;
use crate::mixture::integral::{Cloud, Margin, Route, Site, Tools};
use crate::mixture::strand::{Pool, Strand};
use crate::mixture::{Chain, Mixture};

/// The [`Part::grain`] of a cloud whose shape matters.
const GRAIN: f64 = 4e-4;
/// That of one whose mass alone does, in one, two or more dimensions. In few, a lattice's error
/// falls much faster than its grain.
const MASS_GRAINS: [f64; 3] = [5e-3, 1.2e-3, 6e-4];

/// Each chain's weight times its density of some observed columns.
#[derive(Debug)]
pub struct Evidence {
    pub mixture: Mixture,
    pub observed: Vec<usize>,
    pub parts: Vec<Part>,
    pub pools: Vec<Pool>,
}

/// One chain in one case of its hidden labels, and the plan for it.
#[derive(Debug)]
pub struct Part {
    strand: usize,
    pub frame: usize,
    /// The log of its share of its pool, over the spreads that standardise the observed columns.
    pub log_weight: f64,
    pub route: Route,
    /// No point of its cloud carries more than this much of an answer.
    pub grain: f64,
    margin: Option<Margin>,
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
    integrals: Integrals,
}

impl Part {
    /// Lets its cloud be one that finds only the integral, and not where its mass lies.
    pub fn settle_for_mass(&mut self) {
        self.grain = MASS_GRAINS[self.route.hidden.len().clamp(1, MASS_GRAINS.len()) - 1];
    }
}

impl Evidence {
    /// Plans each chain's cases by `routes`.
    pub fn new(
        mixture: &Mixture,
        observed: &[usize],
        routes: impl Fn(&Chain) -> Vec<Route>,
    ) -> Self {
        let (mut parts, mut pools) = (Vec::new(), Vec::new());
        for pool in mixture.pools() {
            let start = parts.len();
            for strand in pool.parts.clone() {
                let Strand { chain, frame, log_weight, .. } = mixture.strand(strand);
                let seen = chain.steps().iter().filter(|step| observed.contains(&step.column()));
                let log_weight =
                    seen.fold(log_weight, |log, step| log - step.scaling().spread.ln());
                let part =
                    |route| Part { strand, frame, log_weight, route, grain: GRAIN, margin: None };
                parts.extend(routes(chain).into_iter().map(part));
            }
            pools.push(Pool { weight: pool.weight, parts: start..parts.len() });
        }
        Self { mixture: mixture.clone(), observed: observed.to_vec(), parts, pools }
    }

    /// For densities alone. Margins take the clouds' place if one column is observed and another
    /// hidden, or two and two.
    pub fn for_mass(mixture: &Mixture, observed: &[usize]) -> Self {
        let domains = mixture.domains();
        let seen = observed.iter().filter(|&&j| domains[j].varies()).count();
        let hidden = domains.iter().filter(|domain| domain.varies()).count() - seen;
        let has_margins = seen <= hidden.min(2);
        let mut evidence = Self::new(mixture, observed, |chain| {
            let plain = Route::plain(chain, observed, &[]);
            // A margin draws its hidden labels.
            let is_drawn = has_margins && plain.hidden.len() > plain.labels.len();
            if is_drawn { vec![plain] } else { Route::cases(chain, observed, &[]) }
        });
        for part in &mut evidence.parts {
            part.settle_for_mass();
            if has_margins && part.route.assumed.is_empty() {
                part.margin = Margin::new(mixture.strand(part.strand).chain, &part.route);
            }
        }
        evidence
    }

    /// Part `k`'s chain.
    pub fn strand(&self, k: usize) -> Strand<'_> {
        self.mixture.strand(self.parts[k].strand)
    }

    /// Whether no part has anything left to integrate.
    pub fn is_closed(&self) -> bool {
        self.parts.iter().all(|part| part.route.is_closed())
    }

    /// Whether some chain is summed over hidden labels.
    pub fn has_cases(&self) -> bool {
        self.parts.iter().any(|part| !part.route.assumed.is_empty())
    }

    /// Part `k`'s integrand at one row.
    pub fn site<'a>(&'a self, k: usize, warped: &'a Warped, row: usize) -> Site<'a> {
        let Part { route, frame, .. } = &self.parts[k];
        Site { strand: self.strand(k), route, readings: &warped.readings[*frame], row, blurs: &[] }
    }

    /// Starts a block with these `indices` of the `points`.
    pub fn load(
        &self,
        points: &[impl AsRef<[f64]>],
        indices: impl ExactSizeIterator<Item = usize> + Clone,
        warped: &mut Warped,
    ) {
        warped.begin(&self.mixture, indices.len());
        warped.add(&self.mixture, points, &self.observed, indices);
    }

    /// Starts each part's logs from its weight and its frame's stretches.
    pub fn start(&self, Rows { warped, logs, .. }: &mut Rows) {
        logs.reshape(warped.log_stretches.rows(), self.parts.len());
        for (k, &Part { frame, log_weight, .. }) in self.parts.iter().enumerate() {
            let stretches = warped.log_stretches.column(frame);
            lanes::update(logs.column_mut(k), stretches, move |_, stretch| stretch + log_weight);
        }
    }

    /// Adds part `k`'s closed-form links to its logs, and leaves them recorded.
    pub fn score(&self, k: usize, Rows { warped, tools, logs, .. }: &mut Rows) {
        tools.walker.score(self.site(k, warped, 0), logs.column_mut(k));
    }

    /// Writes every part's logs for the loaded block.
    pub fn evaluate(&self, rows: &mut Rows) {
        self.start(rows);
        (0..self.parts.len()).for_each(|k| self.score(k, rows));
        self.integrate_block(rows);
    }

    /// Adds every row's integrals to the logs.
    pub fn integrate_block(&self, rows: &mut Rows) {
        if !self.is_closed() {
            (0..rows.logs.rows()).for_each(|row| self.integrate(row, rows));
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
            self.load(points, starts[..len].iter().copied(), &mut rows.warped);
            self.start(rows);
            (0..self.parts.len()).for_each(|k| self.score(k, rows));
            for row in 0..len {
                self.integrate(row, rows);
                visit(starts[row]..starts[row + 1], row, rows);
            }
            starts[0] = starts[len];
        }
    }
}

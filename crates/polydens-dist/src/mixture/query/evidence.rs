//! How well each chain explains the observed columns of a row.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::warped::Warped;
use crate::mixture::integral::{Cloud, Margin, Probe, Route, Site, Tools, share};
use crate::mixture::strand::{Pool, Strand};
use crate::mixture::{Chain, Mixture};

/// The usual [`Evidence::grain`].
const GRAIN: f64 = 4e-4;

/// Each chain's weight times its density of some observed columns.
#[derive(Debug)]
pub struct Evidence {
    pub mixture: Mixture,
    pub observed: Vec<usize>,
    pub parts: Vec<Part>,
    pub pools: Vec<Pool>,
    /// No point of an integral carries more than this much of an answer.
    pub grain: f64,
}

/// One chain in one case of its hidden labels, and the plan for it.
#[derive(Debug)]
pub struct Part {
    strand: usize,
    pub frame: usize,
    /// The log of its share of its pool, over the spreads that standardise the observed columns.
    pub log_weight: f64,
    pub route: Route,
    /// Its integral, if it has a lone observed link.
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
    probe: Probe,
}

impl Part {
    fn is_integrated(&self) -> bool {
        !self.route.is_closed() && self.margin.is_none()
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
                let part = |route| Part { strand, frame, log_weight, route, margin: None };
                parts.extend(routes(chain).into_iter().map(part));
            }
            pools.push(Pool { weight: pool.weight, parts: start..parts.len() });
        }
        Self { mixture: mixture.clone(), observed: observed.to_vec(), parts, pools, grain: GRAIN }
    }

    /// For densities alone: with one varying column observed, margins take the clouds' place.
    pub fn tabulated(mixture: &Mixture, observed: &[usize]) -> Self {
        let is_lone = observed.iter().filter(|&&j| mixture.domains()[j].varies()).count() == 1;
        let mut evidence = Self::new(mixture, observed, |chain| {
            let cases = Route::cases(chain, observed, &[]);
            // A margin draws its hidden labels.
            if is_lone && !cases[0].is_closed() {
                vec![Route::default().redirect(chain, observed, &[])]
            } else {
                cases
            }
        });
        evidence.parts.iter_mut().for_each(|part| part.route.is_for_mass = true);
        for part in evidence.parts.iter_mut().filter(|part| is_lone && !part.route.is_closed()) {
            let steps = mixture.strand(part.strand).chain.steps();
            let lone = steps.iter().position(|step| observed.contains(&step.column()));
            part.margin = lone.map(|step| Margin::new(step, &steps[step]));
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
        (0..self.parts.len()).for_each(|k| self.look_up(k, rows));
        if self.parts.iter().any(Part::is_integrated) {
            (0..rows.logs.rows()).for_each(|row| self.integrate(row, rows));
        }
    }

    fn look_up(&self, k: usize, Rows { warped, tools, logs, probe, .. }: &mut Rows) {
        if let Some(margin) = &self.parts[k].margin {
            margin.add_to(logs.column_mut(k), self.site(k, warped, 0), tools, probe);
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
            let (grain, mut growing) = (self.grain / weight.sqrt(), true);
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

/// Replaces logs by shares that sum to 1.
pub fn normalise(logs: &mut [f64]) {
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

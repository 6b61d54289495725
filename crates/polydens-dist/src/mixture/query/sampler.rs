//! Drawing rows: a chain for each, and then the chain's links in order.

mod sieve;

use std::ops::Range;

use polydens_basis::{Block, lanes};
use rand::distr::Open01;
use rand::{Rng, RngExt};

use self::sieve::Sieve;
use super::Scratch;
use super::evidence::{Evidence, Rows};
use super::support::Support;
use crate::inversion::Precision;
use crate::mixture::integral::{Role, Route, Walker};
use crate::mixture::rounding::Rounding;
use crate::mixture::{Domain, LabelLink, Mixture, Step};
use crate::workspace::blocks;
use crate::{Error, Workspace, checks};

/// Rows are sorted by chain this many at a time, so that each chain gets whole blocks.
const SORTED_ROWS: usize = 1 << 14;

/// Draws of some columns given others.
#[derive(Debug)]
pub struct Sampler {
    of: Vec<usize>,
    /// The support of each column that is drawn.
    supports: Vec<Option<Support>>,
    given: Evidence,
    /// For each chain, the links that a draw passes.
    walks: Vec<Vec<(usize, Source)>>,
    /// The most hidden links that the given columns depend on, in any chain.
    most_tied: usize,
    sieve: Option<Box<Sieve>>,
}

/// Where a link's value comes from.
#[derive(Clone, Copy, Debug)]
enum Source {
    Given,
    /// It is a hidden label, which has this class in the case that was picked.
    Assumed(f64),
    /// A given column depends on it, so it is this coordinate of a cloud's point.
    Tied(usize),
    /// It is drawn from its link, by this uniform number.
    Free(usize),
}

/// The rows being drawn.
#[derive(Debug, Default)]
pub struct Draws {
    /// Each chain's rows.
    groups: Vec<Vec<usize>>,
    /// Each row's tied residuals.
    residuals: Vec<f64>,
}

impl Mixture {
    /// Plans draws of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn sampler(&self, of: &[usize], given: &[usize]) -> Result<Sampler, Error> {
        let columns = self.domains().len();
        checks::distinct(columns, of, given)?;
        let evidence = Evidence::new(self, given, |chain| Route::cases(chain, given, &[]));
        let walk = |k: usize| {
            let (route, chain) = (&evidence.parts[k].route, evidence.strand(k).chain);
            let (tied, mut free) = (&route.walk, 0);
            let source =
                |(step, role): (usize, Role)| match (role, tied.iter().find(|link| link.0 == step))
                {
                    (_, Some(&(_, Role::Hidden(index)))) => (step, Source::Tied(index)),
                    (Role::Hidden(_), _) => {
                        free += 1;
                        (step, Source::Free(free))
                    }
                    _ => {
                        let class = route.assumption(chain.steps()[step].column());
                        (step, class.map_or(Source::Given, Source::Assumed))
                    }
                };
            route.redirect(chain, given, of).walk.into_iter().map(source).collect()
        };
        Ok(Sampler {
            of: of.to_vec(),
            supports: (0..columns).map(|j| of.contains(&j).then(|| self.support(j))).collect(),
            walks: (0..evidence.parts.len()).map(walk).collect(),
            most_tied: evidence.parts.iter().map(|part| part.route.hidden.len()).max().unwrap_or(0),
            sieve: (!evidence.is_closed())
                .then(|| Sieve::new(self, of, given))
                .flatten()
                .map(Box::new),
            given: evidence,
        })
    }
}

impl Sampler {
    /// Overwrites the drawn columns of `columns`, reading the given ones.
    ///
    /// # Errors
    ///
    /// If a given column holds a NaN, or the lengths disagree.
    pub fn fill<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let len = checks::drawn_rows(
            self.supports.len(),
            columns,
            self.of.iter().copied(),
            &self.given.observed,
        )?;
        let (uniform, scratch) = (&mut |_, _| rng.sample(Open01), &mut workspace.mixture);
        if !self.sieve.as_ref().is_some_and(|sieve| sieve.draw(uniform, columns, len, scratch)) {
            self.draw(uniform, columns, len, scratch);
        }
        Ok(())
    }

    pub(super) fn mixture(&self) -> &Mixture {
        &self.given.mixture
    }

    /// Draws by `uniform(row, dimension)`. Dimension 0 picks the chain; none exceeds the columns.
    /// Labels that share a class take dimension 0 again, which must then give a fresh number.
    pub(super) fn draw(
        &self,
        uniform: &mut impl FnMut(usize, usize) -> f64,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        len: usize,
        Scratch { rows, draws, .. }: &mut Scratch,
    ) {
        for &column in &self.of {
            if let Domain::Constant(value) = self.given.mixture.domains()[column] {
                columns[column].as_mut().fill(value);
            }
        }
        for span in blocks(len, SORTED_ROWS) {
            self.pick(uniform, columns, span, rows, draws);
            for (k, group) in draws.groups.iter().enumerate() {
                for group in group.chunks(Block::ROWS) {
                    self.follow(
                        k,
                        (group, &draws.residuals),
                        uniform,
                        columns,
                        &mut rows.tools.walker,
                    );
                }
            }
        }
    }

    /// Picks each row's chain, and its tied residuals.
    fn pick(
        &self,
        uniform: &mut impl FnMut(usize, usize) -> f64,
        columns: &[impl AsRef<[f64]>],
        span: Range<usize>,
        rows: &mut Rows,
        Draws { groups, residuals }: &mut Draws,
    ) {
        groups.resize_with(self.walks.len(), Vec::new);
        groups.iter_mut().for_each(Vec::clear);
        residuals.resize(span.len() * self.most_tied, 0.0);
        self.given.for_each_run(columns, span, rows, |run, place, rows| {
            let Rows { shares, clouds, warped, tools, .. } = rows;
            (1..shares.len()).for_each(|k| shares[k] += shares[k - 1]);
            let last = shares.len() - 1;
            for row in run {
                let goal = uniform(row, 0) * shares[last];
                let k = shares[..last].partition_point(|&running| running < goal);
                groups[k].push(row);
                let tied =
                    &mut residuals[self.slot(row)..][..self.given.parts[k].route.hidden.len()];
                if !tied.is_empty() {
                    for (j, u) in tied.iter_mut().enumerate() {
                        *u = uniform(row, columns.len() - j);
                    }
                    let before = k.checked_sub(1).map_or(0.0, |k| shares[k]);
                    clouds[k].resample(
                        self.given.site(k, warped, place),
                        tools,
                        (goal - before) / (shares[k] - before),
                        tied,
                    );
                }
            }
        });
    }

    /// Where a row's tied residuals start.
    fn slot(&self, row: usize) -> usize {
        row % SORTED_ROWS * self.most_tied
    }

    /// Draws a `group` of rows from chain `k`.
    fn follow(
        &self,
        k: usize,
        (group, residuals): (&[usize], &[f64]),
        uniform: &mut impl FnMut(usize, usize) -> f64,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        walker: &mut Walker,
    ) {
        let (strand, route) = (self.given.strand(k), &self.given.parts[k].route);
        walker.begin(group.len(), columns.len());
        for &(index, source) in &self.walks[k] {
            let step = &strand.chain.steps()[index];
            let rounding @ Rounding { domain, warp, scaling } = strand.rounding(index);
            let column = columns[step.column()].as_mut();
            for (value, &row) in walker.values.iter_mut().zip(group) {
                *value = match source {
                    Source::Given => scaling.apply(domain.read(warp, column[row]).middle),
                    Source::Assumed(class) => class,
                    Source::Tied(variable) => residuals[self.slot(row) + variable],
                    Source::Free(dimension) => uniform(row, dimension),
                };
            }
            let is_drawn = matches!(source, Source::Tied(_) | Source::Free(_));
            if is_drawn {
                walker.place(step);
            }
            match (source, step) {
                (Source::Given | Source::Assumed(_), _) => {}
                (Source::Free(_), Step::Number(link, _)) => {
                    link.invert_to(Precision::Draw, &mut walker.placed, &mut walker.values);
                }
                (Source::Free(_), Step::Label(_)) => {
                    LabelLink::invert(&walker.probabilities, &mut walker.values);
                }
                (Source::Tied(_), Step::Number(link, _)) => {
                    walker.placed.restore(&mut walker.values);
                    // A point that was moved past an end is reflected, lest draws pile up there.
                    let (low, high) = link.ends;
                    lanes::map(&mut walker.values, move |y| {
                        lanes::clamp(2.0 * lanes::clamp(y, low, high) - y, low, high)
                    });
                }
                (Source::Tied(variable), Step::Label(_)) => {
                    walker.choose_classes(route, variable, None);
                }
            }
            match (&self.supports[step.column()], domain) {
                (Some(_), Domain::Labels(labels)) => {
                    walker.values.iter().zip(group).for_each(|(class, &row)| {
                        column[row] = labels.draw(*class, || uniform(row, 0))
                    })
                }
                (Some(support), _) => {
                    let recorded = &mut [0.0; Block::ROWS][..group.len()];
                    lanes::update(
                        recorded,
                        &walker.values,
                        #[inline(always)]
                        move |_, y| rounding.restore(y),
                    );
                    lanes::map(
                        recorded,
                        #[inline(always)]
                        move |x| support.record(domain, x),
                    );
                    group.iter().zip(&*recorded).for_each(|(&row, &x)| column[row] = x);
                    if domain.has_cells() && strand.chain.is_read(index) {
                        lanes::update(
                            &mut walker.values,
                            recorded,
                            #[inline(always)]
                            move |y, x| {
                                let (low, high) = domain.cell(x);
                                if low < high { rounding.middle((low, high)) } else { y }
                            },
                        );
                    }
                }
                (None, _) if is_drawn && domain.has_cells() => rounding.apply(&mut walker.values),
                (None, _) => {}
            }
            walker.record(strand.chain, index);
        }
    }
}

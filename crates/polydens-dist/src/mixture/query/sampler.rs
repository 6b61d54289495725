//! Drawing rows: a chain for each, and then the chain's links in order.

use std::ops::Range;

use polydens_basis::{Block, lanes};
use rand::distr::Open01;
use rand::{Rng, RngExt};

use super::Scratch;
use super::evidence::{Evidence, Rows};
use crate::mixture::integral::{Role, Route, Walker};
use crate::mixture::{Domain, Mixture};
use crate::workspace::blocks;
use crate::{Error, Workspace, checks};

/// Rows are sorted by chain this many at a time, so that each chain gets whole blocks.
const SORTED_ROWS: usize = 1 << 14;

/// Draws of some columns given others.
#[derive(Debug)]
pub struct Sampler {
    of: Vec<usize>,
    /// The support of each column that is drawn.
    supports: Vec<Option<(f64, f64)>>,
    given: Evidence,
    /// For each chain, the links that a draw passes.
    walks: Vec<Vec<(usize, Source)>>,
    /// The most hidden links that the given columns depend on, in any chain.
    most_tied: usize,
}

/// Where a link's value comes from.
#[derive(Clone, Copy, Debug)]
enum Source {
    Given,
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
        let evidence = Evidence::new(self, given, |chain| Route::new(chain, given, &[]));
        let walk = |k: usize| {
            let (tied, mut free) = (&evidence.parts[k].route.walk, 0);
            let source =
                |(step, role): (usize, Role)| match (role, tied.iter().find(|link| link.0 == step))
                {
                    (_, Some(&(_, Role::Hidden(index)))) => (step, Source::Tied(index)),
                    (Role::Hidden(_), _) => {
                        free += 1;
                        (step, Source::Free(free))
                    }
                    _ => (step, Source::Given),
                };
            Route::new(evidence.chain(k), given, of).walk.into_iter().map(source).collect()
        };
        Ok(Sampler {
            of: of.to_vec(),
            supports: (0..columns).map(|j| of.contains(&j).then(|| self.support(j))).collect(),
            walks: (0..evidence.parts.len()).map(walk).collect(),
            most_tied: evidence.parts.iter().map(|part| part.route.hidden.len()).max().unwrap_or(0),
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
        self.draw(&mut |_, _| rng.sample(Open01), columns, len, &mut workspace.mixture);
        Ok(())
    }

    /// Draws by `uniform(row, dimension)`. Dimension 0 picks the chain; none exceeds the columns.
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
        self.given.for_each_run(columns, span, rows, |run, _, Rows { shares, clouds, .. }| {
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
                    clouds[k].resample((goal - before) / (shares[k] - before), tied);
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
        let (mixture, chain) = (&self.given.mixture, self.given.chain(k));
        let values = &mut [0.0; Block::ROWS][..group.len()];
        walker.reserve(columns.len());
        for &(step, source) in &self.walks[k] {
            let (link, scaling) = (&chain.links()[step], chain.scalings()[step]);
            let warp = &mixture.frames()[self.given.parts[k].frame][link.column];
            let (domain, column) = (mixture.domains()[link.column], columns[link.column].as_mut());
            for (value, &row) in values.iter_mut().zip(group) {
                *value = match source {
                    Source::Given => scaling.apply(warp.at(domain.hold(column[row])).0),
                    Source::Tied(index) => residuals[self.slot(row) + index],
                    Source::Free(dimension) => uniform(row, dimension),
                };
            }
            if !matches!(source, Source::Given) {
                link.place(group.len(), &walker.tables, &mut walker.placed);
            }
            match source {
                Source::Given => {}
                Source::Free(_) => link.invert(&mut walker.placed, values),
                Source::Tied(_) => {
                    walker.placed.restore(values);
                    // A point that was moved past an end is reflected, lest draws pile up there.
                    let (low, high) = link.ends;
                    lanes::map(values, move |y| {
                        lanes::clamp(2.0 * lanes::clamp(y, low, high) - y, low, high)
                    });
                }
            }
            walker.record(chain, step, values);
            if let Some((low, high)) = self.supports[link.column] {
                for (&value, &row) in values.iter().zip(group) {
                    column[row] = warp.invert(scaling.invert(value)).max(low).min(high);
                }
            }
        }
    }
}

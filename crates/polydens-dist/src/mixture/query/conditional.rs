//! One column given others: its CDF, quantiles and summaries.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::Scratch;
use super::blend::Subject;
use super::discrete::summarise;
use super::evidence::Evidence;
use super::profile::Profile;
use super::support::Support;
use crate::mixture::integral::Route;
use crate::mixture::{Chain, Domain, Mixture, Recording};
use crate::workspace::blocks;
use crate::{Error, Summary, Workspace, checks};

/// The distribution of one numeric column given others.
///
/// Quantiles, medians and modes are values that can be recorded, and the CDF at a value includes
/// its whole cell.
#[derive(Debug)]
pub struct Conditional {
    column: usize,
    support: Support,
    /// Where the density of the numbers behind its values may have spikes.
    spikes: Vec<(f64, f64)>,
    given: Evidence,
    /// The column's link in each chain.
    steps: Vec<usize>,
    /// For each chain where the column is the only unknown, the links that it moves.
    lines: Vec<Option<Route>>,
    /// Whether every chain has a closed form.
    closed: bool,
    /// The one profile of all rows, if the given columns cannot matter.
    shared: Option<Profile>,
}

impl Mixture {
    /// Plans the distribution of `column` given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice, or `column` holds labels.
    pub fn conditional(&self, column: usize, given: &[usize]) -> Result<Conditional, Error> {
        checks::distinct(self.domains().len(), &[column], given)?;
        self.check_ordered(&[column])?;
        let mut evidence = Evidence::new(self, given, |chain: &Chain| {
            let close = |route: Route| {
                let is_last = route.hidden.len() == 1 && !route.has_dependents();
                if is_last { route.redirect(chain, given, &[]) } else { route }
            };
            Route::cases(chain, given, &[column]).into_iter().map(close).collect()
        });
        let route =
            |k: usize| evidence.parts[k].route.redirect(evidence.strand(k).chain, given, &[column]);
        let routes: Vec<Route> = (0..evidence.parts.len()).map(route).collect();
        let steps: Vec<usize> = routes.iter().filter_map(|route| route.watched).collect();
        let is_line = |route: &Route| route.hidden.len() == 1;
        let lines: Vec<_> = routes.into_iter().map(|route| Some(route).filter(is_line)).collect();
        for (k, (line, &step)) in lines.iter().zip(&steps).enumerate() {
            // A lattice converges more slowly on the jumps that a coarse column's cells make.
            if evidence.strand(k).coarse[step] {
                evidence.parts[k].grain /= 2.0;
            } else if line.is_some() {
                evidence.parts[k].settle_for_mass();
            }
        }

        let is_constant = |&column: &usize| !self.domains()[column].varies();
        let closed = !is_constant(&column) && evidence.is_closed();
        let (support, spikes) = (self.support(column), self.spikes(column));
        let mut plan = Conditional {
            column,
            support,
            spikes,
            given: evidence,
            steps,
            lines,
            closed,
            shared: None,
        };
        if is_constant(&column) || given.iter().all(is_constant) {
            plan.shared = Some(plan.margin()?);
        }
        Ok(plan)
    }

    fn spikes(&self, column: usize) -> Vec<(f64, f64)> {
        let domain = &self.domains()[column];
        let mut spikes: Vec<_> =
            self.frames().iter().flat_map(|frame| frame[column].cliffs()).collect();
        if let Domain::Range { recording: Recording::Heaps(heaps), .. } = domain {
            spikes.extend(heaps.values().iter().map(|&heap| domain.cell(heap)));
        }
        spikes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        spikes.dedup();
        spikes
    }
}

impl Conditional {
    /// Writes each row's quantiles at `probabilities`, one row after another.
    ///
    /// # Errors
    ///
    /// If a probability is not strictly between 0 and 1, a given column holds a NaN, or the
    /// lengths disagree.
    pub fn quantiles(
        &self,
        points: &[&[f64]],
        probabilities: &[f64],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let (len, width) = (checks::quantile_rows(probabilities, out.len())?, probabilities.len());
        self.check(points, len)?;
        let mut write = |row: usize, k: usize, x: f64| {
            out[row * width + k] = self.support.record(self.domain(), x)
        };
        // A cell's own CDF must lead back to it, whichever way its edge is rounded.
        let is_grid = matches!(self.domain(), Domain::Range { recording: Recording::Grid(_), .. });
        let lowered = |p: f64| if is_grid { p - (1e-9 * p.min(1.0 - p)).max(1e-14 * p) } else { p };
        if self.closed {
            let Scratch { rows, blend, .. } = &mut workspace.mixture;
            for span in blocks(len, Block::ROWS) {
                blend.load(self.subject(), points, span.clone(), rows);
                let values = &mut [0.0; Block::ROWS][..span.len()];
                for (k, &p) in probabilities.iter().enumerate() {
                    blend.quantile(self.subject(), lowered(p), values);
                    span.clone().zip(&*values).for_each(|(row, &x)| write(row, k, x));
                }
            }
        } else {
            self.for_each_profile(points, len, &mut workspace.mixture, |run, profile| {
                for (k, &p) in probabilities.iter().enumerate() {
                    let x = profile.quantile(lowered(p));
                    run.clone().for_each(|row| write(row, k, x));
                }
            });
        }
        Ok(())
    }

    /// Writes each row's summary, with a highest-density region of the given `mass`.
    ///
    /// # Errors
    ///
    /// If `mass` is not strictly between 0 and 1, a given column holds a NaN, or the lengths
    /// disagree.
    pub fn summaries(
        &self,
        points: &[&[f64]],
        mass: f64,
        out: &mut [Summary],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        Error::unless_probability(mass)?;
        self.check(points, out.len())?;
        self.for_each_profile(points, out.len(), &mut workspace.mixture, |run, profile| {
            if let [first, rest @ ..] = &mut out[run] {
                summarise(profile, self.domain(), &self.support, mass, first);
                rest.iter_mut().for_each(|summary| summary.clone_from(first));
            }
        });
        Ok(())
    }

    /// Writes each row's mass at or below its value of the column. The points are checked already.
    pub(super) fn cdf(&self, points: &[&[f64]], out: &mut [f64], scratch: &mut Scratch) {
        let (values, domain) = (points[self.column], self.domain());
        let edge = |x: f64| domain.cell(domain.floor(x)).1;
        if self.closed {
            for span in blocks(out.len(), Block::ROWS) {
                scratch.blend.load(self.subject(), points, span.clone(), &mut scratch.rows);
                let edges = &mut [0.0; Block::ROWS][..span.len()];
                lanes::update(edges, &values[span.clone()], |_, x| edge(x));
                scratch.blend.cdf(self.subject(), edges, &mut out[span], None);
            }
        } else {
            self.for_each_profile(points, out.len(), scratch, |run, profile| {
                run.for_each(|row| out[row] = profile.cdf(edge(values[row])));
            });
        }
        let (least, most) = self.support.values;
        lanes::update(out, values, move |mass, x| {
            let value = domain.floor(x);
            let mass = if value < least { 0.0 } else { mass.min(1.0) };
            if value >= most { 1.0 } else { mass }
        });
    }

    fn check(&self, points: &[&[f64]], rows: usize) -> Result<(), Error> {
        checks::points(self.given.mixture.domains().len(), points, &self.given.observed, rows)
    }

    fn domain(&self) -> &Domain {
        &self.given.mixture.domains()[self.column]
    }

    /// Starts a `profile` of the numbers behind the column's values.
    fn begin(&self, profile: &mut Profile) {
        profile.begin(self.support.numbers);
        self.spikes.iter().for_each(|&spike| profile.pin(spike));
    }

    fn subject(&self) -> Subject<'_> {
        Subject { given: &self.given, column: self.column, steps: &self.steps }
    }

    /// Hands `visit` each run of rows with the same condition, and its profile.
    fn for_each_profile(
        &self,
        points: &[&[f64]],
        len: usize,
        Scratch { rows, section, profile, .. }: &mut Scratch,
        mut visit: impl FnMut(Range<usize>, &Profile),
    ) {
        if let Some(shared) = &self.shared {
            return visit(0..len, shared);
        }
        self.given.for_each_run(points, 0..len, rows, |run, row, rows| {
            self.begin(profile);
            section.trace(self.subject(), &self.lines, row, rows, profile);
            visit(run, profile);
        });
    }

    /// Traces the column's own density.
    fn margin(&self) -> Result<Profile, Error> {
        let mixture = &self.given.mixture;
        let (density, mut scratch) = (mixture.density(&[self.column], &[])?, Scratch::default());
        let mut profile = Profile::default();
        self.begin(&mut profile);
        profile.is_rough = !self.closed;
        scratch.rows.warped.unrounded = true;
        for k in 0..self.steps.len() {
            let (_, scaling, warp) = self.subject().link(k);
            profile.seed(|y| warp.invert(scaling.invert(y)));
        }
        profile.trace(|values, logs| {
            density.answer(
                &vec![values; mixture.domains().len()],
                0..values.len(),
                &mut scratch,
                logs,
            );
        });
        Ok(profile)
    }
}

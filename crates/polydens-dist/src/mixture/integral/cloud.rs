//! Weighted points that stand for one chain's hidden columns at one row.

use polydens_basis::{Block, lanes};

use super::lattice::{SIZES, Tails};
use super::proposal::Proposal;
use super::tangent::Start;
use super::{Coordinates, Site, Tools, Visit, share};

/// The prior can miss a sharp peak altogether, so a chain with even this share is climbed.
const WORTH_A_CLIMB: f64 = 1e-8;
/// The most that explaining a misfit is expected to cost, in log density.
const MOST_COST: f64 = 12.0;
/// A chain with this share grows until its peak is resolved.
const WORTH_RESOLVING: f64 = 1e-5;
/// While one point has this much of a cloud's weight, its peak is not resolved.
const UNRESOLVED: f64 = 0.15;
/// In more dimensions the heaviest point is far out by chance, and no place to centre a batch.
const MOST_FILLED_DIMENSIONS: usize = 4;
/// Below this log density the best explanation may be a hidden value far beyond the data. Bounded
/// terms hide the way there, so batch `AFAR` climbs from a residual at which they are `SATURATED`.
const LOG_OUTLYING: f64 = -20.0;
const AFAR: usize = 4;
const SATURATED: f64 = 30.0;
/// Along one line such a row can afford a fine grain, at which a missed peak's foot stands out.
const SEARCHING_GRAIN: f64 = 4e-4;
/// A point this far from the heaviest, in residuals, may be at the foot of another peak.
const APART: f64 = 1.0;
/// A broad batch is aimed as if the blurred links were this many times wider still.
const BROADENING: f64 = 4.0;
/// No batch after the first two evaluates more links than this, summed over its points.
const MOST_WORK: usize = 40_000;
/// The width of the box that a resampled point is moved within, in units of the narrowest batch.
const JITTER: f64 = 0.35;

/// By point: the log of the integrand, the density of all batches' points, the weight, the sum of
/// the weights so far, and the watched column's standardised value.
const LOG: usize = 0;
const COVER: usize = 1;
const WEIGHT: usize = 2;
const RUNNING: usize = 3;
const WATCHED: usize = 4;

#[derive(Debug, Default)]
struct Batch {
    proposal: Proposal,
    points: Block,
    values: Block,
}

/// Points from a growing mixture of proposals, each weighed against the whole mixture.
#[derive(Debug, Default)]
pub struct Cloud {
    /// The first `len` are in use; the others keep their memory.
    batches: Vec<Batch>,
    len: usize,
    /// The sum of the weights, of which the heaviest is 1.
    total: f64,
    log_mass: f64,
    /// The batch and index of the heaviest point.
    heaviest: (usize, usize),
    /// Whether the last batch left that point the heaviest.
    stuck: bool,
    blurs: Vec<(usize, f64)>,
    broadened: Vec<(usize, f64)>,
}

impl Cloud {
    /// Starts afresh, with points from the prior.
    pub fn begin(&mut self, site: Site, tools: &mut Tools) {
        self.batches.resize_with(SIZES.len(), Batch::default);
        self.len = 0;
        let (prior, route) = (&mut self.batches[0].proposal, site.route);
        prior.reset(route.hidden.len());
        self.blurs.clear();
        // Along one number there is no sheet to miss.
        if route.hidden.len() > 1 + route.labels.len() {
            tools.tangent.find_blurs(site, &mut tools.walker, prior, &mut self.blurs);
        }
        self.add_batch(site, tools);
    }

    /// The log of the integral, per standardised unit of each dependent link.
    pub fn log_mass(&self) -> f64 {
        self.log_mass
    }

    /// The sum of the weights over the heaviest: roughly, how many points count.
    pub fn effective_size(&self) -> f64 {
        self.total
    }

    /// Adds a batch if the chain has this `share` of an answer, of which no point should carry more
    /// than `grain`. Returns whether it did.
    pub fn refine(&mut self, site: Site, tools: &mut Tools, share: f64, grain: f64) -> bool {
        let unresolved = self.total * UNRESOLVED < 1.0;
        let affordable =
            SIZES.get(self.len).is_some_and(|size| size * site.route.walk.len() <= MOST_WORK);
        let searches = self.is_outlying() && site.route.hidden.len() == 1;
        let grain = if searches { grain.min(SEARCHING_GRAIN) } else { grain };
        let wanted = match self.len {
            1 => share.ln() + self.headroom() > WORTH_A_CLIMB.ln(),
            2..=AFAR if self.is_outlying() => share.ln() + self.headroom() > WORTH_RESOLVING.ln(),
            _ => {
                affordable && (share > grain * self.total || unresolved && share > WORTH_RESOLVING)
            }
        };
        if !wanted {
            return false;
        }
        let dimensions = site.route.hidden.len();
        let mut proposal = std::mem::take(&mut self.batches[self.len].proposal);
        proposal.reset(dimensions);
        // No straight proposal follows a curved sheet, so every other batch spreads over all of it.
        let is_broad = self.len.is_multiple_of(2)
            && self.len >= AFAR
            && !self.is_outlying()
            && !self.blurs.is_empty();
        let filled = dimensions <= MOST_FILLED_DIMENSIONS;
        let (origin, start) = match self.len {
            1 => (None, Some(Start::Bold)),
            AFAR if self.is_outlying() => {
                proposal.centre.fill(SATURATED);
                (None, Some(Start::Bold))
            }
            2 => (Some(self.heaviest), Some(Start::Contrary)),
            _ if is_broad => (None, Some(Start::Bold)),
            3 if filled => (Some(self.rival()), Some(Start::Near)),
            _ if filled && (self.stuck || !unresolved) => (Some(self.heaviest), None),
            _ => (Some(self.heaviest), Some(Start::Near)),
        };
        if let Some(point) = origin {
            proposal
                .centre
                .iter_mut()
                .zip(self.coordinates(point))
                .for_each(|(centre, r)| *centre = r);
        }
        self.broadened.clear();
        self.broadened.extend(self.blurs.iter().map(|&(step, least)| (step, BROADENING * least)));
        let blurred = Site { blurs: if is_broad { &self.broadened } else { &self.blurs }, ..site };
        match start {
            Some(start) => tools.tangent.climb(blurred, &mut tools.walker, &mut proposal, start),
            None => tools.tangent.shape(blurred, &mut tools.walker, &mut proposal),
        }
        self.batches[self.len].proposal = proposal;
        self.add_batch(site, tools);
        true
    }

    /// How far the log of the prior's estimate may fall short.
    ///
    /// A misfit that costs a light-tailed link dearly may cost a heavy-tailed parent only its log.
    /// If the link is sharp, it may cost nothing: the points have merely fallen beside the peak.
    fn headroom(&self) -> f64 {
        let misfit = (-self.log_mass).max(0.0);
        (misfit - (6.0 * misfit.ln_1p()).min(MOST_COST)).max(0.0)
    }

    fn is_outlying(&self) -> bool {
        self.log_mass < LOG_OUTLYING
    }

    fn coordinates(&self, (batch, index): (usize, usize)) -> impl Iterator<Item = f64> {
        let points = &self.batches[batch].points;
        (0..points.columns()).map(move |j| points.column(j)[index])
    }

    /// The prior's highest point that lies apart from the heaviest of all.
    fn rival(&self) -> (usize, usize) {
        let logs = self.batches[0].values.column(LOG);
        let is_apart = |&index: &usize| {
            self.coordinates((0, index))
                .zip(self.coordinates(self.heaviest))
                .any(|(a, b)| (a - b).abs() > APART)
        };
        let highest = (0..logs.len()).filter(is_apart).max_by(|&a, &b| logs[a].total_cmp(&logs[b]));
        highest.map_or(self.heaviest, |index| (0, index))
    }

    /// Draws and evaluates the next batch, whose proposal is ready.
    fn add_batch(&mut self, site: Site, Tools { walker, lattices, spare, .. }: &mut Tools) {
        let (dimensions, size) = (site.route.hidden.len(), SIZES[self.len]);
        let (earlier, later) = self.batches.split_at_mut(self.len);
        let Batch { proposal, points, values } = &mut later[0];
        proposal.scatter(lattices.get(self.len, dimensions), points);
        values.reshape(size, WATCHED + 1);
        spare.reshape(size, 1);
        walker.walk(
            Site { blurs: &self.blurs, ..site },
            (points, Coordinates::Residuals),
            spare.column_mut(0),
            |Visit { step, values: drawn, .. }| {
                if Some(step) == site.route.watched {
                    values.column_mut(WATCHED).copy_from_slice(drawn);
                }
            },
        );
        values.column_mut(LOG).copy_from_slice(spare.column(0));

        values.column_mut(COVER).fill(0.0);
        proposal.add_density(size, points, values.column_mut(COVER), spare);
        for other in earlier {
            other.proposal.add_density(
                other.points.rows(),
                points,
                values.column_mut(COVER),
                spare,
            );
            proposal.add_density(size, &other.points, other.values.column_mut(COVER), spare);
        }
        self.len += 1;
        let log_heaviest = self.reweigh();
        let log_constant = dimensions as f64 * Tails::of(dimensions).student().log_pdf(0.0);
        self.log_mass = log_heaviest + self.total.ln() - log_constant;
    }

    /// Scales the weights so that the heaviest is 1, and returns the log of what it was.
    fn reweigh(&mut self) -> f64 {
        let (mut top, mut heaviest) = (f64::NEG_INFINITY, (0, 0));
        for (batch, Batch { values, .. }) in self.batches[..self.len].iter_mut().enumerate() {
            let (weights, [logs, covers]) = values.column_from(WEIGHT, [LOG, COVER]);
            lanes::combine(
                weights,
                logs,
                covers,
                #[inline(always)]
                |_, log, cover| log - lanes::ln_normal(cover),
            );
            for (index, &log) in weights.iter().enumerate() {
                if log > top {
                    (top, heaviest) = (log, (batch, index));
                }
            }
        }
        (self.stuck, self.heaviest, self.total) =
            (self.len > 2 && heaviest == self.heaviest, heaviest, 0.0);
        for Batch { values, .. } in &mut self.batches[..self.len] {
            lanes::map(
                values.column_mut(WEIGHT),
                #[inline(always)]
                move |log| share(log - top),
            );
            let (running, [weights]) = values.column_from(RUNNING, [WEIGHT]);
            for (running, weight) in running.iter_mut().zip(weights) {
                self.total += weight;
                *running = self.total;
            }
        }
        top
    }

    /// Each batch's values of the watched column, and their weights.
    pub fn watched(&self) -> impl Iterator<Item = (&[f64], &[f64])> {
        self.batches[..self.len]
            .iter()
            .map(|batch| (batch.values.column(WATCHED), batch.values.column(WEIGHT)))
    }

    /// Replaces uniform numbers, one for each hidden link, by the residuals of a draw.
    ///
    /// The draw is the point that `pick` selects by weight, moved a little so that none repeats.
    pub fn resample(&self, site: Site, tools: &mut Tools, pick: f64, uniforms: &mut [f64]) {
        let (batches, goal) = (&self.batches[..self.len], pick * self.total);
        let narrowest = batches
            .iter()
            .map(|batch| &batch.proposal)
            .max_by(|a, b| a.concentration().total_cmp(&b.concentration()));
        uniforms.iter_mut().for_each(|u| *u = JITTER * (*u - 0.5));
        narrowest.inspect(|proposal| proposal.stretch(uniforms));
        site.route.labels.iter().for_each(|&label| uniforms[label] = 0.0);
        for Batch { points, values, .. } in batches {
            let index = values.column(RUNNING).partition_point(|&running| running < goal);
            if index < points.rows() {
                uniforms.iter_mut().enumerate().for_each(|(j, r)| *r += points.column(j)[index]);
                break;
            }
        }
        tools.tangent.sharpen(site, &mut tools.walker, &self.blurs, uniforms);
    }
}

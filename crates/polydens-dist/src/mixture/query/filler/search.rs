//! Finding the chains that matter to each row, and spending its points on them.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::batch::{Batch, Blur, Pass, VECTOR};
use super::points::{PERIOD, Points};
use super::poll::Poll;
use crate::mixture::integral::{Proposal, Start, Tangent};
use crate::mixture::query::logs::normalise;
use crate::mixture::query::warped::Warped;
use crate::mixture::strand::{Pool, Strand};
use crate::mixture::{Mixture, Student};

/// Each Gauss–Newton fit's first step, and the least portion that a chain needs after it.
const LEGS: [(Start, f64); 2] = [(Start::Even, 4e-4), (Start::Near, 1e-3)];
const REWEIGHTINGS: usize = 2;
/// The points that weigh a chain at a row that lacks a label, of which a fit tries only one class.
const PILOT: usize = 24;
/// The least portion that gets a vote.
const LEAST_PORTION: f64 = 2e-3;
/// A chain's portion of the points goes by this power of its evidence, which is only roughly known.
const TEMPER: f64 = 0.7;
/// A fit sees one peak. Of this many points or more, a third follow the prior, to find any others.
const FEWEST_SHARED: usize = 48;
/// Points are aimed as if a blurred link were this many times wider still, to reach round its bends.
const BROADENING: f64 = 3.0;
/// The points of a row.
const POINTS: f64 = 768.0;

/// One chain at one row.
#[derive(Debug, Default)]
struct Candidate {
    proposal: Proposal,
    /// The latest estimate of its evidence.
    log: f64,
    /// How many points it gets next; 0 once it is screened out.
    lanes: usize,
    /// The observed columns whose links are blurred, and how many times as wide each is made.
    blurs: Vec<(usize, f64)>,
}

/// What a pass does with its lanes.
#[derive(Clone, Copy)]
enum Stage {
    /// Moves each candidate's proposal by finite differences, as this one of the [`LEGS`].
    Aim(usize),
    /// Estimates each candidate's evidence from points.
    Weigh,
    /// Adds the points to their rows' polls.
    Vote,
}

#[derive(Debug, Default)]
pub struct Search {
    polls: Vec<Poll>,
    /// By chain of the pool, and then by row.
    candidates: Vec<Vec<Candidate>>,
    /// Where each row has got to in the sequence of points.
    cursors: Vec<usize>,
    batch: Batch,
    tangent: Tangent,
    students: [Vec<Student>; 2],
    shares: Vec<f64>,
    /// The density of its candidate's points at each lane's, up to a constant of the row.
    covers: Vec<f64>,
    prior: Proposal,
    standard: Block,
    scattered: Block,
}

impl Search {
    /// Returns a complete poll for each of the `warped` rows.
    pub fn run(&mut self, mixture: &Mixture, points: &Points, warped: &Warped) -> &mut [Poll] {
        let rows = warped.log_stretches.rows();
        self.polls.resize_with(rows, Poll::default);
        for (row, poll) in self.polls.iter_mut().enumerate() {
            poll.open(mixture.domains(), &warped.readings[0], row);
        }
        self.cursors.clear();
        self.cursors.resize(rows, 0);
        for Pool { weight, parts } in mixture.pools() {
            self.enrol(parts.len());
            let sweep = |search: &mut Self, stage: Stage| {
                for (k, strand) in parts.clone().map(|k| mixture.strand(k)).enumerate() {
                    search.sweep(k, strand, points, warped, stage);
                }
            };
            // However many the chains, the best of them passes every screen.
            let most = 0.5 / parts.len() as f64;
            for (leg, (_, least)) in LEGS.into_iter().enumerate() {
                sweep(self, Stage::Aim(leg));
                self.allot(parts.len(), |poll, portion| {
                    usize::from(portion >= least.min(most) || poll.lacks_label()) * PILOT
                });
            }
            sweep(self, Stage::Weigh);
            // The pools' errors are averaged, so each may be coarser than the whole.
            let budget = POINTS * weight.sqrt();
            self.allot(parts.len(), |_, portion| {
                let count = ((portion * budget).ceil() as usize).next_multiple_of(VECTOR);
                usize::from(portion >= LEAST_PORTION.min(most)) * count
            });
            sweep(self, Stage::Vote);
            self.polls.iter_mut().for_each(|poll| poll.close_pool(*weight));
        }
        &mut self.polls
    }

    /// Makes each of so many `chains` a candidate at every row.
    fn enrol(&mut self, chains: usize) {
        self.candidates.resize_with(self.candidates.len().max(chains), Vec::new);
        for candidates in &mut self.candidates[..chains] {
            candidates.resize_with(candidates.len().max(self.polls.len()), Candidate::default);
            for (candidate, poll) in candidates.iter_mut().zip(&self.polls) {
                candidate.proposal.reset(poll.numbers);
                candidate.lanes = PILOT;
                candidate.blurs.clear();
            }
        }
    }

    /// Sets the `lanes` of each candidate that is left, by its portion of its row.
    fn allot(&mut self, chains: usize, lanes: impl Fn(&Poll, f64) -> usize) {
        for (row, poll) in self.polls.iter().enumerate() {
            let left = self.candidates[..chains].iter().map(|all| &all[row]);
            self.shares.clear();
            self.shares.extend(left.filter(|one| one.lanes > 0).map(|one| TEMPER * one.log));
            normalise(&mut self.shares);
            let left = self.candidates[..chains].iter_mut().map(|all| &mut all[row]);
            for (candidate, &share) in left.filter(|one| one.lanes > 0).zip(&self.shares) {
                candidate.lanes = lanes(poll, share);
            }
        }
    }

    /// Takes chain `k` through a `stage`, at every row where it is still a candidate.
    fn sweep(&mut self, k: usize, strand: Strand, points: &Points, warped: &Warped, stage: Stage) {
        let (readings, mut rows) = (&warped.readings[strand.frame], 0..self.polls.len());
        while !rows.is_empty() {
            self.batch.clear(readings.middles.columns());
            self.covers.clear();
            while let Some(row) = (self.batch.lanes() < Block::ROWS).then(|| rows.next()).flatten()
            {
                match (self.candidates[k][row].lanes, stage) {
                    (0, _) => {}
                    (_, Stage::Aim(_)) => self.lay_stencil(k, row),
                    (_, Stage::Weigh) if !self.polls[row].lacks_label() => {}
                    _ => self.lay_points(k, row, points),
                }
                self.lay_blurs(k, row);
            }
            if self.batch.runs.is_empty() {
                return;
            }
            let pass = if matches!(stage, Stage::Aim(_)) { Pass::Misfits } else { Pass::Densities };
            self.batch.follow(strand, readings, pass);
            lanes::update(
                &mut self.batch.logs,
                &self.covers,
                #[inline(always)]
                |log, cover| log - lanes::ln_normal(cover),
            );
            for index in 0..self.batch.runs.len() {
                let (row, run) = self.batch.runs[index].clone();
                let prior = strand.log_weight + warped.log_stretches.column(strand.frame)[row];
                match stage {
                    Stage::Aim(leg) => {
                        self.candidates[k][row].log = prior + self.aim(k, strand, (row, run), leg)
                    }
                    Stage::Weigh => {
                        self.candidates[k][row].log = prior + normalise(&mut self.batch.logs[run]);
                    }
                    Stage::Vote => {
                        self.batch.unblur(&self.polls[row], run.clone());
                        self.vote(strand, row, run, prior);
                    }
                }
            }
        }
    }

    /// Adds a lane for each missing number nudged from the proposal's centre, and one for that.
    fn lay_stencil(&mut self, k: usize, row: usize) {
        let (poll, centre) = (&self.polls[row], &self.candidates[k][row].proposal.centre);
        let run = self.batch.push(row, poll.numbers + 1);
        for (j, &column) in poll.gaps.iter().enumerate() {
            let cells = &mut self.batch.cells.column_mut(column)[run.clone()];
            cells.fill(centre.get(j).copied().unwrap_or(0.5));
            if j < poll.numbers {
                cells[j] += Tangent::NUDGE;
            }
        }
    }

    /// Blurs the links of any lanes that were just laid for the `row`.
    fn lay_blurs(&mut self, k: usize, row: usize) {
        let Batch { runs, blurs, .. } = &mut self.batch;
        if let Some((_, run)) = runs.last().filter(|last| last.0 == row) {
            let widest = Tangent::widest(self.polls[row].numbers);
            let blur = |&(column, widening)| Blur { column, run: run.clone(), widening, widest };
            blurs.extend(self.candidates[k][row].blurs.iter().map(blur));
        }
    }

    fn lay_points(&mut self, k: usize, row: usize, points: &Points) {
        let (poll, candidate) = (&self.polls[row], &self.candidates[k][row]);
        let (run, first) = (self.batch.push(row, candidate.lanes), self.cursors[row]);
        self.cursors[row] = (first + run.len()) % PERIOD;
        let taken = first..first + run.len();
        points.residuals(poll.numbers, taken.clone(), &mut self.standard);
        candidate.proposal.scatter(&self.standard, &mut self.scattered);
        let roaming = if run.len() >= FEWEST_SHARED { run.len() / 3 } else { 0 };
        for j in 0..poll.numbers {
            self.scattered.column_mut(j)[..roaming]
                .copy_from_slice(&self.standard.column(j)[..roaming]);
        }
        self.covers.resize(run.end, 0.0);
        self.prior.reset(poll.numbers);
        let covers = &mut self.covers[run.clone()];
        for (proposal, count) in
            [(&candidate.proposal, run.len() - roaming), (&self.prior, roaming)]
        {
            if count > 0 {
                proposal.add_density(count, &self.scattered, covers, &mut self.standard);
            }
        }
        for (j, &column) in poll.gaps.iter().enumerate() {
            let cells = match j < poll.numbers {
                true => self.scattered.column(j),
                false => points.uniforms(j, taken.clone()),
            };
            self.batch.cells.column_mut(column)[run.clone()].copy_from_slice(cells);
        }
    }

    /// Moves a proposal to the peak that its stencil implies, and returns Laplace's log evidence.
    fn aim(
        &mut self,
        k: usize,
        strand: Strand,
        (row, run): (usize, Range<usize>),
        leg: usize,
    ) -> f64 {
        let Self { polls, candidates, batch, tangent, students: [hidden, observed], .. } = self;
        let (gaps, Candidate { proposal, blurs, .. }) = (&polls[row].gaps, &mut candidates[k][row]);
        let links = || strand.chain.steps().iter().filter_map(|step| step.number());
        tangent.clear();
        observed.clear();
        hidden.clear();
        hidden.extend(links().map(|link| link.student).take(proposal.centre.len()));
        for link in links() {
            if let Some(j) = gaps.iter().position(|&gap| gap == link.column) {
                hidden[j] = link.student;
            } else {
                let misfits = &batch.cells.column(link.column)[run.clone()];
                tangent.push(&proposal.centre, |i| misfits[i]);
                observed.push(link.student);
            }
        }
        let seen = || links().map(|link| link.column).filter(|column| !gaps.contains(column));
        let (mut log, dimensions) = (batch.logs[run.end - 1], proposal.centre.len());
        // The first stencil is of the sharp links.
        let is_sharp = leg == 0;
        if is_sharp {
            let note = |line: usize, widening| blurs.extend(seen().nth(line).zip(Some(widening)));
            tangent.find_widenings(proposal, note);
        }
        for &(column, widening) in &*blurs {
            let times = if is_sharp { widening * BROADENING } else { BROADENING };
            tangent.widen(seen().take_while(|&other| other != column).count(), dimensions, times);
            log -= times.ln();
        }
        tangent.descend([hidden, observed], proposal, LEGS[leg].0, REWEIGHTINGS);
        log + tangent.log_mass([hidden, observed], proposal)
    }

    fn vote(&mut self, strand: Strand, row: usize, run: Range<usize>, prior: f64) {
        let (Poll { gaps, weights, values, .. }, batch) = (&mut self.polls[row], &self.batch);
        weights.extend(batch.logs[run.clone()].iter().map(|log| log + prior));
        for (index, step) in strand.chain.steps().iter().enumerate() {
            let Some(j) = gaps.iter().position(|&gap| gap == step.column()) else { continue };
            let (tried, rounding) =
                (&batch.cells.column(gaps[j])[run.clone()], strand.rounding(index));
            match step.number() {
                Some(_) => values[j].extend(tried.iter().map(|&y| rounding.restore(y))),
                None => values[j].extend(tried),
            }
        }
    }
}

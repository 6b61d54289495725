//! One column whose link every chain places in closed form, for a block of rows at once.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::evidence::{Evidence, Rows};
use super::logs::log_sum;
use crate::inversion::{Brackets, Precision};
use crate::mixture::integral::share;
use crate::mixture::rounding::Rounding;
use crate::mixture::{Link, Placed, Scaling, Spline};

/// A chain with less than this share of a row does not bound its quantiles.
const NEGLIGIBLE: f64 = 1e-16;

/// Each chain's link of the column, and its share, for each row.
#[derive(Debug, Default)]
pub struct Blend {
    placed: Vec<Placed>,
    shares: Block,
    /// By frame, the values being tried, and the logs of the warp's slopes there.
    warped: Block,
    slopes: Block,
}

/// Which column is blended: its link is `steps[k]` in chain `k`.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub given: &'a Evidence,
    pub column: usize,
    pub steps: &'a [usize],
}

impl<'a> Subject<'a> {
    /// Chain `k`'s link of the column, its scaling and its warp.
    pub fn link(self, k: usize) -> (&'a Link, Scaling, &'a Spline) {
        let (strand, step) = (self.given.strand(k), self.steps[k]);
        let link = strand.chain.steps()[step].number().expect("labels are refused when planning");
        let Rounding { scaling, warp, .. } = strand.rounding(step);
        (link, scaling, warp)
    }

    /// Writes `values` of the column in each frame, and the logs of the warps' slopes.
    pub fn warp(self, values: &[f64], warped: &mut Block, slopes: &mut Block) {
        let frames = self.given.mixture.frames();
        warped.reshape(values.len(), frames.len());
        slopes.reshape(values.len(), frames.len());
        for (index, frame) in frames.iter().enumerate() {
            frame[self.column].apply(values, warped.column_mut(index), slopes.column_mut(index));
        }
    }
}

impl Blend {
    /// Conditions on the `span` of the `points`.
    pub fn load(
        &mut self,
        subject: Subject,
        points: &[&[f64]],
        span: Range<usize>,
        rows: &mut Rows,
    ) {
        let (given, len) = (subject.given, span.len());
        self.placed.resize_with(self.placed.len().max(given.parts.len()), Placed::default);
        given.load(points, span, &mut rows.warped);
        given.start(rows);
        for (k, placed) in self.placed[..given.parts.len()].iter_mut().enumerate() {
            given.score(k, rows);
            subject.link(k).0.place(len, &rows.tools.walker.tables, placed);
        }
        self.shares.reshape(len, given.parts.len());
        let totals = &mut [0.0; Block::ROWS][..len];
        for pool in &given.pools {
            log_sum(&rows.logs, pool.parts.clone(), totals);
            let weight = pool.weight;
            for k in pool.parts.clone() {
                lanes::combine(
                    self.shares.column_mut(k),
                    rows.logs.column(k),
                    totals,
                    #[inline(always)]
                    move |_, log, total| weight * share(log - total),
                );
            }
        }
        // Far in a tail the logs are so large that their differences have lost digits.
        totals.fill(0.0);
        (0..given.parts.len())
            .for_each(|k| lanes::update(totals, self.shares.column(k), |sum, share| sum + share));
        (0..given.parts.len()).for_each(|k| {
            lanes::update(self.shares.column_mut(k), totals, |share, sum| share / sum)
        });
    }

    /// Writes each row's mass at or below its value, and its density there if that is wanted.
    pub fn cdf(
        &mut self,
        subject: Subject,
        values: &[f64],
        masses: &mut [f64],
        mut densities: Option<&mut [f64]>,
    ) {
        let len = values.len();
        subject.warp(values, &mut self.warped, &mut self.slopes);
        masses.fill(0.0);
        densities.iter_mut().for_each(|densities| densities.fill(0.0));
        let [standard, own] = &mut [[0.0; Block::ROWS]; 2];
        let (standard, own) = (&mut standard[..len], &mut own[..len]);
        for (k, (part, placed)) in subject.given.parts.iter().zip(&mut self.placed).enumerate() {
            let ((link, scaling, _), shares) = (subject.link(k), self.shares.column(k));
            lanes::update(standard, self.warped.column(part.frame), move |_, z| scaling.apply(z));
            link.cdf(placed, standard, own);
            lanes::combine(masses, own, shares, |sum, mass, share| mass.mul_add(share, sum));
            if let Some(densities) = &mut densities {
                own.copy_from_slice(self.slopes.column(part.frame));
                link.add_log_pdf(placed, standard, own);
                let inverse = scaling.spread.recip();
                lanes::combine(
                    densities,
                    own,
                    shares,
                    #[inline(always)]
                    move |sum, log, weight| (lanes::exp(log) * inverse).mul_add(weight, sum),
                );
            }
        }
    }

    /// Writes each row's quantile, which lies between the least and the greatest of its chains'.
    pub fn quantile(&mut self, subject: Subject, p: f64, out: &mut [f64]) {
        let (mut lows, mut highs) = ([f64::MAX; Block::ROWS], [f64::MIN; Block::ROWS]);
        let mut guesses = [0.0; Block::ROWS];
        for (k, placed) in self.placed[..subject.steps.len()].iter_mut().enumerate() {
            let (link, scaling, warp) = subject.link(k);
            out.fill(p);
            link.invert(placed, out);
            for (row, (&value, &share)) in out.iter().zip(self.shares.column(k)).enumerate() {
                if share > NEGLIGIBLE {
                    let x = warp.invert(scaling.invert(value));
                    (lows[row], highs[row]) = (lows[row].min(x), highs[row].max(x));
                    guesses[row] += share * x;
                }
            }
        }
        let mut brackets = Brackets::new(out.len(), Precision::Full);
        (0..out.len())
            .for_each(|row| brackets.set_guess(row, p, (lows[row], highs[row]), guesses[row]));
        brackets.solve_with(out, |values, masses, densities| {
            self.cdf(subject, values, masses, Some(densities))
        });
    }
}

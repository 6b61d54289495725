//! Where a row's density ranks among those of the model's own draws.
//!
//! Each pattern of gaps, and each set of conditions, needs the draws scored again. So they are
//! scored in stages, and a row stops at the first stage where enough draws fall below it (Besag and
//! Clifford's sequential test): only rare rows, whose share must be fine, pay for many draws.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::score;
use super::suspect::Suspect;
use crate::Result;
use crate::query::points::Points;
use crate::query::tasks::for_each_chunk;
use crate::query::{Query, Role};

/// How many draws have been scored by the end of each stage.
const STAGES: [usize; 7] = [64, 128, 256, 512, 1024, 2048, 32_768];
/// The stages that a row can afford if it has gaps to integrate out, or conditions of its own.
const COSTLY_STAGES: usize = 6;
/// With this many draws below a row, its share has a standard error of a quarter of itself.
const ENOUGH_BELOW: usize = 16;
/// Log densities closer than this are tied, as those of equal labels are.
const TIE: f64 = 1e-9;
/// The scores that are kept for later batches.
const MOST_KEPT: usize = 1 << 22;

#[derive(Debug)]
pub(super) struct Ranking<'q> {
    query: &'q Query,
    suspects: Arc<[Suspect]>,
    seed: u64,
    /// The new draws of each stage, which serve all rows if none brings conditions.
    shared: [OnceLock<Points<'static>>; STAGES.len()],
    kept: Mutex<Kept>,
}

/// The sorted scores of shared draws, by observed columns and stage.
#[derive(Debug, Default)]
struct Kept {
    scores: HashMap<(Vec<usize>, usize), Arc<[f64]>>,
    len: usize,
}

/// Rows that are ranked among the same scores.
struct Peers {
    observed: Vec<usize>,
    rows: Vec<usize>,
    shares: Vec<f64>,
}

impl<'q> Ranking<'q> {
    pub fn new(query: &'q Query, suspects: Arc<[Suspect]>, seed: u64) -> Self {
        Self { query, suspects, seed, shared: Default::default(), kept: Mutex::default() }
    }

    /// For each row, the share of draws that are no likelier.
    pub fn shares(&self, points: &Points<'_>) -> Result<Vec<f64>> {
        let (targets, given) = (self.query.targets(), self.query.given_by_row());
        let scores = self.unitless(points, &targets)?;
        let mut groups = BTreeMap::<(Vec<usize>, Vec<u64>), Vec<usize>>::new();
        for row in 0..points.rows {
            let observed = targets.iter().copied().filter(|&j| !points.column(j)[row].is_nan());
            let conditions = given.iter().map(|&j| points.column(j)[row].to_bits());
            groups.entry((observed.collect(), conditions.collect())).or_default().push(row);
        }
        let peers = |((observed, _), rows)| Peers { observed, rows, shares: Vec::new() };
        let mut groups: Vec<Peers> = groups.into_iter().map(peers).collect();
        for_each_chunk(&mut groups, 1, |(_, groups)| {
            groups.iter_mut().try_for_each(|peers| self.rank(peers, points, &scores))
        })?;

        let mut shares = vec![1.0; points.rows];
        for peers in groups {
            peers.rows.into_iter().zip(peers.shares).for_each(|(row, share)| shares[row] = share);
        }
        Ok(shares)
    }

    fn rank(&self, peers: &mut Peers, points: &Points<'_>, scores: &[f64]) -> Result<()> {
        peers.shares = vec![1.0; peers.rows.len()];
        if peers.observed.is_empty() {
            return Ok(());
        }
        let is_shared = self.query.given_by_row().is_empty();
        // All whole rows share one set of scores, which can afford to be complete.
        let hidden = self.query.with_role(|role| role == Role::Free).len() - peers.observed.len();
        let is_whole = is_shared
            && peers.observed == self.query.targets()
            && (hidden == 0 || peers.observed.len() == 1);
        // Each row that is not yet settled, and the number of draws below it.
        let mut open: Vec<(usize, usize)> = (0..peers.rows.len()).map(|k| (k, 0)).collect();
        let stages = if is_whole { STAGES.len() } else { COSTLY_STAGES };
        for (stage, drawn) in STAGES.into_iter().enumerate().take(stages) {
            let new = if is_shared {
                self.shared_scores(&peers.observed, stage)?
            } else {
                let conditions = points.take(&vec![peers.rows[0]; new_draws(stage)]);
                self.score(&self.draw(conditions, stage)?, &peers.observed)?
            };
            open.retain_mut(|(k, below)| {
                *below += new.partition_point(|&score| score <= scores[peers.rows[*k]] + TIE);
                // The row counts as a draw, so that no share is 0.
                peers.shares[*k] = (*below + 1) as f64 / (drawn + 1) as f64;
                is_whole || *below < ENOUGH_BELOW
            });
            if open.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn shared_scores(&self, observed: &[usize], stage: usize) -> Result<Arc<[f64]>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (observed.to_vec(), stage);
        if let Some(scores) = kept().scores.get(&key) {
            return Ok(Arc::clone(scores));
        }
        // Drawing inside `get_or_init` could deadlock: a waiting thread takes on other groups.
        let draws = match self.shared[stage].get() {
            Some(draws) => draws,
            None => {
                let draws = self.draw(Points::blank(&self.query.model, new_draws(stage)), stage)?;
                self.shared[stage].get_or_init(|| draws)
            }
        };
        let scores = self.score(draws, observed)?;
        let mut kept = kept();
        if kept.len > MOST_KEPT {
            *kept = Kept::default();
        }
        kept.len += scores.len();
        kept.scores.insert(key, Arc::clone(&scores));
        Ok(scores)
    }

    /// The rows, with the columns asked about drawn afresh.
    fn draw(&self, mut rows: Points<'static>, stage: usize) -> Result<Points<'static>> {
        let (targets, stream) = (self.query.targets(), STAGES[stage] - new_draws(stage));
        targets.iter().for_each(|&j| rows.columns[j] = None);
        let drawn = self.query.draw_at(&rows, &targets, self.seed, stream as u64)?;
        targets.into_iter().zip(drawn).for_each(|(j, new)| rows.columns[j] = Some(new.into()));
        Ok(rows)
    }

    /// The sorted log densities of the `observed` columns.
    fn score(&self, draws: &Points<'_>, observed: &[usize]) -> Result<Arc<[f64]>> {
        let mut scores = self.unitless(draws, observed)?;
        scores.sort_unstable_by(f64::total_cmp);
        Ok(scores.into())
    }

    /// Scores of the `observed` columns whose order is the same in any unit, heaps or none.
    fn unitless(&self, points: &Points<'_>, observed: &[usize]) -> Result<Vec<f64>> {
        let mut scores = score::scores(&self.query.quietly_about(observed.to_vec()), points)?;
        for suspect in self.suspects.iter().filter(|suspect| observed.contains(&suspect.column)) {
            let cells = scores.iter_mut().zip(points.column(suspect.column));
            cells.for_each(|(score, &value)| *score -= suspect.log_width(value));
        }
        Ok(scores)
    }
}

fn new_draws(stage: usize) -> usize {
    STAGES[stage] - stage.checked_sub(1).map_or(0, |previous| STAGES[previous])
}

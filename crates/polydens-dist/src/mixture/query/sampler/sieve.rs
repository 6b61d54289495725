//! Exact draws given labels or cells: draws given nothing, of which those that match are kept.

use polydens_basis::Block;

use super::Sampler;
use crate::mixture::query::Scratch;
use crate::mixture::{Domain, Mixture};

/// Rows are tried this many at a time.
const BATCH: usize = 4096;
/// A condition that fewer than one draw in so many meets is left to the clouds.
const RAREST: usize = 64;

/// Many draws from one cloud would show its few points, so a common condition goes this way.
#[derive(Debug)]
pub struct Sieve {
    /// Of the columns that are drawn or given.
    free: Sampler,
    of: Vec<usize>,
    given: Vec<usize>,
}

impl Sieve {
    /// There is none unless a draw can match the `given` columns, and all members are conditioned
    /// together.
    pub fn new(mixture: &Mixture, of: &[usize], given: &[usize]) -> Option<Self> {
        let domains = mixture.domains();
        let given: Vec<usize> = given.iter().copied().filter(|&j| domains[j].varies()).collect();
        let can_match =
            |&j: &usize| domains[j].has_cells() || matches!(domains[j], Domain::Labels(_));
        if mixture.response().is_some() || !given.iter().all(can_match) {
            return None;
        }
        Some(Self {
            free: mixture.sampler(&[of, &given].concat(), &[]).ok()?,
            of: of.to_vec(),
            given,
        })
    }

    /// Draws all `len` rows if they are many and have one common condition. Returns whether it did.
    pub fn draw(
        &self,
        uniform: &mut impl FnMut(usize, usize) -> f64,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        len: usize,
        scratch: &mut Scratch,
    ) -> bool {
        let is_even = |&j: &usize| columns[j].as_ref().windows(2).all(|pair| pair[0] == pair[1]);
        if len < Block::ROWS || !self.given.iter().all(is_even) {
            return false;
        }
        let domains = self.free.mixture().domains();
        let wanted = |&j: &usize| (j, domains[j].snap(columns[j].as_ref()[0]));
        let wanted: Vec<_> = self.given.iter().map(wanted).collect();
        let (mut tried, mut done) = (vec![vec![0.0; BATCH]; columns.len()], 0);
        while done < len {
            self.free.draw(uniform, &mut tried, BATCH, scratch);
            let matches = |&row: &usize| wanted.iter().all(|&(j, value)| tried[j][row] == value);
            let kept: Vec<usize> = (0..BATCH).filter(matches).collect();
            if done == 0 && kept.len() * RAREST < BATCH {
                return false;
            }
            for &j in &self.of {
                let cells = columns[j].as_mut()[done..].iter_mut().zip(&kept);
                cells.for_each(|(cell, &row)| *cell = tried[j][row]);
            }
            done += kept.len();
        }
        true
    }
}

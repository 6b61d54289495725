//! Joint, marginal and conditional CDFs.

use polydens_basis::{Block, lanes};

use super::{Conditional, Sampler, Scratch};
use crate::mixture::integral::kronecker_steps;
use crate::mixture::{Domain, Mixture};
use crate::workspace::blocks;
use crate::{Error, Workspace, checks};

/// How many points a joint CDF counts for each condition, and once for all if there is none.
const POINTS: usize = 1 << 13;
const SHARED_POINTS: usize = 1 << 16;

/// The probability that some columns are all at or below a point, given other columns.
#[derive(Debug)]
pub struct Cumulative {
    mixture: Mixture,
    read: Vec<usize>,
    /// The constant columns asked about, each of which is a step.
    steps: Vec<(usize, f64)>,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// About no varying column, the probability is 1.
    Certain,
    OneColumn(Box<Conditional>),
    Orthant(Box<Orthant>),
}

/// The share of some evenly spread draws that lie below a point.
///
/// The draws depend on the condition alone, so the CDF is exactly monotone.
#[derive(Debug)]
struct Orthant {
    of: Vec<usize>,
    given: Vec<usize>,
    sampler: Sampler,
    kronecker: Vec<f64>,
    /// With nothing given, the draws that all rows share.
    shared: Vec<Vec<f64>>,
}

impl Mixture {
    /// Plans the CDF of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice, or one of `of` holds labels.
    pub fn cumulative(&self, of: &[usize], given: &[usize]) -> Result<Cumulative, Error> {
        let columns = self.domains().len();
        let read = checks::distinct(columns, of, given)?;
        self.check_ordered(of)?;
        let (mut varying, mut steps) = (Vec::new(), Vec::new());
        for &column in of {
            match self.domains()[column] {
                Domain::Constant(value) => steps.push((column, value)),
                _ => varying.push(column),
            }
        }
        let method = match varying[..] {
            [] => Method::Certain,
            [column] => Method::OneColumn(Box::new(self.conditional(column, given)?)),
            _ => {
                let sampler = self.sampler(&varying, given)?;
                let kronecker = kronecker_steps().take(columns).collect();
                let mut orthant = Orthant {
                    of: varying,
                    given: given.to_vec(),
                    sampler,
                    kronecker,
                    shared: Vec::new(),
                };
                if given.is_empty() {
                    let mut shared = vec![Vec::new(); columns];
                    orthant.draw(SHARED_POINTS, &mut shared, &mut Scratch::default());
                    orthant.shared = shared;
                }
                Method::Orthant(Box::new(orthant))
            }
        };
        Ok(Cumulative { mixture: self.clone(), read, steps, method })
    }
}

impl Cumulative {
    /// Writes each row's probability.
    ///
    /// # Errors
    ///
    /// If a column that is read holds a NaN, or is not as long as `out`.
    pub fn cdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        checks::points(self.mixture.domains().len(), points, &self.read, out.len())?;
        match &self.method {
            Method::Certain => out.fill(1.0),
            Method::OneColumn(conditional) => conditional.cdf(points, out, &mut workspace.mixture),
            Method::Orthant(orthant) => orthant.cdf(points, out, &mut workspace.mixture),
        }
        for &(column, value) in &self.steps {
            lanes::update(out, points[column], move |mass, x| if x < value { 0.0 } else { mass });
        }
        Ok(())
    }
}

impl Orthant {
    fn cdf(&self, points: &[&[f64]], out: &mut [f64], scratch: &mut Scratch) {
        let mut drawn = std::mem::take(&mut scratch.counted);
        drawn.resize_with(points.len(), Vec::new);
        for (row, mass) in out.iter_mut().enumerate() {
            if self.given.iter().any(|&j| row == 0 || points[j][row] != points[j][row - 1]) {
                for &column in &self.given {
                    drawn[column].clear();
                    drawn[column].resize(POINTS, points[column][row]);
                }
                self.draw(POINTS, &mut drawn, scratch);
            }
            *mass = self.share_below(
                if self.given.is_empty() { &self.shared } else { &drawn },
                points,
                row,
            );
        }
        scratch.counted = drawn;
    }

    fn draw(&self, count: usize, columns: &mut [Vec<f64>], scratch: &mut Scratch) {
        self.of.iter().for_each(|&column| columns[column].resize(count, 0.0));
        let mut uniform = |row: usize, dimension: usize| match dimension.checked_sub(1) {
            None => (row as f64 + 0.5) / count as f64,
            Some(dimension) => ((row as f64 + 0.5) * self.kronecker[dimension]).fract(),
        };
        self.sampler.draw(&mut uniform, columns, count, scratch);
    }

    fn share_below(&self, drawn: &[Vec<f64>], points: &[&[f64]], row: usize) -> f64 {
        let (count, mut below) = (drawn[self.of[0]].len(), 0);
        for span in blocks(count, Block::ROWS) {
            let inside = &mut [1.0; Block::ROWS][..span.len()];
            for &column in &self.of {
                let (x, domain) = (points[column][row], &self.sampler.mixture().domains()[column]);
                let limit = domain.floor(x);
                lanes::update(inside, &drawn[column][span.clone()], move |inside, x| {
                    if x <= limit { inside } else { 0.0 }
                });
            }
            below += lanes::count(inside, |inside| inside > 0.0);
        }
        below as f64 / count as f64
    }
}

//! Making a series valid: finding `q` such that the coefficients of `q²` are the ones wanted.

mod grid;
mod matching;
mod misfit;
mod multiplier;
mod penalty;
mod triples;

use polydens_basis::{IndexSet, lanes};
use polydens_dist::Series;

pub(crate) use self::matching::matching;
use self::misfit::Misfit;
pub(crate) use self::multiplier::Multiplier;
use crate::{Error, Estimates};

/// This many rows' worth of mass is kept for wherever the rows happened not to fall.
const FLOOR_ROWS: f64 = 4.0;
/// The descent stops once a step gains less than this share of the coefficients' sampling noise.
const TOLERANCE: f64 = 1e-4;

/// The squared series on the same terms that is nearest to `estimates`, and its penalty.
pub(crate) fn nearest(estimates: &Estimates) -> Result<(Series, f64), Error> {
    let Estimates { axes, terms, .. } = estimates;
    // A long descent magnifies the last bits, which depend on the order that rows were summed in.
    let target: Vec<f64> = estimates.means.iter().map(|mean| (mean * 1e8).round() / 1e8).collect();
    let size = f64::from(estimates.size as f32);

    let roughness = penalty::roughness(terms);
    let penalty = penalty::choose(estimates, &roughness) * size;
    let misfit = Misfit {
        target: &target,
        emphases: &emphases(terms, &target),
        penalties: &roughness.iter().map(|rough| penalty / size * rough).collect::<Vec<_>>(),
        floor: (FLOOR_ROWS / size).clamp(1e-9, 0.1),
    };
    let mut multiplier = Multiplier::new(axes, terms)?;
    let start = multiplier.rough_root(&target);
    let noise: f64 = estimates.variances.iter().sum();
    let root = misfit.minimise(&mut multiplier, &start, TOLERANCE * noise);
    Ok((Series::squared(axes.clone(), terms.clone(), root, misfit.floor)?, penalty))
}

/// How much each term's miss counts.
///
/// A spike, or strong dependence, makes high terms dwarf the few that hold each column's own centre
/// and spread. Those are weighted up in step, or the fit would trade them away.
fn emphases(terms: &IndexSet, target: &[f64]) -> Vec<f64> {
    let extra = 10.0 * lanes::dot(target, target);
    let emphasis = |term: &[usize]| match term.iter().filter(|&&n| n > 0).collect::<Vec<_>>()[..] {
        [n] => (1.0 + extra / (n * n) as f64).sqrt(),
        _ => 1.0,
    };
    terms.iter().map(emphasis).collect()
}

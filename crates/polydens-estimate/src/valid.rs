//! Making a series valid: finding `q` such that the coefficients of `q²` are the ones wanted.

mod grid;
mod matching;
mod misfit;
mod multiplier;
mod penalty;
mod triples;

use polydens_dist::Series;

pub(crate) use self::matching::matching;
use self::misfit::Misfit;
pub(crate) use self::multiplier::Multiplier;
use crate::{Error, Estimates};

/// The squared series on the same terms that is nearest to `estimates`, and its penalty.
pub(crate) fn nearest(estimates: &Estimates) -> Result<(Series, f64), Error> {
    let Estimates { axes, terms, means, size, .. } = estimates;
    let roughness = penalty::roughness(terms);
    let penalty = penalty::choose(estimates, &roughness);
    // About one row's worth of mass is kept for wherever the rows happened not to fall.
    let floor = (crate::knob("FLOOR", 1.0) / size).clamp(1e-9, 0.1);

    let mut multiplier = Multiplier::new(axes, terms)?;
    let start = multiplier.rough_root(means);
    let misfit = Misfit {
        target: means,
        counted: &vec![1.0; terms.len()],
        penalties: &roughness.iter().map(|rough| penalty * rough / size).collect::<Vec<_>>(),
        floor,
    };
    let noise = estimates.variances.iter().sum::<f64>();
    let root = misfit.minimise(&mut multiplier, &start, crate::knob("TOL", 1e-4) * noise);
    Ok((Series::squared(axes.clone(), terms.clone(), root, floor)?, penalty))
}

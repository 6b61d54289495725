//! Fitting from known moments in place of rows.

use polydens_basis::{Axis, IndexSet};
use polydens_dist::Series;
use polydens_exact::Moments;

use crate::{Error, valid};

/// The most that rounding may have moved a coefficient that is used; the constant's is 1.
const MOST_UNCERTAINTY: f64 = 0.05;

/// A series made from known moments.
#[derive(Clone, Debug)]
pub struct KnownFit {
    /// The distribution.
    pub series: Series,
    /// The powers of the moments that it has.
    pub matched: IndexSet,
    /// How many more terms the moments would have given, had they had more digits.
    pub lost_to_rounding: usize,
    /// The most that rounding can have moved a coefficient that was used.
    pub uncertainty: f64,
}

/// The `signed` expansion of `moments`, or else a smooth true density that has them.
///
/// With no `terms`, all are used that the moments determine to enough digits.
///
/// # Errors
///
/// If an axis is warped, a term needs a moment that is missing or too coarsely rounded, or no
/// density on the support has the moments.
pub fn fit_known(
    moments: &Moments,
    axes: &[Axis],
    terms: Option<IndexSet>,
    signed: bool,
) -> Result<KnownFit, Error> {
    let pair = |axis: &Axis| {
        let (shift, scale) =
            axis.affine().ok_or(Error::Unsuitable("a warp has no use for raw moments"))?;
        Ok(axis.reference().pearson().to_exact(shift, scale)?)
    };
    let references = axes.iter().map(pair).collect::<Result<Vec<_>, Error>>()?;
    moments.check_attainable(&references)?;

    let is_given = terms.is_some();
    let within =
        |term: &Vec<usize>| term.iter().zip(axes).all(|(&n, axis)| n <= Series::max_order(axis));
    let complete =
        || IndexSet::explicit(axes.len(), moments.complete_terms().into_iter().filter(within));
    let all = terms.map_or_else(complete, Ok)?;
    if all.len() == 1 && !is_given {
        return Err(Error::Unsuitable("the moments must start with a column's first power"));
    }
    Series::check_terms(axes, &all)?;
    let coefficients =
        moments.expand(&references, &all.iter().map(<[usize]>::to_vec).collect::<Vec<_>>())?;
    let uncertainties: Vec<f64> = coefficients.iter().map(|c| c.uncertainty()).collect();
    let values: Vec<f64> = coefficients.iter().map(|c| c.to_f64()).collect();

    let mut most = MOST_UNCERTAINTY;
    loop {
        let lost: Vec<usize> = (0..all.len()).filter(|&n| uncertainties[n] > most).collect();
        let below = |low: &[usize], term: &[usize]| low.iter().zip(term).all(|(a, b)| a <= b);
        let matched = all.filter(|_, term| !lost.iter().any(|&n| below(all.term(n), term)));
        if let Some(&first) = lost.first().filter(|_| is_given || matched.len() == 1) {
            return Err(Error::Rounded {
                term: all.term(first).to_vec(),
                uncertainty: uncertainties[first],
            });
        }
        let (target, slack) = (matched.gather(&all, &values), matched.gather(&all, &uncertainties));
        let uncertainty = slack.iter().copied().fold(0.0, f64::max);
        let series = if signed {
            Series::signed(axes.to_vec(), matched.clone(), target).map_err(Error::from)
        } else {
            valid::matching(axes, &matched, &target, &slack)
        };
        match series {
            // Near the edge of what is possible, less rounding than that can push moments over it.
            Err(Error::Unmatched { miss }) if !is_given && uncertainty > 0.01 * miss => {
                most = 0.5 * uncertainty
            }
            _ => {
                return Ok(KnownFit {
                    series: series?,
                    lost_to_rounding: all.len() - matched.len(),
                    matched,
                    uncertainty,
                });
            }
        }
    }
}

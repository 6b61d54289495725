//! A smooth squared series that has known moments exactly.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};
use polydens_basis::{Axis, Degree, IndexSet, lanes};
use polydens_dist::Series;

use super::misfit::Misfit;
use super::{Multiplier, penalty};
use crate::Error;

const MOST_MOMENTS: usize = 1500;
/// The most terms that `q` grows to.
const MOST_TERMS: usize = 20_000;
/// Small, because a large floor would itself rule out concentrated distributions.
const FLOOR: f64 = 1e-9;
/// A miss in an orthonormal coefficient that counts as none, relative to their size.
const MATCHED: f64 = 1e-11;
/// The miss that is still accepted when no number of terms does better.
const NEARLY_MATCHED: f64 = 1e-6;
/// Bounds the work on one set of terms: each Newton step takes one slope for each moment.
const MOST_SLOPES: usize = 20_000;

/// The density whose coefficients on `known` are `target`, each to within its `slack`.
///
/// `q` gets more terms than there are moments, and more again until it can match them.
pub(crate) fn matching(
    axes: &[Axis],
    known: &IndexSet,
    target: &[f64],
    slack: &[f64],
) -> Result<Series, Error> {
    if known.len() > MOST_MOMENTS {
        return Err(Error::TooManyMoments { moments: known.len(), limit: MOST_MOMENTS });
    }
    let size = lanes::dot(target, target).sqrt();
    let mut orders = known.orders().to_vec();
    let (mut best, mut miss, mut tried) = (None, f64::INFINITY, 0);
    while miss > MATCHED * size {
        let raise = |(&order, axis): (&usize, _)| (2 + 3 * order / 2).min(Series::max_order(axis));
        orders = orders.iter().zip(axes).map(raise).collect();
        let terms = room(known, &orders)?;
        if terms.len() <= tried {
            break;
        }
        let mut multiplier = match Multiplier::new(axes, &terms) {
            Err(_) if tried > 0 => break,
            multiplier => multiplier?,
        };
        tried = terms.len();
        let (root, misses) = solve(&mut multiplier, &terms, known, target, MATCHED * size);
        let excess = misses.iter().zip(slack).map(|(miss, slack)| miss.abs() - slack);
        let worst = excess.max_by(f64::total_cmp).unwrap_or(0.0);
        if worst < miss {
            (best, miss) = (Some((terms, root)), worst);
        }
    }
    let (terms, root) =
        best.filter(|_| miss <= NEARLY_MATCHED * size).ok_or(Error::Unmatched { miss })?;
    Ok(Series::squared(axes.to_vec(), terms, root, FLOOR)?)
}

/// `known`, and the fullest set of these `orders` that is not too large.
fn room(known: &IndexSet, orders: &[usize]) -> Result<IndexSet, Error> {
    let sets = [Degree::Tensor, Degree::Total, Degree::Hyperbolic]
        .into_iter()
        .flat_map(|degree| IndexSet::new(degree, orders));
    let extra = sets.into_iter().find(|set| set.len() <= MOST_TERMS / orders.len());
    Ok(IndexSet::explicit(orders.len(), known.iter().chain(extra.iter().flat_map(IndexSet::iter)))?)
}

/// Follows the smoothest near match as the penalty fades, and then closes the gap.
fn solve(
    multiplier: &mut Multiplier,
    terms: &IndexSet,
    known: &IndexSet,
    target: &[f64],
    tolerance: f64,
) -> (Vec<f64>, Col<f64>) {
    let roughness = penalty::roughness(terms);
    let emphases = terms.gather(known, &vec![1.0; known.len()]);
    let spread_target = terms.gather(known, target);
    let mut root = vec![0.0; terms.len()];
    root[0] = 1.0;
    for weight in [1e-2, 1e-4, 1e-6, 1e-8] {
        let penalties: Vec<f64> = roughness.iter().map(|rough| weight * rough).collect();
        let misfit = Misfit {
            target: &spread_target,
            emphases: &emphases,
            penalties: &penalties,
            floor: FLOOR,
        };
        root = misfit.minimise(multiplier, &root, 1e-5 * weight);
    }
    let places = known.iter().filter_map(|term| terms.position(term)).collect();
    let freedoms = roughness.iter().map(|rough| (1.0 + rough).powf(-0.125)).collect();
    Gap { multiplier, places, target, freedoms }.close(root, tolerance)
}

/// The equations `(1 − floor)·q² + floor = target`, on the known terms.
struct Gap<'a> {
    multiplier: &'a mut Multiplier,
    /// Where the known terms stand among those of `q`.
    places: Vec<usize>,
    target: &'a [f64],
    /// How readily each coefficient of `q` moves: rough ones less.
    freedoms: Vec<f64>,
}

impl Gap<'_> {
    /// Damped Newton steps, each the smoothest that solves the linearised equations.
    fn close(&mut self, mut root: Vec<f64>, tolerance: f64) -> (Vec<f64>, Col<f64>) {
        let mut misses = self.misses(&root);
        let mut damping = 1e-4;
        for _ in 0..(MOST_SLOPES / self.places.len()).min(1500) {
            if misses.norm_max() <= 0.01 * tolerance {
                break;
            }
            let slopes = self.slopes();
            let gram = slopes.transpose() * &slopes;
            let before = misses.norm_l2();
            while damping < 1e6 && misses.norm_l2() >= before {
                let lift = Mat::from_fn(gram.nrows(), gram.ncols(), |m, n| {
                    if m == n { damping * before } else { 0.0 }
                });
                damping *= 10.0;
                let Ok(factor) = (&gram + lift).llt(Side::Lower) else { continue };
                let step = &slopes * factor.solve(&misses);
                let moved: Vec<f64> =
                    (0..root.len()).map(|n| root[n] - self.freedoms[n] * step[n]).collect();
                let moved_misses = self.misses(&moved);
                if moved_misses.norm_l2() < before {
                    (root, misses, damping) = (moved, moved_misses, damping / 100.0);
                }
            }
            if misses.norm_l2() >= before {
                break;
            }
        }
        (root, misses)
    }

    /// Also makes `root` the point at which [`slopes`](Self::slopes) are taken.
    fn misses(&mut self, root: &[f64]) -> Col<f64> {
        let mut square = vec![0.0; root.len()];
        self.multiplier.set(root, &mut square);
        lanes::map(&mut square, |value| (1.0 - FLOOR) * value);
        square[0] += FLOOR;
        Col::from_fn(self.places.len(), |k| square[self.places[k]] - self.target[k])
    }

    /// Column `k` is the gradient of equation `k`, scaled by the freedoms.
    fn slopes(&mut self) -> Mat<f64> {
        let mut slopes = Mat::zeros(self.freedoms.len(), self.places.len());
        let mut term = vec![0.0; self.freedoms.len()];
        for (k, &place) in self.places.iter().enumerate() {
            term[place] = 2.0;
            self.multiplier.times(&term, slopes.col_as_slice_mut(k));
            term[place] = 0.0;
            lanes::update(slopes.col_as_slice_mut(k), &self.freedoms, |slope, freedom| {
                slope * freedom
            });
        }
        slopes
    }
}

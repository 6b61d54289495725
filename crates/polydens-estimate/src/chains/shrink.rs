//! Sparse least squares: each term is shrunk by its own evidence, and dropped if it has too little.

use polydens_basis::lanes;

/// A change of ridge that gains less log evidence than this is not made.
const LEAST_GAIN: f64 = 0.02;

/// A ridge this many times a term's curvature leaves nothing of it, and would swamp the curvature.
const WIDEST_RATIO: f64 = 1e4;

/// The normal equations, swept on the terms that are in the fit.
///
/// Such a term's diagonal entry is minus its variance, and its last entry its coefficient. Any other
/// term's are its curvature and its derivative, once the fitted terms have made way for it.
struct Tableau {
    /// One row for each term, a place longer than there are terms.
    entries: Vec<f64>,
    /// Infinite for a term that is left out.
    ridges: Vec<f64>,
    pivot: Vec<f64>,
}

/// A term's place in the fit. All is 0 for one that is left out.
#[derive(Clone, Copy, Default)]
pub(super) struct Shrunk {
    pub coefficient: f64,
    pub ridge: f64,
    /// The log evidence for having it.
    pub evidence: f64,
}

/// Fits the terms. A lone term with z-score `z` shrinks by `1 − threshold/z²`.
///
/// Each row of `equations` is the Gram matrix's, and then the target. The search begins with the
/// terms whose coefficient in `starts` is not 0, and makes the best single change at each step.
pub(super) fn shrink(equations: Vec<f64>, starts: &[f64], thresholds: &[f64]) -> Vec<Shrunk> {
    let count = starts.len();
    let mut tableau =
        Tableau { entries: equations, ridges: vec![f64::INFINITY; count], pivot: Vec::new() };
    for k in 0..count {
        let ridge = thresholds[k] / (starts[k] * starts[k]);
        if ridge < WIDEST_RATIO * tableau.row(k)[k] {
            tableau.set_ridge(k, ridge);
        }
    }
    for _ in 0..4 * count {
        let changes = (0..count).map(|k| (k, tableau.best_change(k, thresholds[k])));
        match changes.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
            Some((k, (gain, ridge))) if gain > LEAST_GAIN => tableau.set_ridge(k, ridge),
            _ => break,
        }
    }
    let fitted = |k: usize| match tableau.ridges[k] {
        f64::INFINITY => Shrunk::default(),
        ridge => Shrunk {
            coefficient: tableau.row(k)[count],
            ridge,
            evidence: evidence(tableau.alone(k), ridge, thresholds[k]),
        },
    };
    (0..count).map(fitted).collect()
}

/// The log evidence for a term with this ridge, where `threshold` prices its complexity.
fn evidence((curvature, slope): (f64, f64), ridge: f64, threshold: f64) -> f64 {
    0.5 * (slope * slope / (curvature + ridge) - threshold * (curvature / ridge).ln_1p())
}

impl Tableau {
    fn row(&self, k: usize) -> &[f64] {
        let width = self.ridges.len() + 1;
        &self.entries[k * width..][..width]
    }

    /// Term `k`'s curvature and derivative, as they would be if it were left out.
    fn alone(&self, k: usize) -> (f64, f64) {
        let (diagonal, last) = (self.row(k)[k], self.row(k)[self.ridges.len()]);
        match self.ridges[k] {
            f64::INFINITY => (diagonal, last),
            ridge => (-diagonal.recip() - ridge, -last / diagonal),
        }
    }

    /// The gain from term `k`'s best ridge, and that ridge.
    fn best_change(&self, k: usize, threshold: f64) -> (f64, f64) {
        let ((curvature, slope), now) = (self.alone(k), self.ridges[k]);
        let excess = slope * slope / (curvature * threshold) - 1.0;
        if excess * WIDEST_RATIO > 1.0 && curvature > 0.0 {
            let evidence = |ridge| evidence((curvature, slope), ridge, threshold);
            (evidence(curvature / excess) - evidence(now), curvature / excess)
        } else {
            (if now.is_finite() { f64::INFINITY } else { 0.0 }, f64::INFINITY)
        }
    }

    /// Changes one ridge, by an update of rank one.
    fn set_ridge(&mut self, k: usize, ridge: f64) {
        let (width, diagonal) = (self.ridges.len() + 1, self.row(k)[k]);
        let (curvature, was_fitted) = (self.alone(k).0, self.ridges[k].is_finite());
        let (unsweep, old) = if was_fitted { (-diagonal.recip(), -diagonal) } else { (1.0, 0.0) };
        let variance = (curvature + ridge).recip();
        let sweep = if ridge.is_finite() { variance } else { 1.0 };
        let Self { entries, ridges, pivot } = self;
        pivot.clear();
        pivot.extend(entries[k * width..][..width].iter().map(|entry| entry * unsweep));
        lanes::vectorized(
            #[inline(always)]
            || {
                for (row, &own) in entries.chunks_exact_mut(width).zip(pivot.iter()) {
                    let scale = own * (old - variance);
                    for (entry, &other) in row.iter_mut().zip(pivot.iter()) {
                        *entry = other.mul_add(scale, *entry);
                    }
                    row[k] = own * sweep;
                }
            },
        );
        let row = &mut entries[k * width..][..width];
        row.iter_mut().zip(pivot.iter()).for_each(|(entry, own)| *entry = own * sweep);
        row[k] = if ridge.is_finite() { -variance } else { curvature };
        ridges[k] = ridge;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_term_shrinks_by_its_evidence() {
        let fitted = shrink(vec![4.0, 8.0], &[0.0], &[2.0]);
        assert!((fitted[0].coefficient - 2.0 * (1.0 - 2.0 / 16.0)).abs() < 1e-12);
        assert_eq!(shrink(vec![4.0, 2.0], &[1.0], &[2.0])[0].coefficient, 0.0);
    }

    #[test]
    fn the_fit_solves_its_own_ridged_equations() {
        let gram = |i: usize, j: usize| 50.0 * 0.7_f64.powi(i.abs_diff(j) as i32);
        let truth = [1.0, 0.0, 0.0, -2.0, 0.0, 0.02, 0.9];
        let target = |i: usize| (0..7).map(|j| gram(i, j) * truth[j]).sum::<f64>();
        let equations = (0..7).flat_map(|i| (0..7).map(move |j| gram(i, j)).chain([target(i)]));
        let fitted = shrink(equations.collect(), &[0.1, 3.0, 0.5, 0.0, 0.0, 1.0, 0.0], &[2.0; 7]);
        let kept: Vec<usize> = (0..7).filter(|&k| fitted[k].coefficient != 0.0).collect();
        assert_eq!(kept, [0, 3, 6]);
        for i in kept {
            let reached: f64 = (0..7).map(|j| gram(i, j) * fitted[j].coefficient).sum();
            assert!((reached + fitted[i].ridge * fitted[i].coefficient - target(i)).abs() < 1e-9);
        }
    }

    #[test]
    fn at_threshold_one_the_evidence_is_the_likelihoods_mean_under_the_ridge() {
        let (curvature, slope) = (4.0, 8.0);
        let fitted = shrink(vec![curvature, slope], &[0.0], &[1.0])[0];
        let total = |log: &dyn Fn(f64) -> f64| {
            let points = (-3000..3000).map(|step| f64::from(step) / 100.0);
            points.map(|b| (log(b) - 0.5 * fitted.ridge * b * b).exp()).sum::<f64>()
        };
        let mean = total(&|b| slope * b - 0.5 * curvature * b * b) / total(&|_| 0.0);
        assert!((fitted.evidence - mean.ln()).abs() < 1e-9);
    }
}

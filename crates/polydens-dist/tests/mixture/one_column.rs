//! One column's CDF, quantiles and summaries, by every way of computing them.

use polydens_dist::mixture::Mixture;
use polydens_dist::{Summary, Workspace};

use crate::cases::{assert_near, cdf, log_pdf, repeated, rule, slices, varied};

const POINT: [f64; 3] = [0.6, 0.9, 0.8];

/// A mixture, a column, what it is given, and the tolerance of its CDF.
fn questions() -> [(Mixture, usize, &'static [usize], f64); 8] {
    let (joint, conditional) = (varied(None), varied(Some(2)));
    [
        (conditional.clone(), 2, &[0, 1], 1e-5),
        (conditional.clone(), 2, &[1], 5e-3),
        (conditional, 0, &[1, 2], 3e-3),
        (joint.clone(), 0, &[1, 2], 2e-3),
        (joint.clone(), 2, &[0, 1], 2e-3),
        (joint.clone(), 2, &[], 2e-3),
        (joint.clone(), 0, &[2], 5e-3),
        (joint, 2, &[0], 5e-3),
    ]
}

/// The grid as points, its nodes' weights, and the density there.
fn grid(mixture: &Mixture, column: usize, given: &[usize]) -> (Vec<Vec<f64>>, Vec<f64>, Vec<f64>) {
    let (nodes, weights) = rule(3000);
    let mut columns = repeated(&POINT, nodes.len());
    columns[column] = nodes;
    let heights = log_pdf(mixture, &[column], given, &columns).into_iter().map(f64::exp).collect();
    (columns, weights, heights)
}

#[test]
fn the_cdf_rises_and_integrates_the_density() {
    for (mixture, column, given, tolerance) in questions() {
        let (columns, weights, heights) = grid(&mixture, column, given);
        let (masses, mut below) = (cdf(&mixture, &[column], given, &columns), 0.0);
        assert!(masses.windows(2).all(|pair| pair[0] <= pair[1] + 1e-15));
        for ((mass, weight), height) in masses.into_iter().zip(weights).zip(heights) {
            assert_near(mass, below + 0.5 * weight * height, tolerance, (column, given));
            below += weight * height;
        }
    }
}

#[test]
fn quantiles_invert_the_cdf() {
    let probabilities = [1e-6, 0.01, 0.3, 0.5, 0.9, 0.9999];
    for (mixture, column, given, _) in questions() {
        let (plan, mut out) = (mixture.conditional(column, given).unwrap(), vec![0.0; 6]);
        plan.quantiles(
            &slices(&repeated(&POINT, 1)),
            &probabilities,
            &mut out,
            &mut Workspace::default(),
        )
        .unwrap();
        let mut columns = repeated(&POINT, 6);
        columns[column] = out;
        for (mass, p) in cdf(&mixture, &[column], given, &columns).into_iter().zip(probabilities) {
            assert_near(mass, p, 1e-8 * p, (column, given));
        }
    }
}

#[test]
fn summaries_match_quadrature() {
    for (mixture, column, given, _) in questions() {
        let (columns, weights, heights) = grid(&mixture, column, given);
        let mean = |f: &dyn Fn(f64) -> f64| -> f64 {
            columns[column]
                .iter()
                .zip(&weights)
                .zip(&heights)
                .map(|((&x, w), h)| f(x) * w * h)
                .sum()
        };
        let (plan, mut out) = (mixture.conditional(column, given).unwrap(), [Summary::default()]);
        plan.summaries(&slices(&repeated(&POINT, 1)), 0.8, &mut out, &mut Workspace::default())
            .unwrap();
        let ([summary], what) = (out, (column, given));

        let centre = mean(&|x| x);
        let sd = mean(&|x| (x - centre).powi(2)).sqrt();
        assert_near(summary.mean, centre, 0.01 * sd, what);
        assert_near(summary.sd, sd, 0.02 * sd, what);
        assert_near(mean(&|x| f64::from(x < summary.median)), 0.5, 0.01, what);
        let inside = |x: f64| summary.region.iter().any(|&(low, high)| low <= x && x <= high);
        assert_near(mean(&|x| f64::from(inside(x))), 0.8, 0.01, what);
        let at_mode = heights[columns[column].partition_point(|&x| x < summary.mode)];
        assert!(at_mode > 0.97 * heights.iter().copied().fold(0.0, f64::max), "{what:?}");
    }
}

//! Samples against the CDF.

use polydens_basis::{Axis, Degree, IndexSet, Law};
use polydens_dist::{Form, Series, Workspace};

use crate::cases::{FORMS, LAWS, random, rng, several};

const DRAWS: usize = 20_000;

/// Kolmogorov and Smirnov's test of uniformity, at level 0.0001.
#[track_caller]
fn assert_uniform(mut values: Vec<f64>) {
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    let gap = |(i, value): (usize, &f64)| (value - (i as f64 + 0.5) / count).abs() + 0.5 / count;
    let distance = values.iter().enumerate().map(gap).fold(0.0, f64::max);
    assert!(distance * count.sqrt() < 2.23, "distance {distance}");
}

fn draw(series: &Series, of: &[usize], given: &[usize], count: usize) -> Vec<Vec<f64>> {
    let mut columns = vec![vec![1.1; count]; series.axes().len()];
    series
        .sampler(of, given)
        .unwrap()
        .fill(&mut rng(7), &mut columns, &mut Workspace::default())
        .unwrap();
    columns
}

fn masses(series: &Series, column: usize, given: &[usize], columns: &[Vec<f64>]) -> Vec<f64> {
    let points: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
    let (cumulative, mut out) = (series.cumulative(&[column], given).unwrap(), vec![0.0; DRAWS]);
    cumulative.cdf(&points, &mut out, &mut Workspace::default()).unwrap();
    out
}

#[test]
fn draws_follow_every_conditional_in_an_order_that_they_were_not_drawn_in() {
    for series in several(3, 4).filter(|series| series.form() != Form::Signed) {
        let columns = draw(&series, &[0, 1, 2], &[], DRAWS);
        for (column, given) in [(2, &[][..]), (1, &[2]), (0, &[1, 2])] {
            assert_uniform(masses(&series, column, given, &columns));
        }
        assert_uniform(masses(&series, 0, &[1], &draw(&series, &[2, 0], &[1], DRAWS)));
    }
}

#[test]
fn a_large_floor_gets_its_share_of_the_draws() {
    let series = random(&[LAWS[0]; 3], Degree::Tensor, 2, Form::Squared { floor: 0.5 });
    assert_uniform(masses(&series, 1, &[0], &draw(&series, &[1], &[0], DRAWS)));
}

#[test]
fn a_signed_series_draws_from_its_positive_part() {
    // 1 + √5·P₂ = (15x² − 3)/2 on [−1, 1] is negative for |x| < 1/√5.
    let axis = Axis::new(Law::Uniform { low: -1.0, high: 1.0 }).unwrap();
    let terms = IndexSet::new(Degree::Tensor, &[2]).unwrap();
    let series = Series::signed(vec![axis], terms, vec![1.0, 0.0, 5f64.sqrt()]).unwrap();
    let (zero, primitive) = (0.2f64.sqrt(), |x: f64| 5.0 * x.powi(3) - 3.0 * x);
    let mass = |x: f64| (primitive(x.abs()) - primitive(zero)) / (primitive(1.0) - primitive(zero));
    let drawn = draw(&series, &[0], &[], DRAWS).remove(0);
    assert!(drawn.iter().all(|x| x.abs() >= zero - 1e-9));
    assert_uniform(drawn.iter().map(|&x| 0.5 + 0.5 * mass(x).copysign(x)).collect());
}

#[test]
fn seeded_draws_stay_the_same() {
    let series = random(&[LAWS[4], LAWS[2], LAWS[0]], Degree::Total, 3, FORMS[0]);
    let drawn = draw(&series, &[0, 1, 2], &[], 1).concat();
    let pinned = [1.003712043203923, 1.329715629634324, 1.718391001894347];
    assert!(drawn.iter().zip(pinned).all(|(x, pinned)| (x - pinned).abs() < 1e-9), "{drawn:?}");
}

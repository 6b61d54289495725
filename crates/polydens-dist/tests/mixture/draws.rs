//! Draws, and the joint CDFs that they must follow.

use polydens_dist::Workspace;
use polydens_dist::mixture::Mixture;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::cases::{assert_near, cdf, log_pdf, repeated, rule, varied};

const DRAWS: usize = 40_000;

pub fn draw(
    mixture: &Mixture,
    of: &[usize],
    given: &[usize],
    mut columns: Vec<Vec<f64>>,
) -> Vec<Vec<f64>> {
    let (plan, mut rng) = (mixture.sampler(of, given).unwrap(), ChaCha8Rng::seed_from_u64(1));
    plan.fill(&mut rng, &mut columns, &mut Workspace::default()).unwrap();
    columns
}

#[test]
fn draws_are_distinct_and_follow_each_column_cdf() {
    for mixture in [varied(None), varied(Some(2))] {
        for (of, given) in [
            (&[0, 1, 2][..], &[][..]),
            (&[2], &[0, 1]),
            (&[0, 1], &[2]),
            (&[0], &[1, 2]),
            (&[2], &[1]),
        ] {
            let columns = draw(&mixture, of, given, repeated(&[0.6, -0.3, 1.1], DRAWS));
            for &column in of {
                let mut masses = cdf(&mixture, &[column], given, &columns);
                masses.sort_by(f64::total_cmp);
                assert!(masses.windows(2).all(|pair| pair[0] < pair[1]), "{of:?} {given:?}");
                for (rank, mass) in masses.into_iter().enumerate() {
                    assert_near(mass, rank as f64 / DRAWS as f64, 0.012, (column, given));
                }
            }
        }
    }
}

#[test]
fn each_row_is_drawn_given_its_own_values() {
    let mixture = varied(None);
    let joint = draw(&mixture, &[0, 1, 2], &[], repeated(&[0.0; 3], 2000));
    let mut masses = cdf(&mixture, &[0], &[1, 2], &draw(&mixture, &[0], &[1, 2], joint));
    masses.sort_by(f64::total_cmp);
    for (rank, mass) in masses.into_iter().enumerate() {
        assert_near(mass, rank as f64 / 2000.0, 0.04, rank);
    }
}

#[test]
fn a_joint_cdf_matches_quadrature() {
    let (mixture, (nodes, weights)) = (varied(None), rule(300));
    // The corner is on the edge of a cell in both columns.
    let (cells, corner) = ([165, 158], [0.6f64.sinh(), 0.32f64.sinh(), 0.5]);
    let pairs = || (0..cells[0]).flat_map(|i| (0..cells[1]).map(move |j| (i, j)));
    let (first, second): (Vec<f64>, Vec<f64>) = pairs().map(|(i, j)| (nodes[i], nodes[j])).unzip();
    let columns = [first.clone(), second, vec![corner[2]; first.len()]];
    for (given, tolerance) in [(&[][..], 1e-3), (&[2], 5e-3)] {
        let logs = log_pdf(&mixture, &[0, 1], given, &columns);
        let expected =
            pairs().zip(logs).map(|((i, j), log)| weights[i] * weights[j] * log.exp()).sum();
        assert_near(
            cdf(&mixture, &[0, 1], given, &repeated(&corner, 1))[0],
            expected,
            tolerance,
            given,
        );
    }
}

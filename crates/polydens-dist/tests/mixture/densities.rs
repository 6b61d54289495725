//! Joint, marginal and conditional densities.

use polydens_dist::Workspace;
use polydens_dist::mixture::{Member, Mixture};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::cases::{ANY, assert_near, brute, link, log_pdf, repeated, single, varied};

const POINTS: [[f64; 3]; 5] =
    [[0.2, -0.4, 0.1], [1.4, 1.6, 1.2], [-1.5, 0.8, -1.0], [3.0, -2.0, 4.0], [-9.0, 6.0, -12.0]];

#[test]
fn the_joint_density_has_mass_one() {
    assert_near(brute(&varied(None), &[], &[0.0; 3], 150), 1.0, 2e-3, "mass");
}

#[test]
fn every_marginal_matches_quadrature() {
    let mixture = varied(None);
    for of in [&[0][..], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]] {
        for point in POINTS {
            let expected = brute(&mixture, of, &point, if of.len() == 1 { 700 } else { 5000 }).ln();
            assert_near(
                log_pdf(&mixture, of, &[], &repeated(&point, 1))[0],
                expected,
                0.01,
                (of, point),
            );
        }
    }
}

#[test]
fn a_conditional_against_the_order_matches_quadrature() {
    let mixture = varied(None);
    for point in POINTS {
        let expected = brute(&mixture, &[0, 2], &point, 5000) / brute(&mixture, &[2], &point, 700);
        assert_near(
            log_pdf(&mixture, &[0], &[2], &repeated(&point, 1))[0],
            expected.ln(),
            0.01,
            point,
        );
    }
}

#[test]
fn a_sharp_child_pins_its_hidden_parent_even_far_out() {
    for location in [(0, &[(1, 0)][..], 1.0), (0, &[(1, 2)][..], 1.0)] {
        let links = vec![
            link(0, 8, 1.0, &[]),
            link(1, 4, 1.0, &[(0, &[(0, 0)], 0.5)]),
            link(2, 64, 0.01, &[location]),
        ];
        let mixture = single(vec![ANY; 3], links);
        for point in [[0.3, 0.0, 0.5], [-2.0, 0.0, 1.5], [0.0, 0.0, -0.9], [1.0, 0.0, 40.0]] {
            let expected = brute(&mixture, &[0, 2], &point, 200_000).ln();
            let found = log_pdf(&mixture, &[0, 2], &[], &repeated(&point, 1))[0];
            // The curved location is bounded, so at 40 the mass lies beyond the brute force's grid.
            if point[2] < 40.0 || location.1[0].1 == 0 {
                assert_near(found, expected, 0.01, (location, point));
            }
        }
    }
}

#[test]
fn a_peak_beyond_a_bounded_bend_is_found() {
    let bent = [(0, &[(0, 0)][..], 0.3), (0, &[(0, 1)], -1.0), (0, &[(0, 4)], -0.5)];
    let mixture = single(vec![ANY; 2], vec![link(0, 8, 1.0, &[]), link(1, 64, 0.3, &bent)]);
    for y in [25.0, -25.0] {
        let expected = brute(&mixture, &[1], &[0.0, y], 20_000).ln();
        assert_near(log_pdf(&mixture, &[1], &[], &repeated(&[0.0, y], 1))[0], expected, 0.01, y);
    }
}

#[test]
fn with_a_response_each_member_is_conditioned_alone() {
    let mixture = varied(Some(2));
    let alone = |member: &Member| {
        Mixture::new(vec![ANY; 3], mixture.frames().to_vec(), vec![member.clone()], None).unwrap()
    };
    for (given, read, tolerance) in [(&[0, 1][..], &[0, 1, 2][..], 1e-4), (&[1], &[1, 2], 0.01)] {
        for point in &POINTS[..3] {
            let share = |member: &Member| {
                member.weight / 3.0 * brute(&alone(member), read, point, 600)
                    / brute(&alone(member), given, point, 600)
            };
            let expected = mixture.members().iter().map(share).sum::<f64>().ln();
            assert_near(
                log_pdf(&mixture, &[2], given, &repeated(point, 1))[0],
                expected,
                tolerance,
                (given, point),
            );
        }
    }
}

#[test]
fn a_row_does_not_depend_on_the_others() {
    let mixture = varied(None);
    let columns: Vec<Vec<f64>> =
        (1..4).map(|j| (0..200).map(|i| 3.0 * f64::from(i * j).sin()).collect()).collect();
    for (of, given) in [(&[0, 1, 2][..], &[][..]), (&[2], &[]), (&[0], &[2]), (&[1], &[0, 2])] {
        let together = log_pdf(&mixture, of, given, &columns);
        for row in [0, 77, 199] {
            let point: Vec<f64> = columns.iter().map(|column| column[row]).collect();
            assert_eq!(log_pdf(&mixture, of, given, &repeated(&point, 1)), [together[row]]);
        }
    }
}

#[test]
fn a_column_that_is_nearly_a_curved_function_of_hidden_ones_keeps_its_density() {
    let curved = [(0, &[(0, 0)][..], 0.7), (0, &[(1, 2)], 0.4), (0, &[(0, 1), (2, 1)], 0.5)];
    let mut links: Vec<_> = (0..3).map(|column| link(column, 64, 1.0, &[])).collect();
    links.extend([link(3, 8, 1e-4, &curved), link(4, 8, 0.8, &[(0, &[(2, 0)], 0.6)])]);
    let mixture = single(vec![ANY; 5], links);

    let mut draws = vec![vec![0.0; 400_000]; 5];
    let (sampler, rng) =
        (mixture.sampler(&[3, 4], &[]).unwrap(), &mut ChaCha8Rng::seed_from_u64(0));
    sampler.fill(rng, &mut draws, &mut Workspace::default()).unwrap();
    for (of, tolerance) in [(&[3][..], 0.06), (&[3, 4], 0.15)] {
        for value in [-1.2, 0.0, 0.8] {
            let point = [0.0, 0.0, 0.0, value, 0.3];
            let is_near =
                |&row: &usize| of.iter().all(|&j| (draws[j][row] - point[j]).abs() < 0.15);
            let share = (0..draws[0].len()).filter(is_near).count() as f64 / draws[0].len() as f64;
            let expected = (share / 0.3f64.powi(of.len() as i32)).ln();
            let found = log_pdf(&mixture, of, &[], &repeated(&point, 1))[0];
            assert_near(found, expected, tolerance, (of, value));
        }
    }
}

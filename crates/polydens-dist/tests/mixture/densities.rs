//! Joint, marginal and conditional densities.

use polydens_dist::Workspace;
use polydens_dist::mixture::{Link, Member, Mixture, Scaling};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::cases::{
    ANY, assert_near, brute, cdf, chain, link, log_pdf, polynomial, repeated, single, straight,
    varied,
};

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
    let (mixture, draws) = drawn(links, &[3, 4]);
    for (of, tolerance) in [(&[3][..], 0.06), (&[3, 4], 0.06)] {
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

/// A chain of `links` in the columns' order, and many draws of the columns `of`.
fn drawn(links: Vec<Link>, of: &[usize]) -> (Mixture, Vec<Vec<f64>>) {
    let mut draws = vec![vec![0.0; 400_000]; links.len()];
    let mixture = single(vec![ANY; links.len()], links);
    let (sampler, rng) = (mixture.sampler(of, &[]).unwrap(), &mut ChaCha8Rng::seed_from_u64(0));
    sampler.fill(rng, &mut draws, &mut Workspace::default()).unwrap();
    (mixture, draws)
}

#[test]
fn a_scale_that_varies_with_hidden_columns_leaves_the_tails_light() {
    let mut links: Vec<_> = (0..3).map(|column| link(column, 64, 1.0, &[])).collect();
    let log_scale = polynomial(&[(0, &[], -1.0), (0, &[(1, 1)], 0.3), (0, &[(2, 1)], 0.2)]);
    links.push(Link { log_scale, ..link(3, 8, 1.0, &[(0, &[(0, 0)], 0.9)]) });
    let (mixture, mut draws) = drawn(links, &[3]);

    let far = repeated(&[0.0, 0.0, 0.0, 200.0], 1);
    let expected = brute(&mixture, &[3], &[0.0, 0.0, 0.0, 200.0], 120).ln();
    assert_near(log_pdf(&mixture, &[3], &[], &far)[0], expected, 0.2, "far out");
    draws[3].sort_by(f64::total_cmp);
    for p in [0.001_f64, 0.01, 0.3, 0.99, 0.999] {
        let point = repeated(&[0.0, 0.0, 0.0, draws[3][(p * 400_000.0) as usize]], 1);
        let tail = p.min(1.0 - p);
        assert_near(cdf(&mixture, &[3], &[], &point)[0], p, 0.01 * tail.sqrt(), p);
    }
}

#[test]
fn a_thin_ridge_through_hidden_columns_keeps_its_width() {
    let sum = [(0, &[(0, 0)][..], 0.6), (0, &[(1, 0)], 0.8)];
    let mut links: Vec<_> = (0..2).map(|column| link(column, 64, 1.0, &[])).collect();
    links.extend([link(2, 64, 0.005, &sum), link(3, 64, 0.02, &sum)]);
    let (mixture, draws) = drawn(links, &[2, 3]);

    for (along, across) in [(0.1, 0.0), (-1.3, 0.015), (0.9, -0.035)] {
        let is_near = |&row: &usize| {
            let (a, b) = (draws[2][row], draws[3][row]);
            (a - along).abs() < 0.15 && (b - a - across).abs() < 0.004
        };
        let share = (0..400_000).filter(is_near).count() as f64 / 400_000.0;
        let point = repeated(&[0.0, 0.0, along, along + across], 1);
        let found = log_pdf(&mixture, &[2, 3], &[], &point)[0];
        assert_near(found, (share / (0.3 * 0.008)).ln(), 0.06, (along, across));
    }
}

#[test]
fn two_columns_behind_two_hidden_ones_match_quadrature_in_any_company() {
    let links = vec![
        Link { series: polynomial(&[(0, &[], 0.3), (1, &[], 0.4)]), ..link(0, 8, 0.9, &[]) },
        link(1, 16, 0.6, &[(0, &[(0, 0)], 0.5), (0, &[(0, 2)], 0.4)]),
        link(2, 4, 0.5, &[(0, &[(0, 0)], 0.4), (0, &[(1, 1)], 0.5)]),
        link(3, 8, 0.3, &[(0, &[(2, 0)], 0.7), (0, &[(0, 1), (1, 1)], 0.4)]),
    ];
    let mixture = single(vec![ANY; 4], links.clone());
    for of in [[1, 3], [2, 3], [0, 3], [1, 2]] {
        let points = POINTS.map(|[a, b, c]| [a, a, b, c]);
        let columns: Vec<_> = (0..4).map(|j| points.map(|point| point[j]).to_vec()).collect();
        let together = log_pdf(&mixture, &of, &[], &columns);
        for (point, &found) in points.iter().zip(&together) {
            assert_near(found, brute(&mixture, &of, point, 500).ln(), 0.03, (of, point));
        }
        let fresh = single(vec![ANY; 4], links.clone());
        assert_eq!(log_pdf(&fresh, &of, &[], &repeated(&points[2], 1)), [together[2]]);
    }
}

#[test]
fn a_narrow_chain_fades_beside_a_wide_one() {
    let links = || vec![link(0, 4, 1.0, &[]), link(1, 4, 0.9, &[(0, &[(0, 0)], 0.3)])];
    let chains = [0.002, 1.0].map(|spread| chain(1.0, links(), Scaling { centre: 0.0, spread }));
    let members = vec![Member { weight: 1.0, frame: 0, chains: chains.into() }];
    let mixture = Mixture::new(vec![ANY; 2], vec![vec![straight(); 2]], members, None).unwrap();
    for y in [0.03, 0.1, 1.0] {
        let expected = brute(&mixture, &[1], &[0.0, y], 100_000).ln();
        assert_near(log_pdf(&mixture, &[1], &[], &repeated(&[0.0, y], 1))[0], expected, 0.01, y);
    }
}

#[test]
fn a_child_that_is_all_but_a_function_of_its_hidden_parent_is_found() {
    let bent = [(0, &[(1, 0)][..], 0.3), (0, &[(1, 1)], 0.6), (0, &[(1, 3)], 0.1)];
    let mixture = |scale: f64| {
        let hidden = link(1, 8, 1.0, &[(0, &[(0, 0)], 0.5)]);
        let sharp = vec![link(0, 8, 1.0, &[]), hidden, link(2, 64, scale, &bent)];
        // Beside this chain, a climb that stops short would leave the sharp one looking negligible.
        let broad = (0..3).map(|column| link(column, 8, 1.0, &[])).collect();
        let chains = [sharp, broad].map(|links| chain(1.0, links, Scaling::IDENTITY)).into();
        let members = vec![Member { weight: 1.0, frame: 0, chains }];
        Mixture::new(vec![ANY; 3], vec![vec![straight(); 3]], members, None).unwrap()
    };
    for y in [-1.9, -1.1, -0.4, 0.3, 0.8, 1.5] {
        // The integral barely depends on the thickness, and quadrature can resolve this one.
        let expected = brute(&mixture(2e-3), &[0, 2], &[0.3, 0.0, y], 100_000).ln();
        let found = log_pdf(&mixture(1e-5), &[0, 2], &[], &repeated(&[0.3, 0.0, y], 1))[0];
        assert_near(found, expected, 0.01, y);
    }
}

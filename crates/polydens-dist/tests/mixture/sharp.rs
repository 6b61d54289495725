//! Thin sheets, spikes and rare corners, against the mixture's own draws or a sum over its cells.

use polydens_dist::Workspace;
use polydens_dist::mixture::{
    Chain, Domain, Grid, LabelLink, Labels, Link, Member, Mixture, Recording, Scaling, Spline, Step,
};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::cases::{
    ANY, INF, assert_near, cdf, link, log_pdf, polynomial, repeated, single, straight,
};

fn draw(mixture: &Mixture, given: &[usize], point: &[f64], count: usize) -> Vec<Vec<f64>> {
    let of: Vec<usize> = (0..point.len()).filter(|j| !given.contains(j)).collect();
    let (mut columns, rng) = (repeated(point, count), &mut ChaCha8Rng::seed_from_u64(count as u64));
    mixture
        .sampler(&of, given)
        .unwrap()
        .fill(rng, &mut columns, &mut Workspace::default())
        .unwrap();
    columns
}

fn share_below(values: &[f64], limit: f64) -> f64 {
    values.iter().filter(|&&x| x <= limit).count() as f64 / values.len() as f64
}

fn one_chain(domains: Vec<Domain>, frame: Vec<Spline>, steps: Vec<Step>) -> Mixture {
    let chains = vec![Chain::new(1.0, steps).unwrap()];
    Mixture::new(domains, vec![frame], vec![Member { weight: 1.0, frame: 0, chains }], None)
        .unwrap()
}

fn number(link: Link) -> Step {
    Step::Number(link, Scaling::IDENTITY)
}

#[test]
fn a_condition_on_a_curved_function_of_hidden_columns_leaves_them_their_spread() {
    let curved = [(0, &[(0, 0)][..], 0.6), (0, &[(1, 2)], 0.5), (0, &[(0, 1), (1, 1)], 0.3)];
    let links = vec![link(0, 16, 1.0, &[]), link(1, 16, 1.0, &[]), link(2, 16, 1e-4, &curved)];
    let mixture = single(vec![ANY; 3], links);
    let free = draw(&mixture, &[], &[0.0; 3], 400_000);
    let near = free[1].iter().zip(&free[2]).filter(|(_, z)| (*z - 0.2).abs() < 0.02);
    let near: Vec<f64> = near.map(|(&y, _)| y).collect();

    let given = draw(&mixture, &[2], &[0.0, 0.0, 0.2], 2000);
    for y in [-1.2, -0.4, 0.3, 1.1] {
        let expected = share_below(&near, y);
        assert_near(cdf(&mixture, &[1], &[2], &repeated(&[0.0, y, 0.2], 1))[0], expected, 0.03, y);
        assert_near(share_below(&given[1], y), expected, 0.04, y);
    }
    let mut gaps = repeated(&[f64::NAN, f64::NAN, 0.2], 1);
    mixture.filler().fill(&mut gaps, &mut Workspace::default()).unwrap();
    assert_near(share_below(&near, gaps[1][0]), 0.5, 0.1, "the median");
    // The draws still lie on the sheet, whose own log density is about 8.
    assert!(share_below(&log_pdf(&mixture, &[2], &[0, 1], &given), 3.0) < 0.03);
}

#[test]
fn a_popular_count_is_a_step_of_the_cdf() {
    let counts = Domain::Range { low: 0.0, high: INF, recording: Recording::Grid(Grid::INTEGERS) };
    let inputs = vec![0.0, 1499.5, 1500.5, 3999.5, 4000.5, 9000.0];
    let warp = Spline::new(inputs, vec![-3.0, -0.55, -0.35, 0.85, 1.05, 3.0]).unwrap();
    let steps =
        vec![number(link(0, 16, 1.0, &[])), number(link(1, 16, 0.8, &[(0, &[(0, 0)], 0.6)]))];
    let mixture = one_chain(vec![ANY, counts], vec![straight(), warp], steps);
    let free = draw(&mixture, &[], &[0.0; 2], 200_000);
    for count in [1499.0, 1500.0, 3999.0, 4000.0] {
        let found = cdf(&mixture, &[1], &[], &repeated(&[0.0, count], 1))[0];
        assert_near(found, share_below(&free[1], count), 0.005, count);
    }
}

#[test]
fn many_draws_given_a_common_label_are_exact() {
    let mut steps: Vec<_> = (0..6).map(|column| number(link(column, 4, 1.0, &[]))).collect();
    let factors = [0, 1, 2, 3, 4, 5].map(|column| [(column, 1)]);
    let log_odds = polynomial(&factors.each_ref().map(|factor| (0, &factor[..], 0.7)));
    steps.push(Step::Label(LabelLink { column: 6, classes: 2, log_odds }));
    let mut domains = vec![ANY; 6];
    domains.push(Domain::Labels(Labels::new(vec![1.0, 1.0], 1e-7).unwrap()));
    let mixture = one_chain(domains, vec![straight(); 7], steps);

    let (free, given) =
        (draw(&mixture, &[], &[0.0; 7], 400_000), draw(&mixture, &[6], &[1.0; 7], 200_000));
    for column in 0..6 {
        let kept = free[column].iter().zip(&free[6]).filter(|(_, label)| **label == 1.0);
        let kept: Vec<f64> = kept.map(|(&x, _)| x).collect();
        for x in [-1.0, 0.0, 0.5, 2.0] {
            assert_near(share_below(&given[column], x), share_below(&kept, x), 0.005, (column, x));
        }
    }
}

#[test]
fn a_wavy_location_does_not_widen_the_tails() {
    let wavy = link(2, 64, 0.05, &[(0, &[(0, 9)], 0.7), (0, &[(1, 0)], 0.05)]);
    let mixture = single(vec![ANY; 3], vec![link(0, 64, 0.4, &[]), link(1, 64, 1.0, &[]), wavy]);
    let free = draw(&mixture, &[], &[0.0; 3], 400_000);
    for y in [-1.3, -1.0, 1.0, 1.3] {
        let found = cdf(&mixture, &[2], &[], &repeated(&[0.0, 0.0, y], 1))[0];
        assert_near(found, share_below(&free[2], y), 1e-3, y);
    }
}

#[test]
fn draws_given_a_total_keep_to_it_though_a_part_is_a_count() {
    let counts = Domain::Range { low: -INF, high: INF, recording: Recording::Grid(Grid::INTEGERS) };
    let total = link(2, 16, 1e-3, &[(0, &[(0, 0)], 0.6), (0, &[(1, 0)], 0.7)]);
    let steps = [link(0, 16, 1.0, &[]), link(1, 16, 1.0, &[]), total].map(number).into();
    let mixture = one_chain(vec![counts, ANY, ANY], vec![straight(); 3], steps);
    let given = draw(&mixture, &[2], &[0.0, 0.0, 0.4], 1000);
    let misses: Vec<f64> =
        (0..1000).map(|i| (0.6 * given[0][i] + 0.7 * given[1][i] - 0.4).abs()).collect();
    assert!(share_below(&misses, 0.01) > 0.97);
}

#[test]
fn two_gaps_that_identities_fix_are_filled_exactly() {
    let copy = |column: usize, parent| link(column, 16, 1e-6, &[(0, &[(parent, 0)], 0.9)]);
    let links = vec![link(0, 8, 1.0, &[]), link(1, 8, 1.0, &[]), copy(2, 0), copy(3, 1)];
    let mut gaps = repeated(&[f64::NAN, f64::NAN, 0.45, -1.8], 1);
    single(vec![ANY; 4], links).filler().fill(&mut gaps, &mut Workspace::default()).unwrap();
    assert_near(gaps[0][0], 0.5, 1e-4, "the first");
    assert_near(gaps[1][0], -2.0, 1e-4, "the second");
}

//! Bounds, constant columns, wild values and bad arguments.

use polydens_dist::mixture::{Domain, Link, Member, Mixture, Scaling};
use polydens_dist::{Error, Summary, Workspace};

use crate::cases::{
    ANY, INF, assert_near, bent, brute, cdf, chain, link, log_pdf, repeated, single, slices, varied,
};
use crate::draws::draw;

fn describe(
    mixture: &Mixture,
    column: usize,
    given: &[usize],
    point: &[f64],
) -> ([f64; 3], Summary) {
    let (plan, columns) = (mixture.conditional(column, given).unwrap(), repeated(point, 1));
    let (mut quantiles, mut summaries, workspace) =
        ([0.0; 3], [Summary::default()], &mut Workspace::default());
    plan.quantiles(&slices(&columns), &[1e-300, 0.5, 1.0 - 1e-16], &mut quantiles, workspace)
        .unwrap();
    plan.summaries(&slices(&columns), 0.9, &mut summaries, workspace).unwrap();
    let [summary] = summaries;
    (quantiles, summary)
}

/// Two columns whose links end at 0, of which the first is declared to be at most 50.
fn positive() -> Mixture {
    let scaling = Scaling { centre: 0.37, spread: 0.71 };
    let cut = |link| Link { ends: (scaling.apply(bent().at(0.0).0), INF), ..link };
    let links = vec![cut(link(0, 16, 1.0, &[])), cut(link(1, 8, 0.4, &[(0, &[(0, 0)], 0.8)]))];
    let chains = vec![chain(1.0, links, scaling)];
    let domains = vec![Domain::continuous(-INF, 50.0), ANY];
    Mixture::new(
        domains,
        vec![vec![bent(); 2]],
        vec![Member { weight: 1.0, frame: 0, chains }],
        None,
    )
    .unwrap()
}

#[test]
fn links_that_end_at_zero_yield_nothing_negative() {
    let mixture = positive();
    for (column, given) in [(0, &[][..]), (1, &[]), (0, &[1]), (1, &[0])] {
        let (quantiles, summary) = describe(&mixture, column, given, &[0.1, 0.1]);
        assert!((0.0..1e-6).contains(&quantiles[0]) && summary.region[0].0 >= 0.0, "{quantiles:?}");
        assert!(
            draw(&mixture, &[column], given, repeated(&[0.1; 2], 5000))[column]
                .iter()
                .all(|&x| x > 0.0)
        );
    }
    for x in [0.0, 0.2, 3.0] {
        let expected = brute(&mixture, &[1], &[0.0, x], 20_000).ln();
        assert_near(log_pdf(&mixture, &[1], &[], &repeated(&[0.0, x], 1))[0], expected, 0.01, x);
    }
}

#[test]
fn a_value_past_a_bound_is_impossible_but_conditions_as_the_bound() {
    let (mixture, columns) = (positive(), [vec![50.0, 51.0, INF], vec![1.0; 3]]);
    assert_eq!(log_pdf(&mixture, &[0], &[], &columns)[1..], [-INF; 2]);
    assert_eq!(cdf(&mixture, &[0], &[], &columns), [1.0; 3]);
    let given = log_pdf(&mixture, &[1], &[0], &columns);
    assert_eq!(given, [given[0]; 3]);
}

#[test]
fn a_constant_column_is_a_step_and_no_condition() {
    let mixed = single(vec![Domain::Constant(2.5), ANY], vec![link(1, 8, 1.0, &[])]);
    let columns = [vec![2.0, 2.5, 3.0], vec![0.3; 3]];
    for (mixture, given) in
        [(&mixed, &[1][..]), (&single(vec![Domain::Constant(2.5); 2], vec![]), &[])]
    {
        assert_eq!(log_pdf(mixture, &[0], given, &columns), [-25.0, 0.0, -25.0]);
        assert_eq!(cdf(mixture, &[0], given, &columns), [0.0, 1.0, 1.0]);
        assert_eq!(draw(mixture, &[0], given, columns.to_vec())[0], [2.5; 3]);
        let summary =
            Summary { mean: 2.5, sd: 0.0, median: 2.5, mode: 2.5, region: vec![(2.5, 2.5)] };
        assert_eq!(describe(mixture, 0, given, &[0.0; 2]), ([2.5; 3], summary));
    }
    assert_eq!(log_pdf(&mixed, &[1], &[0], &columns), log_pdf(&mixed, &[1], &[], &columns));
}

#[test]
fn wild_values_get_finite_answers() {
    let wild = [0.0, 1e5, -1e20, f64::MAX, f64::MIN, INF];
    for mixture in [varied(None), varied(Some(2))] {
        for (column, given) in [(2, &[0, 1][..]), (0, &[1, 2]), (0, &[2]), (2, &[1])] {
            for (a, b) in wild.into_iter().flat_map(|a| wild.map(|b| (a, b))) {
                let mut point = [a, b, a];
                point[column] = b.min(f64::MAX);
                let (columns, what) = (repeated(&point, 1), (column, given, point));
                assert!(log_pdf(&mixture, &[column], given, &columns)[0].is_finite(), "{what:?}");
                assert!(
                    (0.0..=1.0).contains(&cdf(&mixture, &[column], given, &columns)[0]),
                    "{what:?}"
                );
                assert!(
                    draw(&mixture, &[column], given, columns)[column][0].is_finite(),
                    "{what:?}"
                );
                let (quantiles, Summary { mean, sd, mode, .. }) =
                    describe(&mixture, column, given, &point);
                assert!(quantiles.is_sorted(), "{what:?} {quantiles:?}");
                assert!(
                    [quantiles, [mean, sd, mode]].as_flattened().iter().all(|x| x.is_finite()),
                    "{what:?} {quantiles:?} {mean} {sd} {mode}"
                );
            }
        }
    }
}

#[test]
fn bad_arguments_are_refused() {
    let (mixture, workspace) = (varied(None), &mut Workspace::default());
    assert_eq!(mixture.density(&[0], &[0]).unwrap_err(), Error::Column { column: 0, columns: 3 });
    assert_eq!(mixture.sampler(&[3], &[]).unwrap_err(), Error::Column { column: 3, columns: 3 });
    let (plan, points) = (mixture.conditional(0, &[1]).unwrap(), [&[][..], &[f64::NAN], &[]]);
    assert_eq!(plan.quantiles(&points, &[0.5], &mut [0.0], workspace), Err(Error::NotANumber(1)));
    assert_eq!(
        plan.quantiles(&points, &[1.0], &mut [0.0], workspace),
        Err(Error::Probability(1.0))
    );
}

//! Densities and CDFs.

use polydens_basis::{Degree, Law};
use polydens_dist::{Error, Workspace};
use rand::RngExt;

use crate::cases::{
    FORMS, LAWS, assert_close, cdf, grid, integrate, pdf, random, rng, several, slow_pdf,
};

#[test]
fn blocks_match_the_slow_density_and_lone_rows() {
    let mut rng = rng(0);
    for series in (1..=5).flat_map(|columns| several(columns, 5)) {
        let all: Vec<usize> = (0..series.axes().len()).collect();
        let mut column = |_| (0..301).map(|_| rng.random_range(0.3..3.5)).collect::<Vec<f64>>();
        let columns: Vec<Vec<f64>> = all.iter().map(&mut column).collect();
        let points: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        let (density, workspace) = (series.density(&all, &[]).unwrap(), &mut Workspace::default());
        let [mut densities, mut logs] = [[0.0; 301]; 2];
        density.pdf(&points, &mut densities, workspace).unwrap();
        let negative = density.log_pdf(&points, &mut logs, workspace).unwrap();
        assert_eq!(negative, densities.iter().filter(|&&density| density < 0.0).count());
        for row in (0..301).step_by(20) {
            let point: Vec<f64> = columns.iter().map(|column| column[row]).collect();
            assert_close(densities[row], slow_pdf(&series, &point), 1e-13, &series);
            assert_close(logs[row].exp(), densities[row].max(0.0), 1e-13, &series);
            assert_eq!(densities[row], pdf(&series, &all, &[], &point));
        }
    }
}

#[test]
fn mass_is_one_and_the_joint_cdf_matches_quadrature() {
    for series in several(2, 4) {
        let mass = |x: f64, y: f64| {
            let (outer, inner) = (grid(&series, 0, x, 12), grid(&series, 1, y, 12));
            integrate(&outer, |x| integrate(&inner, |y| slow_pdf(&series, &[x, y])))
        };
        assert_close(mass(f64::INFINITY, f64::INFINITY), 1.0, 1e-9, &series);
        assert_close(cdf(&series, &[0, 1], &[], &[1.7, 1.1]), mass(1.7, 1.1), 1e-9, &series);
        assert_close(cdf(&series, &[0, 1], &[], &[1e300, f64::INFINITY]), 1.0, 1e-12, &series);
        assert_close(cdf(&series, &[0, 1], &[], &[-1e300, 1.0]), 0.0, 1e-15, &series);
    }
}

#[test]
fn marginals_and_conditionals_agree_with_the_joint() {
    let point = [1.2, 0.9, 2.1];
    for series in several(3, 5) {
        let along =
            |high| integrate(&grid(&series, 1, high, 40), |y| slow_pdf(&series, &[1.2, y, 2.1]));
        let marginal = along(f64::INFINITY);
        assert_close(pdf(&series, &[2, 0], &[], &point), marginal, 1e-11, &series);
        assert_close(
            pdf(&series, &[1], &[2, 0], &point),
            slow_pdf(&series, &point) / marginal,
            1e-9,
            &series,
        );
        assert_close(cdf(&series, &[1], &[0, 2], &point), along(0.9) / marginal, 1e-9, &series);

        let below = |of: &[usize], given: &[usize]| {
            let density = |x: f64| pdf(&series, &[0], given, &[x, 0.9, 2.1]);
            let rest = |x: f64| cdf(&series, &of[1..], &[given, &[0]].concat(), &[x, 0.9, 2.1]);
            integrate(&grid(&series, 0, 1.2, 6), |x| density(x) * rest(x))
        };
        for (of, given) in
            [(&[0][..], &[][..]), (&[0], &[2]), (&[0, 1], &[2]), (&[0, 2], &[]), (&[0, 1, 2], &[])]
        {
            assert_close(cdf(&series, of, given, &point), below(of, given), 1e-9, &series);
        }
    }
}

#[test]
fn high_orders_keep_the_cdf_accurate_on_every_reference() {
    for law in LAWS {
        let series = random(&[law, LAWS[0]], Degree::Total, 60, FORMS[0]);
        for x in [0.6, 2.0, 3.9] {
            let (nodes, weights): (Vec<f64>, Vec<f64>) =
                grid(&series, 0, x, 100).into_iter().unzip();
            let mut densities = vec![0.0; nodes.len()];
            let density = series.density(&[0], &[]).unwrap();
            density.pdf(&[&nodes, &[]], &mut densities, &mut Workspace::default()).unwrap();
            let expected = densities.iter().zip(weights).map(|(f, weight)| f * weight).sum();
            assert_close(cdf(&series, &[0], &[], &[x, 0.0]), expected, 1e-10, &series);
            assert_close(cdf(&series, &[0, 1], &[], &[x, 4.0]), expected, 1e-10, &series);
        }
    }
}

#[test]
fn far_values_have_finite_log_densities() {
    for laws in [[LAWS[1], LAWS[2]], [LAWS[4], LAWS[5]]] {
        let series = random(&laws, Degree::Tensor, 40, FORMS[0]);
        let far = [50.0, 1e6, 1e300, f64::MAX];
        for (of, given) in [(&[0, 1][..], &[][..]), (&[0], &[1]), (&[1], &[])] {
            let mut logs = [0.0; 4];
            let density = series.density(of, given).unwrap();
            density.log_pdf(&[&far, &far], &mut logs, &mut Workspace::default()).unwrap();
            assert!(logs.iter().all(|log| log.is_finite()), "{laws:?}: {logs:?}");
        }
        assert!((0.0..=1.0).contains(&cdf(&series, &[0], &[1], &[1.0, 1e300])));
    }
}

#[test]
fn the_support_includes_its_ends_and_nothing_beyond() {
    let series = random(&[Law::Uniform { low: 0.1, high: 0.7 }], Degree::Tensor, 3, FORMS[0]);
    let positive = [0.1f64.next_down(), 0.1, 0.7, 0.7f64.next_up()]
        .map(|x| pdf(&series, &[0], &[], &[x]) > 0.0);
    assert_eq!(positive, [false, true, true, false]);
}

#[test]
fn bad_questions_are_errors() {
    let series = random(&LAWS[..2], Degree::Total, 2, FORMS[0]);
    assert_eq!(series.density(&[0], &[0]).unwrap_err(), Error::Column { column: 0, columns: 2 });
    assert_eq!(series.sampler(&[2], &[]).unwrap_err(), Error::Column { column: 2, columns: 2 });
    let (density, workspace) = (series.density(&[0, 1], &[]).unwrap(), &mut Workspace::default());
    assert_eq!(
        density.pdf(&[&[1.0], &[f64::NAN]], &mut [0.0], workspace),
        Err(Error::NotANumber(1))
    );
    assert!(matches!(
        density.pdf(&[&[1.0], &[]], &mut [0.0], workspace),
        Err(Error::Length { .. })
    ));
}

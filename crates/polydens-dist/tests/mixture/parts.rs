//! Warps, references and single links.

use polydens_dist::mixture::{Link, Placed, Student};

use crate::cases::{INF, assert_near, bent, link, polynomial};

#[test]
fn a_spline_has_the_slope_that_it_reports_and_inverts() {
    let spline = bent();
    for x in (-500..500).map(|i| f64::from(i) / 100.0) {
        let (z, slope) = spline.at(x);
        assert_near(slope, (spline.at(x + 1e-6).0 - spline.at(x - 1e-6).0) / 2e-6, 1e-5, x);
        assert_near(spline.invert(z), x, 1e-12, x);
    }
}

#[test]
fn a_t_cdf_integrates_its_density_and_inverts_far_into_the_tails() {
    for freedom in (4..=64).step_by(2) {
        let student = Student::new(freedom).unwrap();
        let area: f64 =
            (0..2000).map(|i| student.log_pdf((f64::from(i) + 0.5) / 1e3).exp() / 1e3).sum();
        let mut unit = [2.0];
        student.to_unit(&mut unit);
        assert_near(unit[0], 2.0 * area, 1e-7, freedom);

        let tails = [1.0, 0.999, 0.5, 0.1, 1e-2, 1e-4, 1e-7, 1e-10];
        let mut values = tails.map(|tail| tail - 1.0);
        student.from_unit(&mut values);
        student.to_unit(&mut values);
        for (value, tail) in values.into_iter().zip(tails) {
            assert_near(value + 1.0, tail, 1e-9 * tail + 1e-14, freedom);
        }
    }
}

#[test]
fn a_link_cdf_integrates_its_density_and_inverts() {
    let series = polynomial(&[(0, &[], 0.5), (3, &[], -0.8)]);
    for series in [polynomial(&[]), series] {
        for ends in [(-INF, INF), (-0.2, INF), (-INF, 1.0), (1.5, 2.5)] {
            let link = Link { series: series.clone(), ends, ..link(0, 4, 0.7, &[(0, &[], 0.3)]) };
            let (mut placed, probabilities) = (Placed::default(), [1e-4, 0.2, 0.7, 0.999]);
            let (mut values, mut masses) = (probabilities, [0.0; 4]);
            link.place(4, &[], &mut placed);
            link.invert(&mut placed, &mut values);
            link.cdf(&mut placed, &values, &mut masses);
            masses
                .iter()
                .zip(probabilities)
                .for_each(|(&mass, p)| assert_near(mass, p, 1e-10, ends));

            let step = (values[2] - values[1]) / 2000.0;
            let nodes: Vec<f64> =
                (0..2000).map(|i| values[1] + (f64::from(i) + 0.5) * step).collect();
            let mut logs = vec![0.0; nodes.len()];
            link.place(nodes.len(), &[], &mut placed);
            link.add_log_pdf(&mut placed, &nodes, &mut logs);
            assert_near(logs.iter().map(|log| log.exp() * step).sum(), 0.5, 1e-6, ends);
        }
    }
}

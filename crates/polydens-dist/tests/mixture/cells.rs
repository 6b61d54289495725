//! Grids, heaps and labels, and what one link makes of them.

use polydens_basis::Block;
use polydens_dist::mixture::{
    Domain, Grid, Heaps, LabelLink, Labels, Link, Placed, Recording, tabulate_label,
    tabulate_parent,
};

use crate::cases::{INF, assert_near, link, polynomial};

#[test]
fn grid_values_come_back_as_written_and_their_cells_tile_the_bounds() {
    let recording = Recording::Grid(Grid::new(1, 2, 10).unwrap());
    let domain = Domain::Range { low: -0.05, high: 170.1, recording };
    let mut edge = -0.05;
    for tenths in (1..=1701).step_by(2) {
        let value: f64 = format!("{}.{}", tenths / 10, tenths % 10).parse().unwrap();
        assert_eq!([domain.snap(value - 0.09), domain.snap(value + 0.09)], [value; 2]);
        let (low, high) = domain.cell(value + 0.03);
        assert!(low == edge && low < high, "{value}");
        edge = high;
    }
    assert_eq!((edge, domain.snap(-INF), domain.snap(INF)), (170.1, 0.1, 170.1));
}

#[test]
fn only_a_heap_has_a_cell() {
    let recording = Recording::Heaps(Heaps::new(vec![0.0, 40.0], 0.125).unwrap());
    let domain = Domain::Range { low: 0.0, high: INF, recording };
    assert_eq!(
        [0.0, 0.2, 40.1].map(|x| domain.cell(x)),
        [(0.0, 0.125), (0.2, 0.2), (39.875, 40.125)]
    );
    assert_eq!([-1.0, 0.2, 39.9].map(|x| domain.snap(x)), [0.0, 0.2, 40.0]);
}

#[test]
fn unsound_domains_are_refused() {
    assert!(Grid::new(0, 0, 1).is_err() && Grid::new(i64::MIN, 1, 1).is_err());
    assert!(Heaps::new(vec![0.0, 1.0], 0.5).is_err() && Heaps::new(vec![1e9], 1e-9).is_err());
    assert!(Labels::new(vec![], 0.01).is_err() && Labels::new(vec![1.0], f64::NAN).is_err());
}

/// The log of a link's mean density over a cell, by the midpoint rule.
fn slow_log_mean(link: &Link, middle: f64, radius: f64) -> f64 {
    const NODES: usize = 4000;
    let node = |i: usize| middle + radius * ((2 * i + 1) as f64 / NODES as f64 - 1.0);
    let (mut placed, mut logs) = (Placed::default(), vec![0.0; NODES]);
    link.place(NODES, &[], &mut placed);
    link.add_log_pdf(&mut placed, &(0..NODES).map(node).collect::<Vec<_>>(), &mut logs);
    logs[NODES / 2]
        + (logs.iter().map(|log| (log - logs[NODES / 2]).exp()).sum::<f64>() / NODES as f64).ln()
}

#[test]
fn a_mean_over_a_cell_matches_quadrature_at_any_width_and_distance() {
    let middles = [0.0, 0.21, -0.7, 1.3, -2.2, 3.9, -7.0, 15.0, -300.0, 1e7];
    let radii = [0.0, 1e-9, 1e-3, 0.01, 0.03, 0.06, 0.11, 0.16, 0.25, 0.4, 0.9, 2.5];
    let (middles, radii): (Vec<f64>, Vec<f64>) =
        middles.into_iter().flat_map(|middle| radii.map(|radius| (middle, radius))).unzip();
    let rough = polynomial(&[(1, &[], -0.2), (10, &[], 0.15), (23, &[], 0.2)]);
    for series in [polynomial(&[]), polynomial(&[(0, &[], 0.5), (3, &[], -0.8)]), rough] {
        for (freedom, low) in [(4, -INF), (8, -0.5), (16, -INF), (64, -INF), (64, -3.0)] {
            let link = link(0, freedom, 0.7, &[]);
            let link = Link { series: series.clone(), ends: (low, INF), ..link };
            let (mut placed, mut logs) = (Placed::default(), vec![0.0; middles.len()]);
            link.place(middles.len(), &[], &mut placed);
            link.add_log_mean(&mut placed, &middles, &radii, &mut logs);
            for ((&middle, &radius), log) in middles.iter().zip(&radii).zip(logs) {
                if (middle - low).abs() >= radius {
                    let what = (freedom, series.outputs(), middle, radius);
                    assert_near(log, slow_log_mean(&link, middle, radius), 1e-4, what);
                }
                let mut alone = [0.0];
                link.place(1, &[], &mut placed);
                link.add_log_mean(&mut placed, &[middle], &[radius], &mut alone);
                assert_eq!(alone, [log]);
            }
        }
    }
}

#[test]
fn a_label_link_is_a_floored_softmax_of_its_terms() {
    let numbers: Vec<f64> = (0..301).map(|i| 40.0 * f64::from(i).sin().powi(5)).collect();
    let classes: Vec<f64> = (0..301).map(|i| f64::from(i % 4 - 1)).collect();
    let [mut number, mut label, mut probabilities] = <[Block; 3]>::default();
    tabulate_parent(&numbers, 2, &mut number, &mut probabilities);
    tabulate_label(&classes, 2, &mut label);
    let log_odds =
        polynomial(&[(0, &[(0, 0)], 30.0), (1, &[(1, 2), (0, 1), (0, 2)], 0.7), (0, &[], -1.0)]);
    let tables = [number, label];
    LabelLink { column: 2, classes: 3, log_odds }.place(301, &tables, &mut probabilities);
    for row in 0..301 {
        let curved = tables[0].column(1)[row] * tables[0].column(2)[row];
        let logs = [0.0, 30.0 * numbers[row] - 1.0, 0.7 * f64::from(classes[row] == 2.0) * curved];
        for (k, own) in logs.iter().enumerate() {
            let softmax = logs.iter().map(|log| (log - own).exp()).sum::<f64>().recip();
            let expected = softmax * (1.0 - LabelLink::FLOOR) + LabelLink::FLOOR / 3.0;
            assert_near(probabilities.column(k)[row], expected, 1e-12, (row, k));
        }
    }
}

//! The closed form of the loss, the literal splits and the Kolmogorov-Smirnov distance.

use polydens_basis::{Degree, IndexSet};
use polydens_dist::Workspace;
use polydens_estimate::{OrderCheck, RowFit, Terms};

use crate::cases::{Data, assert_close, axes};

fn tensor(columns: usize, order: usize) -> Terms {
    Terms::Fixed { degree: Degree::Tensor, orders: vec![order; columns] }
}

fn checks(data: &Data, order: usize, splits: usize, seed: u64) -> Vec<OrderCheck> {
    let columns = data.columns.len();
    let (survey, axes, terms) = (data.survey(), axes(columns), tensor(columns, order));
    let job = RowFit { survey: &survey, axes: &axes, terms: &terms, signed: true };
    job.run_with_splits(data, splits, seed).unwrap().1
}

#[test]
fn the_closed_form_is_the_mean_over_every_split_in_halves() {
    const ROWS: usize = 12;
    let (data, terms) = (Data::new(2, ROWS, false), IndexSet::new(Degree::Total, &[4, 4]).unwrap());
    let values = data.term_values(&terms);
    let halves: Vec<u32> = (0..1 << ROWS).filter(|&half: &u32| half.count_ones() == 6).collect();
    for (n, found) in data.sketch(&terms).estimates().unwrap().losses().into_iter().enumerate() {
        let mean = |half: u32| {
            (0..ROWS).filter(|row| half >> row & 1 == 1).map(|row| values[row][n]).sum::<f64>()
                / 6.0
        };
        let total: f64 = halves.iter().map(|&a| mean(a) * (mean(a) - 2.0 * mean(!a))).sum();
        assert_close(found, total / halves.len() as f64, 1e-12);
    }
}

#[test]
fn literal_splits_converge_to_the_closed_form() {
    for weighted in [false, true] {
        let data = Data::new(2, 600, weighted);
        let (few, many) = (checks(&data, 6, 40, 1), checks(&data, 6, 1000, 2));
        assert_eq!(many.iter().map(|check| check.order).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5, 6]);
        for (few, many) in few.iter().zip(&many).skip(1) {
            assert_close(few.splits, few.closed_form, 4.0 * few.standard_error);
            assert_close(many.splits, many.closed_form, 4.0 * many.standard_error);
            assert_close(few.standard_error / many.standard_error, 5.0, 2.5);
        }
    }
}

#[test]
fn the_chosen_orders_have_the_least_loss_of_any_pair() {
    let terms = Terms::Select { degree: Degree::Tensor, ceiling: vec![10, 10] };
    let all = terms.index_set(2).unwrap();
    let estimates = Data::new(2, 800, true).sketch(&all).estimates().unwrap();
    let losses = estimates.losses();
    let loss = |orders: &[usize]| -> f64 {
        let inside = |(term, _): &(&[usize], _)| term[0] <= orders[0] && term[1] <= orders[1];
        all.iter().zip(&losses).filter(inside).map(|(_, loss)| loss).sum()
    };
    let best = all.iter().min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap();
    assert_eq!(estimates.fit(&terms, true).unwrap().series.terms().orders(), best);
}

/// The empirical CDF jumps at a row, so both sides of the jump are compared.
fn slow_distance(data: &Data, order: usize) -> f64 {
    let all: Vec<usize> = (0..data.columns.len()).collect();
    let terms = tensor(all.len(), order);
    let estimates = data.sketch(&terms.index_set(all.len()).unwrap()).estimates().unwrap();
    let cumulative = estimates.fit(&terms, true).unwrap().series.cumulative(&all, &[]).unwrap();
    let points: Vec<&[f64]> = data.columns.iter().map(Vec::as_slice).collect();
    let mut fitted = vec![0.0; data.len()];
    cumulative.cdf(&points, &mut fitted, &mut Workspace::default()).unwrap();

    let total: f64 = (0..data.len()).map(|row| data.weight(row)).sum();
    let mut distance: f64 = 0.0;
    for (corner, fitted) in fitted.into_iter().enumerate() {
        for below in [f64::lt, f64::le] {
            let inside = |&row: &usize| points.iter().all(|x| below(&x[row], &x[corner]));
            let mass: f64 = (0..data.len()).filter(inside).map(|row| data.weight(row)).sum();
            distance = distance.max((fitted - mass / total).abs());
        }
    }
    distance
}

#[test]
fn the_kolmogorov_smirnov_distance_matches_a_slow_one() {
    let mut tied = Data::new(2, 300, false);
    tied.columns.iter_mut().flatten().for_each(|x| *x = (*x * 10.0).round() / 10.0);
    for data in [Data::new(1, 301, false), Data::new(2, 300, true), Data::new(4, 99, false), tied] {
        for check in checks(&data, 3, 2, 0) {
            assert_close(check.kolmogorov_smirnov, slow_distance(&data, check.order), 1e-12);
        }
    }
}

#[test]
fn a_fit_that_looks_at_a_sample_first_is_that_of_a_full_sketch() {
    for (columns, weighted) in [(1, false), (1, true), (2, true)] {
        let data = Data::new(columns, 70_000, weighted);
        let terms = Terms::Select { degree: Degree::Tensor, ceiling: vec![40 / columns; columns] };
        let job =
            RowFit { survey: &data.survey(), axes: &axes(columns), terms: &terms, signed: true };
        let quick = job.run(&data).unwrap().series;
        let sketch = data.sketch(&terms.index_set(columns).unwrap());
        let full = sketch.estimates().unwrap().fit(&terms, true).unwrap().series;
        assert_eq!(quick.terms().orders(), full.terms().orders());
        for (&found, &expected) in quick.coefficients().iter().zip(full.coefficients()) {
            assert_close(found, expected, 1e-11);
        }
    }
}

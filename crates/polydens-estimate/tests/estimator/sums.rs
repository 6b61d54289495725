//! A sketch holds the sums of its rows, however they reach it.

use polydens_basis::{Degree, IndexSet};
use polydens_estimate::{Error, Rows, Sketch, Survey, Totals};

use crate::cases::{Data, assert_close, axes};

fn index_sets() -> [IndexSet; 6] {
    [
        IndexSet::new(Degree::Tensor, &[40]),
        IndexSet::new(Degree::Tensor, &[9, 4]),
        IndexSet::new(Degree::Total, &[5, 6, 4]),
        IndexSet::new(Degree::Euclidean, &[3, 0, 4, 4]),
        IndexSet::new(Degree::Hyperbolic, &[5; 7]),
        IndexSet::explicit(3, [[0, 0, 0], [0, 0, 7], [2, 5, 0], [3, 1, 1]]),
    ]
    .map(Result::unwrap)
}

fn slow_totals(data: &Data, terms: &IndexSet) -> Totals {
    let values = data.term_values(terms);
    let total = |n: usize, power: i32| {
        values.iter().enumerate().map(|(row, p)| data.weight(row) * p[n].powi(power)).sum()
    };
    Totals {
        rows: data.len() as u64,
        squared_weight: (0..data.len()).map(|row| data.weight(row).powi(2)).sum(),
        sums: (0..terms.len()).map(|n| total(n, 1)).collect(),
        squares: (0..terms.len()).map(|n| total(n, 2)).collect(),
    }
}

#[track_caller]
fn assert_same_totals(found: &Totals, expected: &Totals) {
    assert_eq!((found.rows, found.sums.len()), (expected.rows, expected.sums.len()));
    assert_close(found.squared_weight / expected.squared_weight, 1.0, 1e-12);
    for (n, square) in expected.squares.iter().enumerate() {
        // A term can be near a root at every row, so its scale is at least the constant's.
        let scale = square.max(expected.sums[0]);
        assert_close(found.sums[n], expected.sums[n], 1e-12 * scale);
        assert_close(found.squares[n], *square, 1e-12 * scale);
    }
}

#[test]
fn sums_match_a_slow_loop_with_and_without_weights() {
    for terms in index_sets() {
        for rows in [1, 7, 64, 257, 6001] {
            for weighted in [false, true] {
                let data = Data::new(terms.columns(), rows, weighted);
                assert_same_totals(data.sketch(&terms).totals(), &slow_totals(&data, &terms));
            }
        }
    }
}

#[test]
fn merged_sketches_equal_one_pass() {
    for (terms, weighted) in index_sets().into_iter().zip([true, false].repeat(3)) {
        let data = Data::new(terms.columns(), 1500, weighted);
        let mut merged = data.slice(0, 0).sketch(&terms);
        for (start, end) in [(900, 1500), (0, 1), (1, 1), (1, 900)] {
            merged.merge(&data.slice(start, end).sketch(&terms)).unwrap();
        }
        assert_same_totals(merged.totals(), data.sketch(&terms).totals());
    }
}

#[test]
fn only_the_ratios_of_weights_matter() {
    let terms = IndexSet::new(Degree::Tensor, &[5, 5]).unwrap();
    let data = Data::new(2, 500, true);
    let losses = |data: &Data| data.sketch(&terms).estimates().unwrap().losses();
    for factor in [1e-100, 3.0, 1e100] {
        let weights = Some((0..data.len()).map(|row| factor * data.weight(row)).collect());
        let scaled = losses(&Data { weights, ..data.clone() });
        scaled.iter().zip(losses(&data)).for_each(|(&a, b)| assert_close(a, b, 1e-12));
    }
}

#[test]
fn a_refused_batch_or_merge_leaves_the_sketch_as_it_was() {
    let terms = IndexSet::new(Degree::Tensor, &[2, 2, 2, 8]).unwrap();
    let data = Data::new(4, 50, false);
    let mut sketch = data.sketch(&terms);
    let before = sketch.totals().clone();

    let overflowing: [&[f64]; 4] = [&[0.5], &[0.5], &[0.5], &[1e300]];
    assert_eq!(sketch.add(Rows::new(&overflowing, None).unwrap()), Err(Error::Sums));
    assert_eq!(sketch.add(Rows::new(&overflowing[..2], None).unwrap()), Err(Error::Rows));
    let other = data.sketch(&IndexSet::new(Degree::Total, &[2, 2, 2, 8]).unwrap());
    assert_eq!(sketch.merge(&other), Err(Error::UnlikeSketches));
    assert_eq!(sketch.totals(), &before);
}

#[test]
fn totals_that_no_rows_could_give_are_refused() {
    let terms = IndexSet::new(Degree::Tensor, &[3]).unwrap();
    let damages: [fn(&mut Totals); 5] = [
        |totals| totals.sums[2] = 1e6,
        |totals| totals.squares[1] = -1.0,
        |totals| totals.squared_weight = f64::NAN,
        |totals| totals.rows = 3,
        |totals| totals.sums.truncate(1),
    ];
    for damage in damages {
        let mut totals = Data::new(1, 50, true).sketch(&terms).totals().clone();
        damage(&mut totals);
        assert_eq!(Sketch::from_totals(axes(1), terms.clone(), totals).unwrap_err(), Error::Sums);
    }
}

#[test]
fn rows_must_be_finite_equally_long_and_of_positive_weight() {
    let good: &[f64] = &[0.1, 0.2];
    assert!(Rows::new(&[good, good], Some(good)).is_ok());
    assert!(Rows::new(&[], None).is_err());
    for bad in [&[0.1][..], &[0.1, f64::NAN], &[f64::INFINITY, 0.2]] {
        assert!(Rows::new(&[good, bad], None).is_err());
        assert!(Rows::new(&[good], Some(bad)).is_err());
    }
    assert!(Rows::new(&[good], Some(&[1.0, 0.0])).is_err());
}

#[test]
fn a_surveys_sample_favours_no_stretch_and_no_phase_of_the_rows() {
    let positions = Survey::positions(100_000, 0);
    let share = |test: &dyn Fn(u64) -> bool| {
        positions.iter().filter(|&&position| test(position)).count() as f64 / positions.len() as f64
    };
    for eighth in 0..8 {
        assert_close(share(&|position| position / 12_500 == eighth), 0.125, 0.001);
        assert_close(share(&|position| position % 8 == eighth), 0.125, 0.012);
    }
}

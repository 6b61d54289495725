//! Each kernel against a slow, obvious loop.

use polydens_basis::{
    Axis, Basis, Block, Degree, GaussRule, IndexSet, Integrals, Law, Reference, Split, Warp, lanes,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn references() -> [Reference; 6] {
    let (beta, gamma) = (|p, q| Reference::beta(p, q).unwrap(), |k| Reference::gamma(k).unwrap());
    [Reference::UNIFORM, beta(0.5, 0.5), beta(2.5, 7.0), gamma(1.0), gamma(6.5), Reference::NORMAL]
}

fn uniforms(seed: u64, count: usize) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| rng.random_range(-1.0..1.0)).collect()
}

fn simpson(low: f64, high: f64, f: impl Fn(f64) -> f64) -> f64 {
    let (steps, step) = (4000, (high - low) / 4000.0);
    let weight = |i| if i == 0 || i == steps { 1.0 } else { f64::from(2 + 2 * (i % 2)) };
    (0..=steps).map(|i| weight(i) * f(low + step * f64::from(i))).sum::<f64>() * step / 3.0
}

#[test]
fn exp_and_ln_are_within_two_units_in_the_last_place() {
    let ulps = |found: f64, exact: f64| found.to_bits().abs_diff(exact.to_bits());
    for scale in [1e-9, 1.0, 30.0, 750.0] {
        let points: Vec<f64> = uniforms(1, 50_000).iter().map(|x| x * scale).collect();
        let mut powers = points.clone();
        lanes::map(&mut powers, lanes::exp);
        let mut logs = powers.clone();
        lanes::map(&mut logs, lanes::ln);
        for ((&x, &power), &log) in points.iter().zip(&powers).zip(&logs) {
            assert!(ulps(power, pxfm::f_exp(x)) <= 2, "exp({x})");
            assert!(ulps(log, pxfm::f_log(power)) <= 2, "ln({power})");
        }
    }
    assert_eq!([f64::NEG_INFINITY, 0.0, 800.0].map(lanes::exp), [0.0, 1.0, f64::INFINITY]);
    assert!(lanes::ln(-1.0).is_nan() && lanes::ln(f64::NAN).is_nan());
}

#[test]
fn gauss_rules_make_the_polynomials_orthonormal() {
    for reference in references() {
        let (basis, rule) = (Basis::new(reference, 40), GaussRule::new(reference, 41));
        for (m, n) in [(0, 0), (1, 0), (7, 7), (40, 40), (40, 39), (33, 5)] {
            let inner = rule.mean(|x| basis.values(x)[m] * basis.values(x)[n]);
            assert!((inner - f64::from(m == n)).abs() < 1e-12, "{reference:?} {m} {n}: {inner}");
        }
    }
}

#[test]
fn chebyshev_values_are_cosines() {
    let basis = Basis::new(Reference::beta(0.5, 0.5).unwrap(), 100);
    for x in uniforms(2, 20) {
        for (n, value) in basis.values(x).iter().enumerate().skip(1) {
            assert!((value - 2f64.sqrt() * (n as f64 * x.acos()).cos()).abs() < 1e-12);
        }
    }
}

#[test]
fn clenshaw_sums_match_the_table() {
    let (points, coefficients) = (uniforms(3, 203), uniforms(4, 21));
    for reference in references() {
        let basis = Basis::new(reference, 20);
        let mut by_row = Block::default();
        by_row.reshape(points.len(), coefficients.len());
        coefficients.iter().enumerate().for_each(|(n, &c)| by_row.column_mut(n).fill(c));
        let [mut shared, mut own] = [[0.0; 203]; 2];
        basis.series_at(&coefficients, &points, &mut shared);
        basis.series_by_row(&by_row, &points, &mut own);
        assert_eq!(shared, own);
        for (&x, sum) in points.iter().zip(shared) {
            let terms: Vec<f64> =
                basis.values(x).iter().zip(&coefficients).map(|(p, c)| p * c).collect();
            let size: f64 = terms.iter().map(|term| term.abs()).sum();
            assert!((sum - terms.iter().sum::<f64>()).abs() < 1e-13 * size);
            assert_eq!(sum, basis.series(&coefficients, x));
        }
    }
}

#[test]
fn each_row_gets_its_own_series() {
    let (basis, points) = (Basis::new(Reference::NORMAL, 5), uniforms(3, 203));
    let (mut by_row, mut sums) = (Block::default(), [0.0; 203]);
    by_row.reshape(203, 6);
    (0..6).for_each(|n| by_row.column_mut(n).copy_from_slice(&uniforms(n as u64 + 4, 203)));
    basis.series_by_row(&by_row, &points, &mut sums);
    for (row, (&x, sum)) in points.iter().zip(sums).enumerate() {
        let own: Vec<f64> = (0..6).map(|n| by_row.column(n)[row]).collect();
        assert_eq!(sum, basis.series(&own, x));
    }
}

#[test]
fn sums_of_products_match_a_loop_in_every_width_of_tile() {
    let (a, b) = (uniforms(1, 3 * 171), uniforms(2, 3 * 171));
    let mut sums = [0.0; 171];
    lanes::sum_products(&mut sums, 3, |k| (&a[171 * k..], &b[171 * k..]));
    for (i, &found) in sums.iter().enumerate() {
        assert_eq!(found, (i..a.len()).step_by(171).fold(0.0, |sum, j| a[j].mul_add(b[j], sum)));
    }
}

#[test]
fn partial_integrals_match_quadrature() {
    for reference in references() {
        let (basis, integrals) = (Basis::new(reference, 9), Integrals::new(reference, 9));
        let ends = if reference.is_bounded() { [-0.6, 0.7] } else { [0.4, 3.0] };
        let ([singles, products], scratch) =
            (&mut <[Block; 2]>::default(), &mut Default::default());
        integrals.tabulate(&ends, singles, scratch);
        integrals.tabulate_products(&ends, products, scratch);
        for (m, n) in [(0, 0), (1, 0), (9, 0), (1, 1), (2, 2), (9, 9), (9, 8), (6, 3)] {
            let expected = simpson(ends[0], ends[1], |x| {
                basis.values(x)[m] * basis.values(x)[n] * reference.log_density(x).exp()
            });
            let rise = |column: &[f64]| column[1] - column[0];
            let found = rise(products.column(Integrals::product_column(m, n)));
            assert!((found - expected).abs() < 1e-10, "{reference:?} {m} {n}: {found} {expected}");
            assert!(n > 0 || (rise(singles.column(m)) - expected).abs() < 1e-10);
        }
    }
}

#[test]
fn partial_integrals_run_from_zero_to_the_identity() {
    for reference in references() {
        let (mut products, ends) = (Block::default(), <[f64; 2]>::from(reference.extent()));
        Integrals::new(reference, 9).tabulate_products(
            &ends,
            &mut products,
            &mut Default::default(),
        );
        for (m, n) in (0..=9).flat_map(|m| (0..=m).map(move |n| (m, n))) {
            let found = products.column(Integrals::product_column(m, n));
            let miss = found[0].abs() + (found[1] - f64::from(m == n)).abs();
            assert!(miss < 1e-12, "{reference:?} {m} {n}: {found:?}");
        }
    }
}

#[test]
fn index_sets_hold_what_their_rules_say() {
    let count = |degree, orders: &[usize]| IndexSet::new(degree, orders).unwrap().len();
    assert_eq!(count(Degree::Tensor, &[2, 0, 4]), 15);
    assert_eq!(count(Degree::Total, &[4; 10]), 1001);
    assert_eq!(count(Degree::Euclidean, &[5, 5]), 26);
    assert_eq!(count(Degree::Hyperbolic, &[5, 5]), 14);

    let listed = IndexSet::explicit(2, [[2, 1], [0, 3], [2, 1]]).unwrap();
    assert_eq!(listed.iter().collect::<Vec<_>>(), [[0, 0], [0, 3], [2, 1]]);
    let closed = listed.closure().unwrap();
    assert_eq!(closed.gather(&listed, &[1.0, 2.0, 3.0]), [1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0]);
    assert_eq!((closed.position(&[2, 0]), closed.position(&[1, 2])), (Some(6), None));
    assert!(IndexSet::explicit(8, [[100; 8]]).unwrap().closure().is_err());
}

#[test]
fn splits_sum_and_evaluate_like_a_loop_over_terms() {
    let sets = [
        IndexSet::new(Degree::Tensor, &[11]),
        IndexSet::new(Degree::Tensor, &[3, 12, 2]),
        IndexSet::new(Degree::Euclidean, &[20, 30]),
        IndexSet::new(Degree::Total, &[5; 6]),
        IndexSet::new(Degree::Hyperbolic, &[15; 5]),
        IndexSet::explicit(4, [[3, 0, 2, 9], [0, 7, 0, 0], [1, 1, 1, 1]]),
    ];
    for terms in sets.map(Result::unwrap) {
        let (rows, columns) = (77, (0..terms.columns()).collect::<Vec<_>>());
        let mut tables = vec![Block::default(); columns.len()];
        for (j, table) in tables.iter_mut().enumerate() {
            Basis::new(Reference::UNIFORM, terms.orders()[j])
                .tabulate(&uniforms(j as u64, rows), table);
        }
        let value = |term: &[usize], row: usize| -> f64 {
            term.iter().zip(&tables).map(|(&n, table)| table.column(n)[row]).product()
        };
        let split = Split::balanced(&terms, &columns);
        let [left, right, remainder] = &mut <[Block; 3]>::default();
        let left = split.left().evaluate(rows, &tables, left);
        let right = split.right().evaluate(rows, &tables, right);

        let mut sums = split.zeros();
        split.accumulate(left, right, &mut sums);
        for (term, sum) in terms.iter().zip(split.flatten(&sums)) {
            assert!((sum - (0..rows).map(|row| value(term, row)).sum::<f64>()).abs() < 1e-11);
        }

        let (coefficients, mut series) = (uniforms(9, terms.len()), vec![0.0; rows]);
        split.contract(left, &split.arrange(&coefficients), remainder);
        remainder.row_dots(right, &mut series);
        for (row, found) in series.iter().enumerate() {
            let expected: f64 =
                terms.iter().zip(&coefficients).map(|(t, c)| c * value(t, row)).sum();
            assert!((found - expected).abs() < 1e-11);
        }
    }
}

#[test]
fn axes_invert_and_carry_their_jacobian() {
    let warp = Warp { centre: 1.0, width: 2.0, location: 0.7, spread: 0.6 };
    let laws = [
        Law::Uniform { low: 0.5, high: 9.0 },
        Law::Beta { p: 2.0, q: 3.5, low: 0.0, high: 7.0 },
        Law::Gamma { shape: 3.0, scale: 0.8, origin: -1.0 },
        Law::Normal { mean: 2.0, sd: 1.5 },
        Law::Warped { warp, low: f64::NEG_INFINITY, high: f64::INFINITY },
        Law::Warped { warp, low: 0.5, high: f64::INFINITY },
    ];
    for axis in laws.map(|law| Axis::new(law).unwrap()) {
        let at = |x: f64| {
            let (mut u, mut log_density) = ([0.0], [0.0]);
            axis.standardise_and_score(&[x], &mut u, &mut log_density);
            (u[0], log_density[0].exp())
        };
        let mass = axis.reference().cdf(at(6.0).0) - axis.reference().cdf(at(1.0).0);
        assert!((simpson(1.0, 6.0, |x| at(x).1) - mass).abs() < 1e-11, "{axis:?}");
        assert!((axis.restore(at(4.2).0) - 4.2).abs() < 1e-13);

        let (low, high) = axis.support();
        let expected = simpson(low.max(-30.0), high.min(10.0), |x| x * x * at(x).1)
            + simpson(high.min(10.0), high.min(100.0), |x| x * x * at(x).1);
        let found: f64 = axis.moment_rule(0).iter().map(|(_, x, weight)| weight * x * x).sum();
        assert!((found - expected).abs() < 1e-6, "{axis:?}: {found} {expected}");
    }
}

#[test]
fn a_moment_rule_is_exact_up_to_its_degree() {
    let axis = Axis::new(Law::Uniform { low: 0.0, high: 2.0 }).unwrap();
    for degree in 0..12 {
        let triples = axis.moment_rule(degree as usize);
        let found: f64 = triples.iter().map(|(u, x, weight)| weight * x * x * u.powi(degree)).sum();
        let expected = simpson(0.0, 2.0, |x| 0.5 * x * x * (x - 1.0).powi(degree));
        assert!((found - expected).abs() < 1e-10, "degree {degree}: {found}, not {expected}");
    }
}

#[test]
fn a_warps_score_is_the_normal_score_of_its_axis() {
    let warp = Warp { centre: 1.0, width: 2.0, location: 0.7, spread: 0.6 };
    let axis =
        Axis::new(Law::Warped { warp, low: f64::NEG_INFINITY, high: f64::INFINITY }).unwrap();
    for z in [-2.5, -0.4, 0.0, 1.0, 3.0] {
        let (x, mut u) = (warp.value_of_score(z), [0.0]);
        axis.standardise(&[x], &mut u);
        assert!((warp.score(x) - z).abs() < 1e-14);
        assert!((u[0] - (2.0 * Reference::NORMAL.cdf(z) - 1.0)).abs() < 0.002, "at {z}");
    }
}

#[test]
fn bad_laws_are_refused_by_name() {
    let message = |law| Axis::new(law).unwrap_err().to_string();
    assert!(message(Law::Normal { mean: 0.0, sd: 0.0 }).contains("standard deviation is 0.0"));
    assert!(message(Law::Uniform { low: 1.0, high: f64::NAN }).contains("length is NaN"));
    assert!(message(Law::Gamma { shape: -1.0, scale: 1.0, origin: 0.0 }).contains("shape is -1.0"));
}

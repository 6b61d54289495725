//! Random series, and slow twins of the queries.

use polydens_basis::{Axis, Basis, Degree, GaussRule, IndexSet, Law, Reference, Warp};
use polydens_dist::{Form, Series, Workspace};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const WARP: Warp = Warp { centre: 1.0, width: 3.0, location: 0.2, spread: 0.3 };
pub const LAWS: [Law; 6] = [
    Law::Uniform { low: -1.0, high: 4.0 },
    Law::Normal { mean: 1.5, sd: 0.8 },
    Law::Gamma { shape: 3.0, scale: 0.4, origin: 0.0 },
    Law::Beta { p: 2.0, q: 3.0, low: 0.0, high: 4.0 },
    Law::Warped { warp: WARP, low: f64::NEG_INFINITY, high: f64::INFINITY },
    Law::Warped { warp: WARP, low: 0.25, high: f64::INFINITY },
];
pub const FORMS: [Form; 2] = [Form::Squared { floor: 1e-3 }, Form::Signed];

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn random(laws: &[Law], degree: Degree, order: usize, form: Form) -> Series {
    let axes = laws.iter().map(|&law| Axis::new(law).unwrap()).collect();
    let terms = IndexSet::new(degree, &vec![order; laws.len()]).unwrap();
    let size = if form == Form::Signed { 0.3 } else { 1.5 } / (terms.len() as f64).sqrt();
    let mut rng = rng(order as u64);
    let mut coefficients: Vec<f64> = terms.iter().map(|_| rng.random_range(-size..size)).collect();
    coefficients[0] = 1.0;
    Series::new(axes, terms, coefficients, form).unwrap()
}

/// Every law beside its neighbours, under each rule and form.
pub fn several(columns: usize, order: usize) -> impl Iterator<Item = Series> {
    let degrees = [Degree::Tensor, Degree::Total, Degree::Euclidean, Degree::Hyperbolic];
    (0..2 * LAWS.len()).map(move |i| {
        let laws: Vec<Law> = (0..columns).map(|j| LAWS[(i / 2 + j) % LAWS.len()]).collect();
        random(&laws, degrees[i / 2 % 4], order, FORMS[i % 2])
    })
}

pub fn slow_pdf(series: &Series, point: &[f64]) -> f64 {
    let mut log_reference = [0.0];
    let mut table = |j: usize| {
        let (axis, mut u) = (series.axes()[j], [0.0]);
        axis.standardise_and_score(&point[j..=j], &mut u, &mut log_reference);
        Basis::new(axis.reference(), series.terms().orders()[j]).values(u[0])
    };
    let tables: Vec<Vec<f64>> = (0..point.len()).map(&mut table).collect();
    let product = |term: &[usize]| term.iter().zip(&tables).map(|(&n, p)| p[n]).product::<f64>();
    let coefficients = series.coefficients();
    let sum: f64 = series.terms().iter().zip(coefficients).map(|(term, c)| c * product(term)).sum();
    let norm: f64 = coefficients.iter().map(|c| c * c).sum();
    log_reference[0].exp()
        * match series.form() {
            Form::Signed => sum / coefficients[0],
            Form::Squared { floor } => (1.0 - floor) * sum * sum / norm + floor,
        }
}

/// Points and weights for a plain integral over `column`, from its lower end up to `high`.
pub fn grid(series: &Series, column: usize, high: f64, panels: usize) -> Vec<(f64, f64)> {
    let (start, end) = series.axes()[column].support();
    let far = if matches!(series.axes()[column].law(), Law::Gamma { .. }) { 160.0 } else { 25.0 };
    // Panels are even in asinh(x), so that they reach the tails and still resolve the middle.
    let (low, high) = (start.max(-far).asinh(), high.min(end).min(far).asinh());
    let (rule, half) = (GaussRule::new(Reference::UNIFORM, 20), (high - low) / (2 * panels) as f64);
    let node = |panel: usize, k: usize| {
        let t = low + half * ((2 * panel + 1) as f64 + rule.nodes()[k]);
        (t.sinh(), 2.0 * half * rule.weights()[k] * t.cosh())
    };
    (0..20 * panels).map(|i| node(i / 20, i % 20)).collect()
}

pub fn integrate(grid: &[(f64, f64)], f: impl Fn(f64) -> f64) -> f64 {
    grid.iter().map(|&(x, weight)| weight * f(x)).sum()
}

pub fn pdf(series: &Series, of: &[usize], given: &[usize], point: &[f64]) -> f64 {
    let (points, mut out) = (point.chunks(1).collect::<Vec<_>>(), [0.0]);
    series.density(of, given).unwrap().pdf(&points, &mut out, &mut Workspace::default()).unwrap();
    out[0]
}

pub fn cdf(series: &Series, of: &[usize], given: &[usize], point: &[f64]) -> f64 {
    let (points, mut out) = (point.chunks(1).collect::<Vec<_>>(), [0.0]);
    series
        .cumulative(of, given)
        .unwrap()
        .cdf(&points, &mut out, &mut Workspace::default())
        .unwrap();
    out[0]
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64, series: &Series) {
    let laws: Vec<Law> = series.axes().iter().map(Axis::law).collect();
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}: {laws:?} {:?}",
        series.form()
    );
}

//! The mixtures under test, and the quadrature that they are held to.

use polydens_dist::Workspace;
use polydens_dist::mixture::{
    Chain, Domain, Factor, Link, Member, Mixture, Polynomial, Scaling, Spline, Step, Student, Term,
};

pub const INF: f64 = f64::INFINITY;
pub const ANY: Domain = Domain::continuous(-INF, INF);

/// An output, its factors as columns and degrees, and its coefficient.
pub type Entry<'a> = (usize, &'a [(usize, usize)], f64);

pub fn polynomial(entries: &[Entry]) -> Polynomial {
    let term = |&(output, factors, value): &Entry| {
        let factors = factors.iter().map(|&(column, degree)| Factor { column, degree }).collect();
        (Term { output, factors }, value)
    };
    Polynomial { terms: entries.iter().map(term).collect() }
}

pub fn link(column: usize, freedom: usize, scale: f64, location: &[Entry]) -> Link {
    Link {
        column,
        location: polynomial(location),
        log_scale: polynomial(&[(0, &[], scale.ln())]),
        log_scale_limits: (-10.0, 10.0),
        student: Student::new(freedom).unwrap(),
        series: Polynomial::default(),
        ends: (-INF, INF),
    }
}

pub fn straight() -> Spline {
    Spline::identity()
}

/// A chain of numbers with one scaling.
pub fn chain(weight: f64, links: Vec<Link>, scaling: Scaling) -> Chain {
    Chain::new(weight, links.into_iter().map(|link| Step::Number(link, scaling)).collect()).unwrap()
}

pub fn bent() -> Spline {
    Spline::new(vec![-2.0, -0.5, 0.3, 1.0, 3.0], vec![-1.5, -0.7, 0.4, 1.0, 2.2]).unwrap()
}

pub fn single(domains: Vec<Domain>, links: Vec<Link>) -> Mixture {
    let frame = vec![straight(); domains.len()];
    let chains = vec![chain(1.0, links, Scaling::IDENTITY)];
    Mixture::new(domains, vec![frame], vec![Member { weight: 1.0, frame: 0, chains }], None)
        .unwrap()
}

/// Three columns in two frames: curved, skewed and of varying scale, in different orders.
pub fn varied(response: Option<usize>) -> Mixture {
    let curved = vec![
        Link { series: polynomial(&[(0, &[], 0.3), (1, &[], 0.4)]), ..link(0, 8, 0.9, &[]) },
        Link {
            log_scale: polynomial(&[(0, &[], -0.8), (0, &[(0, 1)], 0.3)]),
            ..link(1, 16, 1.0, &[(0, &[(0, 2)], 0.7)])
        },
        Link {
            series: polynomial(&[(0, &[(1, 1)], 0.3), (2, &[], 0.2)]),
            ..link(2, 4, 0.3, &[(0, &[(0, 0)], 0.6), (0, &[(0, 1), (1, 1)], 0.4)])
        },
    ];
    let linear = vec![
        link(1, 64, 1.0, &[]),
        link(0, 4, 0.6, &[(0, &[(1, 0)], -0.8)]),
        link(2, 16, 0.2, &[(0, &[(0, 0)], 0.5), (0, &[(1, 0)], 0.7)]),
    ];
    let mut loose =
        vec![link(0, 8, 1.0, &[]), link(2, 8, 1.0, &[]), link(1, 8, 0.5, &[(0, &[(0, 0)], 0.9)])];
    if response.is_some() {
        loose.swap(1, 2);
    }
    let chain = |weight, links, centre, spread| chain(weight, links, Scaling { centre, spread });
    let members = vec![
        Member {
            weight: 2.0,
            frame: 0,
            chains: vec![chain(3.0, curved, 0.0, 1.0), chain(1.0, loose, 1.5, 0.5)],
        },
        Member { weight: 1.0, frame: 1, chains: vec![chain(7.0, linear, -0.5, 0.8)] },
    ];
    Mixture::new(vec![ANY; 3], vec![vec![straight(); 3], vec![bent(); 3]], members, response)
        .unwrap()
}

/// The midpoint rule in `asinh(x)` over ±200, as nodes and weights.
pub fn rule(count: usize) -> (Vec<f64>, Vec<f64>) {
    let step = 12.0 / count as f64;
    (0..count).map(|i| (i as f64 + 0.5) * step - 6.0).map(|t| (t.sinh(), t.cosh() * step)).unzip()
}

pub fn slices(columns: &[Vec<f64>]) -> Vec<&[f64]> {
    columns.iter().map(Vec::as_slice).collect()
}

pub fn log_pdf(mixture: &Mixture, of: &[usize], given: &[usize], columns: &[Vec<f64>]) -> Vec<f64> {
    let mut out = vec![0.0; columns.iter().map(Vec::len).max().unwrap()];
    let plan = mixture.density(of, given).unwrap();
    assert_eq!(plan.log_pdf(&slices(columns), &mut out, &mut Workspace::default()), Ok(0));
    out
}

pub fn cdf(mixture: &Mixture, of: &[usize], given: &[usize], columns: &[Vec<f64>]) -> Vec<f64> {
    let mut out = vec![0.0; columns.iter().map(Vec::len).max().unwrap()];
    let plan = mixture.cumulative(of, given).unwrap();
    plan.cdf(&slices(columns), &mut out, &mut Workspace::default()).unwrap();
    out
}

pub fn repeated(point: &[f64], rows: usize) -> Vec<Vec<f64>> {
    point.iter().map(|&x| vec![x; rows]).collect()
}

/// The joint density at `point`, integrated over all columns but the `observed` on a product grid.
pub fn brute(mixture: &Mixture, observed: &[usize], point: &[f64], count: usize) -> f64 {
    let all: Vec<usize> = (0..point.len()).collect();
    let hidden: Vec<usize> = all.iter().copied().filter(|j| !observed.contains(j)).collect();
    let ((nodes, weights), rows) = (rule(count), count.pow(hidden.len() as u32));
    let (mut columns, mut volumes) = (repeated(point, rows), vec![1.0; rows]);
    for (place, &column) in hidden.iter().enumerate() {
        for (row, volume) in volumes.iter_mut().enumerate() {
            let node = row / count.pow(place as u32) % count;
            columns[column][row] = nodes[node];
            *volume *= weights[node];
        }
    }
    log_pdf(mixture, &all, &[], &columns)
        .iter()
        .zip(volumes)
        .map(|(log, volume)| log.exp() * volume)
        .sum()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64, what: impl std::fmt::Debug) {
    assert!((found - expected).abs() <= tolerance, "{what:?}: found {found}, expected {expected}");
}

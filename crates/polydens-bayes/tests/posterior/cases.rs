//! The models and rows that the tests share.

use polydens_basis::{Axis, Degree, IndexSet, Law};
use polydens_bayes::{Draw, Posterior, Run, SeriesModel, Settings, Spread};
use polydens_dist::mixture::{Chain, Domain, Factor, LabelLink, Labels, Link, Member, Mixture};
use polydens_dist::mixture::{Polynomial, Recording, Scaling, Spline, Step, Student, Term};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

pub const UNIFORM: Law = Law::Uniform { low: -1.0, high: 1.0 };
pub const OPEN: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A covariate, and a response that leans with it, both in [−1, 1].
pub fn leaning(rows: usize) -> [Vec<f64>; 2] {
    let mut rng = rng(1);
    let x: Vec<f64> = (0..rows).map(|_| rng.random_range(-1.0..1.0)).collect();
    let y = x.iter().map(|x| 0.2 * x + 0.8 * (rng.random::<f64>() - rng.random::<f64>())).collect();
    [x, y]
}

/// A series of one total degree, whose last column is the response.
pub fn series_model(laws: &[Law], order: usize, penalty: Option<f64>) -> SeriesModel {
    let axes = laws.iter().map(|&law| Axis::new(law).unwrap()).collect();
    let terms = IndexSet::new(Degree::Total, &vec![order; laws.len()]).unwrap();
    SeriesModel::new(axes, laws.len() - 1, terms, Spread::Unit, penalty).unwrap()
}

/// A model of a number given a label of three classes and another number.
pub fn start(ends: (f64, f64), recording: Recording) -> Mixture {
    let polynomial = |factors: &[Factor], value| Polynomial {
        terms: vec![(Term { output: 0, factors: factors.to_vec() }, value)],
    };
    let link = |column, location, ends| Link {
        column,
        location,
        log_scale: polynomial(&[], -0.8),
        log_scale_limits: (-0.8, -0.8),
        student: Student::new(8).unwrap(),
        series: Polynomial::default(),
        ends,
    };
    let slope = polynomial(&[Factor { column: 1, degree: 0 }], 0.1);
    let steps = vec![
        Step::Label(LabelLink { column: 0, classes: 3, log_odds: Polynomial::default() }),
        Step::Number(link(1, Polynomial::default(), OPEN), Scaling { centre: 0.1, spread: 0.6 }),
        Step::Number(link(2, slope, ends), Scaling::IDENTITY),
    ];
    let domains = vec![
        Domain::Labels(Labels::new(vec![1.0; 3], 1e-4).unwrap()),
        Domain::continuous(OPEN.0, OPEN.1),
        Domain::Range { low: OPEN.0, high: OPEN.1, recording },
    ];
    let member = Member { weight: 1.0, frame: 0, chains: vec![Chain::new(1.0, steps).unwrap()] };
    Mixture::new(domains, vec![vec![Spline::identity(); 3]], vec![member], Some(2)).unwrap()
}

/// A model of one number, with no covariate.
pub fn start_alone() -> Mixture {
    let three = start(OPEN, Recording::Continuous);
    let response = three.response_links().next().unwrap().clone();
    let link = Link { column: 0, location: Polynomial::default(), ..response };
    let chain = Chain::new(1.0, vec![Step::Number(link, Scaling::IDENTITY)]).unwrap();
    let members = vec![Member { weight: 1.0, frame: 0, chains: vec![chain] }];
    let domains = vec![Domain::continuous(OPEN.0, OPEN.1)];
    Mixture::new(domains, vec![vec![Spline::identity()]], members, Some(0)).unwrap()
}

/// Rows for [`start`].
pub fn labelled(rows: usize) -> [Vec<f64>; 3] {
    let [x, y] = leaning(rows);
    [(0..rows).map(|row| (row % 3) as f64).collect(), x, y]
}

pub fn slices<const N: usize>(columns: &[Vec<f64>; N]) -> [&[f64]; N] {
    columns.each_ref().map(Vec::as_slice)
}

/// All of so many terms, with coefficients up to `size`.
pub fn random_draw(terms: usize, size: f64, seed: u64) -> Draw {
    let mut rng = rng(seed);
    let coefficients = (0..terms).map(|_| rng.random_range(-size..size)).collect();
    Draw { terms: (0..terms).collect(), coefficients, reference: 0 }
}

pub fn sample(posterior: &Posterior, draws: usize) -> Run {
    posterior.sample(&Settings { draws: Some(draws), ..Settings::default() }, &|_, _| ()).unwrap()
}

/// The mean of `f` over all draws.
pub fn mean(run: &Run, f: impl Fn(&Draw) -> f64) -> f64 {
    let draws = run.chains.iter().flatten();
    draws.clone().map(f).sum::<f64>() / draws.count() as f64
}

//! Every query on a label, a count, a heaped number and a plain one, against sums over them all.

use polydens_dist::mixture::{
    Chain, Domain, Grid, Heaps, LabelLink, Labels, Link, Member, Mixture, Recording, Scaling,
    Spline, Step,
};
use polydens_dist::{Error, Summary, Workspace};

use crate::cases::{
    ANY, Entry, INF, assert_near, bent, cdf, link, log_pdf, polynomial, repeated, rule, slices,
};
use crate::draws::draw;

pub const LABEL: usize = 0;
pub const COUNT: usize = 1;
pub const HEAPED: usize = 2;
pub const PLAIN: usize = 3;
const UNSEEN: f64 = 1e-7;
const RADIUS: f64 = 1e-7;
const POINTS: [[f64; 4]; 4] =
    [[0.0, 2.0, 0.0, 0.3], [1.0, 0.0, 0.7, -1.1], [2.0, 5.0, 2.4, 1.5], [1.0, 6.0, 0.0, -4.0]];

/// The four columns in two frames and three orders, with this many labels.
pub fn mixed(labels: usize, response: Option<usize>) -> Mixture {
    let heaps = Recording::Heaps(Heaps::new(vec![0.0], RADIUS).unwrap());
    let shares = (0..labels).map(|code| 1.0 / (1 + code) as f64).collect();
    let domains = vec![
        Domain::Labels(Labels::new(shares, UNSEEN).unwrap()),
        Domain::Range { low: 0.0, high: 6.0, recording: Recording::Grid(Grid::INTEGERS) },
        Domain::Range { low: -INF, high: INF, recording: heaps },
        ANY,
    ];
    let frame = |share: f64, plain: Spline| {
        let count = Spline::new(vec![0.0, 2.0, 6.0], vec![-1.5, share - 1.0, 2.0]);
        let heaped =
            Spline::new(vec![-RADIUS, RADIUS, 1.0, 4.0], vec![-1.5, share - 1.5, 0.5, 2.0]);
        vec![Spline::identity(), count.unwrap(), heaped.unwrap(), plain]
    };
    let scaling = Scaling { centre: 0.1, spread: 0.9 };
    let number = |link: Link| {
        let (low, high) = [(-1.5, 2.0), (-1.5, INF), (-INF, INF)][link.column - 1];
        Step::Number(Link { ends: (scaling.apply(low), scaling.apply(high)), ..link }, scaling)
    };
    let label = |entries: &[Entry]| {
        let (classes, log_odds) = (labels.min(Labels::MAX_CLASSES), polynomial(entries));
        Step::Label(LabelLink { column: LABEL, classes, log_odds })
    };
    let skewed = |link| Link { series: polynomial(&[(0, &[], 0.3), (2, &[], -0.2)]), ..link };
    let backward = vec![
        number(link(PLAIN, 16, 1.0, &[])),
        number(skewed(link(HEAPED, 8, 0.8, &[(0, &[(PLAIN, 0)], 0.5)]))),
        number(link(COUNT, 64, 0.5, &[(0, &[(HEAPED, 0)], 0.6), (0, &[(PLAIN, 2)], 0.2)])),
        label(&[(0, &[(COUNT, 0)], 1.2), (1, &[(HEAPED, 1)], -0.8), (1, &[], 0.3)]),
    ];
    let forward = vec![
        label(&[(0, &[], -0.4)]),
        number(skewed(link(COUNT, 8, 0.7, &[(0, &[(LABEL, 1)], 0.9), (0, &[(LABEL, 2)], -0.6)]))),
        number(link(HEAPED, 4, 0.6, &[(0, &[(COUNT, 0)], -0.7)])),
        number(link(
            PLAIN,
            16,
            0.5,
            &[(0, &[(HEAPED, 0)], 0.8), (0, &[(LABEL, 2), (COUNT, 0)], 0.5)],
        )),
    ];
    let between = vec![
        number(link(PLAIN, 8, 0.7, &[(0, &[], 0.5)])),
        label(&[(0, &[(PLAIN, 0)], 1.5), (1, &[(PLAIN, 0)], -1.0)]),
        number(link(HEAPED, 16, 0.7, &[(0, &[(LABEL, 1)], 1.0)])),
        number(link(COUNT, 4, 0.6, &[(0, &[(LABEL, 2)], 0.8)])),
    ];
    let member = |weight, frame, chains: Vec<Vec<Step>>| {
        let fits = |steps: &Vec<Step>| response.is_none_or(|last| steps[3].column() == last);
        let chains = chains.into_iter().filter(fits).map(|steps| Chain::new(1.0, steps).unwrap());
        Member { weight, frame, chains: chains.collect() }
    };
    let members = vec![
        member(2.0, 0, vec![backward.clone(), forward.clone()]),
        member(1.0, 1, vec![between, if response == Some(LABEL) { backward } else { forward }]),
    ];
    let frames = vec![frame(0.8, Spline::identity()), frame(1.2, bent())];
    Mixture::new(domains, frames, members, response).unwrap()
}

/// A column's values and their weights in a sum or integral over it.
fn nodes(mixture: &Mixture, column: usize) -> Vec<(f64, f64)> {
    let whole = |count: usize| (0..count).map(|k| (k as f64, 1.0)).collect();
    let line = || rule(240).0.into_iter().zip(rule(240).1);
    match &mixture.domains()[column] {
        Domain::Labels(labels) => whole(labels.shares().len()),
        _ if column == COUNT => whole(7),
        _ if column == HEAPED => line().filter(|node| node.0 > 0.0).chain([(0.0, 1.0)]).collect(),
        _ => line().collect(),
    }
}

/// The joint density at `point`, summed over all columns but the `observed`.
fn brute(mixture: &Mixture, observed: &[usize], point: [f64; 4]) -> f64 {
    let mut rows = vec![(point, 1.0)];
    for column in (0..4).filter(|column| !observed.contains(column)) {
        let nodes = nodes(mixture, column);
        let extend = |&(mut row, volume): &([f64; 4], f64)| {
            nodes.iter().map(move |&(x, weight)| {
                row[column] = x;
                (row, volume * weight)
            })
        };
        rows = rows.iter().flat_map(extend).collect();
    }
    let columns: Vec<Vec<f64>> =
        (0..4).map(|j| rows.iter().map(|row| row.0[j]).collect()).collect();
    let logs = log_pdf(mixture, &[0, 1, 2, 3], &[], &columns);
    logs.into_iter().zip(rows).map(|(log, row)| log.exp() * row.1).sum()
}

/// Every proper subset of the columns but the empty one.
fn subsets() -> impl Iterator<Item = Vec<usize>> {
    (1..15).map(|bits| (0..4).filter(|column| bits >> column & 1 == 1).collect())
}

/// The `point` with each of a column's nodes in turn, and their probabilities given `given`.
fn sweep(
    mixture: &Mixture,
    column: usize,
    given: &[usize],
    point: [f64; 4],
) -> (Vec<Vec<f64>>, Vec<f64>) {
    let (values, weights): (Vec<f64>, Vec<f64>) = nodes(mixture, column).into_iter().unzip();
    let mut columns = repeated(&point, values.len());
    columns[column] = values;
    let logs = log_pdf(mixture, &[column], given, &columns);
    (columns, logs.into_iter().zip(weights).map(|(log, weight)| log.exp() * weight).collect())
}

#[test]
fn the_joint_probability_sums_to_one() {
    assert_near(brute(&mixed(3, None), &[], POINTS[0]), 1.0, 5e-4, "mass");
}

#[test]
fn every_marginal_agrees_with_the_joint() {
    // Twenty classes are too many to sum over inside an integral.
    for (mixture, most_hidden) in [(mixed(3, None), 3), (mixed(20, None), 2)] {
        for of in subsets().filter(|of| of.len() + most_hidden >= 4) {
            for point in POINTS {
                let found = log_pdf(&mixture, &of, &[], &repeated(&point, 1))[0];
                assert_near(found, brute(&mixture, &of, point).ln(), 0.01, (&of, point));
            }
        }
    }
}

#[test]
fn the_probabilities_of_labels_sum_to_one() {
    for mixture in [mixed(3, None), mixed(3, Some(LABEL)), mixed(70, None)] {
        for given in subsets().filter(|given| !given.contains(&LABEL)).chain([vec![]]) {
            let (_, probabilities) = sweep(&mixture, LABEL, &given, POINTS[1]);
            assert_near(probabilities.iter().sum(), 1.0 - UNSEEN, 1e-13, &given);
            let stranger = repeated(&[probabilities.len() as f64, 1.0, 1.0, 1.0], 1);
            assert_near(
                log_pdf(&mixture, &[LABEL], &given, &stranger)[0],
                UNSEEN.ln(),
                1e-12,
                &given,
            );
        }
    }
}

#[test]
fn draws_follow_the_probabilities() {
    const DRAWS: usize = 40_000;
    for mixture in [mixed(3, None), mixed(70, None)] {
        for given in [&[][..], &[PLAIN], &[LABEL], &[HEAPED, PLAIN], &[LABEL, COUNT]] {
            let of: Vec<usize> = (0..4).filter(|column| !given.contains(column)).collect();
            let drawn = draw(&mixture, &of, given, repeated(&POINTS[0], DRAWS));
            for &column in of.iter().filter(|&&column| column != PLAIN) {
                let (columns, probabilities) = sweep(&mixture, column, given, POINTS[0]);
                let atoms = columns[column].iter().zip(probabilities);
                for (value, p) in atoms.filter(|atom| column != HEAPED || *atom.0 == 0.0) {
                    let hits = drawn[column].iter().filter(|&x| x == value).count();
                    let noise = (p / DRAWS as f64).sqrt();
                    let what = (column, given, value);
                    assert_near(hits as f64 / DRAWS as f64, p, 4.0 * noise + 2e-3, what);
                }
            }
        }
    }
}

#[test]
fn joint_draws_follow_the_joint_probability() {
    const DRAWS: usize = 200_000;
    let mixture = mixed(3, None);
    let drawn = draw(&mixture, &[0, 1, 2, 3], &[], repeated(&[0.0; 4], DRAWS));
    for (label, count) in (0..3).flat_map(|label| (0..7).map(move |count| (label, count))) {
        let point = [f64::from(label), f64::from(count), 0.0, 0.0];
        let hits = (0..DRAWS).filter(|&row| (0..3).all(|j| drawn[j][row] == point[j])).count();
        let expected = DRAWS as f64 * brute(&mixture, &[LABEL, COUNT, HEAPED], point);
        assert_near(hits as f64, expected, 4.0 * expected.sqrt(), point);
    }
}

#[test]
fn cdfs_quantiles_and_summaries_respect_the_cells() {
    let workspace = &mut Workspace::default();
    for mixture in [mixed(3, None), mixed(3, Some(LABEL))] {
        for given in [&[][..], &[LABEL], &[PLAIN], &[HEAPED, PLAIN], &[LABEL, HEAPED, PLAIN]] {
            let (columns, probabilities) = sweep(&mixture, COUNT, given, POINTS[0]);
            let masses = cdf(&mixture, &[COUNT], given, &columns);
            for (k, &mass) in masses.iter().enumerate() {
                assert_near(mass, probabilities[..=k].iter().sum(), 5e-3, (given, k));
            }
            let (plan, point) =
                (mixture.conditional(COUNT, given).unwrap(), repeated(&POINTS[0], 1));
            let mut between = columns.clone();
            between[COUNT].iter_mut().for_each(|count| *count += 0.9);
            assert_eq!(cdf(&mixture, &[COUNT], given, &between), masses);
            let (levels, mut quantiles) = ([1e-9, 0.2, 0.5, 0.9], [0.0; 4]);
            plan.quantiles(&slices(&point), &levels, &mut quantiles, workspace).unwrap();
            assert_eq!(quantiles, levels.map(|p| masses.partition_point(|&mass| mass < p) as f64));

            let mut summary = [Summary::default()];
            plan.summaries(&slices(&point), 0.8, &mut summary, workspace).unwrap();
            let [Summary { mean, sd, median, mode, region }] = summary;
            let sum = |f: &dyn Fn(f64) -> f64| -> f64 {
                probabilities.iter().enumerate().map(|(k, p)| p * f(k as f64)).sum()
            };
            assert_near(mean, sum(&|x| x), 0.02, given);
            assert_near(sd, sum(&|x| (x - mean).powi(2)).sqrt(), 0.015, given);
            assert_eq!(median, quantiles[2]);
            assert!(probabilities.iter().all(|p| *p < probabilities[mode as usize] + 5e-3));
            assert!(sum(&|x| f64::from(region.iter().any(|r| r.0 <= x && x <= r.1))) > 0.79);
        }
    }
}

#[test]
fn a_heap_is_a_step_in_the_cdf() {
    let mixture = mixed(3, None);
    for given in [&[][..], &[LABEL], &[PLAIN], &[LABEL, COUNT, PLAIN]] {
        let point = repeated(&POINTS[0], 1);
        let share = log_pdf(&mixture, &[HEAPED], given, &point)[0].exp();
        assert_near(cdf(&mixture, &[HEAPED], given, &point)[0], share, 5e-3, given);
        let (plan, mut found) = (mixture.conditional(HEAPED, given).unwrap(), [0.0; 3]);
        let levels = [1e-12, 0.9 * share, share + 0.02];
        plan.quantiles(&slices(&point), &levels, &mut found, &mut Workspace::default()).unwrap();
        assert!(found[..2] == [0.0; 2] && found[2] > RADIUS, "{given:?} {found:?}");
    }
}

#[test]
fn labels_have_no_order() {
    let mixture = mixed(3, None);
    assert_eq!(mixture.conditional(LABEL, &[]).unwrap_err(), Error::Unordered(LABEL));
    assert_eq!(mixture.cumulative(&[COUNT, LABEL], &[]).unwrap_err(), Error::Unordered(LABEL));
}

#[test]
fn odd_values_get_finite_answers_that_no_other_row_changes() {
    let (mixture, odd) = (mixed(3, None), [0.0, 2.0, 2.4, -1.0, 1e-9, 1e20, f64::MAX]);
    let value = |row: usize, j: usize| odd[(row / (j + 1) + j * row) % odd.len()];
    let mut columns: Vec<Vec<f64>> =
        (0..4).map(|j| (0..40).map(|i| value(i, j)).collect()).collect();
    columns[COUNT].iter_mut().for_each(|count| *count = count.clamp(0.0, 6.0));
    for of in subsets() {
        let given: Vec<usize> = (0..4).filter(|j| !of.contains(j)).skip(of.len() % 2).collect();
        for (row, log) in log_pdf(&mixture, &of, &given, &columns).into_iter().enumerate() {
            let point: Vec<f64> = columns.iter().map(|column| column[row]).collect();
            assert!(log.is_finite(), "{of:?} {point:?}");
            assert_eq!(log_pdf(&mixture, &of, &given, &repeated(&point, 1)), [log]);
        }
    }
}

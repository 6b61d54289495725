//! The filler, against each column's own conditional distribution.

use polydens_dist::mixture::{Domain, Mixture};
use polydens_dist::{Error, Workspace};

use crate::cases::{ANY, cdf, link, log_pdf, repeated, single, varied};
use crate::draws::draw;
use crate::mixed::{LABEL, mixed};

fn fill(mixture: &Mixture, mut columns: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    mixture.filler().fill(&mut columns, &mut Workspace::default()).unwrap();
    columns
}

/// Draws in which row `i` lacks the columns of the bits of `i`.
fn holed(mixture: &Mixture, rows: usize) -> Vec<Vec<f64>> {
    let all: Vec<usize> = (0..mixture.domains().len()).collect();
    let mut columns = draw(mixture, &all, &[], vec![vec![0.0; rows]; all.len()]);
    for (j, column) in columns.iter_mut().enumerate() {
        (0..rows).filter(|row| row >> j & 1 == 1).for_each(|row| column[row] = f64::NAN);
    }
    columns
}

fn row_of(columns: &[Vec<f64>], row: usize) -> Vec<f64> {
    columns.iter().map(|column| column[row]).collect()
}

#[test]
fn gaps_get_their_medians_and_likeliest_labels() {
    for mixture in [varied(None), varied(Some(2)), mixed(3, None), mixed(3, Some(LABEL))] {
        let (columns, mut misses) = (holed(&mixture, 64), Vec::new());
        let filled = fill(&mixture, columns.clone());
        for row in 0..64 {
            let (before, after) = (row_of(&columns, row), row_of(&filled, row));
            let (gaps, given): (Vec<usize>, Vec<usize>) =
                (0..before.len()).partition(|&j| before[j].is_nan());
            assert!(given.iter().all(|&j| before[j] == after[j]));
            for j in gaps {
                let (mut points, domain) = (repeated(&after, 3), &mixture.domains()[j]);
                if let Domain::Labels(_) = domain {
                    points[j] = vec![0.0, 1.0, 2.0];
                    let logs = log_pdf(&mixture, &[j], &given, &points);
                    let best = logs.iter().copied().fold(f64::MIN, f64::max);
                    misses.push(best.exp() - logs[after[j] as usize].exp());
                } else {
                    assert_eq!(domain.snap(after[j]), after[j]);
                    points[j][0] = domain.cell(after[j]).0 - 1e-6;
                    let masses = cdf(&mixture, &[j], &given, &points);
                    misses.push((masses[0] - 0.5).max(0.5 - masses[1]).max(0.0));
                }
            }
        }
        let mean = misses.iter().sum::<f64>() / misses.len() as f64;
        assert!(mean < 0.012 && misses.iter().all(|&miss| miss < 0.06), "{mean} {misses:.3?}");
    }
}

#[test]
fn a_row_is_filled_as_it_would_be_alone() {
    let mixture = mixed(70, None);
    let columns = holed(&mixture, 130);
    let filled = fill(&mixture, columns.clone());
    for row in 0..130 {
        let alone = fill(&mixture, repeated(&row_of(&columns, row), 1));
        assert_eq!(row_of(&alone, 0), row_of(&filled, row));
    }
}

#[test]
fn wild_values_and_constants_are_no_obstacle() {
    let wild = [0.0, -1e20, f64::MAX, f64::INFINITY, f64::NAN];
    let column = |j: u32| (0..625).map(|row: usize| wild[row / 5usize.pow(j) % 5]).collect();
    let columns: Vec<Vec<f64>> = (0..4).map(column).collect();
    let filled = fill(&mixed(3, None), columns.clone());
    let mut cells = columns.iter().flatten().zip(filled.iter().flatten());
    assert!(cells.all(|(before, after)| before == after || after.is_finite()));

    let mixture = single(vec![Domain::Constant(2.5), ANY], vec![link(1, 8, 1.0, &[])]);
    assert_eq!(fill(&mixture, vec![vec![f64::NAN], vec![0.3]]), [[2.5], [0.3]]);
    let refusal = mixture.filler().fill(&mut [vec![0.0], vec![]], &mut Workspace::default());
    assert_eq!(refusal, Err(Error::Length { what: "rows", expected: 1, found: 0 }));
}

#[test]
fn evidence_is_the_marginal_density_up_to_a_constant_of_the_gaps() {
    for mixture in [varied(None), mixed(3, None)] {
        let patterns = 1 << mixture.domains().len();
        let columns = holed(&mixture, 8 * patterns);
        let mut logs = vec![0.0; 8 * patterns];
        mixture.filler().log_evidence(&columns, &mut logs, &mut Workspace::default()).unwrap();
        let miss = |row: usize| {
            let values = row_of(&columns, row);
            let seen: Vec<usize> = (0..values.len()).filter(|&j| !values[j].is_nan()).collect();
            logs[row] - log_pdf(&mixture, &seen, &[], &repeated(&values, 1))[0]
        };
        let changes = (patterns..logs.len()).map(|row| (miss(row) - miss(row % patterns)).abs());
        let mean = changes.sum::<f64>() / (7 * patterns) as f64;
        assert!(mean < 0.05, "{mean}");
    }
}

//! The rows that each of a member's chains is fitted to.

use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Chain, Step, tabulate_label, tabulate_parent};

use super::frame::Frame;
use super::placing::Placing;
use crate::slices::take;

/// A row with a smaller share in a part is left out of its chain.
const LEAST_SHARE: f64 = 0.15;

/// Some rows, each weighted by its share.
#[derive(Clone, Default)]
pub(super) struct Part {
    pub rows: Vec<usize>,
    pub weights: Vec<f64>,
    /// The sum of the weights, with those of the rows that were left out.
    pub size: f64,
}

impl Part {
    /// Some `rows` in full, out of those with these `weights`.
    pub fn of(rows: Vec<usize>, weights: &[f64]) -> Self {
        let weights = take(weights, &rows);
        Self { rows, size: weights.iter().sum(), weights }
    }

    pub fn whole(weights: &[f64]) -> Self {
        Self::of((0..weights.len()).collect(), weights)
    }
}

/// Parts that are being filled, a block of rows at a time.
pub(super) struct Parts<'a> {
    parts: Vec<Part>,
    weights: &'a [f64],
    passed: usize,
}

impl<'a> Parts<'a> {
    pub fn new(count: usize, weights: &'a [f64]) -> Self {
        Self { parts: vec![Part::default(); count], weights, passed: 0 }
    }

    /// Takes the next rows' share in each part.
    pub fn add(&mut self, shares: &Block) {
        for (k, part) in self.parts.iter_mut().enumerate() {
            part.size += lanes::dot(shares.column(k), &self.weights[self.passed..]);
            for (row, &share) in (self.passed..).zip(shares.column(k)) {
                if share > LEAST_SHARE {
                    part.rows.push(row);
                    part.weights.push(share * self.weights[row]);
                }
            }
        }
        self.passed += shares.rows();
    }

    /// The parts with enough rows for a chain of so many `columns`.
    pub fn finish(mut self, columns: usize) -> Vec<Part> {
        self.parts.retain(|part| part.weights.iter().sum::<f64>() >= columns as f64 + 2.0);
        if self.parts.len() < 2 { vec![Part::whole(self.weights)] } else { self.parts }
    }
}

/// Replaces each row's logs by shares that sum to 1.
pub(super) fn to_shares(logs: &mut Block) {
    let (mut tops, mut totals) = ([f64::MIN; Block::ROWS], [0.0; Block::ROWS]);
    (0..logs.columns()).for_each(|part| lanes::update(&mut tops, logs.column(part), f64::max));
    for part in 0..logs.columns() {
        lanes::update(
            logs.column_mut(part),
            &tops,
            #[inline(always)]
            |log, top| lanes::exp((log - top).max(-50.0)),
        );
        lanes::update(&mut totals, logs.column(part), |total, share| total + share);
    }
    lanes::map(&mut totals, f64::recip);
    for part in 0..logs.columns() {
        lanes::update(logs.column_mut(part), &totals, |share, inverse| share * inverse);
    }
}

/// Shares the rows out by how well each chain explains them.
pub(super) fn reassign(chains: &[Chain], frame: &Frame, weights: &[f64]) -> Vec<Part> {
    let (mut parts, mut logs) = (Parts::new(chains.len(), weights), Block::default());
    let mut tables = vec![Block::default(); frame.columns.len()];
    let (mut placing, mut spare) = <(Placing, Block)>::default();
    let degrees: Vec<Vec<usize>> =
        chains.iter().map(|chain| degrees(chain, tables.len())).collect();
    for rows in Part::whole(weights).rows.chunks(Block::ROWS) {
        logs.reshape(rows.len(), chains.len());
        for (k, chain) in chains.iter().enumerate() {
            logs.column_mut(k).fill(chain.weight().ln());
            for step in chain.steps() {
                let column = step.column();
                let observed = frame.columns[column].take(rows, step.scaling());
                placing.add_log_density(step, &observed, &tables, logs.column_mut(k));
                let (values, degree, table) =
                    (&observed.middles, degrees[k][column], &mut tables[column]);
                match step {
                    Step::Number(..) => tabulate_parent(values, degree, table, &mut spare),
                    Step::Label(_) => tabulate_label(values, degree, table),
                }
            }
        }
        to_shares(&mut logs);
        parts.add(&logs);
    }
    parts.finish(chains[0].steps().len())
}

/// The highest degree of each column that a chain reads.
fn degrees(chain: &Chain, columns: usize) -> Vec<usize> {
    let mut degrees = vec![0; columns];
    for factor in chain.steps().iter().flat_map(Step::factors) {
        degrees[factor.column] = degrees[factor.column].max(factor.degree);
    }
    degrees
}

#[cfg(test)]
mod tests {
    use polydens_dist::mixture::Member;

    use super::*;
    use crate::Measure;
    use crate::chains::member::{Recipe, log_pdfs};
    use crate::chains::sample::Sample;
    use crate::chains::warping::Warping;
    use crate::testing::{assert_close, noise, rng, uneven};

    #[test]
    fn rows_are_shared_out_as_the_chains_densities_say() {
        // A quarter of the rows are in a wide cluster, which overlaps the narrow one.
        let place = |(row, z): (usize, f64)| if row % 4 == 0 { 4.0 + 3.0 * z } else { z };
        let [x, y] = [1, 2]
            .map(|seed| noise(500, seed).into_iter().enumerate().map(place).collect::<Vec<_>>());
        let sample = Sample::of(&[&x, &y], &uneven(500), Measure::Continuous);
        let frame = Frame::new(&sample, Warping::Straight).unwrap();
        let member =
            Recipe::new(0, 2, vec![0, 1], &mut rng(0)).fit(&frame, &sample.weights, 0).unwrap();
        let masses = |k: usize| -> Vec<f64> {
            let chain = &member.chains[k];
            let alone = Member { chains: vec![chain.clone()], ..member };
            let logs = log_pdfs(&sample, &frame, alone).unwrap();
            logs.iter().map(|log| chain.weight() * log.exp()).collect()
        };
        let (first, second) = (masses(0), masses(1));
        let shares: Vec<f64> = first.iter().zip(&second).map(|(a, b)| a / (a + b)).collect();

        let part = &reassign(&member.chains, &frame, &sample.weights)[0];
        assert_close(part.size, lanes::dot(&shares, &sample.weights), 1e-6);
        assert!(part.rows.iter().copied().eq((0..500).filter(|&row| shares[row] > LEAST_SHARE)));
        for (&row, &weight) in part.rows.iter().zip(&part.weights) {
            assert_close(weight, shares[row] * sample.weights[row], 1e-9);
        }
    }
}

//! One label given earlier columns: a softmax over its classes.

use polydens_basis::{Block, lanes};

use super::integral::share;
use super::{Labels, Polynomial};
use crate::Error;
use crate::workspace::blocks;

/// The probabilities `(1 − ε) softmax + ε/classes` of a label's classes.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelLink {
    /// The column.
    pub column: usize,
    /// How many classes it has.
    pub classes: usize,
    /// Output `k` is the log odds of class `k + 1` against class 0.
    pub log_odds: Polynomial,
}

impl LabelLink {
    /// `ε`.
    pub const FLOOR: f64 = 1e-4;

    pub(super) fn check(&self) -> Result<(), Error> {
        let allowed = (1..=Labels::MAX_CLASSES).contains(&self.classes);
        Error::unless(allowed, "a label's link must have from 1 to 64 classes")?;
        self.log_odds.check(self.classes - 1, 1)
    }

    /// Writes class `k`'s probability for each of `rows` rows as column `k` of `probabilities`.
    ///
    /// `tables[j]` holds column `j`'s factors.
    pub fn place(&self, rows: usize, tables: &[Block], probabilities: &mut Block) {
        probabilities.reshape(rows, self.classes);
        self.log_odds.write_after(0.0, probabilities, tables);
        softmax(probabilities);
    }

    /// Writes the `probabilities` at given `log_odds`, which have one column fewer, as a fitter must.
    pub fn place_at(log_odds: &Block, probabilities: &mut Block) {
        probabilities.fill(log_odds.rows(), 1 + log_odds.columns(), 0.0);
        for k in 0..log_odds.columns() {
            probabilities.column_mut(k + 1).copy_from_slice(log_odds.column(k));
        }
        softmax(probabilities);
    }

    /// Adds the log probability of each row's class to `sums`, and nothing for a row of no class.
    pub fn add_log_probability(probabilities: &Block, classes: &[f64], sums: &mut [f64]) {
        for span in blocks(classes.len(), Block::ROWS) {
            let (chosen, classes) = (&mut [1.0; Block::ROWS][..span.len()], &classes[span.clone()]);
            for k in 0..probabilities.columns() {
                let own = &probabilities.column(k)[span.clone()];
                lanes::combine(
                    chosen,
                    classes,
                    own,
                    move |other, class, own| {
                        if class == k as f64 { own } else { other }
                    },
                );
            }
            lanes::update(
                &mut sums[span],
                chosen,
                #[inline(always)]
                |sum, probability| sum + lanes::ln_normal(probability),
            );
        }
    }

    /// Replaces each row's uniform number by the class where its running probability reaches it.
    pub fn invert(probabilities: &Block, values: &mut [f64]) {
        for span in blocks(values.len(), Block::ROWS) {
            let (classes, rests) =
                (&mut [0.0; Block::ROWS][..span.len()], &mut values[span.clone()]);
            for k in 1..probabilities.columns() {
                let passed = &probabilities.column(k - 1)[span.clone()];
                lanes::zip([classes, rests], [passed], |[class, rest], [passed]| {
                    [class + f64::from(rest > passed), rest - passed]
                });
            }
            rests.copy_from_slice(classes);
        }
    }
}

/// Replaces each row's log odds, of which the first is 0, by floored probabilities.
fn softmax(block: &mut Block) {
    let (classes, floor) = (0..block.columns(), LabelLink::FLOOR / block.columns() as f64);
    for span in blocks(block.rows(), Block::ROWS) {
        let [tops, sums] = &mut [[0.0; Block::ROWS]; 2];
        for k in classes.clone().skip(1) {
            let logs = &block.column(k)[span.clone()];
            lanes::update(tops, logs, |top, log| if log > top { log } else { top });
        }
        for k in classes.clone() {
            lanes::zip(
                [&mut block.column_mut(k)[span.clone()], sums],
                [tops],
                #[inline(always)]
                |[log, sum], [top]| {
                    let odds = share(log - top);
                    [odds, sum + odds]
                },
            );
        }
        lanes::map(&mut sums[..span.len()], |sum| (1.0 - LabelLink::FLOOR) / sum);
        for k in classes.clone() {
            let odds = &mut block.column_mut(k)[span.clone()];
            lanes::update(odds, sums, move |odds, scale| odds.mul_add(scale, floor));
        }
    }
}

//! A block of rows in every frame.

use polydens_basis::{Block, lanes};

use crate::mixture::{Domain, Mixture};

#[derive(Debug, Default)]
pub struct Warped {
    /// By frame, each column's warped values.
    pub values: Vec<Block>,
    /// By frame, the log of the product of the warps' slopes.
    pub log_slopes: Block,
}

impl Warped {
    /// Starts a block with no column.
    pub fn begin(&mut self, mixture: &Mixture, rows: usize) {
        let frames = mixture.frames().len();
        self.values.resize_with(self.values.len().max(frames), Block::default);
        self.values[..frames]
            .iter_mut()
            .for_each(|block| block.reshape(rows, mixture.domains().len()));
        self.log_slopes.fill(rows, frames, 0.0);
    }

    /// Warps the `rows` of some more `columns`, each held to its domain.
    pub fn add(
        &mut self,
        mixture: &Mixture,
        points: &[impl AsRef<[f64]>],
        columns: &[usize],
        rows: impl Iterator<Item = usize> + Clone,
    ) {
        let [held, logs] = &mut [[0.0; Block::ROWS]; 2];
        let len = self.log_slopes.rows();
        let (held, logs) = (&mut held[..len], &mut logs[..len]);
        for &column in columns {
            let (domain @ Domain::Range { .. }, read) =
                (mixture.domains()[column], points[column].as_ref())
            else {
                continue;
            };
            held.iter_mut().zip(rows.clone()).for_each(|(x, row)| *x = domain.hold(read[row]));
            for (index, frame) in mixture.frames().iter().enumerate() {
                frame[column].apply(held, self.values[index].column_mut(column), logs);
                lanes::update(self.log_slopes.column_mut(index), logs, |sum, log| sum + log);
            }
        }
    }
}

//! A block of rows on its way from points to links.

use std::ops::Range;

use polydens_basis::{Block, lanes};

use super::{Chain, Domain, Mixture, Placed};

/// The buffers of a mixture's queries.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(super) warped: Warped,
    pub(super) walker: Walker,
    pub(super) logs: [Block; 3],
}

/// A block's values in every frame.
#[derive(Debug, Default)]
pub(super) struct Warped {
    /// By frame, each column's warped values.
    pub values: Vec<Block>,
    /// By frame, the log of the product of the slopes of the columns asked about, and given.
    pub log_slopes: Vec<Block>,
}

impl Warped {
    /// Warps the `span` of the columns `of` and `given`, each held to its domain.
    pub fn load(
        &mut self,
        mixture: &Mixture,
        points: &[impl AsRef<[f64]>],
        lists: [&[usize]; 2],
        span: Range<usize>,
    ) {
        let (frames, rows) = (mixture.frames(), span.len());
        for blocks in [&mut self.values, &mut self.log_slopes] {
            blocks.resize_with(blocks.len().max(frames.len()), Block::default);
        }
        let [held, logs] = &mut [[0.0; Block::ROWS]; 2];
        let (held, logs) = (&mut held[..rows], &mut logs[..rows]);
        for ((frame, values), slopes) in
            frames.iter().zip(&mut self.values).zip(&mut self.log_slopes)
        {
            values.reshape(rows, frame.len());
            slopes.fill(rows, 2, 0.0);
            for (list, columns) in lists.into_iter().enumerate() {
                for &column in columns {
                    let Domain::Range { low, high } = mixture.domains()[column] else { continue };
                    let read = &points[column].as_ref()[span.clone()];
                    lanes::update(held, read, move |_, x| lanes::clamp(x, low, high));
                    frame[column].apply(held, values.column_mut(column), logs);
                    lanes::update(slopes.column_mut(list), logs, |sum, log| sum + log);
                }
            }
        }
    }
}

/// What a walk along a chain's links carries.
#[derive(Debug, Default)]
pub(super) struct Walker {
    pub tables: Vec<Block>,
    pub placed: Placed,
    pub spare: [Block; 2],
}

impl Walker {
    /// Adds the log density of the links `steps` at the `warped` rows to `sums`.
    pub fn observe(&mut self, chain: &Chain, steps: &[usize], warped: &Block, sums: &mut [f64]) {
        let Self { tables, placed, spare } = self;
        tables.resize_with(tables.len().max(warped.columns()), Block::default);
        for &step in steps {
            chain.observe(
                step,
                warped.column(chain.links()[step].column),
                sums,
                tables,
                (placed, spare),
            );
        }
    }
}

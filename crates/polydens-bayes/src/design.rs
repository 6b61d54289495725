//! The linear part of every model: each term adds a multiple of one feature to one output.

use std::ops::Range;

use polydens_basis::Block;
use pulp::{Arch, Simd, WithSimd};

use crate::Error;

/// The rows whose features, outputs and polynomials fit the first cache together.
pub(crate) const CHUNK: usize = 128;
/// The vectors that a kernel keeps in registers.
const TILE: usize = 8;

/// A value for each row of a chunk, and zeros after them.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Row(pub [f64; CHUNK]);

impl Row {
    pub const ZEROS: Self = Self([0.0; CHUNK]);
}

/// A term's partial sums, kept apart so that no chunk pays for adding across a vector.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Partials(pub [f64; 8]);

/// The functions of the covariates, and the weights, on all rows.
#[derive(Debug)]
pub(crate) struct Design {
    pub chunks: Vec<Chunk>,
    pub weights: Vec<f64>,
}

#[derive(Debug)]
pub(crate) struct Chunk {
    pub rows: Range<usize>,
    features: Vec<Row>,
}

/// A term that is present, with its coefficient.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub output: usize,
    pub feature: usize,
    pub coefficient: f64,
}

impl Design {
    /// Checks the rows, and has `tabulate` write the features of each range of them.
    pub fn new(
        columns: &[&[f64]],
        weights: &[f64],
        mut tabulate: impl FnMut(Range<usize>, &mut Block),
    ) -> Result<Self, Error> {
        let is_sound = |values: &[f64]| {
            values.len() == weights.len() && values.iter().all(|value| value.is_finite())
        };
        Error::unless(
            columns.iter().all(|column| is_sound(column)),
            "each column needs a finite value for each weight",
        )?;
        Error::unless(
            !weights.is_empty() && is_sound(weights) && weights.iter().all(|&weight| weight >= 0.0),
            "there must be rows, with finite weights that are not negative",
        )?;
        let mut table = Block::default();
        let chunk = |start: usize| {
            let rows = start..weights.len().min(start + CHUNK);
            tabulate(rows.clone(), &mut table);
            let mut features = vec![Row::ZEROS; table.columns()];
            for (k, feature) in features.iter_mut().enumerate() {
                feature.0[..rows.len()].copy_from_slice(table.column(k));
            }
            Chunk { rows, features }
        };
        let chunks = (0..weights.len()).step_by(CHUNK).map(chunk).collect();
        Ok(Self { chunks, weights: weights.to_vec() })
    }
}

impl Chunk {
    pub fn feature(&self, feature: usize) -> &[f64] {
        &self.features[feature].0[..self.rows.len()]
    }

    /// Writes one output for each of the `offsets`. The `slots` are in the order of their outputs.
    pub fn combine(&self, slots: &[Slot], offsets: &[f64], outputs: &mut Block) {
        outputs.reshape(self.rows.len(), offsets.len());
        Arch::new().dispatch(Combine { features: &self.features, slots, offsets, outputs });
    }

    /// Adds each slot's feature times its output's `slopes` to its `sums`.
    pub fn project(&self, slots: &[Slot], slopes: &Block, sums: &mut [Partials]) {
        Arch::new().dispatch(Project { features: &self.features, slots, slopes, sums });
    }
}

struct Combine<'a> {
    features: &'a [Row],
    slots: &'a [Slot],
    offsets: &'a [f64],
    outputs: &'a mut Block,
}

impl WithSimd for Combine<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (mut rest, mut row) = (self.slots, Row::ZEROS);
        for (output, &offset) in self.offsets.iter().enumerate() {
            let own;
            (own, rest) =
                rest.split_at(rest.iter().take_while(|slot| slot.output == output).count());
            let column = self.outputs.column_mut(output);
            let is_whole = column.len() == CHUNK;
            let target = if is_whole { &mut *column } else { &mut row.0 };
            let (targets, _) = S::as_mut_simd_f64s(target).0.as_chunks_mut::<TILE>();
            for (index, tile) in targets.iter_mut().enumerate() {
                let mut sums = [simd.splat_f64s(offset); TILE];
                for slot in own {
                    let values = &tiles::<S>(&self.features[slot.feature].0)[index];
                    let by = simd.splat_f64s(slot.coefficient);
                    for k in 0..TILE {
                        sums[k] = simd.mul_add_f64s(values[k], by, sums[k]);
                    }
                }
                *tile = sums;
            }
            if !is_whole {
                column.copy_from_slice(&row.0[..column.len()]);
            }
        }
    }
}

struct Project<'a> {
    features: &'a [Row],
    slots: &'a [Slot],
    slopes: &'a Block,
    sums: &'a mut [Partials],
}

impl WithSimd for Project<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (mut first, mut row) = (0, Row::ZEROS);
        for own in self.slots.chunk_by(|a, b| a.output == b.output) {
            let mut column = self.slopes.column(own[0].output);
            if column.len() < CHUNK {
                row.0[..column.len()].copy_from_slice(column);
                column = &row.0;
            }
            for (index, &slopes) in tiles::<S>(column).iter().enumerate() {
                for (slot, sums) in own.iter().zip(&mut self.sums[first..]) {
                    let values = &tiles::<S>(&self.features[slot.feature].0)[index];
                    let sum = &mut S::as_mut_simd_f64s(&mut sums.0).0[0];
                    let mut product = simd.mul_f64s(values[0], slopes[0]);
                    for k in 1..TILE {
                        product = simd.mul_add_f64s(values[k], slopes[k], product);
                    }
                    *sum = simd.add_f64s(*sum, product);
                }
            }
            first += own.len();
        }
    }
}

#[inline(always)]
fn tiles<S: Simd>(values: &[f64]) -> &[[S::f64s; TILE]] {
    S::as_simd_f64s(values).0.as_chunks().0
}

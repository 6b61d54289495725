//! One value for each row.

use std::ops::{Deref, DerefMut};

use polydens_basis::Block;

/// A slice that starts on a cache line, and keeps its memory when resized.
#[derive(Debug)]
pub struct Buffer(Block);

impl Buffer {
    /// Sets the length. The values are unspecified afterwards.
    #[inline]
    pub fn resize(&mut self, rows: usize) -> &mut [f64] {
        if self.0.rows() != rows {
            self.0.reshape(rows, 1);
        }
        self
    }
}

impl Default for Buffer {
    fn default() -> Self {
        let mut block = Block::default();
        block.reshape(0, 1);
        Self(block)
    }
}

impl Deref for Buffer {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        self.0.column(0)
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        self.0.column_mut(0)
    }
}

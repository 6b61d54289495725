//! Every function's value at many points, in memory of its own.

use std::fmt;

use crate::Error;

/// The results of [`Functions::grid`](crate::Functions::grid): a row of points for each degree.
pub struct Grid {
    memory: Memory,
    rows: usize,
    points: usize,
}

enum Memory {
    Heap(Vec<f64>),
    #[cfg(target_os = "linux")]
    HugePages(memmap2::MmapMut),
}

impl Grid {
    pub(crate) fn zeros(rows: usize, points: usize) -> Result<Self, Error> {
        let length = rows.saturating_mul(points);
        let memory = Memory::huge_pages(length).or_else(|| Memory::heap(length));
        Ok(Self { memory: memory.ok_or(Error::OutOfMemory { length })?, rows, points })
    }

    /// The function of degree `n` at each point, unless `n` is above the highest degree.
    pub fn row(&self, n: usize) -> Option<&[f64]> {
        (n < self.rows).then(|| &self.as_slice()[n * self.points..][..self.points])
    }

    /// All the rows, one after another.
    pub fn as_slice(&self) -> &[f64] {
        match &self.memory {
            Memory::Heap(values) => values,
            #[cfg(target_os = "linux")]
            Memory::HugePages(bytes) => pulp::bytemuck::cast_slice(bytes),
        }
    }

    /// All the rows, to change in place.
    pub fn as_mut_slice(&mut self) -> &mut [f64] {
        match &mut self.memory {
            Memory::Heap(values) => values,
            #[cfg(target_os = "linux")]
            Memory::HugePages(bytes) => pulp::bytemuck::cast_slice_mut(bytes),
        }
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries((0..).map_while(|n| self.row(n))).finish()
    }
}

impl Memory {
    fn heap(length: usize) -> Option<Self> {
        let mut values = Vec::new();
        values.try_reserve_exact(length).ok()?;
        values.resize(length, 0.0);
        Some(Self::Heap(values))
    }

    /// Faulting in ordinary pages takes longer than computing the values that fill them.
    #[cfg(target_os = "linux")]
    fn huge_pages(length: usize) -> Option<Self> {
        const LEAST_BYTES: usize = 4 << 20;
        let size = length.checked_mul(size_of::<f64>()).filter(|&size| size >= LEAST_BYTES)?;
        let bytes = memmap2::MmapMut::map_anon(size).ok()?;
        // A kernel that refuses the advice gives ordinary pages, which serve as well.
        bytes.advise(memmap2::Advice::HugePage).ok();
        Some(Self::HugePages(bytes))
    }

    #[cfg(not(target_os = "linux"))]
    fn huge_pages(_: usize) -> Option<Self> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_beyond_any_memory_is_refused() {
        for length in [usize::MAX, usize::MAX / 8] {
            assert_eq!(Grid::zeros(1, length).unwrap_err(), Error::OutOfMemory { length });
        }
    }
}

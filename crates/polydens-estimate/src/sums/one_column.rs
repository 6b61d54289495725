//! Sums in a single column, where writing out a table of values would cost more than the arithmetic.

use polydens_basis::{Axis, Basis, Block};
use pulp::{Arch, Simd, WithSimd};

/// The vectors of rows whose recurrence stays in registers.
const TILE: usize = 6;

/// The weighted sum of each of `basis`'s polynomials over `values`.
pub(super) fn sum(axis: &Axis, basis: &Basis, values: &[f64], weights: Option<&[f64]>) -> Vec<f64> {
    let recurrence = &basis.recurrence()[..=basis.degree()];
    let mut sums = Arch::new().dispatch(MonicSums { axis, recurrence, values, weights });
    let mut norm = 1.0;
    for (sum, (_, root_beta)) in sums.iter_mut().zip(recurrence) {
        norm *= root_beta;
        *sum /= norm;
    }
    sums
}

/// The monic recurrence saves a multiplication, and starts from each row's weight.
struct MonicSums<'a> {
    axis: &'a Axis,
    recurrence: &'a [(f64, f64)],
    values: &'a [f64],
    weights: Option<&'a [f64]>,
}

impl WithSimd for MonicSums<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        const { assert!(Block::ROWS.is_multiple_of(TILE * S::F64_LANES)) };
        let zero = simd.splat_f64s(0.0);
        let mut sums = vec![zero; self.recurrence.len()];
        let (mut points, mut starts) = ([0.0; Block::ROWS], [1.0; Block::ROWS]);
        for (block, values) in self.values.chunks(Block::ROWS).enumerate() {
            self.axis.standardise(values, &mut points[..values.len()]);
            if let Some(weights) = self.weights {
                starts[..values.len()]
                    .copy_from_slice(&weights[block * Block::ROWS..][..values.len()]);
            }
            starts[values.len()..].fill(0.0);
            let points = S::as_simd_f64s(&points).0.as_chunks::<TILE>().0;
            for (points, &starts) in
                points.iter().zip(S::as_simd_f64s(&starts).0.as_chunks::<TILE>().0)
            {
                let (mut before, mut last) = ([zero; TILE], starts);
                for (&(alpha, root_beta), sum) in self.recurrence.iter().zip(&mut sums) {
                    let (alpha, back) =
                        (simd.splat_f64s(alpha), simd.splat_f64s(-root_beta * root_beta));
                    let mut total = *sum;
                    for k in 0..TILE {
                        total = simd.add_f64s(total, last[k]);
                        let carried = simd.mul_f64s(back, before[k]);
                        before[k] = last[k];
                        last[k] =
                            simd.mul_add_f64s(simd.sub_f64s(points[k], alpha), last[k], carried);
                    }
                    *sum = total;
                }
            }
        }
        sums.into_iter().map(|sum| simd.reduce_sum_f64s(sum)).collect()
    }
}

//! One column's orthonormal polynomials, evaluated by their three-term recurrence.

use polydens_exact::Pearson;
use pulp::{Arch, Simd, WithSimd};

use crate::{Block, Reference, lanes};

/// Rows that a recurrence keeps in registers, with AVX-512 and without.
const WIDE_TILE: usize = 64;
const NARROW_TILE: usize = 16;

/// The polynomials `P₀ … P_degree`, orthonormal under a reference density.
///
/// This is the plain recurrence, for inner loops at modest degrees. It trusts its caller with
/// sizes. [`Polynomials`](crate::Polynomials) checks everything and keeps the last digit.
#[derive(Clone, Debug)]
pub struct Basis {
    /// `(αₙ, √βₙ)` for `n` up to `degree + 1`.
    recurrence: Vec<(f64, f64)>,
    steps: Vec<Step>,
}

/// `Pₙ₊₁ = (slope·x + offset) Pₙ − back·Pₙ₋₁`.
#[derive(Clone, Copy, Debug)]
struct Step {
    slope: f64,
    offset: f64,
    back: f64,
}

impl Step {
    #[inline(always)]
    fn factor(self, x: f64) -> f64 {
        x.mul_add(self.slope, self.offset)
    }
}

impl Basis {
    /// The polynomials of `reference`.
    pub fn new(reference: Reference, degree: usize) -> Self {
        Self::of_pair(&reference.pearson(), degree)
    }

    /// The polynomials of the density that `pair` describes.
    pub fn of_pair(pair: &Pearson<f64>, degree: usize) -> Self {
        Self::of_monic((0..degree + 2).map(|n| pair.recurrence(n)))
    }

    /// From `(αₙ, βₙ)` for `n` up to `degree + 1`.
    pub(crate) fn of_monic(recurrence: impl Iterator<Item = (f64, f64)>) -> Self {
        let recurrence: Vec<_> = recurrence.map(|(alpha, beta)| (alpha, beta.sqrt())).collect();
        let step = |n: usize| {
            let ((alpha, below), (_, above)) = (recurrence[n], recurrence[n + 1]);
            let back = if n == 0 { 0.0 } else { below / above };
            Step { slope: above.recip(), offset: -alpha / above, back }
        };
        Self { steps: (0..recurrence.len() - 1).map(step).collect(), recurrence }
    }

    /// The highest degree.
    pub fn degree(&self) -> usize {
        self.steps.len() - 1
    }

    /// `(αₙ, √βₙ)` in `√βₙ₊₁ Pₙ₊₁ = (x − αₙ) Pₙ − √βₙ Pₙ₋₁`, for `n` up to `degree + 1`.
    pub fn recurrence(&self) -> &[(f64, f64)] {
        &self.recurrence
    }

    /// Every polynomial's value at one point.
    pub fn values(&self, x: f64) -> Vec<f64> {
        let mut block = Block::default();
        self.tabulate(&[x], &mut block);
        (0..block.columns()).map(|n| block.column(n)[0]).collect()
    }

    /// Writes `Pₙ` at the points as column `n` of `out`.
    pub fn tabulate(&self, points: &[f64], out: &mut Block) {
        out.reshape(points.len(), self.degree() + 1);
        lanes::vectorized(
            #[inline(always)]
            || {
                let done = if has_wide_vectors() {
                    tabulate_tiles::<WIDE_TILE>(&self.steps, 0, points, out)
                } else {
                    tabulate_tiles::<NARROW_TILE>(&self.steps, 0, points, out)
                };
                let done = tabulate_tiles::<8>(&self.steps, done, points, out);
                tabulate_tiles::<1>(&self.steps, done, points, out);
            },
        );
    }

    /// Writes `Pₙ′` as column `n` of `out`, given the `values` from [`tabulate`](Self::tabulate).
    pub fn tabulate_derivatives(&self, points: &[f64], values: &Block, out: &mut Block) {
        out.fill(points.len(), self.degree() + 1, 0.0);
        for (n, &step) in self.steps[..self.degree()].iter().enumerate() {
            let (next, [last, before]) = out.column_from(n + 1, [n, n.saturating_sub(1)]);
            lanes::combine(next, values.column(n), before, |_, value, before| {
                value.mul_add(step.slope, -step.back * before)
            });
            lanes::combine(next, points, last, |sum, x, last| step.factor(x).mul_add(last, sum));
        }
    }

    /// `Σ coefficients[n] Pₙ(x)`. Coefficients past the basis's degree are not used.
    pub fn series(&self, coefficients: &[f64], x: f64) -> f64 {
        let mut sum = [0.0];
        self.series_at(coefficients, &[x], &mut sum);
        sum[0]
    }

    /// Writes one [`series`](Self::series) at many points.
    pub fn series_at(&self, coefficients: &[f64], points: &[f64], out: &mut [f64]) {
        self.clenshaw(coefficients.len(), points, out, |n, _, _| {
            let coefficient = coefficients[n];
            move |_| coefficient
        });
    }

    /// Writes a different series at each point: row `i` of `coefficients` belongs to point `i`.
    pub fn series_by_row(&self, coefficients: &Block, points: &[f64], out: &mut [f64]) {
        self.clenshaw(coefficients.columns(), points, out, |n, first, width| {
            let tile = &coefficients.column(n)[first..][..width];
            move |lane| tile[lane]
        });
    }

    /// `coefficient(n, first, width)` gives the coefficient of `Pₙ` by lane, for a tile of rows.
    #[inline(always)]
    fn clenshaw<C: Fn(usize) -> f64>(
        &self,
        terms: usize,
        points: &[f64],
        out: &mut [f64],
        coefficient: impl Fn(usize, usize, usize) -> C,
    ) {
        let steps = &self.steps[..terms.min(self.steps.len())];
        let rows = points.len().min(out.len());
        let (points, out) = (&points[..rows], &mut out[..rows]);
        lanes::vectorized(
            #[inline(always)]
            || {
                let done = if has_wide_vectors() {
                    clenshaw_tiles::<WIDE_TILE, C>(steps, 0, points, out, &coefficient)
                } else {
                    clenshaw_tiles::<NARROW_TILE, C>(steps, 0, points, out, &coefficient)
                };
                let done = clenshaw_tiles::<8, C>(steps, done, points, out, &coefficient);
                clenshaw_tiles::<1, C>(steps, done, points, out, &coefficient);
            },
        );
    }
}

#[inline(always)]
fn has_wide_vectors() -> bool {
    struct LaneCount;

    impl WithSimd for LaneCount {
        type Output = usize;

        fn with_simd<S: Simd>(self, _: S) -> usize {
            S::F64_LANES
        }
    }

    Arch::new().dispatch(LaneCount) >= 8
}

/// Tabulates as many whole tiles as fit from row `first` on, and returns the first row left.
#[inline(always)]
fn tabulate_tiles<const WIDTH: usize>(
    steps: &[Step],
    mut first: usize,
    points: &[f64],
    out: &mut Block,
) -> usize {
    for &tile in points[first..].as_chunks::<WIDTH>().0 {
        let (mut before, mut last) = ([0.0; WIDTH], [1.0; WIDTH]);
        for (column, &step) in out.columns_mut().zip(steps) {
            column[first..][..WIDTH].copy_from_slice(&last);
            for lane in 0..WIDTH {
                let next = step.factor(tile[lane]).mul_add(last[lane], -step.back * before[lane]);
                (before[lane], last[lane]) = (last[lane], next);
            }
        }
        first += WIDTH;
    }
    first
}

/// Sums as many whole tiles as fit from row `first` on, and returns the first row left.
#[inline(always)]
fn clenshaw_tiles<const WIDTH: usize, C: Fn(usize) -> f64>(
    steps: &[Step],
    mut first: usize,
    points: &[f64],
    out: &mut [f64],
    coefficient: &impl Fn(usize, usize, usize) -> C,
) -> usize {
    for tile in points[first..].as_chunks::<WIDTH>().0 {
        let (mut sum, mut later, mut back) = ([0.0; WIDTH], [0.0_f64; WIDTH], 0.0_f64);
        for (n, &step) in steps.iter().enumerate().rev() {
            let coefficient = coefficient(n, first, WIDTH);
            for lane in 0..WIDTH {
                let carried = later[lane].mul_add(-back, coefficient(lane));
                later[lane] = sum[lane];
                sum[lane] = step.factor(tile[lane]).mul_add(sum[lane], carried);
            }
            back = step.back;
        }
        out[first..][..WIDTH].copy_from_slice(&sum);
        first += WIDTH;
    }
    first
}

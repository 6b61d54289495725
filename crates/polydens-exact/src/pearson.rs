//! The formulas that follow from a Pearson pair, written once for rationals and floats.

use std::ops::{Div, Neg, Sub};

use num_traits::{FromPrimitive, One, Zero};

/// The numbers that the formulas run in: floats of any width, or exact rationals.
pub trait Field:
    Clone + Zero + One + Neg<Output = Self> + Sub<Output = Self> + Div<Output = Self> + FromPrimitive
{
}

impl<T> Field for T where
    T: Clone + Zero + One + Neg<Output = T> + Sub<Output = T> + Div<Output = T> + FromPrimitive
{
}

#[inline(always)]
pub(crate) fn whole<T: Field>(n: i64) -> T {
    T::from_i64(n).expect("a field holds every small integer")
}

/// A density `w` given by `(σw)′ = τw`, with `σ` quadratic and `τ` linear.
///
/// These are the bare formulas. They check nothing, so with invalid parameters they may divide by
/// zero, which gives NaN in floats and panics in rationals. `Measure` is the checked form.
#[derive(Clone, Debug, PartialEq)]
pub struct Pearson<T> {
    /// The coefficients of `σ`, constant first.
    pub sigma: [T; 3],
    /// The coefficients of `τ`, constant first.
    pub tau: [T; 2],
}

impl<T> Pearson<T> {
    /// The pair with `convert` applied to each coefficient.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pearson<U> {
        Pearson { sigma: self.sigma.map(&mut convert), tau: self.tau.map(convert) }
    }
}

// The evaluations are inlined so that they take the instruction set of a vectorised caller.
impl<T: Field> Pearson<T> {
    /// The beta(`p`, `q`) density on (`low`, `high`).
    pub fn beta(p: T, q: T, low: T, high: T) -> Self {
        Self {
            sigma: [-(low.clone() * high.clone()), low.clone() + high.clone(), -T::one()],
            tau: [p.clone() * high + q.clone() * low, -(p + q)],
        }
    }

    /// The gamma density that starts at `origin`.
    pub fn gamma(shape: T, scale: T, origin: T) -> Self {
        Self {
            sigma: [-origin.clone(), T::one(), T::zero()],
            tau: [shape + origin / scale.clone(), -(T::one() / scale)],
        }
    }

    /// The normal density.
    pub fn normal(mean: T, variance: T) -> Self {
        Self { sigma: [variance, T::zero(), T::zero()], tau: [mean, -T::one()] }
    }

    /// `σ(x)`.
    #[inline(always)]
    pub fn sigma_at(&self, x: T) -> T {
        let [constant, linear, quadratic] = self.sigma.clone();
        (quadratic * x.clone() + linear) * x + constant
    }

    /// `σ′(x)`.
    #[inline(always)]
    pub fn sigma_slope_at(&self, x: T) -> T {
        let [_, linear, quadratic] = self.sigma.clone();
        (quadratic.clone() + quadratic) * x + linear
    }

    /// `τ(x)`.
    #[inline(always)]
    pub fn tau_at(&self, x: T) -> T {
        let [constant, linear] = self.tau.clone();
        linear * x + constant
    }

    /// `λₙ` in `σPₙ″ + τPₙ′ = λₙPₙ`.
    pub fn eigenvalue(&self, n: usize) -> T {
        whole::<T>(n as i64) * self.slope(n as i64 - 1)
    }

    /// `(αₙ, βₙ)` in `√βₙ₊₁ Pₙ₊₁ = (x − αₙ) Pₙ − √βₙ Pₙ₋₁`, with `β₀ = 1`.
    #[inline(always)]
    pub fn recurrence(&self, n: usize) -> (T, T) {
        let n = n as i64;
        let centre = self.centre(n);
        let alpha = whole::<T>(n + 1) * self.centre(n + 1) - whole::<T>(n) * centre.clone();
        let beta = match n {
            0 => T::one(),
            // Cancelled by hand: the general form is 0/0 for Chebyshev's first kind.
            1 => -self.sigma_at(centre) / self.slope(1),
            _ => {
                -(whole::<T>(n) * self.slope(n - 2) * self.sigma_at(centre))
                    / (self.slope(2 * n - 3) * self.slope(2 * n - 1))
            }
        };
        (alpha, beta)
    }

    /// `[a, b, c]` in `σpₙ′ = (a + bx) pₙ + c pₙ₋₁`, for the monic polynomials and `n ≥ 1`.
    pub fn derivative_relation(&self, n: usize) -> [T; 3] {
        let (beta, n) = (self.recurrence(n).1, n as i64);
        let [_, linear, quadratic] = self.sigma.clone().map(|c| c * whole(n));
        [linear + quadratic.clone() * self.centre(n), quadratic, -self.slope(2 * n - 1) * beta]
    }

    /// `τ′ + kσ″/2`.
    #[inline(always)]
    fn slope(&self, k: i64) -> T {
        self.tau[1].clone() + whole::<T>(k) * self.sigma[2].clone()
    }

    /// The mean of the zeros of `Pₙ`.
    #[inline(always)]
    fn centre(&self, n: i64) -> T {
        if n == 0 {
            return T::zero();
        }
        -(whole::<T>(n - 1) * self.sigma[1].clone() + self.tau[0].clone()) / self.slope(2 * n - 2)
    }
}

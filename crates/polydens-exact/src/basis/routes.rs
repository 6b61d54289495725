//! Three ways to the same polynomials, each giving some multiple with integer coefficients.
//!
//! They share no formula, so that their agreement is evidence.

use std::mem;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::arithmetic::fraction::{gcd, over_one_denominator, product, ratio, whole};
use crate::arithmetic::{IntegerPolynomial, Quotients};
use crate::measure::IntegerPair;
use crate::{MAX_DEGREE, Rational, Recurrence};

/// A way to compute the coefficients. All give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Rodrigues' formula, `(σⁿw)⁽ⁿ⁾ / w`. By far the slowest.
    Rodrigues,
    /// The differential equation, solved from the leading coefficient down. The fastest.
    Coefficients,
    /// The three-term recurrence, which alone serves a distribution given by its moments.
    ThreeTerm,
}

impl Route {
    /// Every route.
    pub const ALL: [Self; 3] = [Self::Rodrigues, Self::Coefficients, Self::ThreeTerm];
}

/// `(σⁿw)⁽ⁿ⁾ / w`, one derivative at a time: the `k`th is `σⁿ⁻ᵏ w rₖ`.
pub(super) fn rodrigues(pair: &IntegerPair, n: usize) -> IntegerPolynomial {
    let (sigma, tau) = pair.polynomials();
    let sigma_slope = sigma.derivative();
    (0..n).rev().fold(IntegerPolynomial::one(), |r, remaining| {
        let factor = tau.clone() + &sigma_slope * &BigInt::from(remaining);
        &sigma * &r.derivative() + &factor * &r
    })
}

/// Every degree that the recurrence reaches, each with coprime coefficients.
pub(crate) fn three_term(recurrence: &Recurrence) -> impl Iterator<Item = IntegerPolynomial> {
    let (mut earlier, mut current) = (IntegerPolynomial::default(), IntegerPolynomial::one());
    let later = recurrence.alphas.iter().zip(&recurrence.betas).map(move |(alpha, beta)| {
        let carried = match earlier.coefficients().last() {
            Some(leading) => product(beta, &ratio(&current.leading(), leading)),
            None => Rational::zero(),
        };
        let (factors, _) = over_one_denominator([&-alpha, &whole(1), &-carried]);
        let next = &IntegerPolynomial::new(&factors[..2]) * &current + &earlier * &factors[2];
        earlier = mem::replace(&mut current, next.split_content().1);
        current.clone()
    });
    [IntegerPolynomial::one()].into_iter().chain(later)
}

/// The solution of `σp″ + τp′ = λₙp`, down from a `leading` coefficient that keeps it whole.
pub(super) fn coefficients(pair: &IntegerPair, n: usize, leading: BigInt) -> IntegerPolynomial {
    // Then numbers of 32 bits keep every multiplier within 60.
    const { assert!(MAX_DEGREE < 1 << 13) };
    match pair.narrowed::<i32>() {
        Some(small) => {
            let mut quotients = Quotients::default();
            descend(&small.map(i64::from), n, leading, |terms, divisor| {
                quotients.of(terms, divisor)
            })
        }
        None => descend(pair, n, leading, |[(a, f), (b, g)], divisor| (a * f + b * g) / divisor),
    }
}

/// Each coefficient is a small multiple of the two above it, so none costs a long multiplication.
fn descend<T: Clone + Integer + From<u32>>(
    pair: &IntegerPair<T>,
    n: usize,
    leading: BigInt,
    mut quotient: impl FnMut([(&BigInt, T); 2], T) -> BigInt,
) -> IntegerPolynomial {
    let IntegerPair { sigma: [s0, s1, s2], tau: [t0, t1] } = pair;
    let small = |k: usize| T::from(k as u32);
    let mut a = vec![BigInt::zero(); n + 2];
    a[n] = leading;
    // Symmetry leaves every other coefficient zero.
    let stride = if s1.is_zero() && t0.is_zero() { 2 } else { 1 };
    for i in (0..=n).rev().step_by(stride).skip(1) {
        let first = (small(i) * s1.clone() + t0.clone()) * small(i + 1);
        let second = s0.clone() * small((i + 1) * (i + 2));
        let divisor = (small(n + i - 1) * s2.clone() + t1.clone()) * small(n - i);
        a[i] = quotient([(&a[i + 1], first), (&a[i + 2], second)], divisor);
    }
    IntegerPolynomial::new(a)
}

/// For each degree, a short leading coefficient that makes all the others integers.
///
/// Rodrigues' does, but for a beta density it can be shortened. His polynomial over `n!` is then
/// an integer combination of binomial coefficients of the two shapes, whose denominators have only
/// the primes of the shapes' own. So the rest of `n!` divides out.
pub(super) fn leading_coefficients(pair: &IntegerPair) -> impl Iterator<Item = BigInt> {
    let kept_primes = pair.beta_shapes().map(|[p, q]| p.denom() * q.denom());
    let removable = move |n: usize| {
        let Some(primes) = &kept_primes else { return BigInt::one() };
        let mut rest = BigInt::from(n);
        loop {
            match gcd(&rest, primes) {
                common if common.is_one() => return rest,
                common => rest /= common,
            }
        }
    };
    let slope = |k: usize| -pair.highest_term(k);
    (0..).scan(BigInt::one(), move |leading, n: usize| {
        match n {
            0 => {}
            1 => *leading = slope(0),
            _ => {
                *leading *= slope(2 * n - 3) * slope(2 * n - 2);
                *leading /= slope(n - 2) * removable(n);
            }
        }
        Some(leading.clone())
    })
}

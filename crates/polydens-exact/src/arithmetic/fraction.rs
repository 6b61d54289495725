//! Arithmetic on long fractions, where reducing to lowest terms is most of the cost.
//!
//! `num-bigint` finds a common divisor one bit at a time. Lehmer's method takes thirty at a step,
//! and starts with a division when one operand is small, so hot paths reduce through this module.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::Rational;

/// The greatest common divisor, never negative.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (a, b) = if a.magnitude() < b.magnitude() { (b, a) } else { (a, b) };
    if b.is_zero() {
        return a.abs();
    }
    let (mut large, mut small) = (b.abs(), (a % b).abs());
    while !small.is_zero() {
        if let (Some(large), Some(small)) = (large.to_u64(), small.to_u64()) {
            return large.gcd(&small).into();
        }
        (large, small) = match euclid_on_leading_bits(large.magnitude(), small.magnitude()) {
            Some([p, q, r, s]) => (&large * p + &small * q, large * r + small * s),
            None => {
                let remainder = large % &small;
                (small, remainder)
            }
        };
    }
    large
}

/// The matrix of as many of Euclid's steps as the leading 62 bits determine, if any.
fn euclid_on_leading_bits(large: &BigUint, small: &BigUint) -> Option<[i64; 4]> {
    let shift = large.bits().saturating_sub(62);
    let (mut x, mut y) = ((large >> shift).to_i64()?, (small >> shift).to_i64()?);
    let [mut p, mut q, mut r, mut s] = [1, 0, 0, 1];
    while y + r != 0 && y + s != 0 {
        let quotient = (x + p) / (y + r);
        if quotient != (x + q) / (y + s) {
            break;
        }
        [p, q, r, s] = [r, s, p - quotient * r, q - quotient * s];
        (x, y) = (y, x - quotient * y);
    }
    (q != 0).then_some([p, q, r, s])
}

/// `numerator / denominator` in lowest terms. The denominator must not be zero.
pub(crate) fn ratio(numerator: &BigInt, denominator: &BigInt) -> Rational {
    let divisor = gcd(numerator, denominator) * denominator.signum();
    Rational::new_raw(numerator / &divisor, denominator / &divisor)
}

/// `a · b`, in time linear in the larger when the other is small.
pub(crate) fn product(a: &Rational, b: &Rational) -> Rational {
    let (left, right) = (ratio(a.numer(), b.denom()), ratio(b.numer(), a.denom()));
    Rational::new_raw(left.numer() * right.numer(), left.denom() * right.denom())
}

/// `a + b`.
pub(crate) fn sum(a: &Rational, b: &Rational) -> Rational {
    // Only what the denominators share can cancel afterwards.
    let shared = gcd(a.denom(), b.denom());
    let (a_own, b_own) = (a.denom() / &shared, b.denom() / &shared);
    let numerator = a.numer() * &b_own + b.numer() * &a_own;
    let (numerator, shared) = ratio(&numerator, &shared).into_raw();
    Rational::new_raw(numerator, shared * a_own * b_own)
}

/// `a − b`.
pub(crate) fn difference(a: &Rational, b: &Rational) -> Rational {
    sum(a, &-b)
}

/// The values as integers over their least common denominator.
pub(crate) fn over_one_denominator<'a>(
    values: impl IntoIterator<Item = &'a Rational, IntoIter: Clone>,
) -> (Vec<BigInt>, BigInt) {
    let values = values.into_iter();
    let denominator = values.clone().fold(BigInt::one(), |multiple, value| {
        value.denom() / gcd(&multiple, value.denom()) * multiple
    });
    (values.map(|value| &denominator / value.denom() * value.numer()).collect(), denominator)
}

/// An integer as a rational.
pub(crate) fn whole(n: impl Into<BigInt>) -> Rational {
    Rational::from_integer(n.into())
}

/// The square root, if it is rational.
pub(crate) fn rational_sqrt(square: &Rational) -> Option<Rational> {
    let root = |n: &BigInt| (!n.is_negative()).then(|| n.sqrt()).filter(|root| root * root == *n);
    Some(Rational::new_raw(root(square.numer())?, root(square.denom())?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn integer() -> impl Strategy<Value = BigInt> {
        let bytes = prop_oneof![0..3usize, 0..80usize]
            .prop_flat_map(|length| prop::collection::vec(any::<u8>(), length));
        bytes.prop_map(|bytes| BigInt::from_signed_bytes_le(&bytes))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::with_cases(1_000)
        })]

        #[test]
        fn lehmer_agrees_with_the_binary_method([a, b, shared] in [integer(), integer(), integer()]) {
            let (a, b) = (a * &shared, b * shared);
            prop_assert_eq!(gcd(&a, &b), a.gcd(&b));
        }

        #[test]
        fn results_are_in_lowest_terms([a, b, c, d] in [integer(), integer(), integer(), integer()]) {
            let (b, d) = (b * 2 + 1, d * 2 + 1);
            let (x, y) = (Rational::new(a, &b * 6), Rational::new(c, b * d * 4));
            prop_assert_eq!(sum(&x, &y).into_raw(), (&x + &y).into_raw());
            prop_assert_eq!(difference(&x, &x).into_raw(), Rational::zero().into_raw());
            prop_assert_eq!(product(&x, &y).into_raw(), (x * y).into_raw());
        }
    }
}

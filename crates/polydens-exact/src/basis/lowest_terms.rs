//! The leading coefficient that leaves a polynomial's integers coprime, found without a long gcd.
//!
//! Shifting `x` by an integer changes neither the leading coefficient nor the common factor. About
//! a root of `σ`, each coefficient is the one above times a ratio of small numbers, so every
//! prime's power in every coefficient follows by counting.

use num_bigint::BigInt;
use num_integer::Roots;
use num_traits::One;

use crate::measure::IntegerPair;

/// Beyond this the sieve would cost more than it saves.
const GREATEST_FACTOR: i64 = 1 << 16;

pub(super) struct LowestTerms {
    /// `σ′` and `τ` at the root.
    at_root: [i64; 2],
    /// `σ″/2` and `τ′`.
    highest: [i64; 2],
    /// For each number, the position of one of its factors among the primes, and its cofactor.
    sieve: Vec<(u16, u16)>,
    primes: Vec<u64>,
}

impl LowestTerms {
    /// `None` unless `σ` has an integer root and the numbers stay small up to `degree`.
    pub fn new(pair: &IntegerPair, degree: usize) -> Option<Self> {
        let pair = pair.narrowed::<i16>()?.map(i64::from);
        let [s0, s1, s2] = pair.sigma;
        let width = (s1 * s1 - 4 * s0 * s2).sqrt();
        let candidates = [(-s0).checked_div(s1), (width - s1).checked_div(2 * s2)];
        let root = candidates.into_iter().flatten().find(|&x| pair.sigma_at(x) == 0)?;
        let (at_root, highest) =
            ([pair.sigma_slope_at(root), pair.tau_at(root)], [s2, pair.tau[1]]);
        let reach = |[slope, start]: [i64; 2], k: usize| slope.abs() * k as i64 + start.abs();
        let greatest = reach(at_root, degree).max(reach(highest, 2 * degree));
        (greatest < GREATEST_FACTOR).then(|| {
            let (sieve, primes) = sieve(greatest as usize);
            Self { at_root, highest, sieve, primes }
        })
    }

    /// For a degree `n` up to that given to [`new`](Self::new).
    pub fn leading(&self, n: usize) -> BigInt {
        let line =
            |[slope, start]: [i64; 2], k: usize| (slope * k as i64 + start).unsigned_abs() as usize;
        // Each prime's power in the current coefficient over the leading one, and its least so far.
        let mut powers = vec![(0_i32, 0_i32); self.primes.len()];
        for i in (0..n).rev() {
            for factor in [i + 1, line(self.at_root, i)] {
                self.for_each_prime(factor, |prime| powers[prime].0 += 1);
            }
            for divisor in [n - i, line(self.highest, n + i - 1)] {
                self.for_each_prime(divisor, |prime| {
                    let (power, least) = &mut powers[prime];
                    *power -= 1;
                    *least = (*least).min(*power);
                });
            }
        }
        let (mut leading, mut word) = (BigInt::one(), 1_u64);
        for (&prime, &(_, least)) in self.primes.iter().zip(&powers) {
            for _ in least..0 {
                word = word.checked_mul(prime).unwrap_or_else(|| {
                    leading *= word;
                    prime
                });
            }
        }
        leading * word
    }

    fn for_each_prime(&self, mut number: usize, mut visit: impl FnMut(usize)) {
        while number > 1 {
            let (prime, cofactor) = self.sieve[number];
            visit(prime.into());
            number = cofactor.into();
        }
    }
}

fn sieve(greatest: usize) -> (Vec<(u16, u16)>, Vec<u64>) {
    let (mut sieve, mut primes) = (vec![(0, 0); greatest + 1], Vec::new());
    for number in 2..=greatest {
        if sieve[number].1 == 0 {
            for cofactor in 1..=greatest / number {
                sieve[number * cofactor] = (primes.len() as u16, cofactor as u16);
            }
            primes.push(number as u64);
        }
    }
    (sieve, primes)
}

#[cfg(test)]
mod tests {
    use num_traits::One;

    use crate::{Measure, Normalisation};

    #[test]
    fn families_with_short_parameters_come_in_lowest_terms() {
        for family in
            ["legendre", "chebyshev-t", "jacobi:1/2,7/3", "jacobi:-3/5,40", "laguerre:2/7"]
        {
            let measure = Measure::family(family.parse().unwrap()).unwrap();
            for polynomial in measure.basis(Normalisation::Textbook, 150).unwrap().polynomials() {
                assert!(polynomial.integers.split_content().0.is_one(), "{family}");
            }
        }
    }
}

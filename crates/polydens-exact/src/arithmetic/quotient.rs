//! `(fa + gb) / d` for long `a` and `b`, where the division is known to be exact.
//!
//! An exact quotient can be found from its lowest word up, by multiplying with the divisor's
//! inverse modulo 2⁶⁴. So the products, the sum and the division share one pass and one carry.

use num_bigint::{BigInt, Sign};
use num_traits::Signed;

/// Room to work in, so that a quotient takes one allocation.
#[derive(Default)]
pub(crate) struct Quotients {
    words: Vec<u64>,
    digits: Vec<[u32; 2]>,
}

impl Quotients {
    /// The factors and the divisor, which is not zero, are below 2⁶⁰ in size.
    pub fn of(&mut self, terms: [(&BigInt, i64); 2], divisor: i64) -> BigInt {
        let shift = divisor.trailing_zeros();
        let odd = divisor.unsigned_abs() >> shift;
        // Each of Newton's steps doubles the five bits that are right at the start.
        let refine = |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x)));
        let inverse = (0..4).fold(odd.wrapping_mul(3) ^ 2, refine);

        let [(mut a, f), (mut b, g)] = terms.map(|(long, factor)| {
            let factor = if long.is_negative() == (divisor < 0) { factor } else { -factor };
            (long.iter_u64_digits(), i128::from(factor))
        });
        let mut carry = 0_i128;
        self.words.clear();
        self.words.extend((0..a.len().max(b.len()) + 1).map(|_| {
            let [a, b] = [a.next(), b.next()].map(|word| i128::from(word.unwrap_or(0)));
            let sum = carry + (f * a + g * b);
            let word = (sum as u64).wrapping_mul(inverse);
            carry = (sum >> 64) - ((i128::from(word) * i128::from(odd)) >> 64);
            word
        }));

        // The words are in two's complement, and still hold the divisor's power of two.
        let is_negative = self.words.last().is_some_and(|&top| top >> 63 == 1);
        if is_negative {
            let mut carry = true;
            for word in &mut self.words {
                (*word, carry) = (!*word).overflowing_add(carry.into());
            }
        }
        self.words.push(0);
        self.digits.clear();
        self.digits.extend(self.words.windows(2).map(|pair| {
            let word = pair[0] >> shift | pair[1] << 1 << (63 - shift);
            [word as u32, (word >> 32) as u32]
        }));
        let sign = if is_negative { Sign::Minus } else { Sign::Plus };
        BigInt::from_slice(sign, self.digits.as_flattened())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_agree_with_long_division() {
        let power = |base: u8, exponent| BigInt::from(base).pow(exponent);
        let longs = [0.into(), 1.into(), power(2, 64), power(2, 192) - 1, power(3, 200)];
        let longs: Vec<BigInt> = longs.into_iter().flat_map(|long| [-&long, long]).collect();
        let shorts = [1, -1, 12, -35, 1 << 59, (1 << 60) - 1, 1 - (1 << 60)];
        let mut quotients = Quotients::default();
        for (a, b) in longs.iter().flat_map(|a| longs.iter().map(move |b| (a, b))) {
            for (f, d) in shorts.into_iter().flat_map(|f| shorts.map(|d| (f, d))) {
                for g in [0, f, -7] {
                    let found = quotients.of([(&(a * d), f), (&(b * d), g)], d);
                    assert_eq!(found, a * f + b * g, "({a}·{f} + {b}·{g})·{d}");
                }
            }
        }
    }
}

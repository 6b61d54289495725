//! Fractions of machine integers, reduced only once, at the end of a formula.

use std::ops::{Add, Div, Mul, Neg, Sub};

use num_integer::Integer;
use num_traits::{FromPrimitive, One, Zero};

use crate::Rational;

/// A numerator and a denominator. The caller shows that its formula keeps both within 127 bits.
#[derive(Clone, Copy)]
pub(crate) struct Short(pub i128, pub i128);

impl Short {
    pub fn reduced(self) -> Rational {
        let Self(numerator, denominator) = self;
        let (a, b) = (numerator.unsigned_abs(), denominator.unsigned_abs());
        let shared = match (u64::try_from(a), u64::try_from(b)) {
            (Ok(a), Ok(b)) => a.gcd(&b).into(),
            _ => a.gcd(&b),
        };
        let divisor = shared as i128 * denominator.signum();
        Rational::new_raw((numerator / divisor).into(), (denominator / divisor).into())
    }
}

impl Add for Short {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 * other.1 + other.0 * self.1, self.1 * other.1)
    }
}

impl Neg for Short {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, self.1)
    }
}

impl Sub for Short {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Short {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1)
    }
}

impl Div for Short {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self(self.0 * other.1, self.1 * other.0)
    }
}

impl Zero for Short {
    fn zero() -> Self {
        Self(0, 1)
    }

    fn is_zero(&self) -> bool {
        self.0 == 0
    }
}

impl One for Short {
    fn one() -> Self {
        Self(1, 1)
    }
}

impl FromPrimitive for Short {
    fn from_i64(n: i64) -> Option<Self> {
        Some(Self(n.into(), 1))
    }

    fn from_u64(n: u64) -> Option<Self> {
        Some(Self(n.into(), 1))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Family, MAX_DEGREE, Measure, Pearson, Rational};

    #[test]
    fn the_longest_short_numbers_give_what_big_ones_give() {
        let pair = Pearson { sigma: [32_767, -32_749, -32_719], tau: [-32_717, -32_713] };
        let pair = pair.map(|c| Rational::from_integer(c.into()));
        let recurrence = Measure::from_pair(pair.clone()).unwrap().recurrence(MAX_DEGREE).unwrap();
        let family: Family = "jacobi:32767/32749,32719/32717".parse().unwrap();
        let ratios = family.leading_ratios(MAX_DEGREE).unwrap();
        for n in [0, 1, 2, MAX_DEGREE - 1] {
            let (alpha, beta) = pair.recurrence(n);
            let found = [&recurrence.alphas[n], &recurrence.betas[n], &ratios[n]];
            let expected = [alpha, beta, family.leading_ratio(n)];
            assert_eq!(found.map(|r| r.clone().into_raw()), expected.map(Rational::into_raw));
        }
    }
}

//! How far a list of decimals can be trusted.

use std::ops::RangeInclusive;

use num_traits::{Signed, Zero};

use crate::Rational;
use crate::arithmetic::fraction::whole;
use crate::arithmetic::text::{Digits, Typed, power_of_ten};

/// Nobody rounds moments this coarsely: 0.375 means 3/8.
const MOST_DIGITS_OF_AN_EXACT_LIST: i32 = 3;
/// What the usual ways of printing an `f64` in full give.
const DIGITS_OF_A_PRINTED_FLOAT: RangeInclusive<i32> = 16..=19;

/// The finest that any decimal of a list was written.
pub(super) struct Precision(Option<Digits>);

impl Precision {
    pub fn of(decimals: impl Iterator<Item = Digits>) -> Self {
        let finest = decimals.reduce(|a, b| Digits {
            significant: a.significant.max(b.significant),
            places: a.places.max(b.places),
        });
        Self(finest.filter(|finest| finest.significant > MOST_DIGITS_OF_AN_EXACT_LIST))
    }

    /// A bound that holds whether the list was rounded to significant digits or to places.
    pub fn uncertainty(&self, typed: &Typed) -> Rational {
        let (Some(finest), Some(own)) = (self.0, typed.digits) else {
            return Rational::zero();
        };
        let mut places = finest.places;
        if !typed.value.is_zero() {
            places = places.min(own.places + finest.significant - own.significant);
        }
        let half_unit = power_of_ten(-places) / whole(2);
        if !DIGITS_OF_A_PRINTED_FLOAT.contains(&finest.significant) {
            return half_unit;
        }
        half_unit.max(typed.value.abs() / whole(1u64 << (f64::MANTISSA_DIGITS - 1)))
    }
}

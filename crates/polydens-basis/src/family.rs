//! The classical families by name, and their place on an interval.

use num_traits::{One, Zero};
use polydens_exact::FamilyOf;

use crate::Error;
use crate::wide::Wide;

/// A classical family, with the parameters of the textbooks.
///
/// The exponents `α` and `β` may be from −0.999 to 999, and Gegenbauer's `λ` from −0.499 to 999.
pub type Family = FamilyOf<f64>;

/// A checked family, and the map `x = shift + scale·u` from its standard interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub family: FamilyOf<Wide>,
    pub shift: Wide,
    pub scale: Wide,
}

impl Placed {
    pub fn new(family: Family, [low, high]: [f64; 2]) -> Result<Self, Error> {
        check(family)?;
        Error::unless_finite("lower end", low)?;
        Error::unless_scale("interval's length", high - low)?;
        let [standard_low, standard_high] = family.standard_interval();
        let scale = Wide::sum(high, -low) / Wide::new(standard_high - standard_low);
        let shift = Wide::new(low) - scale * Wide::new(standard_low);
        Ok(Self { family: family.map(|&parameter| Wide::new(parameter)), shift, scale })
    }

    /// The `u` of `x`.
    #[inline(always)]
    pub fn standardise(&self, x: f64) -> Wide {
        if self.shift.is_zero() && self.scale.is_one() {
            return Wide::new(x);
        }
        (Wide::new(x) - self.shift) / self.scale
    }

    /// The `u` of `x` brought within `(low, high)`, and whether it was there already.
    #[inline(always)]
    pub fn standardise_within(&self, x: f64, (low, high): (f64, f64)) -> (Wide, bool) {
        let u = self.standardise(x);
        // Wide arithmetic turns an overflow into NaN.
        let u =
            if u.high.is_nan() { Wide::new((x - self.shift.high) / self.scale.high) } else { u };
        if (u.high, u.low) < (low, 0.0) {
            (Wide::new(low), false)
        } else if (u.high, u.low) > (high, 0.0) {
            (Wide::new(high), false)
        } else {
            (u, true)
        }
    }
}

fn check(family: Family) -> Result<(), Error> {
    let exponent = |name, value| {
        Error::unless((-0.999..=999.0).contains(&value), name, value, "between -0.999 and 999")
    };
    match family {
        Family::Gegenbauer(lambda) => {
            let holds = (-0.499..=999.0).contains(&lambda);
            Error::unless(holds, "Gegenbauer λ", lambda, "between -0.499 and 999")
        }
        Family::Jacobi(a, b) => exponent("Jacobi α", a).and(exponent("Jacobi β", b)),
        Family::Laguerre(a) => exponent("Laguerre α", a),
        _ => Ok(()),
    }
}

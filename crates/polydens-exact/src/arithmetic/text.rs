//! Numbers as people type them.

use num_bigint::BigInt;
use num_traits::Zero;

use super::fraction::{ratio, whole};
use crate::{NumberError, Rational};

const MAX_LENGTH: usize = 20_000;
const MAX_EXPONENT: u32 = 5_000;

/// A number with the form it was typed in.
pub(crate) struct Typed {
    pub value: Rational,
    /// `None` for an integer or a fraction.
    pub digits: Option<Digits>,
}

/// How finely a decimal was written.
#[derive(Clone, Copy)]
pub(crate) struct Digits {
    /// Digits from the first that is not zero to the last.
    pub significant: i32,
    /// The last digit stands for `10^-places`.
    pub places: i32,
}

/// Reads an integer, a fraction such as `3/8` or a decimal such as `1.5e-3`, exactly.
///
/// ```
/// use polydens_exact::parse_rational;
///
/// assert_eq!(parse_rational("3.75e-1")?, parse_rational("3/8")?);
/// assert!(parse_rational("1/0").is_err());
/// # Ok::<(), polydens_exact::Error>(())
/// ```
///
/// # Errors
///
/// If the text has another form, a zero denominator, an exponent beyond ±5,000 or more than
/// 20,000 characters.
pub fn parse_rational(text: &str) -> Result<Rational, NumberError> {
    parse(text).map(|typed| typed.value)
}

pub(crate) fn parse(text: &str) -> Result<Typed, NumberError> {
    let text = text.trim();
    if text.len() > MAX_LENGTH {
        return Err(NumberError::TooLong { length: text.len(), limit: MAX_LENGTH });
    }
    let malformed = || NumberError::Malformed(text.to_owned());
    if let Some((numerator, denominator)) = text.split_once('/') {
        let numerator = integer(numerator.trim()).ok_or_else(malformed)?;
        let denominator = integer(denominator.trim()).ok_or_else(malformed)?;
        if denominator.is_zero() {
            return Err(NumberError::ZeroDenominator(text.to_owned()));
        }
        return Ok(Typed { value: ratio(&numerator, &denominator), digits: None });
    }
    if let Some(value) = integer(text) {
        return Ok(Typed { value: whole(value), digits: None });
    }

    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{units}{fraction}");
    let mantissa =
        integer(&digits).filter(|_| !fraction.starts_with(['+', '-'])).ok_or_else(malformed)?;
    let exponent = i32::try_from(integer(exponent).ok_or_else(malformed)?)
        .ok()
        .filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)
        .ok_or_else(|| NumberError::Exponent { text: text.to_owned(), limit: MAX_EXPONENT })?;
    let places = fraction.len() as i32 - exponent;
    let significant = digits.trim_start_matches(['+', '-', '0']).len() as i32;
    let unit = power_of_ten(-places);
    Ok(Typed {
        value: ratio(&(mantissa * unit.numer()), unit.denom()),
        digits: Some(Digits { significant, places }),
    })
}

pub(crate) fn power_of_ten(exponent: i32) -> Rational {
    whole(10).pow(exponent)
}

/// Stricter than `BigInt::from_str`, which also takes underscores.
fn integer(text: &str) -> Option<BigInt> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

//! Tables as versioned JSON. Every number is a string, since few parsers keep long integers.

use std::fmt::Display;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};
use serde_json::value::to_raw_value;

use super::{Row, Table};
use crate::arithmetic::IntegerPolynomial;
use crate::{Error, Measure, Pearson, Polynomial, Rational, Surd};

const FORMAT: &str = "polydens-table";
const VERSION: u64 = 1;

/// Read first, so that a newer file is refused for its version and not for its shape.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Document<M, R> {
    format: String,
    version: u64,
    measure: M,
    normalisation: String,
    rows: Vec<R>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a measure: family and interval, sigma and tau, or moments")]
enum MeasureText {
    Family { family: String, interval: [String; 2] },
    Pair { sigma: [String; 3], tau: [String; 2] },
    Moments { moments: Vec<String> },
}

#[derive(Serialize, Deserialize)]
struct RowText {
    degree: usize,
    alpha: Option<String>,
    beta: String,
    squared_norm: String,
    scale: String,
    integers: Vec<String>,
}

impl Table {
    /// The table as JSON, one row to a line.
    ///
    /// A row's polynomial is its `scale`, such as `"3/8"` or `"sqrt(5/4)"`, times the one whose
    /// coefficients are its `integers`, constant first.
    ///
    /// ```
    /// use polydens_exact::{Family, Measure, Normalisation, Table};
    ///
    /// let table = Table::new(Measure::family(Family::Legendre)?.basis(Normalisation::Textbook, 2)?);
    /// let json = table.to_json();
    /// assert!(json.contains(r#""scale":"1/2","integers":["-1","0","3"]"#));
    /// assert_eq!(Table::from_json(&json)?, table);
    /// assert!(Table::from_json(&json.replace("-1\",\"0", "-2\",\"0")).is_err());
    /// # Ok::<(), polydens_exact::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        const INFALLIBLE: &str = "strings and lists always serialise";
        let rows = self.rows.iter().enumerate().map(|(n, row)| RowText::new(n, row));
        let document = Document {
            format: FORMAT.to_owned(),
            version: VERSION,
            measure: to_raw_value(&MeasureText::new(self.basis.measure())).expect(INFALLIBLE),
            normalisation: self.basis.normalisation().to_string(),
            rows: rows.map(|row| to_raw_value(&row).expect(INFALLIBLE)).collect(),
        };
        serde_json::to_string_pretty(&document).expect(INFALLIBLE) + "\n"
    }

    /// Reads a table and [proves](Table::prove) it, so that a wrong digit cannot pass.
    ///
    /// # Errors
    ///
    /// [`Error::Json`] if the text is not such a table, [`Error::Version`] if it is of another
    /// version, [`Error::Disproved`] if a number in it is wrong, and whatever the constructors of
    /// its [`Measure`] and [`Basis`](crate::Basis) refuse.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let Header { format, version } = serde_json::from_str(json).map_err(malformed)?;
        if format != FORMAT {
            return Err(malformed(format!("its format is {format:?}, not {FORMAT:?}")));
        }
        if version != VERSION {
            return Err(Error::Version { found: version, supported: VERSION });
        }
        let document: Document<MeasureText, RowText> =
            serde_json::from_str(json).map_err(malformed)?;
        let degree =
            document.rows.len().checked_sub(1).ok_or_else(|| malformed("it has no rows"))?;
        let rows = document.rows.iter().enumerate().map(|(n, row)| row.parse(n));
        let table = Self {
            rows: rows.collect::<Result<_, _>>()?,
            basis: document.measure.parse()?.basis(document.normalisation.parse()?, degree)?,
        };
        table.prove()?;
        Ok(table)
    }
}

impl MeasureText {
    fn new(measure: &Measure) -> Self {
        if let Some((family, interval)) = measure.as_family() {
            Self::Family { family: family.to_string(), interval: texts(interval) }
        } else if let Some(Pearson { sigma, tau }) = measure.as_pair() {
            Self::Pair { sigma: texts(sigma), tau: texts(tau) }
        } else {
            let moments = measure.as_moments().unwrap_or_default();
            Self::Moments { moments: moments.iter().map(Rational::to_string).collect() }
        }
    }

    fn parse(&self) -> Result<Measure, Error> {
        match self {
            Self::Family { family, interval: [low, high] } => {
                Measure::family_on(family.parse()?, fraction(low)?, fraction(high)?)
            }
            Self::Pair { sigma: [s0, s1, s2], tau: [t0, t1] } => Measure::from_pair(Pearson {
                sigma: [fraction(s0)?, fraction(s1)?, fraction(s2)?],
                tau: [fraction(t0)?, fraction(t1)?],
            }),
            Self::Moments { moments } => Measure::from_moments(
                moments.iter().map(|m| fraction(m)).collect::<Result<_, _>>()?,
            ),
        }
    }
}

impl RowText {
    fn new(degree: usize, row: &Row) -> Self {
        let (scale, integers) = row.polynomial.integer_form();
        Self {
            degree,
            alpha: row.alpha.as_ref().map(Rational::to_string),
            beta: row.beta.to_string(),
            squared_norm: row.squared_norm.to_string(),
            scale: scale.to_string(),
            integers: integers.iter().map(BigInt::to_string).collect(),
        }
    }

    fn parse(&self, degree: usize) -> Result<Row, Error> {
        if self.degree != degree {
            return Err(malformed(format!("row {degree} says that its degree is {}", self.degree)));
        }
        let integer = |text: &String| {
            text.parse().map_err(|_| malformed(format!("{text:?} is not an integer")))
        };
        let integers = self.integers.iter().map(integer).collect::<Result<Vec<BigInt>, _>>()?;
        Ok(Row {
            polynomial: Polynomial {
                scale: surd(&self.scale)?,
                integers: IntegerPolynomial::new(integers),
            },
            squared_norm: fraction(&self.squared_norm)?,
            alpha: self.alpha.as_deref().map(fraction).transpose()?,
            beta: fraction(&self.beta)?,
        })
    }
}

fn texts<const N: usize>(numbers: &[Rational; N]) -> [String; N] {
    numbers.each_ref().map(Rational::to_string)
}

/// Unlike `parse_rational` this has no limit on length, so whatever is written can be read.
fn fraction(text: &str) -> Result<Rational, Error> {
    text.parse().map_err(|_| malformed(format!("{text:?} is not a fraction")))
}

fn surd(text: &str) -> Result<Surd, Error> {
    match text.strip_suffix(')').and_then(|text| text.split_once("sqrt(")) {
        Some((sign @ ("" | "-"), square)) if !square.starts_with('-') => {
            fraction(&format!("{sign}{square}")).map(Surd::from_signed_square)
        }
        _ => fraction(text).map(Surd::from),
    }
}

fn malformed(cause: impl Display) -> Error {
    Error::Json { cause: cause.to_string() }
}

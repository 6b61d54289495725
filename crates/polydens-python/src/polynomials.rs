//! The orthogonal polynomials of a measure: exactly, and in floats.

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use polydens_basis::{Functions, GaussRule};
use polydens_exact::{Family, Normalisation, Rational, Table, nearest_f64};
use pyo3::prelude::*;

use crate::error::value_error;

type Array<'py> = Bound<'py, PyArray1<f64>>;

/// The coefficients, the number whose root multiplies them, the squared norm, α and β.
type Row = (Vec<Rational>, Rational, Rational, Option<Rational>, Rational);

#[pyclass(frozen, module = "polydens._native")]
pub struct Measure(polydens_exact::Measure);

#[pymethods]
impl Measure {
    /// The weight of a family, which is spelt as on the command line.
    #[staticmethod]
    fn of_family(family: &str, interval: Option<[Rational; 2]>) -> PyResult<Self> {
        let family: Family = family.parse().map_err(value_error)?;
        let [low, high] = interval.unwrap_or_else(|| family.standard_interval());
        polydens_exact::Measure::family_on(family, low, high).map(Self).map_err(value_error)
    }

    #[staticmethod]
    fn of_moments(moments: Vec<Rational>) -> PyResult<Self> {
        polydens_exact::Measure::from_moments(moments).map(Self).map_err(value_error)
    }

    /// The exact rows of the degrees from `first` to `last`.
    fn rows(&self, py: Python<'_>, kind: &str, first: usize, last: usize) -> PyResult<Vec<Row>> {
        let normalisation = kind.parse().map_err(value_error)?;
        let row = |row: &polydens_exact::Row| {
            let (coefficients, radicand) = match row.polynomial.rational_coefficients() {
                Some(coefficients) => (coefficients, Rational::from_integer(1.into())),
                // Only orthonormal ones are irrational, and their scale is positive.
                None => {
                    let (scale, integers) = row.polynomial.integer_form();
                    (
                        integers.into_iter().map(Rational::from_integer).collect(),
                        scale.signed_square(),
                    )
                }
            };
            (coefficients, radicand, row.squared_norm.clone(), row.alpha.clone(), row.beta.clone())
        };
        py.detach(|| {
            let table = Table::new(self.0.basis(normalisation, last).map_err(value_error)?);
            Ok(table.rows().iter().skip(first).map(row).collect())
        })
    }

    /// The nodes and weights; correctly rounded if `exact`, or if the measure is of no family.
    fn gauss<'py>(&self, py: Python<'py>, count: usize, exact: bool) -> PyResult<[Array<'py>; 2]> {
        let rule = py.detach(|| match self.in_floats().filter(|_| !exact) {
            Some((family, interval)) => GaussRule::of_family_on(family, interval, count)
                .map(|rule| [rule.nodes().to_vec(), rule.weights().to_vec()])
                .map_err(value_error),
            None => {
                self.0.gauss_rule(count).map(|rule| [rule.nodes, rule.weights]).map_err(value_error)
            }
        });
        Ok(rule?.map(|values| PyArray1::from_vec(py, values)))
    }

    /// A family's polynomials in floats.
    fn polynomials(&self, normalisation: &str, degree: usize) -> PyResult<Polynomials> {
        let normalisation: Normalisation = normalisation.parse().map_err(value_error)?;
        let (family, interval) =
            self.in_floats().ok_or_else(|| value_error("this needs a family"))?;
        let polynomials = polydens_basis::Polynomials::on(family, interval, normalisation, degree);
        polynomials.map(Polynomials).map_err(value_error)
    }
}

impl Measure {
    fn in_floats(&self) -> Option<(polydens_basis::Family, [f64; 2])> {
        let (family, interval) = self.0.as_family()?;
        Some((family.map(nearest_f64), interval.each_ref().map(nearest_f64)))
    }
}

#[pyclass(frozen, module = "polydens._native")]
pub struct Polynomials(polydens_basis::Polynomials);

#[pymethods]
impl Polynomials {
    /// Writes a `quantity` of each degree in turn at all `points`; or, with `coefficients`, its series.
    fn fill(
        &self,
        quantity: &str,
        coefficients: Option<Vec<f64>>,
        points: PyReadonlyArray1<'_, f64>,
        out: &Array<'_>,
    ) -> PyResult<()> {
        let (py, functions, mut out) = (out.py(), self.functions(quantity)?, out.try_readwrite()?);
        let (points, out) = (points.as_slice()?, out.as_slice_mut()?);
        let filled = py.detach(|| match &coefficients {
            Some(coefficients) => functions.fill_series(coefficients, points, out),
            None => functions.fill(points, out),
        });
        filled.map_err(value_error)
    }
}

impl Polynomials {
    fn functions(&self, quantity: &str) -> PyResult<Functions<'_>> {
        Ok(match quantity {
            "values" => self.0.values(),
            "derivatives" => self.0.derivatives(),
            "integrals" => self.0.integrals(),
            "weighted" => self.0.weighted(),
            _ => return Err(value_error(format!("there is no quantity {quantity:?}"))),
        })
    }
}

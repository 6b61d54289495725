//! A small model of a bare series' covariates, which a query's gaps are averaged over.

use polydens_basis::Axis;
use polydens_dist::Series;
use polydens_estimate::{Error, Rows, Sketch, Survey, Terms};

/// An average over a covariate needs its outline alone.
const MOST_ORDER: usize = 12;

/// The moment estimator's density of the rows, with no term in the `response`.
pub(super) fn fit(
    axes: Vec<Axis>,
    response: usize,
    survey: &Survey,
    columns: &[&[f64]],
    weights: &[f64],
) -> Result<Series, Error> {
    let mut terms = Terms::suited_to(&axes, None);
    if let Terms::Select { ceiling, .. } = &mut terms {
        for (column, order) in ceiling.iter_mut().enumerate() {
            *order = survey.distinct_values(column).saturating_sub(1).min(MOST_ORDER).min(*order);
        }
        ceiling[response] = 0;
    }
    let mut sketch = Sketch::new(axes, terms.index_set(columns.len())?)?;
    sketch.add(Rows::new(columns, Some(weights))?)?;
    Ok(sketch.estimates()?.fit(&terms, false)?.series)
}

//! What every query asks of its arguments.

use polydens_basis::lanes;

use crate::Error;

/// The columns of both lists in ascending order, if each is below `columns` and named once.
pub(crate) fn distinct(columns: usize, of: &[usize], given: &[usize]) -> Result<Vec<usize>, Error> {
    let mut all = [of, given].concat();
    all.sort_unstable();
    let repeated = all.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    match repeated.or(all.last().copied().filter(|&last| last >= columns)) {
        Some(column) => Err(Error::Column { column, columns }),
        None => Ok(all),
    }
}

/// There must be `columns` slices, and those that are `read` must hold `rows` numbers.
pub(crate) fn points(
    columns: usize,
    points: &[impl AsRef<[f64]>],
    read: &[usize],
    rows: usize,
) -> Result<(), Error> {
    Error::unless_len("columns", columns, points.len())?;
    for &column in read {
        let values = points[column].as_ref();
        Error::unless_len("rows", rows, values.len())?;
        if lanes::count(values, f64::is_nan) > 0 {
            return Err(Error::NotANumber(column));
        }
    }
    Ok(())
}

/// The number of rows that fill `len` quantiles at these probabilities.
pub(crate) fn quantile_rows(probabilities: &[f64], len: usize) -> Result<usize, Error> {
    probabilities.iter().try_for_each(|&p| Error::unless_probability(p))?;
    let rows = len.checked_div(probabilities.len()).unwrap_or(0);
    Error::unless_len("quantiles", rows * probabilities.len(), len)?;
    Ok(rows)
}

/// The length that the `drawn` and the `given` slices share; 0 if nothing is drawn.
pub(crate) fn drawn_rows(
    columns: usize,
    slices: &[impl AsRef<[f64]>],
    drawn: impl Iterator<Item = usize>,
    given: &[usize],
) -> Result<usize, Error> {
    Error::unless_len("columns", columns, slices.len())?;
    let mut lengths = drawn.map(|column| slices[column].as_ref().len());
    let Some(rows) = lengths.next() else { return Ok(0) };
    lengths.try_for_each(|other| Error::unless_len("rows", rows, other))?;
    points(columns, slices, given, rows)?;
    Ok(rows)
}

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

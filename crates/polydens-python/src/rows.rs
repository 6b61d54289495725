//! Columns of numpy arrays as a source of rows, and the way back.

use std::borrow::Cow;
use std::ops::Range;
use std::time::{Duration, Instant};

use numpy::ndarray::{ArrayView1, Axis};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyUntypedArrayMethods};
use polydens::{BATCH_ROWS, Column, Error, Meaning, Result, Source, Table, Visit};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::error::value_error;
use crate::meanings::Spelt;
use crate::threads::Stop;

/// Pieces of a query grow until they take this long, which bounds the wait after Ctrl-C.
const PIECE_TIME: Duration = Duration::from_millis(100);

/// A column on its way to Python.
pub type Exported<'py> = (String, Bound<'py, PyArray1<f64>>, Spelt);

pub fn export<'py>(py: Python<'py>, name: &str, values: Vec<f64>, of: &Meaning) -> Exported<'py> {
    (name.to_owned(), values.into_pyarray(py), Spelt::of(of))
}

#[derive(FromPyObject)]
enum Array<'py> {
    Double(PyReadonlyArray1<'py, f64>),
    Single(PyReadonlyArray1<'py, f32>),
}

/// A number of rows, and each column's name, values and meaning.
#[derive(FromPyObject)]
pub struct Arrays<'py>(
    usize,
    #[pyo3(from_py_with = columns)] Vec<(PyBackedStr, Array<'py>, Meaning)>,
);

fn columns<'py>(list: &Bound<'py, PyAny>) -> PyResult<Vec<(PyBackedStr, Array<'py>, Meaning)>> {
    let column = |item: PyResult<Bound<'py, PyAny>>| {
        let (name, values, meaning): (_, _, Spelt) = item?.extract()?;
        Ok((name, values, meaning.meaning()?))
    };
    list.try_iter()?.map(column).collect()
}

impl Arrays<'_> {
    /// The same rows, for use without the GIL.
    pub fn view(&self) -> PyResult<Rows<'_>> {
        let mut columns = Vec::with_capacity(self.1.len());
        for (name, array, meaning) in &self.1 {
            let (len, values) = match array {
                Array::Double(array) => (array.shape()[0], Values::Double(array.as_array())),
                Array::Single(array) => (array.shape()[0], Values::Single(array.as_array())),
            };
            if len != self.0 {
                return Err(value_error(format!("{name:?} has {len} rows, and not {}", self.0)));
            }
            columns.push((&**name, values, meaning));
        }
        Ok(Rows { len: self.0, columns })
    }
}

enum Values<'a> {
    Double(ArrayView1<'a, f64>),
    Single(ArrayView1<'a, f32>),
}

impl<'a> Values<'a> {
    /// Borrowed if they lie side by side as doubles, and else copied.
    fn take(&self, rows: Range<usize>) -> Cow<'a, [f64]> {
        match self {
            Self::Double(all) => {
                let values = all.slice_axis_move(Axis(0), rows.into());
                values.to_slice().map_or_else(|| values.to_vec().into(), Cow::from)
            }
            Self::Single(all) => {
                all.slice_axis(Axis(0), rows.into()).iter().map(|&value| widen(value)).collect()
            }
        }
    }
}

/// The double that prints alike, so that 0.1 stays on its grid and within its bounds.
fn widen(value: f32) -> f64 {
    fast_float2::parse(zmij::Buffer::new().format(value)).unwrap_or(value.into())
}

/// Borrowed columns, of which no more than a batch is ever copied.
pub struct Rows<'a> {
    len: usize,
    columns: Vec<(&'a str, Values<'a>, &'a Meaning)>,
}

impl<'a> Rows<'a> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Hands `visit` all rows in order, in pieces that start at `least` for each thread.
    pub fn in_pieces(
        &self,
        least: usize,
        stop: &Stop,
        mut visit: impl FnMut(&Table<'_>) -> Result<()>,
    ) -> Result<()> {
        let threads = rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads());
        let (mut start, mut size) = (0, BATCH_ROWS.min(least * threads));
        loop {
            stop.check();
            let (end, began) = (self.len.min(start + size), Instant::now());
            if let Err(error) = visit(&self.table(start..end, |_| true)?) {
                // A message counts rows from the start of the table that it is about.
                return Err(visit(&self.table(0..end, |_| true)?).err().unwrap_or(error));
            }
            if end == self.len {
                return Ok(());
            }
            start = end;
            if began.elapsed() < PIECE_TIME {
                size = BATCH_ROWS.min(2 * size);
            }
        }
    }

    /// These rows as a source that `stop` can end.
    pub fn until<'s>(&'s self, stop: &'s Stop) -> Stoppable<'s, 'a> {
        Stoppable(self, stop)
    }

    fn table(&self, rows: Range<usize>, wanted: impl Fn(&str) -> bool) -> Result<Table<'a>> {
        let mut columns = Vec::with_capacity(self.columns.len());
        for &(name, ref values, meaning) in self.columns.iter().filter(|column| wanted(column.0)) {
            columns.push((name, Column::new(values.take(rows.clone()), meaning.clone())?));
        }
        if columns.is_empty() { Ok(Table::blank(rows.len())) } else { Table::new(columns) }
    }
}

pub struct Stoppable<'s, 'a>(&'s Rows<'a>, &'s Stop);

impl Source for Stoppable<'_, '_> {
    fn candidates(&self) -> Vec<String> {
        self.0.columns.iter().map(|column| column.0.to_owned()).collect()
    }

    fn has_column(&self, name: &str) -> bool {
        self.0.columns.iter().any(|column| column.0 == name)
    }

    fn scan(&self, columns: &[String], visit: Visit<'_>) -> Result<()> {
        let Self(rows, stop) = *self;
        if let Some(name) = columns.iter().find(|name| !self.has_column(name)) {
            return Err(Error::MissingColumn(name.clone()));
        }
        let wanted = |name: &str| columns.iter().any(|wanted| wanted == name);
        for start in (0..rows.len).step_by(BATCH_ROWS) {
            stop.check();
            let batch = rows.table(start..rows.len.min(start + BATCH_ROWS), wanted)?;
            if visit(&batch)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

//! Sketches with named columns: making, merging and fitting them.

mod info;

use std::path::Path;

use polydens_basis::Axis;
use polydens_estimate::{Scan, Survey, Terms};

pub use self::info::SketchInfo;
use super::moments::{degree_name, model};
use super::options::forbid;
use super::setup::fixed_terms;
use super::{Kinds, Setup, UsableRows};
use crate::error::quoted;
use crate::{Error, Meaning, Model, Options, Origin, Result, SetAside, Source, files};

/// The moment estimator's sums over some rows. Sketches of the same columns and references add.
///
/// ```
/// use polydens::{Options, Sketch, Table};
///
/// let north = Table::new([("depth", vec![1.2, 3.4, 2.2, 2.9])])?;
/// let south = Table::new([("depth", vec![4.1, 2.8, 3.3])])?;
/// let mut both = Sketch::new(&north, &Options::default())?;
/// both.merge(&Sketch::like(&both, &south, None)?)?;
/// assert_eq!(both.info().rows, 7);
/// let model = polydens::fit_sketch(&both, &Options::default())?;
/// assert_eq!(model.columns(), ["depth"]);
/// # Ok::<(), polydens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketch {
    pub(crate) columns: Vec<String>,
    pub(crate) meanings: Vec<Meaning>,
    pub(crate) set_aside: Vec<SetAside>,
    pub(crate) terms: Terms,
    pub(crate) sums: polydens_estimate::Sketch,
    pub(crate) incomplete_rows: u64,
}

impl Sketch {
    /// Sums the rows of `source`: after a look at its first batch, in one pass if no reference
    /// needs fitting, and else in two.
    ///
    /// # Errors
    ///
    /// As [`fit`](crate::fit).
    pub fn new(source: &impl Source, options: &Options) -> Result<Self> {
        let setup = Setup::for_sketch(source, options)?;
        let rows = setup.rows(source, options)?;
        let survey = Survey::new(setup.kinds.names.len(), options.seed);
        let survey = if setup.needs_survey() { rows.survey(survey)? } else { survey };
        let (axes, terms) = setup.fitted(&survey)?;
        Self::sum(&rows, &setup.kinds, axes, terms)
    }

    /// Sums the rows of `source` in one pass, with the columns, references and terms of `template`.
    ///
    /// # Errors
    ///
    /// If a column is missing, a cell is infinite or out of bounds, or a weight is unusable.
    pub fn like(template: &Self, source: &impl Source, weights: Option<&str>) -> Result<Self> {
        let Self { columns, meanings, terms, sums, .. } = template;
        if let Some(name) = columns.iter().find(|&name| Some(name.as_str()) == weights) {
            return Err(Error::Usage(format!(
                "column {name:?} is modelled, so it cannot be the weights"
            )));
        }
        let supports = sums.axes().iter().map(Axis::support).collect();
        let rows = UsableRows::new(source, columns, meanings, supports, weights)?;
        Self::sum(&rows, &template.kinds(), sums.axes().to_vec(), terms.clone())
    }

    fn sum(
        rows: &UsableRows<'_, impl Source>,
        kinds: &Kinds,
        axes: Vec<Axis>,
        terms: Terms,
    ) -> Result<Self> {
        let mut sketch = Self::empty(kinds, axes, terms)?;
        rows.scan(&mut |rows| sketch.sums.add(rows))?;
        Ok(Self { incomplete_rows: rows.incomplete(), ..sketch })
    }

    pub(super) fn empty(kinds: &Kinds, axes: Vec<Axis>, terms: Terms) -> Result<Self> {
        Ok(Self {
            columns: kinds.names.clone(),
            meanings: kinds.meanings.clone(),
            set_aside: kinds.set_aside.clone(),
            sums: polydens_estimate::Sketch::new(axes, terms.index_set(kinds.names.len())?)?,
            terms,
            incomplete_rows: 0,
        })
    }

    fn kinds(&self) -> Kinds {
        let (meanings, set_aside) = (self.meanings.clone(), self.set_aside.clone());
        Kinds { meanings, set_aside, ..Kinds::numbers(self.columns.clone()) }
    }

    /// The names of the summed columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// What the numbers of each column stand for.
    pub fn meanings(&self) -> &[Meaning] {
        &self.meanings
    }

    /// Adds the rows of `other`. Weights must be on one scale in both.
    ///
    /// # Errors
    ///
    /// If their columns, references or terms differ. This sketch is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if let Some(difference) = self.difference(other) {
            return Err(Error::UnlikeSketches(difference));
        }
        self.sums.merge(&other.sums)?;
        self.incomplete_rows = self.incomplete_rows.saturating_add(other.incomplete_rows);
        Ok(())
    }

    fn difference(&self, other: &Self) -> Option<String> {
        if self.columns != other.columns {
            return Some(format!(
                "one has the columns {}, and the other {}",
                quoted(&self.columns),
                quoted(&other.columns)
            ));
        }
        if let Some(j) = (0..self.columns.len()).find(|&j| self.meanings[j] != other.meanings[j]) {
            return Some(format!(
                "column {:?} is not in the same units in both; make each sketch like the first",
                self.columns[j]
            ));
        }
        let mut axes = self.columns.iter().zip(self.sums.axes().iter().zip(other.sums.axes()));
        if let Some((name, (ours, theirs))) = axes.find(|(_, (ours, theirs))| ours != theirs) {
            return Some(format!(
                "the reference of column {name:?} is {} in one, and {} in the other; make each \
                 sketch like the first, or give all of them the same bounds and references",
                ours.law(),
                theirs.law()
            ));
        }
        let describe = |sketch: &Self| {
            let kind = if matches!(sketch.terms, Terms::Select { .. }) {
                "orders up to"
            } else {
                "the orders"
            };
            format!("{kind} {:?} ({})", sketch.sums.terms().orders(), degree_name(&sketch.terms))
        };
        (self.terms != other.terms)
            .then(|| format!("one has {}, and the other {}", describe(self), describe(other)))
    }

    /// The text of the sketch's file.
    pub fn to_json(&self) -> String {
        files::sketch::write(self)
    }

    /// The sketch that [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// If the text is damaged, of another format, or of a newer version.
    pub fn from_json(text: &str) -> Result<Self> {
        files::sketch::read(text)
    }

    /// Writes the sketch's file whole, or else leaves `path` as it was.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path.as_ref(), &self.to_json())
    }

    /// Reads a sketch's file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or as [`from_json`](Self::from_json).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json(&files::load(path.as_ref())?)
    }
}

/// Fits a model to the rows that `sketch` has summed, on its terms or on fewer.
///
/// # Errors
///
/// If the options set what the sketch has fixed, need rows or terms that it does not hold, or its
/// rows are fewer than two.
pub fn fit_sketch(sketch: &Sketch, options: &Options) -> Result<Model> {
    options.forbid_row_settings("a sketch")?;
    forbid(
        "a sketch",
        "bounds or references",
        !options.bounds.is_empty() || !options.references.is_empty(),
    )?;
    let terms = match (fixed_terms(options, sketch.columns.len())?, options.degree) {
        (Some(fixed), _) => fixed,
        (None, Some(degree)) => {
            Terms::Select { degree, ceiling: sketch.sums.terms().orders().to_vec() }
        }
        (None, None) => sketch.terms.clone(),
    };
    let fit = sketch.sums.estimates()?.fit(&terms, options.signed)?;
    let SketchInfo { rows, effective_rows, incomplete_rows, .. } = sketch.info();
    let origin = Origin::Rows { rows, effective_rows, incomplete_rows };
    Ok(model(&sketch.kinds(), fit, &terms, origin, &[]))
}

//! A fitted distribution with named columns.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use polydens_dist::Series;
use polydens_dist::mixture::Mixture;

use crate::distribution::Distribution;
use crate::query::Plans;
use crate::{
    Error, Imputer, Info, Meaning, PosteriorReport, Query, Report, Result, Sampler, Table, Unusual,
    Value, files,
};

/// A fitted distribution. It holds no rows, and clones share everything.
#[derive(Clone, Debug)]
pub struct Model(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    columns: Vec<String>,
    meanings: Vec<Meaning>,
    distribution: Distribution,
    report: Report,
    plans: Plans,
    draws: OnceLock<Vec<Model>>,
}

impl Model {
    pub(crate) fn new(
        columns: Vec<String>,
        meanings: Vec<Meaning>,
        distribution: Distribution,
        report: Report,
    ) -> Self {
        let (plans, draws) = Default::default();
        Self(Arc::new(Shared { columns, meanings, distribution, report, plans, draws }))
    }

    /// The names of the modelled columns, in the data's order.
    pub fn columns(&self) -> &[String] {
        &self.0.columns
    }

    /// What the numbers of each column stand for, in every answer that gives some.
    pub fn meanings(&self) -> &[Meaning] {
        &self.0.meanings
    }

    /// The meaning of the column of this name.
    pub fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.position(name).map(|column| &self.meanings()[column])
    }

    /// The least and greatest value that the column of this name may hold; infinite if unbounded.
    pub fn bounds(&self, name: &str) -> Option<(f64, f64)> {
        let (low, high) = self.support(self.position(name)?);
        let open = |end: f64| if end.abs() == f64::MAX { end * f64::INFINITY } else { end };
        Some((open(low), open(high)))
    }

    /// The column that a conditional model is about.
    pub fn response(&self) -> Option<&str> {
        self.distribution().response().map(|column| self.columns()[column].as_str())
    }

    /// The moment estimator's distribution, with columns by position.
    pub fn series(&self) -> Option<&Series> {
        if let Distribution::Series(series) = self.distribution() { Some(series) } else { None }
    }

    /// The default estimator's distribution, with columns by position.
    pub fn mixture(&self) -> Option<&Mixture> {
        if let Distribution::Mixture(mixture) = self.distribution() { Some(mixture) } else { None }
    }

    /// How a Bayesian model was sampled, and whether its chains converged.
    pub fn posterior(&self) -> Option<&PosteriorReport> {
        self.0.report.posterior.as_deref()
    }

    /// Each saved draw of a Bayesian model, as a model of its own. This one is their average.
    ///
    /// # Errors
    ///
    /// If the model is not Bayesian.
    pub fn draws(&self) -> Result<&[Self]> {
        let Shared { columns, meanings, distribution, report, draws, .. } = &*self.0;
        if self.posterior().is_none() {
            return Err(Error::usage("bands and draws need a model of the method bayes"));
        }
        if let Some(draws) = draws.get() {
            return Ok(draws);
        }
        let model = |draw| Self::new(columns.clone(), meanings.clone(), draw, report.clone());
        let models = distribution.draws()?.into_iter().map(model).collect();
        Ok(draws.get_or_init(|| models))
    }

    /// How the model came to be. Unlike [`info`](Self::info), this computes nothing.
    pub fn report(&self) -> &Report {
        &self.0.report
    }

    /// What was fitted and how, for a person or as JSON.
    pub fn info(&self) -> Info {
        Info::new(self)
    }

    /// The query about all columns, given none; or about the response, given the rest.
    pub fn query(&self) -> Query {
        Query::new(self.clone())
    }

    /// The query about the other columns, given these values.
    ///
    /// # Errors
    ///
    /// As [`Query::given`].
    pub fn given(
        &self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Value>)>,
    ) -> Result<Query> {
        self.query().given(values)
    }

    /// Each row's joint log density.
    ///
    /// # Errors
    ///
    /// If `rows` lacks one of the model's columns.
    pub fn log_pdf(&self, rows: &Table<'_>) -> Result<Vec<f64>> {
        self.query().log_pdf(rows)
    }

    /// `count` new rows.
    ///
    /// # Errors
    ///
    /// As [`Query::sample`].
    pub fn sample(&self, count: usize, seed: u64) -> Result<Table<'static>> {
        self.query().sample(count, seed)
    }

    /// `rows` with each gap filled by its median or likeliest label, given the row's other cells.
    ///
    /// # Errors
    ///
    /// As [`Imputer::fill`].
    pub fn impute<'t>(&self, rows: &'t Table<'_>) -> Result<Table<'t>> {
        Imputer::best(self).fill(rows)
    }

    /// How unusual each row is, beside the model's own draws with this seed.
    ///
    /// # Errors
    ///
    /// As [`log_pdf`](Self::log_pdf).
    pub fn unusual(&self, rows: &Table<'_>, seed: u64) -> Result<Vec<Unusual>> {
        self.query().screen(seed)?.unusual(rows)
    }

    /// A sampler of whole rows, one at a time, for the caller's own generator.
    ///
    /// # Errors
    ///
    /// As [`Query::sampler`].
    pub fn sampler(&self) -> Result<Sampler> {
        self.query().sampler()
    }

    /// The text of the model's file.
    pub fn to_json(&self) -> String {
        files::model::write(self)
    }

    /// The model that [`to_json`](Self::to_json) wrote, with bit-identical answers.
    ///
    /// # Errors
    ///
    /// If the text is damaged, of another format, or of a newer version.
    pub fn from_json(text: &str) -> Result<Self> {
        files::model::read(text)
    }

    /// Writes the model's file whole, or else leaves `path` as it was.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path.as_ref(), &self.to_json())
    }

    /// Reads a model's file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or as [`from_json`](Self::from_json).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json(&files::load(path.as_ref())?)
    }

    pub(crate) fn distribution(&self) -> &Distribution {
        &self.0.distribution
    }

    /// The least and greatest value that a query may hold in `column`.
    pub(crate) fn support(&self, column: usize) -> (f64, f64) {
        match self.meanings()[column].labels() {
            Some(labels) => (0.0, labels.len() as f64),
            None => self.distribution().support(column),
        }
    }

    pub(crate) fn plans(&self) -> &Plans {
        &self.0.plans
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.columns().iter().position(|own| own == name)
    }
}

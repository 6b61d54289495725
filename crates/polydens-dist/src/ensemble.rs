//! The average of several squared series' conditionals, as a posterior's draws make.

use std::sync::Arc;

use polydens_basis::{Axis, Degree, IndexSet};

use crate::stand_ins::StandIns;
use crate::{Conditional, Cumulative, Density, Error, Form, Sampler, Series};

/// Squared series on the same axes and terms, each conditioned on its own and then averaged.
///
/// The draws say nothing of the covariates, so one that the response is not given is averaged over
/// a model of its own.
#[derive(Clone, Debug)]
pub struct Ensemble {
    draws: Arc<[Series]>,
    response: usize,
    covariates: Series,
}

/// What a series' answers are averaged with. By default that is nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Company<'a>(Option<&'a Ensemble>);

impl<'a> Company<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    /// The model of the covariates, if `column` is one.
    pub fn model_of(self, column: usize) -> Option<&'a Series> {
        self.0.filter(|ensemble| column != ensemble.response).map(Ensemble::covariates)
    }

    /// Squared series that differ from it only in their coefficients.
    pub fn others(self) -> &'a [Series] {
        self.0.map_or(&[], |ensemble| &ensemble.draws[1..])
    }

    /// For the covariates that are not `given`, if the question is `of` the response.
    pub fn stand_ins(self, of: &[usize], given: &[usize]) -> Result<Option<StandIns>, Error> {
        let ensemble = self.0.filter(|ensemble| of == [ensemble.response]);
        ensemble.map_or(Ok(None), |own| StandIns::new(&own.covariates, own.response, given))
    }
}

impl Ensemble {
    /// The average of `draws`, which is a model of the column `response` given the rest. The
    /// covariates follow their references.
    ///
    /// # Errors
    ///
    /// Unless there are draws, all squared and alike but for their coefficients, with that column.
    pub fn new(draws: Vec<Series>, response: usize) -> Result<Self, Error> {
        let first = draws.first().ok_or(Error::Malformed("an ensemble needs a draw"))?;
        let is_alike = |draw: &Series| {
            draw.form() == first.form() && draw.terms() == first.terms() && share_axes(draw, first)
        };
        Error::unless(
            first.form() != Form::Signed && draws.iter().all(is_alike),
            "an ensemble's draws must be squared series with the same axes and terms",
        )?;
        Error::unless(response < first.axes().len(), "the response must be a column")?;
        let constant = IndexSet::new(Degree::Total, &vec![0; first.axes().len()])?;
        let covariates = Series::new(first.axes().to_vec(), constant, vec![1.0], first.form())?;
        Ok(Self { draws: draws.into(), response, covariates })
    }

    /// The same, with this model of the `covariates`.
    ///
    /// # Errors
    ///
    /// Unless it is a squared series on the draws' axes, of order 0 in the response.
    pub fn with_covariates(self, covariates: Series) -> Result<Self, Error> {
        Error::unless(
            covariates.form() != Form::Signed
                && share_axes(&covariates, &self.covariates)
                && covariates.terms().orders()[self.response] == 0,
            "the covariates' model must be a squared series on the draws' axes, without the response",
        )?;
        Ok(Self { covariates, ..self })
    }

    /// The model of the covariates.
    pub fn covariates(&self) -> &Series {
        &self.covariates
    }

    /// Each draw on its own, with the same model of the covariates.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.draws.iter().map(|draw| Self { draws: [draw.clone()].into(), ..self.clone() })
    }

    /// The series, of which there is at least one.
    pub fn draws(&self) -> &[Series] {
        &self.draws
    }

    /// The column that it is about.
    pub fn response(&self) -> usize {
        self.response
    }

    /// Plans the density of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn density(&self, of: &[usize], given: &[usize]) -> Result<Density, Error> {
        self.draws[0].density_with(Company(Some(self)), of, given)
    }

    /// Plans the CDF of at most one column, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice, or `of` has several.
    pub fn cumulative(&self, of: &[usize], given: &[usize]) -> Result<Cumulative, Error> {
        Error::unless(of.len() <= 1, "an ensemble's CDF is of one column")?;
        self.draws[0].cumulative_with(Company(Some(self)), of, given)
    }

    /// Plans the distribution of `column` given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn conditional(&self, column: usize, given: &[usize]) -> Result<Conditional, Error> {
        self.draws[0].conditional_with(Company(Some(self)), column, given)
    }

    /// Plans draws of the columns `of`, given the columns `given`. Covariates come from their own
    /// model, and then the response given them.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn sampler(&self, of: &[usize], given: &[usize]) -> Result<Sampler, Error> {
        let mut of = of.to_vec();
        of.sort_by_key(|&column| column == self.response);
        self.draws[0].sampler_with(Company(Some(self)), &of, given)
    }
}

fn share_axes(a: &Series, b: &Series) -> bool {
    a.axes().iter().map(Axis::law).eq(b.axes().iter().map(Axis::law))
}

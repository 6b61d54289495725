//! The average of several squared series' conditionals, as a posterior's draws make.

use std::sync::Arc;

use crate::{Conditional, Cumulative, Density, Error, Form, Sampler, Series};

/// Squared series on the same axes and terms, each conditioned on its own and then averaged.
#[derive(Clone, Debug)]
pub struct Ensemble {
    draws: Arc<[Series]>,
    response: usize,
}

impl Ensemble {
    /// The average of `draws`, which is a model of the column `response` given the rest.
    ///
    /// # Errors
    ///
    /// Unless there are draws, all squared and alike but for their coefficients, with that column.
    pub fn new(draws: Vec<Series>, response: usize) -> Result<Self, Error> {
        let first = draws.first().ok_or(Error::Malformed("an ensemble needs a draw"))?;
        let laws =
            |series: &Series| series.axes().iter().map(|axis| axis.law()).collect::<Vec<_>>();
        let is_alike = |draw: &Series| {
            draw.form() == first.form()
                && draw.terms() == first.terms()
                && laws(draw) == laws(first)
        };
        Error::unless(
            first.form() != Form::Signed && draws.iter().all(is_alike),
            "an ensemble's draws must be squared series with the same axes and terms",
        )?;
        Error::unless(response < first.axes().len(), "the response must be a column")?;
        Ok(Self { draws: draws.into(), response })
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
        self.draws[0].density_with(&self.draws[1..], of, given)
    }

    /// Plans the CDF of at most one column, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice, or `of` has several.
    pub fn cumulative(&self, of: &[usize], given: &[usize]) -> Result<Cumulative, Error> {
        Error::unless(of.len() <= 1, "an ensemble's CDF is of one column")?;
        self.draws[0].cumulative_with(&self.draws[1..], of, given)
    }

    /// Plans the distribution of `column` given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn conditional(&self, column: usize, given: &[usize]) -> Result<Conditional, Error> {
        self.draws[0].conditional_with(&self.draws[1..], column, given)
    }

    /// Plans draws of the columns `of`, each from its conditional on `given` and those before it.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn sampler(&self, of: &[usize], given: &[usize]) -> Result<Sampler, Error> {
        self.draws[0].sampler_with(&self.draws[1..], of, given)
    }
}

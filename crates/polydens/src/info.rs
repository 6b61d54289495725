//! A model described for a person.

mod columns;
mod display;
mod outline;
mod posterior;

use polydens_dist::mixture::{Domain, Recording};
use polydens_dist::{Form, Series};
use serde::Serialize;

use self::outline::Outline;
use crate::distribution::Distribution;
use crate::{Meaning, Model, Report};

/// A model's description. It displays as a few lines of text, and serialises with more detail.
///
/// The alternate form, `{:#}`, says what was found, and leaves out how the model is built.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// `mixture`, `posterior`, or a `squared` or `signed` series.
    pub form: &'static str,
    /// The number of terms; of a posterior, its mean over the draws.
    pub terms: usize,
    /// The share of the reference in a squared series.
    pub floor: Option<f64>,
    /// The size of a mixture.
    pub mixture: Option<MixtureInfo>,
    /// The column that a conditional model is about.
    pub response: Option<String>,
    /// Each modelled column.
    pub columns: Vec<ColumnInfo>,
    /// In a mixture, the few pairs of numbers or dates that move together most; with a response,
    /// only its own.
    pub trends: Vec<Trend>,
    /// How the model was fitted.
    #[serde(flatten)]
    pub report: Report,
}

/// The size of a mixture of chains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MixtureInfo {
    /// The separate fits that it averages.
    pub members: usize,
    /// The chains in all of them.
    pub chains: usize,
    /// The links in all of those, which the time of a query grows with.
    pub links: usize,
}

/// Two columns that rise and fall together, or against each other.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trend {
    /// Their names, with any response first.
    pub columns: [String; 2],
    /// Spearman's correlation in 4,000 of the model's draws.
    pub rank_correlation: f64,
}

/// One column of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnInfo {
    /// Its name.
    pub name: String,
    /// `continuous`, `integer`, `category`, `date` or `constant`.
    pub kind: &'static str,
    /// What its numbers stand for, with any labels from the commonest on.
    pub meaning: Meaning,
    /// The step of the grid that its values lie on, if they do.
    pub step: Option<f64>,
    /// The values of a continuous column that each hold a share of the rows.
    pub heaps: Vec<f64>,
    /// In a series, its reference density in words.
    pub reference: Option<String>,
    /// In a series, its highest degree.
    pub order: Option<usize>,
    /// The model's 5%, 50% and 95% quantiles of it; a mixture's are those of 4,000 draws.
    /// Labels have none, and nor has a bare Bayesian series, which does not model its covariates.
    pub quantiles: Vec<f64>,
}

impl Info {
    pub(crate) fn new(model: &Model) -> Self {
        let report = model.report();
        let (series, mixture) = match model.distribution() {
            Distribution::Ensemble(ensemble) => (ensemble.draws().first(), None),
            _ => (model.series(), model.mixture()),
        };
        let recording = |j: usize| match mixture.map(|mixture| &mixture.domains()[j]) {
            Some(Domain::Range { recording, .. }) => recording,
            _ => &Recording::Continuous,
        };
        let column = |((j, name), quantiles): ((usize, &String), _)| ColumnInfo {
            name: name.clone(),
            kind: match (mixture.map(|mixture| &mixture.domains()[j]), &model.meanings()[j]) {
                (Some(Domain::Constant(_)), _) => "constant",
                (_, Meaning::Number) => "continuous",
                (_, Meaning::Integer) => "integer",
                (_, Meaning::Labels(_)) => "category",
                _ => "date",
            },
            meaning: model.meanings()[j].clone(),
            step: if let Recording::Grid(grid) = recording(j) { Some(grid.step()) } else { None },
            heaps: match recording(j) {
                Recording::Heaps(heaps) => heaps.values().to_vec(),
                _ => Vec::new(),
            },
            reference: series.map(|series| format!("{:.4}", series.axes()[j].law())),
            order: series.map(|series| series.terms().orders()[j]),
            quantiles,
        };
        let Outline { quantiles, trends } = Outline::of(model);
        let columns = model.columns().iter().enumerate().zip(quantiles).map(column).collect();
        let (form, floor) = match series.map(Series::form) {
            _ if report.posterior.is_some() => ("posterior", None),
            Some(Form::Signed) => ("signed", None),
            Some(Form::Squared { floor }) => ("squared", Some(floor)),
            None => ("mixture", None),
        };
        let chains =
            mixture.iter().flat_map(|mixture| mixture.members()).flat_map(|member| &member.chains);
        let links = chains.clone().flat_map(|chain| chain.steps());
        let link_terms = links.clone().map(|link| link.terms());
        let terms = match (&report.posterior, series) {
            (Some(posterior), _) => {
                posterior.terms.iter().map(|term| term.probability).sum::<f64>().round() as usize
            }
            (None, Some(series)) => series.terms().len(),
            (None, None) => link_terms.sum(),
        };
        Self {
            form,
            terms,
            floor,
            mixture: mixture.map(|mixture| MixtureInfo {
                members: mixture.members().len(),
                chains: chains.count(),
                links: links.count(),
            }),
            response: model.response().map(String::from),
            columns,
            trends,
            report: report.clone(),
        }
    }
}

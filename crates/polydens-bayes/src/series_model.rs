//! Norets and Petterson's model: a squared series over all columns, conditioned on the covariates.

use polydens_basis::{Axis, Basis, Block, IndexSet, lanes};
use polydens_dist::Series;

use crate::design::Design;
use crate::likelihood::Bare;
use crate::prior::{Candidate, Prior, Slab};
use crate::{Draw, Error, Posterior};

/// The information takes memory in proportion to the square of the response's order.
const MOST_RESPONSE_ORDER: usize = 32;
/// The least floor that a [`Series`] can have.
const NO_FLOOR: f64 = 1e-12;
/// About a share `h^1.5` of the rows has a factor below `h`, so this over `rows^(2/3)` softens a
/// couple of rows. With many, the softened density would stray far from the true one.
const SOFTENING: f64 = 1.5;

/// The standard deviations of the coefficients' normal priors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// All are 1, as in the paper.
    Unit,
    /// Each is 0.5 over its term's total degree.
    Decay,
}

/// The density `w(y) q(y, x)² / ∫ w q² dy`, where `q` is a series whose constant term is 0.5.
#[derive(Clone, Debug)]
pub struct SeriesModel {
    axes: Vec<Axis>,
    response: usize,
    set: IndexSet,
    /// The positions in the set of all terms but the constant, by their degree in the response.
    order: Vec<usize>,
    spread: Spread,
    penalty: Option<f64>,
}

impl SeriesModel {
    /// The model with all these `terms` or, with a `penalty` `H`, with `m` of them besides the
    /// constant. Then `m` has a prior in proportion to `e^(−Hm)`, and sets of one size are alike.
    ///
    /// # Errors
    ///
    /// If the terms do not suit the axes, or the `response` is not a column of order 1 to 32.
    pub fn new(
        axes: Vec<Axis>,
        response: usize,
        terms: IndexSet,
        spread: Spread,
        penalty: Option<f64>,
    ) -> Result<Self, Error> {
        Series::check_terms(&axes, &terms)?;
        Error::unless(response < axes.len(), "the response must be a column")?;
        let highest = terms.orders()[response] as f64;
        Error::unless_within("the response's order", highest, (1, MOST_RESPONSE_ORDER))?;
        let mut order: Vec<usize> = (1..terms.len()).collect();
        order.sort_by_key(|&position| terms.term(position)[response]);
        Ok(Self { axes, response, set: terms, order, spread, penalty })
    }

    /// The degree in each column of every term that a [`Draw`] may have.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.order.iter().map(|&position| self.set.term(position))
    }

    /// The posterior given these rows, each of which counts as often as its weight.
    ///
    /// # Errors
    ///
    /// If there are too many terms, the penalty is out of range, or the rows are not finite, with
    /// one column for each axis.
    pub fn posterior(&self, columns: &[&[f64]], weights: &[f64]) -> Result<Posterior, Error> {
        Error::unless(columns.len() == self.axes.len(), "each axis needs a column")?;
        let mut features: Vec<Vec<usize>> = self.terms().map(|term| self.feature(term)).collect();
        features.sort_unstable();
        features.dedup();
        let candidate = |term: &[usize]| Candidate {
            output: term[self.response],
            feature: features.partition_point(|other| *other < self.feature(term)),
            scale: match self.spread {
                Spread::Unit => 1.0,
                Spread::Decay => 0.5 / term.iter().sum::<usize>() as f64,
            },
            weight: self.penalty.map(|_| 1.0),
        };
        let candidates = self.terms().map(candidate).collect();
        let prior = Prior::new(candidates, Slab::Normal, self.penalty.unwrap_or(0.0))?;

        let basis = |(axis, &order): (&Axis, _)| Basis::new(axis.reference(), order);
        let bases: Vec<Basis> = self.axes.iter().zip(self.set.orders()).map(basis).collect();
        let standard = |column: usize, values: &[f64]| {
            let mut standard = vec![0.0; values.len()];
            self.axes[column].standardise(values, &mut standard);
            standard
        };
        let mut table = Block::default();
        let design = Design::new(columns, weights, |rows, out| {
            out.fill(rows.len(), features.len(), 1.0);
            for (column, basis) in bases.iter().enumerate() {
                basis.tabulate(&standard(column, &columns[column][rows.clone()]), &mut table);
                for (k, feature) in features.iter().enumerate() {
                    lanes::update(out.column_mut(k), table.column(feature[column]), |a, b| a * b);
                }
            }
        })?;
        let responses = standard(self.response, columns[self.response]);
        let likelihoods = vec![Box::new(Bare::new(&bases[self.response], &responses)) as _];
        let fixed = if self.penalty.is_some() { 0 } else { self.order.len() };
        let start =
            Draw { terms: (0..fixed).collect(), coefficients: vec![0.0; fixed], reference: 0 };
        let (tethers, radii) = Default::default();
        let softening = SOFTENING * weights.iter().sum::<f64>().max(100.0).powf(-2.0 / 3.0);
        Ok(Posterior {
            design,
            likelihoods,
            prior,
            tethers,
            responses,
            radii,
            softening,
            measures_grids: true,
            leaps: false,
            start,
        })
    }

    /// For each draw, the series whose conditional it stands for. They all have the same terms.
    ///
    /// # Errors
    ///
    /// If a draw is not one of this model's.
    pub fn series(&self, draws: &[&Draw]) -> Result<Vec<Series>, Error> {
        let mut is_used = vec![false; self.set.len()];
        let mut spread_out = |draw: &&Draw| {
            let mut coefficients = vec![0.0; self.set.len()];
            coefficients[0] = Bare::CONSTANT;
            for (&term, &value) in draw.terms.iter().zip(&draw.coefficients) {
                let position = *self.order.get(term)?;
                (coefficients[position], is_used[position]) = (value, true);
            }
            Some(coefficients)
        };
        let all: Option<Vec<Vec<f64>>> = draws.iter().map(&mut spread_out).collect();
        let all = all.ok_or(Error::Mismatch("a draw's terms must be the model's"))?;
        let used = self.set.filter(|position, _| is_used[position]);
        let series = |coefficients: &Vec<f64>| {
            let coefficients = used.gather(&self.set, coefficients);
            Ok(Series::squared(self.axes.clone(), used.clone(), coefficients, NO_FLOOR)?)
        };
        all.iter().map(series).collect()
    }

    /// The part of `term` that is a function of the covariates.
    fn feature(&self, term: &[usize]) -> Vec<usize> {
        let mut feature = term.to_vec();
        feature[self.response] = 0;
        feature
    }
}

//! The terms that a link may have, and the prior of each.

use std::collections::BTreeMap;

use polydens_basis::{Degree, IndexSet};
use polydens_dist::mixture::{Domain, Factor, Link, Polynomial};

use super::Part;
use crate::Error;

/// The most terms in a pool, besides those that the link starts with.
const POOL_SIZE: usize = 1000;
/// The most covariates in one of them.
const MOST_FACTORS: usize = 4;

/// A term, and its prior.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub part: Part,
    pub factors: Vec<Factor>,
    pub scale: f64,
    /// With none, it is always present.
    pub weight: Option<f64>,
    /// Its first coefficient, if chains start with it.
    pub start: Option<f64>,
}

type Key = (Part, Vec<Factor>);

pub(super) struct Pool<'a> {
    domains: &'a [Domain],
    response: usize,
    covariates: Vec<usize>,
    started: BTreeMap<Key, f64>,
}

impl<'a> Pool<'a> {
    pub fn new(domains: &'a [Domain], link: &Link) -> Self {
        let mut started = BTreeMap::new();
        let mut add = |polynomial: &Polynomial, part: fn(usize) -> Part| {
            for (term, value) in &polynomial.terms {
                *started.entry((part(term.output), term.factors.clone())).or_default() += value;
            }
        };
        add(&link.location, |_| Part::Location);
        add(&link.log_scale, |_| Part::LogScale);
        add(&link.series, |output| Part::Series(output + 1));
        let is_covariate = |&column: &usize| column != link.column && domains[column].varies();
        let covariates = (0..domains.len()).filter(is_covariate).collect();
        Self { domains, response: link.column, covariates, started }
    }

    /// The starting location and scale, and the series of an index set.
    pub fn fixed(&self, degree: Degree, orders: &[usize]) -> Result<Vec<Entry>, Error> {
        Error::unless(orders.len() == self.domains.len(), "each column needs an order")?;
        let highest = orders[self.response] as f64;
        Error::unless_within("the response's order", highest, (0, Link::MAX_DEGREE))?;
        for &column in self.covariates.iter().filter(|&&column| !self.is_label(column)) {
            Error::unless_within(
                "a covariate's order",
                orders[column] as f64,
                (0, Factor::MAX_DEGREE),
            )?;
        }
        let set = IndexSet::new(degree, orders).map_err(polydens_dist::Error::from)?;
        let started = self.started.keys().filter(|key| key.0 < Part::Series(0));
        let mut keys: Vec<Key> = started.cloned().chain(self.plain()).collect();
        for term in set.iter().filter(|term| term[self.response] > 0) {
            let mut products = vec![Vec::new()];
            for column in
                (0..term.len()).filter(|&column| column != self.response && term[column] > 0)
            {
                let factors =
                    self.factors(column).filter(|&factor| self.degree(factor) == term[column]);
                let times =
                    |factor| products.iter().map(move |stem| [&stem[..], &[factor]].concat());
                products = factors.flat_map(times).take(IndexSet::MAX_TERMS).collect();
            }
            keys.extend(
                products.into_iter().map(|factors| (Part::Series(term[self.response]), factors)),
            );
            Error::unless_within(
                "the number of terms",
                keys.len() as f64,
                (0, IndexSet::MAX_TERMS),
            )?;
        }
        Ok(self.entries(keys, |_| None))
    }

    /// The starting terms, and the likeliest others, up to a total `degree`.
    pub fn varying(&self, degree: usize) -> Result<Vec<Entry>, Error> {
        Error::unless_within("the pool's degree", degree as f64, (1, Link::MAX_DEGREE))?;
        let fits = |key: &Key| self.total_degree(key) <= degree;
        let parts =
            [Part::Location, Part::LogScale].into_iter().chain((1..=degree).map(Part::Series));
        let mut keys: Vec<Key> = parts.map(|part| (part, Vec::new())).collect();
        for count in 0..MOST_FACTORS {
            // A factor only lowers a term's weight, so the likeliest terms grow from one another.
            let mut weighed: Vec<(f64, usize, Option<Factor>)> = Vec::new();
            for (k, key) in keys.iter().enumerate() {
                let (weight, room) = (self.weight(key), degree - self.total_degree(key));
                weighed.push((weight, k, None));
                let is_later = |&&column: &&usize| {
                    key.1.len() == count && key.1.last().is_none_or(|last| last.column < column)
                };
                let factors =
                    self.covariates.iter().filter(is_later).flat_map(|&j| self.factors(j));
                let factors = factors.filter(|&factor| self.degree(factor) <= room);
                weighed
                    .extend(factors.map(|factor| (weight * self.share(factor), k, Some(factor))));
            }
            weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
            // Terms of one weight stay or go together, so that the columns' order favours none.
            let least = weighed.get(POOL_SIZE).map_or(0.0, |first_out| first_out.0 * (1.0 + 1e-9));
            let grown = weighed.iter().take_while(|term| term.0 > least).map(|&(_, k, factor)| {
                (keys[k].0, keys[k].1.iter().copied().chain(factor).collect())
            });
            keys = grown.collect();
        }
        let plain: Vec<Key> = self.plain().collect();
        keys.extend(self.started.keys().filter(|key| fits(key)).chain(&plain).cloned());
        Ok(self.entries(keys, |key| (!plain.contains(key)).then(|| self.weight(key))))
    }

    /// The terms that every link has: a constant scale, and a location that is linear in each number.
    fn plain(&self) -> impl Iterator<Item = Key> {
        let numbers = self.covariates.iter().filter(|&&column| !self.is_label(column));
        let lines = numbers.map(|&column| (Part::Location, vec![Factor { column, degree: 0 }]));
        lines.chain([(Part::Location, Vec::new()), (Part::LogScale, Vec::new())])
    }

    fn entries(&self, mut keys: Vec<Key>, weight: impl Fn(&Key) -> Option<f64>) -> Vec<Entry> {
        keys.sort_unstable();
        keys.dedup();
        let entry = |key: Key| {
            let (weight, start) = (weight(&key), self.started.get(&key).copied());
            let scale = self.prior_scale(&key);
            let start = start.or(weight.is_none().then_some(0.0));
            Entry { part: key.0, factors: key.1, scale, weight, start }
        };
        keys.into_iter().map(entry).collect()
    }

    fn prior_scale(&self, key: &Key) -> f64 {
        let is_linear = key.1.iter().all(|factor| factor.degree == 0);
        let degree = self.total_degree(key) as f64;
        match key.0 {
            Part::Location | Part::LogScale if is_linear => 1.0,
            // The covariates share out the response's variance, which is 1 however small the noise.
            Part::Location => 0.7 / (self.covariates.len() as f64).sqrt() / degree,
            Part::LogScale => 0.3 / degree,
            Part::Series(_) => 0.2 / degree,
        }
    }

    /// How likely a term is, up to a constant.
    fn weight(&self, (part, factors): &Key) -> f64 {
        let of_part = match *part {
            Part::Location => 4.0,
            Part::LogScale => 1.0,
            Part::Series(degree) if factors.is_empty() => 3.0 / degree as f64,
            Part::Series(degree) => 0.3 / degree as f64,
        };
        factors.iter().fold(of_part, |weight, &factor| weight * self.share(factor))
    }

    /// What one more factor multiplies a term's weight by.
    fn share(&self, factor: Factor) -> f64 {
        let rivals = match &self.domains[factor.column] {
            Domain::Labels(labels) => ((labels.classes() - 1) as f64).sqrt(),
            _ => factor.degree.max(1) as f64,
        };
        0.8 / (rivals * self.covariates.len() as f64)
    }

    /// A covariate's bounded factors.
    fn factors(&self, column: usize) -> impl Iterator<Item = Factor> + use<> {
        let count = match &self.domains[column] {
            Domain::Range { .. } => Factor::MAX_DEGREE,
            Domain::Labels(labels) => labels.classes() - 1,
            Domain::Constant(_) => 0,
        };
        (1..=count).map(move |degree| Factor { column, degree })
    }

    fn degree(&self, factor: Factor) -> usize {
        if self.is_label(factor.column) { 1 } else { factor.degree }
    }

    fn total_degree(&self, (part, factors): &Key) -> usize {
        let own = if let Part::Series(degree) = *part { degree } else { 0 };
        own + factors.iter().map(|&factor| self.degree(factor)).sum::<usize>()
    }

    fn is_label(&self, column: usize) -> bool {
        matches!(self.domains[column], Domain::Labels(_))
    }
}

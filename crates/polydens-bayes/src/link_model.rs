//! A squared series on a reference whose location and scale are unknown too.

mod pool;

use polydens_basis::{Block, Degree, lanes};
use polydens_dist::mixture::{
    Factor, Link, Mixture, Placed, Polynomial, Step, Student, Term, tabulate_label, tabulate_parent,
};

use self::pool::{Entry, Pool};
use crate::design::Design;
use crate::likelihood::OnLink;
use crate::prior::{Candidate, Prior, Slab};
use crate::tether::Tether;
use crate::{Draw, Error, Posterior};

/// How far the log of the scale may go past the range that the starting link holds it to.
const SCALE_LEEWAY: f64 = 1.5;
/// What the starting location and scale count for, as a share of the rows' own information.
///
/// The series can undo a shift or a stretch of the reference, so without this many distant
/// settings give nearly one density, and chains get lost among them.
const TETHER: f64 = 0.03;

/// The degrees of freedom that come and go with the terms, at nearly even steps of their inverse.
const FREEDOMS: [usize; 5] = [4, 6, 10, 20, 64];

/// Which of a link's polynomials a term adds to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// The location.
    Location,
    /// The log of the scale.
    LogScale,
    /// The series' coefficient of this degree, from 1 on.
    Series(usize),
}

/// Which terms a [`LinkModel`] has.
#[derive(Clone, Debug, PartialEq)]
pub enum Terms {
    /// The starting link's reference, location and scale, and the series of this index set. A label
    /// counts as degree 1.
    Fixed {
        /// How the orders make a set.
        degree: Degree,
        /// One order for each column.
        orders: Vec<usize>,
    },
    /// Any of a pool, in which simpler terms are likelier. The reference's tails vary too.
    Varying {
        /// The highest total degree in the pool.
        degree: usize,
        /// What each term costs in log prior, besides its choice.
        penalty: f64,
    },
}

/// A [`Link`] whose location, scale and series are all drawn.
///
/// The warps and the model of the covariates stay as they start.
#[derive(Clone, Debug)]
pub struct LinkModel {
    start: Mixture,
    link: Link,
    references: Vec<Student>,
    entries: Vec<Entry>,
    penalty: f64,
}

impl LinkModel {
    /// The model around the response's link in the first chain of `start`.
    ///
    /// # Errors
    ///
    /// Unless `start` has a numeric response, or if an order is out of range.
    pub fn new(start: &Mixture, terms: &Terms) -> Result<Self, Error> {
        let link = start.response_links().next();
        let mut link =
            link.ok_or(Error::Mismatch("the response must be numbers that vary"))?.clone();
        let pool = Pool::new(start.domains(), &link);
        let (entries, penalty) = match *terms {
            Terms::Fixed { degree, ref orders } => (pool.fixed(degree, orders)?, 0.0),
            Terms::Varying { degree, penalty } => (pool.varying(degree)?, penalty),
        };
        let references = match terms {
            Terms::Fixed { .. } => vec![link.student],
            Terms::Varying { .. } => {
                FREEDOMS.map(Student::new).into_iter().collect::<Result<_, _>>()?
            }
        };
        let (low, high) = link.log_scale_limits;
        link.log_scale_limits = ((low - SCALE_LEEWAY).max(-50.0), (high + SCALE_LEEWAY).min(50.0));
        Ok(Self { start: start.clone(), link, references, entries, penalty })
    }

    /// Every term that a [`Draw`] may have.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (Part, &[Factor])> {
        self.entries.iter().map(|entry| (entry.part, &entry.factors[..]))
    }

    /// The posterior given these rows, each of which counts as often as its weight.
    ///
    /// # Errors
    ///
    /// If there are too many terms, the penalty is out of range, or the rows are not finite, with
    /// one column for each of the mixture's.
    pub fn posterior(&self, columns: &[&[f64]], weights: &[f64]) -> Result<Posterior, Error> {
        Error::unless(columns.len() == self.start.domains().len(), "each domain needs a column")?;
        let term = |entry: &Entry| Term { output: 0, factors: entry.factors.clone() };
        let mut features: Vec<Term> = self.entries.iter().map(term).collect();
        features.sort_unstable();
        features.dedup();
        let candidate = |entry: &Entry| Candidate {
            output: entry.part.output(),
            feature: features.partition_point(|other| other.factors < entry.factors),
            scale: entry.scale,
            weight: entry.weight,
        };
        let candidates = self.entries.iter().map(candidate).collect();
        let prior = Prior::new(candidates, Slab::Heavy, self.penalty)?;

        let (design, [locations, log_scales]) = self.design(&features, columns, weights)?;
        let steps = self.steps();
        let (responses, mut radii) = self.read(&steps[steps.len() - 1], columns[self.link.column]);
        if lanes::count(&radii, |radius| radius > 0.0) == 0 {
            radii.clear();
        }
        let leaps = prior.varies() && !has_coarse_cells(&radii, &log_scales);
        let outputs = self.entries.last().map_or(0, |entry| entry.part.output() + 1);
        let likelihood = |&student: &Student| {
            let link = Link { student, ..self.link.clone() };
            Box::new(OnLink::new(link, outputs.saturating_sub(OnLink::SERIES))) as _
        };
        Ok(Posterior {
            design,
            likelihoods: self.references.iter().map(likelihood).collect(),
            leaps,
            prior,
            tethers: tethers(locations, log_scales, weights),
            responses,
            radii,
            softening: 0.0,
            measures_grids: false,
            start: self.first_draw(),
        })
    }

    /// The average of the draws' conditional densities, with one member for each.
    ///
    /// # Errors
    ///
    /// If there is no draw, or one is not this model's.
    pub fn mixture(&self, draws: &[&Draw]) -> Result<Mixture, Error> {
        let link = |draw: &&Draw| {
            let mut polynomials = <[Polynomial; 3]>::default();
            for (&term, &value) in draw.terms.iter().zip(&draw.coefficients) {
                let Entry { part, factors, .. } = self.entries.get(term)?;
                let (polynomial, output) = match part {
                    Part::Location => (0, 0),
                    Part::LogScale => (1, 0),
                    Part::Series(degree) => (2, degree - 1),
                };
                polynomials[polynomial]
                    .terms
                    .push((Term { output, factors: factors.clone() }, value));
            }
            let [location, log_scale, series] = polynomials;
            let student = *self.references.get(draw.reference)?;
            Some(Link { location, log_scale, student, series, ..self.link })
        };
        let links: Option<Vec<Link>> = draws.iter().map(link).collect();
        let links =
            links.ok_or(Error::Mismatch("a draw's terms and reference must be the model's"))?;
        Ok(self.start.with_response_links(links)?)
    }

    /// The `features` on all rows, and the starting link's location and log-scale on each.
    fn design(
        &self,
        features: &[Term],
        columns: &[&[f64]],
        weights: &[f64],
    ) -> Result<(Design, [Vec<f64>; 2]), Error> {
        let (mut tables, mut spare) = (vec![Block::default(); columns.len()], Block::default());
        let (mut placed, mut locations, mut log_scales) = (Placed::default(), vec![], vec![]);
        let design = Design::new(columns, weights, |rows, out| {
            for step in self.steps() {
                let (values, _) = self.read(step, &columns[step.column()][rows.clone()]);
                let table = &mut tables[step.column()];
                match step {
                    Step::Label(link) => tabulate_label(&values, link.classes - 1, table),
                    Step::Number(..) => {
                        tabulate_parent(&values, Factor::MAX_DEGREE, table, &mut spare)
                    }
                }
            }
            self.link.place(rows.len(), &tables, &mut placed);
            locations.extend_from_slice(placed.locations());
            log_scales.extend_from_slice(placed.log_scales());
            out.fill(rows.len(), features.len(), 0.0);
            for (k, feature) in features.iter().enumerate() {
                feature.add_to(out.column_mut(k), 1.0, &tables);
            }
        })?;
        Ok((design, [locations, log_scales]))
    }

    /// The starting chain, whose last step is the response's.
    fn steps(&self) -> &[Step] {
        self.start.members()[0].chains[0].steps()
    }

    /// The starting link, on the first reference whose tails are no heavier than its own.
    fn first_draw(&self) -> Draw {
        let started =
            self.entries.iter().enumerate().filter_map(|(j, entry)| Some((j, entry.start?)));
        let (terms, coefficients) = started.unzip();
        let is_heavier = |other: &Student| other.freedom() < self.link.student.freedom();
        Draw { terms, coefficients, reference: self.references.partition_point(is_heavier) }
    }

    /// The middles and half widths of some `values`' cells, as the link of `step` sees them.
    fn read(&self, step: &Step, values: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let warp = &self.start.frames()[self.start.members()[0].frame][step.column()];
        let (domain, scaling) = (&self.start.domains()[step.column()], step.scaling());
        let readings = values.iter().map(|&value| domain.read(warp, value));
        readings.map(|read| (scaling.apply(read.middle), read.radius / scaling.spread)).unzip()
    }
}

/// Whether most cells are wider than their row's scale. The rows' places in them then pin the
/// coefficients, and a leap would have to move those too.
fn has_coarse_cells(radii: &[f64], log_scales: &[f64]) -> bool {
    let wide = radii.iter().zip(log_scales).filter(|&(radius, log)| 2.0 * radius > log.exp());
    2 * wide.count() > log_scales.len()
}

/// Holds each row to its starting location and scale, by a share of a normal's information on them.
fn tethers(locations: Vec<f64>, log_scales: Vec<f64>, weights: &[f64]) -> Vec<Tether> {
    let mut of_locations = weights.to_vec();
    lanes::update(&mut of_locations, &log_scales, |weight, log| {
        TETHER * weight * (-2.0 * log).exp()
    });
    let of_scales = weights.iter().map(|weight| TETHER * weight * 2.0).collect();
    vec![
        Tether { output: OnLink::LOCATION, centres: locations, precisions: of_locations },
        Tether { output: OnLink::LOG_SCALE, centres: log_scales, precisions: of_scales },
    ]
}

impl Part {
    fn output(self) -> usize {
        match self {
            Self::Location => OnLink::LOCATION,
            Self::LogScale => OnLink::LOG_SCALE,
            Self::Series(degree) => OnLink::SERIES + degree - 1,
        }
    }
}

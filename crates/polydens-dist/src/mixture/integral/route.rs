//! Which of a chain's links a question needs.

use super::lattice::Tails;
use crate::mixture::{Chain, Student};

/// Hidden labels are summed over in at most this many cases, if that leaves a closed form.
const MOST_CLOSED_CASES: usize = 256;
/// The same if each case needs an integral of its own.
const MOST_OPEN_CASES: usize = 16;

/// What a link is to an integral.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Observed, as are its parents, and read by a link that is not.
    Known,
    /// The integral's variable of this index.
    Hidden(usize),
    /// Observed, with a hidden parent.
    Dependent,
}

/// The links behind the density of some observed columns. All others integrate to 1.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// Hidden labels that count as observed, each with its class in this case of the sum over them.
    pub assumed: Vec<(usize, f64)>,
    /// The observed links whose parents are all observed, which stand outside the integral.
    pub direct: Vec<usize>,
    /// The integrand's links in order; none if there is a closed form.
    pub walk: Vec<(usize, Role)>,
    /// The reference of each hidden link. A label's is a stand-in, whose CDF picks the class.
    pub hidden: Vec<Student>,
    /// Which of the hidden links are labels.
    pub labels: Vec<usize>,
    /// The reference of each dependent number.
    pub dependent: Vec<Student>,
    /// The link of the first wanted column.
    pub watched: Option<usize>,
}

impl Route {
    /// Plans the density of the `observed` columns. The `wanted` numbers are kept as hidden variables.
    pub fn plain(chain: &Chain, observed: &[usize], wanted: &[usize]) -> Self {
        Self::default().redirect(chain, observed, wanted)
    }

    /// The same as a sum over the classes of hidden labels, as far as that is cheap.
    pub fn cases(chain: &Chain, observed: &[usize], wanted: &[usize]) -> Vec<Self> {
        let plain = Self::plain(chain, observed, wanted);
        if plain.labels.is_empty() {
            return vec![plain];
        }
        let hidden = plain.walk.iter().filter(|(_, role)| matches!(role, Role::Hidden(_)));
        let labels: Vec<_> = hidden.filter_map(|&(step, _)| chain.steps()[step].label()).collect();
        let all = labels.iter().fold(1, |count, link| link.classes.saturating_mul(count));
        let closes = labels.len() + wanted.len() == plain.hidden.len() && all <= MOST_CLOSED_CASES;
        let (mut count, mut summed) = (1, Vec::new());
        for link in labels {
            if closes || count * link.classes <= MOST_OPEN_CASES {
                summed.push((link, count));
                count *= link.classes;
            }
        }
        let assume = |case: usize| {
            let classes = summed.iter().map(|(link, run)| (link.column, case / run % link.classes));
            classes.map(|(column, class)| (column, class as f64)).collect()
        };
        let first = Self { assumed: assume(0), ..plain }.redirect(chain, observed, wanted);
        (0..count).map(|case| Self { assumed: assume(case), ..first.clone() }).collect()
    }

    /// The route of another question, in the same case.
    pub fn redirect(&self, chain: &Chain, observed: &[usize], wanted: &[usize]) -> Self {
        let steps = chain.steps();
        let columns = steps.iter().map(|step| step.column() + 1).max().unwrap_or(0);
        let marks = |list: &[usize]| (0..columns).map(|j| list.contains(&j)).collect::<Vec<_>>();
        let (mut seen, mut read) = (marks(observed), marks(wanted));
        self.assumed.iter().for_each(|&(column, _)| seen[column] = true);
        let is_direct = |index: usize| {
            seen[steps[index].column()] && chain.parents(index).iter().all(|&parent| seen[parent])
        };
        for (index, step) in steps.iter().enumerate().rev() {
            if (seen[step.column()] || read[step.column()]) && !is_direct(index) {
                read[step.column()] = true;
                chain.parents(index).iter().for_each(|&parent| read[parent] = true);
            }
        }

        let dimensions = (0..columns).filter(|&column| read[column] && !seen[column]).count();
        let watched = steps.iter().position(|step| Some(&step.column()) == wanted.first());
        let mut route = Self { watched, assumed: self.assumed.clone(), ..Self::default() };
        for (index, step) in steps.iter().enumerate() {
            let (student, variable) = (step.number().map(|link| link.student), route.hidden.len());
            let role = if is_direct(index) {
                route.direct.push(index);
                Role::Known
            } else if seen[step.column()] {
                route.dependent.extend(student);
                Role::Dependent
            } else {
                Role::Hidden(variable)
            };
            if read[step.column()] {
                route.walk.push((index, role));
            }
            if read[step.column()] && !seen[step.column()] {
                route.labels.extend(student.is_none().then_some(variable));
                route.hidden.push(student.unwrap_or_else(|| Tails::of(dimensions).student()));
            }
        }
        route
    }

    /// The class that a hidden label has in this case.
    #[inline]
    pub fn assumption(&self, column: usize) -> Option<f64> {
        self.assumed.iter().find(|assumed| assumed.0 == column).map(|assumed| assumed.1)
    }

    /// Whether nothing is left to integrate.
    pub fn is_closed(&self) -> bool {
        self.hidden.is_empty()
    }

    /// Whether an observed link has a hidden parent.
    pub fn has_dependents(&self) -> bool {
        self.walk.iter().any(|&(_, role)| role == Role::Dependent)
    }
}

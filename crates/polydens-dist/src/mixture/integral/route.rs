//! Which of a chain's links a question needs.

use crate::mixture::{Chain, Link, Student};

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
#[derive(Debug, Default)]
pub struct Route {
    /// The observed links whose parents are all observed, which stand outside the integral.
    pub direct: Vec<usize>,
    /// The integrand's links in order; none if there is a closed form.
    pub walk: Vec<(usize, Role)>,
    /// The reference of each hidden link.
    pub hidden: Vec<Student>,
    /// The reference of each dependent link.
    pub dependent: Vec<Student>,
    /// The link of the first wanted column.
    pub watched: Option<usize>,
}

impl Route {
    /// Plans the density of the `observed` columns, keeping the `wanted` ones as hidden variables.
    pub fn new(chain: &Chain, observed: &[usize], wanted: &[usize]) -> Self {
        let links = chain.links();
        let columns = links.iter().map(|link| link.column + 1).max().unwrap_or(0);
        let marks = |list: &[usize]| (0..columns).map(|j| list.contains(&j)).collect::<Vec<_>>();
        let (seen, mut read) = (marks(observed), marks(wanted));
        let is_direct =
            |link: &Link| seen[link.column] && link.factors().all(|factor| seen[factor.column]);
        for link in links.iter().rev() {
            if (seen[link.column] || read[link.column]) && !is_direct(link) {
                read[link.column] = true;
                link.factors().for_each(|factor| read[factor.column] = true);
            }
        }

        let watched = links.iter().position(|link| Some(&link.column) == wanted.first());
        let mut route = Self { watched, ..Self::default() };
        for (step, link) in links.iter().enumerate() {
            let role = if is_direct(link) {
                route.direct.push(step);
                Role::Known
            } else if seen[link.column] {
                route.dependent.push(link.student);
                Role::Dependent
            } else {
                Role::Hidden(route.hidden.len())
            };
            if read[link.column] {
                route.walk.push((step, role));
                route.hidden.extend((!seen[link.column]).then_some(link.student));
            }
        }
        route
    }

    /// Whether nothing is left to integrate.
    pub fn is_closed(&self) -> bool {
        self.hidden.is_empty()
    }
}

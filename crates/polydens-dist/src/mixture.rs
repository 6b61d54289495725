//! A mixture of chains: the default estimator's distribution.
//!
//! Each number passes through a monotone [`Spline`]. A [`Link`] is one warped number given earlier
//! columns, a [`LabelLink`] is one label given them, a [`Chain`] is a product of links, and a
//! [`Mixture`] averages chains.
//!
//! A value on a [`Grid`] or on one of some [`Heaps`] stands for a cell. Its link gives the cell's
//! probability, and later links read the midpoint of its warped edges, so that the joint
//! probability is a closed form that draws follow exactly.

mod buffer;
mod chain;
mod domain;
mod draws;
mod integral;
mod label_link;
mod link;
mod polynomial;
mod query;
mod rounding;
mod spline;
mod step;
mod strand;
mod student;

use std::sync::Arc;

pub use self::chain::Chain;
pub use self::domain::{Domain, Grid, Heaps, Labels, Reading, Recording};
pub use self::label_link::LabelLink;
pub use self::link::{Link, Placed};
pub use self::polynomial::{Factor, Polynomial, Term, tabulate_label, tabulate_parent};
pub(crate) use self::query::Scratch;
pub use self::query::{Conditional, Cumulative, Density, Filler, Sampler};
pub use self::spline::Spline;
pub use self::step::{Scaling, Step};
use self::strand::{Pool, Seat, arrange};
pub use self::student::Student;
use crate::Error;

/// Chains that share their warps.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its share of the mixture, up to scale.
    pub weight: f64,
    /// Which of the mixture's frames warps its columns.
    pub frame: usize,
    /// Its chains.
    pub chains: Vec<Chain>,
}

/// A weighted average of chains. Clones share their parts.
///
/// With a response, each member is conditioned on its own and the results are averaged.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture(Arc<Parts>);

#[derive(Debug, PartialEq)]
struct Parts {
    domains: Vec<Domain>,
    frames: Vec<Vec<Spline>>,
    members: Vec<Member>,
    response: Option<usize>,
    seats: Vec<Seat>,
    pools: Vec<Pool>,
}

impl Mixture {
    /// Checks the parts. Each of the `frames` has one warp for each column; those of labels and
    /// constants are never used, and may be [`Spline::identity`].
    ///
    /// # Errors
    ///
    /// If a domain is empty, a weight is not positive, a frame is missing or of another length, or
    /// a chain does not link each varying column once with any `response` last.
    pub fn new(
        domains: Vec<Domain>,
        frames: Vec<Vec<Spline>>,
        members: Vec<Member>,
        response: Option<usize>,
    ) -> Result<Self, Error> {
        Error::unless(!domains.is_empty(), "a mixture needs a column")?;
        domains.iter().try_for_each(Domain::check)?;
        frames
            .iter()
            .try_for_each(|frame| Error::unless_len("warps", domains.len(), frame.len()))?;
        Error::unless(
            response.is_none_or(|column| column < domains.len()),
            "the response must be a column",
        )?;
        let varies = |&column: &usize| domains[column].varies();
        let varying: Vec<usize> = (0..domains.len()).filter(varies).collect();

        Error::unless(!members.is_empty(), "a mixture needs a member")?;
        for member in &members {
            Error::unless(
                (1e-100..1e100).contains(&member.weight),
                "a member's weight must be positive",
            )?;
            Error::unless(
                member.frame < frames.len() && !member.chains.is_empty(),
                "a member needs a frame and a chain",
            )?;
            for chain in &member.chains {
                let mut linked: Vec<usize> = chain.steps().iter().map(Step::column).collect();
                let ends_well =
                    response.filter(varies).is_none_or(|column| linked.last() == Some(&column));
                linked.sort_unstable();
                Error::unless(
                    linked == varying && ends_well,
                    "a chain must link each varying column once, and a response last",
                )?;
                Error::unless(
                    chain.steps().iter().all(|step| step.suits(&domains[step.column()])),
                    "a link must be of its column's kind, with all of a label's classes",
                )?;
            }
        }
        let (seats, pools) = arrange(&members, &domains, &frames, response.is_some());
        Ok(Self(Arc::new(Parts { domains, frames, members, response, seats, pools })))
    }

    /// Each column's domain.
    pub fn domains(&self) -> &[Domain] {
        &self.0.domains
    }

    /// The sets of warps, each with one for every column.
    pub fn frames(&self) -> &[Vec<Spline>] {
        &self.0.frames
    }

    /// The members.
    pub fn members(&self) -> &[Member] {
        &self.0.members
    }

    /// The column that a conditional model is about.
    pub fn response(&self) -> Option<usize> {
        self.0.response
    }

    /// Refuses a label among `columns`, which a question needs to be ordered.
    fn check_ordered(&self, columns: &[usize]) -> Result<(), Error> {
        let label = columns.iter().find(|&&j| matches!(self.domains()[j], Domain::Labels(_)));
        label.map_or(Ok(()), |&column| Err(Error::Unordered(column)))
    }
}

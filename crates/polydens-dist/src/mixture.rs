//! A mixture of chains: the default estimator's distribution.
//!
//! Each column passes through a monotone [`Spline`]. A [`Link`] is one warped column given earlier
//! ones, a [`Chain`] is a product of links, and a [`Mixture`] averages chains.

mod chain;
mod integral;
mod link;
mod polynomial;
mod query;
mod spline;
mod student;

use std::sync::Arc;

pub use self::chain::{Chain, Scaling};
pub use self::link::{Link, Placed};
pub use self::polynomial::{Factor, Polynomial, Term, tabulate_parent};
pub(crate) use self::query::Scratch;
pub use self::query::{Conditional, Cumulative, Density, Sampler};
pub use self::spline::Spline;
pub use self::student::Student;
use crate::Error;

/// What a column's values can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// Any value between two declared bounds, which may be infinite.
    Range {
        /// The least value.
        low: f64,
        /// The greatest value.
        high: f64,
    },
    /// One value, which no chain needs a link for.
    Constant(f64),
}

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
}

impl Mixture {
    /// Checks the parts. Each of the `frames` has one warp for each column.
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
        let sound = |domain: &Domain| match *domain {
            Domain::Range { low, high } => low < high,
            Domain::Constant(value) => value.is_finite(),
        };
        Error::unless(
            !domains.is_empty() && domains.iter().all(sound),
            "each column needs a domain",
        )?;
        frames
            .iter()
            .try_for_each(|frame| Error::unless_len("warps", domains.len(), frame.len()))?;
        Error::unless(
            response.is_none_or(|column| column < domains.len()),
            "the response must be a column",
        )?;
        let varies = |&column: &usize| matches!(domains[column], Domain::Range { .. });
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
                let mut linked: Vec<usize> = chain.links().iter().map(|link| link.column).collect();
                let ends_well =
                    response.filter(varies).is_none_or(|column| linked.last() == Some(&column));
                linked.sort_unstable();
                Error::unless(
                    linked == varying && ends_well,
                    "a chain must link each varying column once, and a response last",
                )?;
            }
        }
        Ok(Self(Arc::new(Parts { domains, frames, members, response })))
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
}

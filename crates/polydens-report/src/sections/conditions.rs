//! What each column is conditioned on when it is calibrated.

use super::dependence::{Ranked, by_dependence};
use crate::subject::Subject;

/// The richest conditions under which a model's CDFs need no integrals, which take milliseconds a row.
pub enum Conditions {
    /// All the other columns, for a response or a series.
    Rest,
    /// The columns before it in the order that all of a mixture's chains share.
    Earlier(Vec<usize>),
    /// One column, which leaves few enough dimensions to count a mixture's draws in.
    Closest(Vec<Ranked>),
}

impl Conditions {
    pub fn of(subject: &Subject<'_>) -> Self {
        let Some(mixture) = subject.model.mixture().filter(|_| subject.response.is_none()) else {
            return Self::Rest;
        };
        let chains = mixture.members().iter().flat_map(|member| &member.chains);
        let mut orders =
            chains.map(|chain| chain.steps().iter().map(|step| step.column()).collect::<Vec<_>>());
        match orders.next() {
            Some(first) if orders.all(|order| order == first) => Self::Earlier(first),
            _ => Self::Closest(by_dependence(subject)),
        }
    }

    /// The columns that vary, in the order of their panels.
    pub fn columns(&self, subject: &Subject<'_>) -> Vec<usize> {
        match self {
            Self::Earlier(order) => order.clone(),
            _ => subject.varying().collect(),
        }
    }

    pub fn given(&self, subject: &Subject<'_>, column: usize) -> Vec<usize> {
        match self {
            Self::Rest => subject.varying().filter(|&j| j != column).collect(),
            Self::Earlier(order) => order.iter().copied().take_while(|&j| j != column).collect(),
            Self::Closest(pairs) => {
                let both_ways = pairs.iter().flat_map(|&(_, (a, b))| [(a, b), (b, a)]);
                both_ways.filter(|pair| pair.0 == column).map(|pair| pair.1).take(1).collect()
            }
        }
    }

    pub fn in_words(&self) -> &'static str {
        match self {
            Self::Rest => "the row's other cells",
            Self::Earlier(_) => "those in the panels before it",
            Self::Closest(_) => "the one that tells most about it",
        }
    }
}

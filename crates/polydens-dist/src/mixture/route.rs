//! Which of a chain's links a question needs.

use super::Chain;

/// The links behind the density of some observed columns. All others integrate to 1.
#[derive(Debug)]
pub(super) struct Route {
    /// The links of the observed columns, in order.
    pub direct: Vec<usize>,
    /// The unobserved links that they depend on.
    pub hidden: Vec<usize>,
}

impl Route {
    pub fn new(chain: &Chain, observed: &[usize]) -> Self {
        let links = chain.links();
        let mut needed = vec![false; links.iter().map(|link| link.column + 1).max().unwrap_or(0)];
        let (mut direct, mut hidden) = (Vec::new(), Vec::new());
        for (step, link) in links.iter().enumerate().rev() {
            let seen = observed.contains(&link.column);
            if seen || needed[link.column] {
                link.factors().for_each(|factor| needed[factor.column] = true);
                if seen { &mut direct } else { &mut hidden }.insert(0, step);
            }
        }
        Self { direct, hidden }
    }
}

//! A squared series on a fixed reference. Output `k` is `bₖ`.

use polydens_basis::{Basis, Block, lanes};

use super::squared::Squared;
use super::{Likelihood, Request, Scratch, pair};
use crate::design::{CHUNK, Row};

/// The floor only keeps the logarithm finite.
const SQUARED: Squared = Squared { first: 0, floor: 1e-300 };

#[derive(Debug)]
pub(crate) struct Bare {
    offsets: Vec<f64>,
    /// By chunk, the response's polynomials.
    polynomials: Vec<Block>,
}

impl Bare {
    /// The constant's coefficient, which fixes the scale that the density does not.
    pub const CONSTANT: f64 = 0.5;

    /// For the standardised `responses`.
    pub fn new(basis: &Basis, responses: &[f64]) -> Self {
        let tabulate = |values: &[f64]| {
            let mut table = Block::default();
            basis.tabulate(values, &mut table);
            table
        };
        let mut offsets = vec![0.0; basis.degree() + 1];
        offsets[0] = Self::CONSTANT;
        Self { offsets, polynomials: responses.chunks(CHUNK).map(tabulate).collect() }
    }
}

impl Likelihood for Bare {
    fn offsets(&self) -> &[f64] {
        &self.offsets
    }

    fn least_outputs(&self) -> usize {
        1
    }

    fn evaluate(&self, request: Request, Scratch { outputs, logs, .. }: &mut Scratch) {
        let (polynomials, mut pulls) = (&self.polynomials[request.rows.start / CHUNK], Row::ZEROS);
        logs.clear();
        logs.resize(request.rows.len(), 0.0);
        SQUARED.evaluate(&request, outputs, polynomials, logs, &mut pulls.0[..request.rows.len()]);
    }

    /// It is `(4/‖b‖²)(I − bbᵀ/‖b‖²)`.
    fn add_information(&self, request: Request, scratch: &mut Scratch, sums: &mut Block) {
        let (outputs, mut inverses) = (&scratch.outputs, vec![0.0; request.rows.len()]);
        SQUARED.norms(outputs, &mut inverses);
        lanes::map(&mut inverses, f64::recip);
        for a in 0..outputs.columns() {
            for b in 0..=a {
                let same = f64::from(a == b);
                lanes::zip(
                    [sums.column_mut(pair(a, b))],
                    [outputs.column(a), outputs.column(b), &inverses, request.weights],
                    move |[sum], [a, b, inverse, weight]| {
                        [sum + 4.0 * weight * inverse * (same - a * b * inverse)]
                    },
                );
            }
        }
    }
}

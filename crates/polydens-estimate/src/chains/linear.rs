//! The least-squares fit that a link starts from.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::Solve;
use faer::{Accum, Col, Mat, Par, Side};
use polydens_basis::{Block, lanes};
use polydens_dist::mixture::{Factor, Polynomial, Term};

use super::parents::Parents;

pub(super) fn constant(output: usize) -> Term {
    Term { output, factors: Vec::new() }
}

/// The constant, and each numeric parent as it is, in order.
pub(super) fn linear_terms(parents: &Parents) -> Vec<Term> {
    let linear = |&column: &usize| Term { output: 0, factors: vec![Factor { column, degree: 0 }] };
    let is_number = |&&column: &&usize| parents.classes[column].is_none();
    let mut terms: Vec<Term> =
        parents.columns.iter().filter(is_number).map(linear).chain([constant(0)]).collect();
    terms.sort_unstable();
    terms
}

/// The linear polynomial nearest to `values`, and its residuals' variance. Writes its `fitted` values.
pub(super) fn least_squares(
    parents: &Parents,
    values: &[f64],
    weights: &[f64],
    fitted: &mut Block,
) -> (Polynomial, f64) {
    let (terms, size) = (linear_terms(parents), weights.iter().sum::<f64>());
    let (mut design, mut weighted) = <(Block, Block)>::default();
    design.fill(values.len(), terms.len(), 0.0);
    weighted.reshape(values.len(), terms.len());
    for (k, term) in terms.iter().enumerate() {
        term.add_to(design.column_mut(k), 1.0, &parents.tables);
        lanes::combine(weighted.column_mut(k), design.column(k), weights, |_, value, weight| {
            value * weight
        });
    }
    let mut gram =
        Mat::from_fn(terms.len(), terms.len(), |i, j| if i == j { 1e-6 * size } else { 0.0 });
    matmul(&mut gram, Accum::Add, weighted.matrix().transpose(), design.matrix(), 1.0, Par::Seq);
    let target = Col::from_fn(terms.len(), |k| lanes::dot(weighted.column(k), values));
    let solution = gram
        .llt(Side::Lower)
        .map_or_else(|_| Col::zeros(terms.len()), |factor| factor.solve(&target));
    fitted.set_product(&design, solution.as_mat());

    let mut squares = values.to_vec();
    lanes::update(&mut squares, fitted.column(0), |value, fitted| (value - fitted).powi(2));
    // With as many terms as rows, a perfect fit shows nothing.
    let spare = size - terms.len() as f64;
    let variance = if spare < 2.0 { 1.0 } else { lanes::dot(&squares, weights) / spare };
    (Polynomial { terms: terms.into_iter().zip(solution.iter().copied()).collect() }, variance)
}

#[cfg(test)]
mod tests {
    use polydens_dist::mixture::Scaling;

    use super::*;
    use crate::Measure;
    use crate::chains::frame::Frame;
    use crate::chains::sample::Sample;
    use crate::chains::warping::Warping;
    use crate::testing::{assert_close, noise, uneven};

    #[test]
    fn one_parent_gives_the_textbook_regression() {
        const ROWS: usize = 20;
        let sample = Sample::of(&[&noise(ROWS, 1)], &uneven(ROWS), Measure::Continuous);
        let (frame, weights) = (Frame::new(&sample, Warping::Straight).unwrap(), &sample.weights);
        let mut parents = Parents::new(ROWS, 1);
        parents.push(&frame, 0, Scaling::IDENTITY, &(0..ROWS).collect::<Vec<_>>());
        let x = &frame.columns[0].middles;
        let y: Vec<f64> =
            x.iter().zip(noise(ROWS, 2)).map(|(x, error)| 1.0 - 2.0 * x + error).collect();
        let mut fitted = Block::default();
        let (_, variance) = least_squares(&parents, &y, weights, &mut fitted);

        let size = sample.size();
        let mean =
            |f: &dyn Fn(usize) -> f64| (0..ROWS).map(|i| weights[i] * f(i)).sum::<f64>() / size;
        let (x_mean, y_mean) = (mean(&|i| x[i]), mean(&|i| y[i]));
        let slope = mean(&|i| (x[i] - x_mean) * y[i]) / mean(&|i| (x[i] - x_mean).powi(2));
        let line = |i: usize| y_mean + slope * (x[i] - x_mean);
        (0..ROWS).for_each(|i| assert_close(fitted.column(0)[i], line(i), 1e-4));
        assert_close(variance, mean(&|i| (y[i] - line(i)).powi(2)) * size / (size - 2.0), 1e-6);
    }
}

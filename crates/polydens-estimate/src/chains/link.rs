//! Fitting one link: location and scale by turns, and then the series.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::Solve;
use faer::{Accum, Col, Mat, Par, Side};
use polydens_basis::{Basis, Block, Reference, lanes};
use polydens_dist::mixture::{Factor, Link, Placed, Polynomial, Student, Term};

use super::parents::Parents;
use super::scoring::Scorer;
use crate::{Error, Support};

const FREEDOMS: [usize; 4] = [4, 8, 16, 64];
const ROUNDS: usize = 10;
const SERIES_ROUNDS: usize = 6;
/// The scale of a standardised column that its parents determine exactly.
const LEAST_LOG_SCALE: f64 = -14.0;

/// The link of `column`, whose standardised `values` are drawn between `ends`.
pub(super) fn fit_link(
    column: usize,
    parents: &Parents,
    values: &[f64],
    weights: &[f64],
    ends: Support,
) -> Result<Link, Error> {
    let mut fit = LinkFit::start(column, parents, values, weights, ends)?;
    let mut last = f64::NEG_INFINITY;
    for _ in 0..ROUNDS {
        fit.improve_location();
        let now = fit.improve_scale()?;
        if !fit.gained(last, now) {
            break;
        }
        last = now;
    }
    fit.settle(ends);
    fit.add_series();
    Ok(fit.link)
}

struct LinkFit<'a> {
    link: Link,
    scorer: Scorer<'a>,
    values: &'a [f64],
    weights: &'a [f64],
    /// The sum of the weights.
    size: f64,
    locations: Block,
    log_scales: Block,
    placed: Placed,
}

fn constant(output: usize) -> Term {
    Term { output, factors: Vec::new() }
}

fn linear_terms(parents: &Parents) -> Vec<Term> {
    let linear = |&column: &usize| Term { output: 0, factors: vec![Factor { column, degree: 0 }] };
    [constant(0)].into_iter().chain(parents.columns.iter().map(linear)).collect()
}

fn log_likelihood(
    link: &Link,
    placed: &mut Placed,
    [locations, log_scales, values, weights]: [&[f64]; 4],
) -> f64 {
    let mut logs = vec![0.0; values.len()];
    link.place_at(locations, log_scales, placed);
    link.add_log_pdf(placed, values, &mut logs);
    lanes::dot(&logs, weights)
}

impl<'a> LinkFit<'a> {
    /// Starts from least squares.
    fn start(
        column: usize,
        parents: &'a Parents,
        values: &'a [f64],
        weights: &'a [f64],
        ends: Support,
    ) -> Result<Self, Error> {
        let (terms, size) = (linear_terms(parents), weights.iter().sum::<f64>());
        let (mut design, mut locations, mut log_scales) = <(Block, Block, Block)>::default();
        parents.tabulate(terms.iter(), &mut design);
        let weighted =
            Mat::from_fn(values.len(), terms.len(), |row, k| design.column(k)[row] * weights[row]);
        let mut gram =
            Mat::from_fn(terms.len(), terms.len(), |i, j| if i == j { 1e-6 * size } else { 0.0 });
        matmul(&mut gram, Accum::Add, weighted.transpose(), design.matrix(), 1.0, Par::Seq);
        let target = Col::from_fn(terms.len(), |k| lanes::dot(weighted.col_as_slice(k), values));
        let solution = gram
            .llt(Side::Lower)
            .map_or_else(|_| Col::zeros(terms.len()), |factor| factor.solve(&target));
        locations.set_product(&design, solution.as_mat());

        let squares: Vec<f64> = values
            .iter()
            .zip(locations.column(0))
            .map(|(y, location)| (y - location).powi(2))
            .collect();
        // With as many terms as rows, a perfect fit shows nothing.
        let spare = size - terms.len() as f64;
        let variance = if spare < 2.0 { 1.0 } else { lanes::dot(&squares, weights) / spare };
        let log_scale = (0.5 * variance.ln()).max(LEAST_LOG_SCALE);
        log_scales.fill(values.len(), 1, log_scale);

        // An end that is far from every row changes no estimate, and would only cost time.
        let (least, most) = lanes::range(values);
        let near = |end: f64, gap: f64, none: f64| if gap < 0.5 { end } else { none };
        let link = Link {
            column,
            location: Polynomial {
                terms: terms.into_iter().zip(solution.iter().copied()).collect(),
            },
            log_scale: Polynomial { terms: vec![(constant(0), log_scale)] },
            log_scale_limits: (LEAST_LOG_SCALE, 3.0),
            student: Student::new(16)?,
            series: Polynomial::default(),
            ends: (
                near(ends.0, least - ends.0, f64::NEG_INFINITY),
                near(ends.1, ends.1 - most, f64::INFINITY),
            ),
        };
        Ok(Self {
            link,
            scorer: Scorer::new(parents),
            values,
            weights,
            size,
            locations,
            log_scales,
            placed: Placed::default(),
        })
    }

    fn gained(&self, last: f64, now: f64) -> bool {
        now >= last + 2.0 + self.size / 1000.0
    }

    /// Sets the slopes by location or by log-scale, as `pull(r)` is 1/scale or `r`.
    ///
    /// A residual `r` pulls on both through the t's score, and each end pushes with its density.
    fn set_slopes(&mut self, values: &[f64], pull: impl Fn(f64, f64) -> f64 + Copy, offset: f64) {
        let (student, placed) = (self.link.student, &mut self.placed);
        let freedom = student.freedom() as f64;
        self.link.place_at(self.locations.column(0), self.log_scales.column(0), placed);
        let (locations, inverses) = (placed.locations(), placed.inverse_scales());
        self.scorer.slopes.gradient.reshape(values.len(), 1);
        let gradient = self.scorer.slopes.gradient.column_mut(0);
        gradient.copy_from_slice(values);
        lanes::combine(gradient, locations, inverses, move |y, location, inverse| {
            let r = (y - location) * inverse;
            (freedom + 1.0) * r / r.mul_add(r, freedom - 1.0) * pull(r, inverse) + offset
        });
        for (end, sign) in [(self.link.ends.0, -1.0), (self.link.ends.1, 1.0)] {
            if end.is_finite() {
                let mut pushes = vec![0.0; values.len()];
                lanes::combine(
                    &mut pushes,
                    locations,
                    inverses,
                    #[inline(always)]
                    move |_, location, inverse| {
                        let r = (end - location) * inverse;
                        sign * lanes::exp(student.log_pdf(r)) * pull(r, inverse)
                    },
                );
                lanes::combine(gradient, &pushes, placed.masses(), |slope, push, mass| {
                    slope + push / mass
                });
            }
        }
        lanes::update(gradient, self.weights, |slope, weight| slope * weight);
        self.weights.clone_into(&mut self.scorer.slopes.information);
    }

    fn improve_location(&mut self) {
        self.set_slopes(self.values, |_, inverse| inverse, 0.0);
        let freedom = self.link.student.freedom() as f64;
        let information = freedom * (freedom + 1.0) / ((freedom - 1.0) * (freedom + 3.0));
        lanes::update(
            &mut self.scorer.slopes.information,
            self.placed.inverse_scales(),
            move |weight, inverse| weight * inverse * inverse * information,
        );
        let mut location = std::mem::take(&mut self.link.location);
        self.scorer.improve(
            &mut location,
            &linear_terms(self.scorer.parents),
            &mut self.locations,
            |locations| {
                log_likelihood(
                    &self.link,
                    &mut self.placed,
                    [locations.column(0), self.log_scales.column(0), self.values, self.weights],
                )
            },
        );
        self.link.location = location;
    }

    /// Also picks the degrees of freedom, and returns the log likelihood.
    fn improve_scale(&mut self) -> Result<f64, Error> {
        // Residuals are smaller on the rows that the location was fitted to than they will be on others.
        let widening = (self.size
            / (self.size - self.link.location.terms.len() as f64).max(0.25 * self.size))
        .sqrt();
        let (mut wide, (low, high)) = (self.values.to_vec(), self.link.ends);
        lanes::update(&mut wide, self.locations.column(0), move |y, location| {
            lanes::clamp((y - location).mul_add(widening, location), low, high)
        });

        self.set_slopes(&wide, |r, _| r, -1.0);
        let freedom = self.link.student.freedom() as f64;
        lanes::map(&mut self.scorer.slopes.information, move |weight| {
            weight * 2.0 * freedom / (freedom + 3.0)
        });
        let mut log_scale = std::mem::take(&mut self.link.log_scale);
        self.scorer.improve(&mut log_scale, &[constant(0)], &mut self.log_scales, |log_scales| {
            log_likelihood(
                &self.link,
                &mut self.placed,
                [self.locations.column(0), log_scales.column(0), &wide, self.weights],
            )
        });
        self.link.log_scale = log_scale;

        let mut best = (f64::NEG_INFINITY, self.link.student);
        for freedom in FREEDOMS {
            self.link.student = Student::new(freedom)?;
            let rows = [self.locations.column(0), self.log_scales.column(0), &wide, self.weights];
            let found = log_likelihood(&self.link, &mut self.placed, rows);
            best = if found > best.0 { (found, self.link.student) } else { best };
        }
        self.link.student = best.1;
        Ok(best.0)
    }

    /// Holds the scale to its range on these rows, and cuts the link at each end that has mass past it.
    fn settle(&mut self, ends: Support) {
        let ((least, most), (low, high)) =
            (lanes::range(self.log_scales.column(0)), self.link.log_scale_limits);
        self.link.log_scale_limits = (least.clamp(low, high), most.clamp(low, high));
        let mut lost = |ends: Support| {
            self.link.ends = ends;
            self.link.place_at(
                self.locations.column(0),
                self.log_scales.column(0),
                &mut self.placed,
            );
            1.0 - lanes::dot(self.placed.masses(), self.weights) / self.size
        };
        let low = if ends.0.is_finite() && lost((ends.0, f64::INFINITY)) > 1e-8 {
            ends.0
        } else {
            f64::NEG_INFINITY
        };
        let high = if ends.1.is_finite() && lost((f64::NEG_INFINITY, ends.1)) > 1e-8 {
            ends.1
        } else {
            f64::INFINITY
        };
        self.link.ends = (low, high);
    }

    /// Fisher scoring from `q = 1`. A row where `q` is negative gets only the floor, which keeps `q` positive.
    fn add_series(&mut self) {
        let (rows, weights) = (self.values.len(), self.weights);
        let degree = ((0.5 * self.size.sqrt()) as usize).clamp(2, Link::MAX_DEGREE);
        let (mut units, mut legendre, mut outputs) =
            (vec![0.0; rows], Block::default(), Block::default());
        self.link.place_at(self.locations.column(0), self.log_scales.column(0), &mut self.placed);
        self.link.to_unit(&self.placed, self.values, &mut units);
        Basis::new(Reference::UNIFORM, degree).tabulate(&units, &mut legendre);
        let root_and_norm = |outputs: &Block| {
            let (mut root, mut norm) = (vec![0.0; rows], vec![0.0; rows]);
            lanes::sum_products(&mut root, degree, |k| (outputs.column(k), legendre.column(k + 1)));
            outputs.row_dots(outputs, &mut norm);
            lanes::map(&mut root, |sum| (1.0 + sum).max(0.0));
            lanes::map(&mut norm, |sum| 1.0 + sum);
            (root, norm)
        };
        let log_likelihood = |outputs: &Block| {
            let (mut logs, norm) = root_and_norm(outputs);
            lanes::update(
                &mut logs,
                &norm,
                #[inline(always)]
                |q, norm| lanes::ln((q * q / norm).mul_add(1.0 - Link::FLOOR, Link::FLOOR)),
            );
            lanes::dot(&logs, weights)
        };

        let roots: Vec<Term> = (0..degree).map(constant).collect();
        outputs.fill(rows, degree, 0.0);
        let mut last = 0.0;
        for _ in 0..SERIES_ROUNDS {
            let ((mut pull, norm), slopes) = (root_and_norm(&outputs), &mut self.scorer.slopes);
            let mut push = pull.clone();
            lanes::combine(&mut pull, &norm, weights, |q, norm, weight| {
                2.0 * weight * q / q.mul_add(q, Link::FLOOR * norm)
            });
            lanes::combine(&mut push, &pull, &norm, |q, pull, norm| pull * q / norm);
            lanes::combine(&mut slopes.information, weights, &norm, |_, weight, norm| {
                4.0 * weight / norm
            });
            slopes.gradient.reshape(rows, degree);
            for k in 0..degree {
                lanes::combine(
                    slopes.gradient.column_mut(k),
                    &pull,
                    legendre.column(k + 1),
                    |_, pull, value| pull * value,
                );
                lanes::combine(
                    slopes.gradient.column_mut(k),
                    &push,
                    outputs.column(k),
                    |slope, push, output| slope - push * output,
                );
            }
            self.scorer.improve(&mut self.link.series, &roots, &mut outputs, log_likelihood);
            let now = log_likelihood(&outputs);
            if !self.gained(last, now) {
                break;
            }
            last = now;
        }
    }
}

//! A smooth density for one column of a cloud: a t times a series, as in the moment estimator.

use polydens_basis::{Block, lanes};

use crate::mixture::integral::Cloud;
use crate::mixture::link::legendre;
use crate::mixture::{Link, Placed, Polynomial, Student};

/// The reference's scale, in mean absolute deviations.
const WIDTH: f64 = 1.2;

/// The density of a standardised column.
#[derive(Debug, Default)]
pub struct Sketch {
    /// The reference's location and scale, which are all that a column in closed form needs.
    pub centre: f64,
    pub spread: f64,
    coefficients: Vec<f64>,
}

/// The buffers that all sketches share.
#[derive(Debug, Default)]
pub struct Easel {
    placed: Placed,
    values: Block,
    polynomials: Block,
}

impl Sketch {
    /// Takes its centre and spread from the cloud's watched column.
    pub fn locate(&mut self, cloud: &Cloud) {
        let mean = |f: &dyn Fn(f64) -> f64| {
            let points = cloud.watched().flat_map(|(values, weights)| values.iter().zip(weights));
            points.map(|(&value, weight)| weight * f(value)).sum::<f64>() / cloud.effective_size()
        };
        let centre = mean(&|value| value);
        (self.centre, self.spread) =
            (centre, (WIDTH * mean(&|value| (value - centre).abs())).max(1e-9));
    }

    /// Fits as many terms as the cloud's points support, once it is located.
    pub fn fit(&mut self, cloud: &Cloud, ends: (f64, f64), easel: &mut Easel) {
        let degree = ((1.5 * cloud.effective_size().sqrt()) as usize).min(Link::MAX_DEGREE);
        self.coefficients.clear();
        self.coefficients.resize(degree + 1, 0.0);
        for (values, weights) in cloud.watched() {
            self.place(ends, values, easel);
            legendre().tabulate(easel.values.column(0), &mut easel.polynomials);
            for (n, coefficient) in self.coefficients.iter_mut().enumerate() {
                *coefficient +=
                    lanes::dot(easel.polynomials.column(n), weights) / cloud.effective_size();
            }
        }
    }

    /// Writes the log density at each value.
    pub fn log_pdf(&self, ends: (f64, f64), values: &[f64], logs: &mut [f64], easel: &mut Easel) {
        let reference = self.place(ends, values, easel);
        legendre().series_at(&self.coefficients, easel.values.column(0), logs);
        lanes::map(
            logs,
            #[inline(always)]
            |factor| lanes::ln_normal(factor.max(Link::FLOOR)),
        );
        reference.add_log_pdf(&mut easel.placed, values, logs);
    }

    /// Places the reference, and writes each value's place in it to the easel's first column.
    fn place(&self, ends: (f64, f64), values: &[f64], easel: &mut Easel) -> Link {
        let log_scale = self.spread.ln();
        let reference = Link {
            column: 0,
            location: Polynomial::default(),
            log_scale: Polynomial::default(),
            log_scale_limits: (log_scale, log_scale),
            student: Student::new(6).expect("6 is even and in range"),
            series: Polynomial::default(),
            ends,
        };
        easel.values.fill(values.len(), 1, self.centre);
        // The limits hold any log-scale to the one wanted.
        reference.place_at(easel.values.column(0), easel.values.column(0), &mut easel.placed);
        reference.to_unit(&easel.placed, values, easel.values.column_mut(0));
        reference
    }
}

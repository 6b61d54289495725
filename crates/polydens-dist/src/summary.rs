//! The centre, spread, peak and highest-density set of one column.

use polydens_basis::{Axis, Block, lanes};

use crate::curve::{Curve, root};
use crate::curves::CurveSpace;
use crate::inversion::Precision;
use crate::workspace::blocks;
use crate::{Conditional, Error, Workspace};

/// A few numbers that describe one column's distribution.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The median.
    pub median: f64,
    /// Where the density is highest.
    pub mode: f64,
    /// The shortest set with the mass asked for, as ascending intervals.
    pub region: Vec<(f64, f64)>,
}

/// What the summaries of all curves in a space share.
#[derive(Debug)]
pub(crate) struct Survey {
    axis: Axis,
    /// Moments are taken about this `x` in this unit, so that they neither cancel nor overflow.
    origin: f64,
    unit: f64,
    /// The first and second moment of each basis polynomial.
    moments: [Vec<f64>; 2],
    /// [`Survey::weight`] on the grid.
    weights: Vec<f64>,
}

impl Conditional {
    /// Writes each row's summary, with a highest-density region of the given `mass`.
    ///
    /// # Errors
    ///
    /// If `mass` is not strictly between 0 and 1, a given column holds a NaN, or the lengths
    /// disagree.
    pub fn summaries(
        &self,
        points: &[&[f64]],
        mass: f64,
        out: &mut [Summary],
        Workspace { rows, curves, curve, values, .. }: &mut Workspace,
    ) -> Result<(), Error> {
        Error::unless_probability(mass)?;
        self.series.check_points(points, &self.given, out.len())?;
        for span in blocks(out.len(), Block::ROWS) {
            self.series.load(points, &self.given, span.clone(), rows);
            let space = self.prepare(rows, curves);
            let survey = space.survey.get_or_init(|| Survey::new(space));
            values.reshape(span.len(), 3);
            for (k, p) in [0.5 - mass / 2.0, 0.5, 0.5 + mass / 2.0].into_iter().enumerate() {
                values.column_mut(k).fill(p);
                space.invert(curves, values.column_mut(k), Precision::Full);
            }
            Curve::write_grid(space, &mut curve.grid);
            for (row, summary) in out[span].iter_mut().enumerate() {
                curve.load(space, curves, row);
                *summary =
                    survey.summarise(space, curve, mass, [0, 1, 2].map(|k| values.column(k)[row]));
            }
        }
        Ok(())
    }
}

impl Survey {
    fn new(space: &CurveSpace) -> Self {
        let axis = space.axis;
        let pair = axis.reference().pearson();
        let (mean, variance) = (pair.recurrence(0).0, pair.recurrence(1).1);
        let origin = axis.restore(mean);
        let unit = axis.restore(mean + variance.sqrt()) - axis.restore(mean - variance.sqrt());
        let unit = unit.max(f64::MIN_POSITIVE);

        let rule = axis.moment_rule(space.basis.degree());
        let mut values = Block::default();
        space.basis.tabulate(&rule.iter().map(|node| node.0).collect::<Vec<_>>(), &mut values);
        let moments = [1, 2].map(|power| {
            let weigh =
                |&(_, x, weight): &(f64, f64, f64)| weight * ((x - origin) / unit).powi(power);
            let weights: Vec<f64> = rule.iter().map(weigh).collect();
            (0..values.columns()).map(|n| lanes::dot(values.column(n), &weights)).collect()
        });
        let mut survey = Self { axis, origin, unit, moments, weights: Vec::new() };
        let mut grid = Vec::new();
        Curve::write_grid(space, &mut grid);
        survey.weights = grid.iter().map(|&u| survey.weight(u)).collect();
        survey
    }

    /// The reference's density in the column's units, times [`Survey::unit`].
    fn weight(&self, u: f64) -> f64 {
        let mut log_density = [self.unit.ln()];
        self.axis.standardise_and_score(&[self.axis.restore(u)], &mut [0.0], &mut log_density);
        lanes::exp(log_density[0])
    }

    /// `quantiles` are the median's `u` between those of the central interval of this `mass`.
    fn summarise(
        &self,
        space: &CurveSpace,
        curve: &mut Curve,
        mass: f64,
        quantiles: [f64; 3],
    ) -> Summary {
        let [first, second] =
            self.moments.each_ref().map(|moment| lanes::dot(moment, &curve.factor));
        lanes::update(&mut curve.heights, &self.weights, |factor, weight| factor * weight);
        let top = highest(&curve.heights);
        let peak = curve.heights[top];
        let mut excess = |level: f64| curve.find_pieces(space, level, |u| self.weight(u)) - mass;
        let level = root(&mut excess, 0.0, peak);
        // No level cuts a flat density, and all its sets of one mass are equally short.
        let flat = excess(level).abs() > 1e-6;
        let [low, median, high] = quantiles.map(|u| self.axis.restore(u));
        let interval =
            |[start, end]: &[(f64, f64); 2]| (self.axis.restore(start.0), self.axis.restore(end.0));
        Summary {
            mean: first.mul_add(self.unit, self.origin),
            sd: (second - first * first).max(0.0).sqrt() * self.unit,
            median,
            mode: if flat { median } else { self.axis.restore(self.mode(space, curve, top)) },
            region: if flat {
                vec![(low, high)]
            } else {
                curve.pieces.iter().map(interval).collect()
            },
        }
    }

    /// The peak beside grid point `top`: where the density is as high a little to either side.
    fn mode(&self, space: &CurveSpace, curve: &Curve, top: usize) -> f64 {
        let height = |u: f64| space.basis.series(&curve.factor, u) * self.weight(u);
        let (low, high) =
            (curve.grid[top.saturating_sub(1)], curve.grid[(top + 1).min(curve.grid.len() - 1)]);
        let nudge = 1e-4 * (high - low);
        let found = root(|u| height(u + nudge) - height(u - nudge), low + nudge, high - nudge);
        if height(found) > curve.heights[top] { found } else { curve.grid[top] }
    }
}

fn highest(values: &[f64]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

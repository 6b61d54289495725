//! One warped column as links observe it: points, cells or classes.

use polydens_basis::lanes;
use polydens_dist::mixture::{Domain, Scaling, Spline, Student};

use crate::slices::take;

/// A cell whose half width is less than this many scales is as good as flat.
const FLAT: f64 = 0.05;

#[derive(Clone)]
pub(super) struct Observed {
    /// What later links read: a point, the middle of a cell, or a class.
    pub middles: Vec<f64>,
    /// Each cell's half width, and the place in it; empty if there are no cells.
    pub radii: Vec<f64>,
    places: Vec<f64>,
    /// The number that each row is taken to have had before it was recorded.
    pub values: Vec<f64>,
}

impl Observed {
    pub fn new(domain: &Domain, warp: &Spline, recorded: &[f64], places: &[f64]) -> Self {
        let readings = recorded.iter().map(|&value| domain.read(warp, value));
        let (middles, mut radii): (Vec<f64>, Vec<f64>) =
            readings.map(|read| (read.middle, read.radius)).unzip();
        radii.truncate(places.len());
        let mut observed =
            Self { values: middles.clone(), middles, radii, places: places.to_vec() };
        if !places.is_empty() {
            lanes::combine(
                &mut observed.values,
                &observed.radii,
                places,
                |middle, radius, place| radius.mul_add(2.0 * place - 1.0, middle),
            );
            observed.redraw(normal(), &vec![0.0; places.len()], &vec![1.0; places.len()]);
        }
        observed
    }

    /// The `recorded` values, spread over their cells in the column's own units.
    pub fn unwarped(domain: &Domain, recorded: &[f64], places: &[f64]) -> Vec<f64> {
        let mut values = recorded.to_vec();
        for (value, place) in values.iter_mut().zip(places) {
            let (low, high) = domain.cell(*value);
            *value = (high - low).mul_add(*place, low);
        }
        values
    }

    /// Some `rows`, standardised.
    pub fn take(&self, rows: &[usize], scaling: Scaling) -> Self {
        let [mut middles, mut radii, places, mut values] =
            [&self.middles, &self.radii, &self.places, &self.values]
                .map(|column| take(column, rows));
        lanes::map(&mut middles, move |z| scaling.apply(z));
        lanes::map(&mut values, move |z| scaling.apply(z));
        lanes::map(&mut radii, move |radius| radius / scaling.spread);
        Self { middles, radii, places, values }
    }

    /// Places each row within its cell as a `student` of its location and inverse scale would.
    ///
    /// Fitting to such values by turns climbs the likelihood of the cells themselves, so no fit
    /// gains by a spike on ties. Returns whether any cell was wide enough to matter.
    pub fn redraw(&mut self, student: Student, locations: &[f64], inverses: &[f64]) -> bool {
        let wide: Vec<usize> =
            (0..self.radii.len()).filter(|&row| self.radii[row] * inverses[row] > FLAT).collect();
        let edge = |row: usize, side: f64| self.radii[row].mul_add(side, self.middles[row]);
        let [mut lows, highs] = [-1.0, 1.0].map(|side| {
            let mut units: Vec<f64> = wide
                .iter()
                .map(|&row| (edge(row, side) - locations[row]) * inverses[row])
                .collect();
            student.to_unit(&mut units);
            units
        });
        lanes::combine(&mut lows, &highs, &take(&self.places, &wide), |low, high, place| {
            (high - low).mul_add(place, low)
        });
        student.from_unit(&mut lows);
        for (&row, residual) in wide.iter().zip(lows) {
            self.values[row] = lanes::clamp(
                locations[row] + residual / inverses[row],
                edge(row, -1.0),
                edge(row, 1.0),
            );
        }
        !wide.is_empty()
    }
}

/// The t that stands for a normal.
pub(super) fn normal() -> Student {
    Student::new(64).expect("64 is even and in range")
}

#[cfg(test)]
mod tests {
    use polydens_dist::mixture::{Grid, Recording};

    use super::*;
    use crate::testing::{OPEN, assert_close, middles};

    #[test]
    fn a_rows_place_is_the_share_of_its_cells_mass_below_it() {
        let domain =
            Domain::Range { low: OPEN.0, high: OPEN.1, recording: Recording::Grid(Grid::INTEGERS) };
        let (recorded, places) = ([-1.0, 0.0, 0.0, 2.0], [0.3, 0.1, 0.8, 0.5]);
        let (student, location, inverse) = (Student::new(8).unwrap(), 0.4, 2.5);
        let mut observed = Observed::new(&domain, &Spline::identity(), &recorded, &places);
        assert!(observed.redraw(student, &[location; 4], &[inverse; 4]));

        let mass = |low: f64, high: f64| {
            let points = middles(2000).into_iter().map(|u| low + 0.5 * (u + 1.0) * (high - low));
            points.map(|y| student.log_pdf((y - location) * inverse).exp()).sum::<f64>()
                * (high - low)
        };
        for ((middle, place), value) in recorded.into_iter().zip(places).zip(observed.values) {
            assert_close(mass(middle - 0.5, value) / mass(middle - 0.5, middle + 0.5), place, 1e-5);
        }
    }
}

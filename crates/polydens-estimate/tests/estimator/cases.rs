//! Seeded rows, and their polynomials one row at a time.

use polydens_basis::{Axis, Basis, IndexSet, Law};
use polydens_estimate::{Error, Rows, Scan, Sketch, Survey};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// One reference of each family. All cover the unit interval, where the rows lie.
pub fn axes(columns: usize) -> Vec<Axis> {
    let laws = [
        Law::Uniform { low: 0.0, high: 1.0 },
        Law::Beta { p: 1.5, q: 2.5, low: -0.5, high: 1.5 },
        Law::Gamma { shape: 2.0, scale: 0.25, origin: 0.0 },
        Law::Normal { mean: 0.5, sd: 0.3 },
    ];
    laws.into_iter().cycle().take(columns).map(|law| Axis::new(law).unwrap()).collect()
}

/// Rows in memory, which are scanned in batches that fill no vector evenly.
#[derive(Clone)]
pub struct Data {
    pub columns: Vec<Vec<f64>>,
    pub weights: Option<Vec<f64>>,
}

impl Data {
    /// Skewed columns that share a term, and so are dependent.
    pub fn new(columns: usize, rows: usize, weighted: bool) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(rows as u64);
        let shared: Vec<f64> = (0..rows).map(|_| rng.random::<f64>().powi(2)).collect();
        let mut column = |_| shared.iter().map(|x| x.midpoint(rng.random())).collect();
        let columns = (0..columns).map(&mut column).collect();
        let weights = weighted.then(|| (0..rows).map(|_| rng.random_range(0.2..3.0)).collect());
        Self { columns, weights }
    }

    pub fn len(&self) -> usize {
        self.columns[0].len()
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn slice(&self, start: usize, end: usize) -> Self {
        let cut = |values: &Vec<f64>| values[start..end].to_vec();
        Self {
            columns: self.columns.iter().map(cut).collect(),
            weights: self.weights.as_ref().map(cut),
        }
    }

    pub fn sketch(&self, terms: &IndexSet) -> Sketch {
        let mut sketch = Sketch::new(axes(self.columns.len()), terms.clone()).unwrap();
        self.scan(&mut |rows| sketch.add(rows)).unwrap();
        sketch
    }

    pub fn survey(&self) -> Survey {
        let mut survey = Survey::new(self.columns.len(), 0);
        self.scan(&mut |rows| survey.add(rows)).unwrap();
        survey
    }

    /// For each row, the value of each term, by the recurrence in scalars.
    pub fn term_values(&self, terms: &IndexSet) -> Vec<Vec<f64>> {
        let axes = axes(self.columns.len());
        let bases: Vec<Basis> =
            axes.iter().zip(terms.orders()).map(|(a, &k)| Basis::new(a.reference(), k)).collect();
        let polynomials = |j: usize, row: usize| {
            let (shift, scale) = axes[j].affine().unwrap();
            let (u, steps) = ((self.columns[j][row] - shift) / scale, bases[j].recurrence());
            let mut values = vec![0.0, 1.0];
            for n in 0..terms.orders()[j] {
                let next = (u - steps[n].0) * values[n + 1] - steps[n].1 * values[n];
                values.push(next / steps[n + 1].1);
            }
            values.split_off(1)
        };
        let row = |row: usize| {
            let values: Vec<_> = (0..axes.len()).map(|j| polynomials(j, row)).collect();
            terms.iter().map(|term| values.iter().zip(term).map(|(p, &n)| p[n]).product()).collect()
        };
        (0..self.len()).map(row).collect()
    }
}

impl Scan for Data {
    type Error = Error;

    fn scan(&self, visit: &mut dyn FnMut(Rows<'_>) -> Result<(), Error>) -> Result<(), Error> {
        const BATCH: usize = 4999;
        (0..self.len()).step_by(BATCH).try_for_each(|start| {
            let batch = self.slice(start, self.len().min(start + BATCH));
            let columns: Vec<&[f64]> = batch.columns.iter().map(Vec::as_slice).collect();
            visit(Rows::new(&columns, batch.weights.as_deref())?)
        })
    }
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

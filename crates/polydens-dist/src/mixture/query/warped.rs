//! A block of rows in every frame.

use polydens_basis::{Block, lanes};

use crate::mixture::integral::Readings;
use crate::mixture::{Domain, Mixture, Reading};

#[derive(Debug, Default)]
pub struct Warped {
    /// By frame.
    pub readings: Vec<Readings>,
    /// By frame, the log of the product of the readings' stretches.
    pub log_stretches: Block,
    /// Whether to read every number as a point, for the density of what lies behind the cells.
    pub unrounded: bool,
}

impl Warped {
    /// Starts a block with no column.
    pub fn begin(&mut self, mixture: &Mixture, rows: usize) {
        let (frames, columns) = (mixture.frames().len(), mixture.domains().len());
        self.readings.resize_with(self.readings.len().max(frames), Readings::default);
        self.readings[..frames].iter_mut().for_each(|readings| readings.reshape(rows, columns));
        self.log_stretches.fill(rows, frames, 0.0);
    }

    /// Reads the `rows` of some more `columns`, each held to its domain. A NaN stays one, and has
    /// no stretch.
    pub fn add(
        &mut self,
        mixture: &Mixture,
        points: &[impl AsRef<[f64]>],
        columns: &[usize],
        rows: impl Iterator<Item = usize> + Clone,
    ) {
        let len = self.log_stretches.rows();
        let [values, lows, highs, stretches] = &mut [[0.0; Block::ROWS]; 4];
        let (values, stretches) = (&mut values[..len], &mut stretches[..len]);
        for &column in columns.iter().filter(|&&column| mixture.domains()[column].varies()) {
            let (domain, read) = (&mixture.domains()[column], points[column].as_ref());
            values.iter_mut().zip(rows.clone()).for_each(|(x, row)| *x = read[row]);
            let has_cells = domain.has_cells() && !self.unrounded;
            lanes::zip(
                [&mut lows[..len], highs],
                [values],
                #[inline(always)]
                move |_, [x]| if has_cells { domain.cell(x).into() } else { [domain.hold(x); 2] },
            );
            for (index, frame) in mixture.frames().iter().enumerate() {
                let (readings, warp) = (&mut self.readings[index], &frame[column]);
                readings.has_cells[column] = has_cells;
                lanes::zip(
                    [
                        stretches,
                        readings.middles.column_mut(column),
                        readings.radii.column_mut(column),
                    ],
                    [values, lows, highs],
                    #[inline(always)]
                    move |_, [x, low, high]| {
                        let Reading { middle, radius, stretch } = match domain {
                            _ if x.is_nan() => Reading { middle: x, radius: 0.0, stretch: 1.0 },
                            Domain::Labels(labels) => labels.read(x),
                            _ => domain.read_cell(warp, (low, high)),
                        };
                        [stretch, middle, radius]
                    },
                );
                lanes::update(
                    self.log_stretches.column_mut(index),
                    stretches,
                    #[inline(always)]
                    |sum, stretch| sum + lanes::ln(stretch),
                );
            }
        }
    }

    /// Gives every row one `class` of the label in `column`.
    pub fn assume(&mut self, column: usize, class: f64) {
        for readings in &mut self.readings[..self.log_stretches.columns()] {
            readings.middles.column_mut(column).fill(class);
        }
    }
}

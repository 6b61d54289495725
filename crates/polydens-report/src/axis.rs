//! Which values of a column are plotted, and where. A *place* is a position along the axis.

mod ticks;
mod window;

use polydens::{ColumnInfo, Meaning};

pub use self::ticks::Ruler;
use self::window::{Window, heaps_on_grid};
use crate::summaries::{even_edges, sorted};
use crate::text;

/// A column with no more values than this has a slot for each, as the commonest labels do.
const MOST_SLOTS: usize = 8;
/// The share of a slot that its dots are spread over.
const SLOT_SPREAD: f64 = 0.6;

/// How one column is plotted, in every panel that has it.
#[derive(Clone, Debug)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub scale: Scale,
    /// The values that hold so much that their density would flatten the rest of a plot.
    pub heaps: Vec<f64>,
    meaning: Meaning,
    /// The distance between the values that the column can have, or 0.
    step: f64,
    /// One of those values.
    origin: f64,
}

/// How a value becomes a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Linear,
    Log,
    /// So many values from the origin on, each with a unit of the axis.
    Slots(usize),
}

impl Axis {
    /// The axis that shows the bulk of both the model's `draws` and the `data`.
    pub fn new(column: &ColumnInfo, draws: &[f64], data: &[f64]) -> Self {
        let meaning = column.meaning.clone();
        if let Some(labels) = meaning.labels() {
            return Self::slots(labels.len().clamp(1, MOST_SLOTS), 0.0, 1.0, meaning);
        }
        let is_whole = matches!(meaning, Meaning::Integer | Meaning::Date);
        let step = column.step.unwrap_or(if is_whole { 1.0 } else { 0.0 });
        let finite = |values: &[f64]| sorted(values.iter().copied().filter(|x| x.is_finite()));
        let (draws, data) = (finite(draws), finite(data));
        let origin = column.step.and(draws.get(draws.len() / 2)).copied().unwrap_or(0.0);

        let heaps =
            if column.step.is_some() { heaps_on_grid(&draws) } else { column.heaps.clone() };
        let Window { low, high, is_log } = Window::around(&draws, &data, &heaps, step, &meaning);
        let scale = if is_log { Scale::Log } else { Scale::Linear };
        let axis = Self { low, high, scale, heaps, meaning, step, origin };
        let (low, high) = (axis.cell_edge(low - 0.5 * step), axis.cell_edge(high + 0.5 * step));
        match ((high - low) / step).round() as usize {
            count @ 1..=MOST_SLOTS if column.step.is_some() => {
                Self::slots(count, low + 0.5 * step, step, axis.meaning)
            }
            _ => Self { low: axis.place(low), high: axis.place(high), ..axis },
        }
    }

    fn slots(count: usize, origin: f64, step: f64, meaning: Meaning) -> Self {
        let (scale, heaps) = (Scale::Slots(count), Vec::new());
        Self { low: 0.0, high: count as f64, scale, heaps, meaning, step, origin }
    }

    /// The same axis out to the `bounds`, if that at most doubles it. A series is worst near its
    /// bounds, and a signed one has no draws where it is negative.
    pub fn out_to(self, (low, high): (f64, f64)) -> Self {
        let is_near = self.scale == Scale::Linear && high - low <= 2.0 * (self.high - self.low);
        if is_near {
            Self { low: low.min(self.low), high: high.max(self.high), ..self }
        } else {
            self
        }
    }

    pub fn has_slots(&self) -> bool {
        matches!(self.scale, Scale::Slots(_))
    }

    /// Where `value` is plotted, which may be off the axis.
    pub fn place(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Log if value <= 0.0 => f64::NEG_INFINITY,
            Scale::Log => value.log10(),
            Scale::Slots(_) => ((value - self.origin) / self.step).round() + 0.5,
        }
    }

    /// The place of `value`, moved by an `offset` of up to half its cell either way.
    pub fn dithered(&self, value: f64, offset: f64) -> f64 {
        match self.scale {
            Scale::Slots(_) => self.place(value) + SLOT_SPREAD * offset,
            _ => self.place(value + self.step * offset),
        }
    }

    /// The value at a `place`.
    pub fn value(&self, place: f64) -> f64 {
        match self.scale {
            Scale::Linear => place,
            Scale::Log => 10f64.powf(place),
            Scale::Slots(_) => self.origin + place.floor() * self.step,
        }
    }

    /// What turns a density of values into a density of places.
    pub fn stretch(&self, place: f64) -> f64 {
        match self.scale {
            Scale::Linear => 1.0,
            Scale::Log => self.value(place) * std::f64::consts::LN_10,
            Scale::Slots(_) => self.step,
        }
    }

    pub fn shows(&self, place: f64) -> bool {
        (self.low..=self.high).contains(&place)
    }

    /// How many values of its grid the axis spans, or else the greatest `usize`.
    pub fn cells(&self) -> usize {
        ((self.value(self.high) - self.value(self.low)) / self.step).round() as usize
    }

    /// The edges of about so many `bins`, or of the slots. None cuts a cell of the grid, which
    /// would give the bins unequal numbers of values.
    pub fn edges(&self, bins: usize) -> Vec<f64> {
        match self.scale {
            Scale::Slots(count) => even_edges(self.low, self.high, count),
            _ if self.step == 0.0 => even_edges(self.low, self.high, bins),
            Scale::Linear => {
                let cells = self.cells().max(1);
                let each = cells.div_ceil(bins);
                let inner = (0..cells).step_by(each).map(|k| self.low + k as f64 * self.step);
                inner.chain([self.high]).collect()
            }
            Scale::Log => {
                let snap = |place| self.place(self.cell_edge(self.value(place)));
                let even = even_edges(self.low, self.high, bins);
                let mut edges: Vec<f64> = even.into_iter().map(snap).collect();
                edges.dedup();
                edges
            }
        }
    }

    /// A value of the column, with the digits that tell it from its neighbours on the axis.
    pub fn write(&self, value: f64) -> String {
        let span = self.value(self.high) - self.value(self.low);
        text::cell(value, &self.meaning, span / 1000.0)
    }

    /// The name of each slot.
    pub fn slot_names(&self) -> Vec<String> {
        let Scale::Slots(count) = self.scale else { return Vec::new() };
        (0..count).map(|slot| self.write(self.value(slot as f64))).collect()
    }

    /// The edge between two cells of the grid that is nearest to `value`.
    fn cell_edge(&self, value: f64) -> f64 {
        if self.step == 0.0 {
            return value;
        }
        self.origin + (((value - self.origin) / self.step).floor() + 0.5) * self.step
    }
}
